// Solves batches of small linear systems and symmetric eigenproblems, beside cuBLAS and cuSOLVER.
#include "check_cublas.h"
#include "check_cusolver.h"
#include "ladders.h"
#include "other_gpus.h"
#include "pool.h"
#include "sample.h"

enum { MAX_COUNT = 1 << 20 };  // cuSOLVER counts its workspace in an int.

// Most of it is cuSOLVER's workspace.
static double bytes_needed(int n, size_t count) { return (double)count * (16.0 * n * n + 8192); }

// Singular, non-finite and badly scaled matrices, side by side with sound ones.
static void check_hard_cases(const Bench *bench, int n) {
  enum { HARD_COUNT = 2 * POOL + 1 };
  size_t first_buffer = buffers_made();
  char what[64];
  Systems systems = make_systems(SYSTEM_ALL_KINDS, n, HARD_COUNT, true);
  CHECK(small_solve_for(bench->limits, systems.on_gpu, bench->stream));
  snprintf(what, sizeof what, "small_solve() on hard systems of %d", n);
  expect_solutions(what, FROM_OUR_KERNEL, &systems);

  Spectra spectra = make_spectra(SPECTRUM_ALL_KINDS, n, HARD_COUNT, true);
  CHECK(small_eigen_for(bench->limits, spectra.on_gpu, bench->stream));
  snprintf(what, sizeof what, "small_eigen() on hard matrices of %d", n);
  expect_eigenpairs(what, FROM_OUR_KERNEL, &spectra, NULL);
  release_from(first_buffer);
}

// The two jobs take turns. Each goes through the sizes in steps of 7, which reach all fifteen.
static void sweep_batches(Bench *bench, const Option *options) {
  enum { SIZES = SMALL_MAX_N - SMALL_MIN_N + 1, STEP = 7 };
  size_t most = MAX_COUNT / 4;
  while (halve_to_fit(bytes_needed(SMALL_MAX_N, most), &most)) continue;
  int drawn = 0, first_size = (int)random_below(SIZES);
  for (bench->sweep = sweep_begin(options); sweep_next(bench->sweep); drawn++) {
    int n = SMALL_MIN_N + (first_size + drawn / 2 * STEP) % SIZES;
    int count = (int)sweep_size(1, most);
    if (drawn % 2) {
      climb_eigenproblems(bench, random_below(SPECTRUM_TIMED_KINDS), n, count);
    } else {
      climb_solves(bench, random_below(SYSTEM_TIMED_KINDS), n, count);
    }
  }
}

int main(int argc, char **argv) {
  int n = 8;
  size_t count = 10007;
  bool sweep = false;
  OtherGpu other_gpu = {0};
  Option options[] = {
      int_size_option("n", &n, SMALL_MIN_N, SMALL_MAX_N, "rows and columns of a matrix"),
      with_limits(benchmark_size_option("count", &count, 1 << 19, "matrices"), 1, MAX_COUNT),
      SWEEP_OPTION(&sweep),
      OTHER_GPU_OPTIONS(&other_gpu),
      {0}};
  sample_begin(argc, argv, options);
  Bench bench = {.limits = chosen_limits(other_gpu)};
  CHECK(cudaStreamCreate(&bench.stream));
  CHECK_CUBLAS(cublasCreate(&bench.blas));
  CHECK_CUBLAS(cublasSetStream(bench.blas, bench.stream));
  CHECK_CUSOLVER(cusolverDnCreate(&bench.solver));
  CHECK_CUSOLVER(cusolverDnSetStream(bench.solver, bench.stream));

  if (sweep) {
    sweep_batches(&bench, options);
  } else {
    while (halve_to_fit(bytes_needed(n, count), &count)) continue;
    printf("%zu systems of %d x %d\n", count, n, n);
    climb_solves(&bench, SYSTEM_DENSE, n, (int)count);
    release_all();
    printf("\n%zu symmetric matrices of %d x %d\n", count, n, n);
    climb_eigenproblems(&bench, SPECTRUM_RANDOM, n, (int)count);
  }
  for (int size = SMALL_MIN_N; size <= SMALL_MAX_N; size++) check_hard_cases(&bench, size);

  CHECK_CUSOLVER(cusolverDnDestroy(bench.solver));
  CHECK_CUBLAS(cublasDestroy(bench.blas));
  CHECK(cudaStreamDestroy(bench.stream));
  return sample_end();
}
