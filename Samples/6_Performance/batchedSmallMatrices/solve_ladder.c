// The ladder of linear systems, beside cuBLAS's two ways to solve a batch.
#include "check_cublas.h"
#include "ladder.h"
#include "ladders.h"
#include "pool.h"
#include "sample.h"

// cuBLAS takes an array of pointers to the matrices, and overwrites its inputs.
typedef struct {
  const Bench *bench;
  SmallSystems systems;
  float *d_work;  // The factors, or the inverses.
  float **d_each_a, **d_each_work, **d_each_x;
  int *d_pivots;
} Library;

static float **pointers_into(float *d_batch, int count, int each) {
  float **pointers = host_alloc(count, sizeof *pointers);
  for (int m = 0; m < count; m++) pointers[m] = d_batch + (size_t)m * each;
  return UPLOAD(pointers, count);
}

static Library library_for(const Bench *bench, SmallSystems s) {
  Library l = {.bench = bench, .systems = s};
  l.d_work = device_alloc((size_t)s.count * s.n * s.n, sizeof *l.d_work);
  l.d_each_a = pointers_into((float *)s.a, s.count, s.n * s.n);
  l.d_each_work = pointers_into(l.d_work, s.count, s.n * s.n);
  l.d_each_x = pointers_into(s.x, s.count, s.n);
  l.d_pivots = device_alloc((size_t)s.count * s.n, sizeof *l.d_pivots);
  return l;
}

static void restore_inputs(const Library *l) {
  SmallSystems s = l->systems;
  size_t bytes = (size_t)s.count * s.n * sizeof(float);
  CHECK(cudaMemcpyAsync(l->d_work, s.a, bytes * s.n, cudaMemcpyDeviceToDevice, l->bench->stream));
  CHECK(cudaMemcpyAsync(s.x, s.b, bytes, cudaMemcpyDeviceToDevice, l->bench->stream));
}

static cudaError_t factor_and_solve(const Library *l, bool restore) {
  SmallSystems s = l->systems;
  int bad_argument = 0;
  if (restore) restore_inputs(l);
  CHECK_CUBLAS(
      cublasSgetrfBatched(l->bench->blas, s.n, l->d_each_work, s.n, l->d_pivots, s.info, s.count));
  return CHECK_CUBLAS(cublasSgetrsBatched(l->bench->blas, CUBLAS_OP_N, s.n, 1,
                                          (const float *const *)l->d_each_work, s.n, l->d_pivots,
                                          l->d_each_x, s.n, &bad_argument, s.count));
}

static cudaError_t invert_and_multiply(const Library *l) {
  static const float one = 1, zero = 0;
  SmallSystems s = l->systems;
  CHECK_CUBLAS(cublasSmatinvBatched(l->bench->blas, s.n, (const float *const *)l->d_each_a, s.n,
                                    l->d_each_work, s.n, s.info, s.count));
  return CHECK_CUBLAS(cublasSgemvStridedBatched(l->bench->blas, CUBLAS_OP_N, s.n, s.n, &one,
                                                l->d_work, s.n, (long long)s.n * s.n, s.b, 1, s.n,
                                                &zero, s.x, 1, s.n, s.count));
}

void climb_solves(const Bench *bench, SystemKind kind, int n, int count) {
  Systems systems = make_systems(kind, n, count, bench->sweep);
  SmallSystems s = systems.on_gpu;
  Library library = library_for(bench, s);
  cudaStream_t stream = bench->stream;

  Ladder *ladder = ladder_begin("solves", (Work){count / 1e6, "M/s"}, stream);
  ladder_in_sweep(ladder, bench->sweep, "%d of %d x %d, %s", count, n, n, system_kind_name(kind));
  ladder_output(ladder, s.x, (size_t)count * n * sizeof *s.x);
  ladder_output(ladder, s.info, count * sizeof *s.info);
  while (ladder_next(ladder)) {
    // A caller may not need its inputs again. So cuBLAS is not charged for restoring them, which is
    // done between the timed batches.
    bool timing = ladder_is_timing(ladder);
    if (timing) restore_inputs(&library);
    RUNG(ladder, "thread per matrix", small_solve_in_local_memory(s, stream));
    RUNG(ladder, "in registers", small_solve_in_registers(bench->limits, s, stream));
    RUNG(ladder, "lane per row", small_solve_lane_per_row(bench->limits, s, stream));
    LAUNCHER(ladder, "small_solve", small_solve_for(bench->limits, s, stream));
    YARDSTICK(ladder, "cuBLAS getrf and getrs", factor_and_solve(&library, !timing));
    YARDSTICK(ladder, "cuBLAS matinv and gemv", invert_and_multiply(&library));
    if (ladder_wants_check(ladder)) {
      Origin origin = ladder_rung_is_yardstick(ladder) ? FROM_LIBRARY : FROM_OUR_KERNEL;
      double error = expect_solutions(ladder_rung(ladder), origin, &systems);
      if (!bench->sweep) printf("  %-26s is off by %4.1f epsilons\n", ladder_rung(ladder), error);
    }
  }
}
