// The ladder of eigenproblems, beside cuSOLVER's two batched solvers.
#include <string.h>

#include "check_cusolver.h"
#include "ladder.h"
#include "ladders.h"
#include "sample.h"

#define HAS_XSYEV_BATCHED (CUSOLVER_VERSION >= 11701)  // CUDA 12.6.2.

static const char XSYEV_ROW[] = "cusolverDnXsyevBatched";

typedef struct {
  const Bench *bench;
  SmallEigenproblems problems;
  syevjInfo_t jacobi;
  cusolverDnParams_t parameters;
  void *d_work, *host_work;
  int jacobi_floats;
  int xsyev_piece;  // The matrices that one call takes.
  size_t device_bytes, host_bytes;
} Library;

#define PROBLEM(l) CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, (l)->problems.n
#define JACOBI_ARGUMENTS(l) \
  (l)->bench->solver, PROBLEM(l), (l)->problems.vectors, (l)->problems.n, (l)->problems.values
#define XSYEV_ARGUMENTS(l, vectors, values)                                              \
  (l)->bench->solver, (l)->parameters, PROBLEM(l), CUDA_R_32F, vectors, (l)->problems.n, \
      CUDA_R_32F, values, CUDA_R_32F

#if HAS_XSYEV_BATCHED
// It takes about 280 KB of workspace for each matrix, and fails on a batch of some tens of
// thousands. So it gets the batch in pieces, as large as there is memory for.
static void choose_xsyev_piece(Library *l) {
  enum { MOST_IN_PIECE = 1 << 14 };
  size_t free_bytes = 0, all_bytes = 0;
  CHECK(cudaMemGetInfo(&free_bytes, &all_bytes));
  size_t room = free_bytes / (gpu_is_shared() ? 16 : 2);
  l->xsyev_piece = l->problems.count < MOST_IN_PIECE ? l->problems.count : MOST_IN_PIECE;
  for (;; l->xsyev_piece /= 2) {
    CHECK_CUSOLVER(cusolverDnXsyevBatched_bufferSize(
        XSYEV_ARGUMENTS(l, l->problems.vectors, l->problems.values), &l->device_bytes,
        &l->host_bytes, l->xsyev_piece));
    if (l->device_bytes <= room || l->xsyev_piece == 1) return;
  }
}
#endif

static Library library_begin(const Bench *bench, SmallEigenproblems problems) {
  Library l = {.bench = bench, .problems = problems};
  CHECK_CUSOLVER(cusolverDnCreateSyevjInfo(&l.jacobi));
  CHECK_CUSOLVER(cusolverDnCreateParams(&l.parameters));
  CHECK_CUSOLVER(cusolverDnSsyevjBatched_bufferSize(JACOBI_ARGUMENTS(&l), &l.jacobi_floats,
                                                    l.jacobi, problems.count));
#if HAS_XSYEV_BATCHED
  choose_xsyev_piece(&l);
#endif
  size_t jacobi_bytes = l.jacobi_floats * sizeof(float);
  l.d_work = device_alloc(jacobi_bytes > l.device_bytes ? jacobi_bytes : l.device_bytes, 1);
  l.host_work = host_alloc(l.host_bytes, 1);
  return l;
}

static void library_end(const Library *l) {
  CHECK_CUSOLVER(cusolverDnDestroySyevjInfo(l->jacobi));
  CHECK_CUSOLVER(cusolverDnDestroyParams(l->parameters));
}

// cuSOLVER overwrites a matrix with its vectors, and its time depends on the matrix. So each call
// begins with a copy.
static void copy_matrices(const Library *l) {
  SmallEigenproblems p = l->problems;
  CHECK(cudaMemcpyAsync(p.vectors, p.a, (size_t)p.count * p.n * p.n * sizeof *p.a,
                        cudaMemcpyDeviceToDevice, l->bench->stream));
}

static cudaError_t with_jacobi(const Library *l) {
  copy_matrices(l);
  CHECK_CUSOLVER(cusolverDnSsyevjBatched(JACOBI_ARGUMENTS(l), l->d_work, l->jacobi_floats,
                                         l->problems.info, l->jacobi, l->problems.count));
  return cudaSuccess;
}

#if HAS_XSYEV_BATCHED
static cudaError_t with_xsyev(const void *library) {
  const Library *l = library;
  copy_matrices(l);
  SmallEigenproblems p = l->problems;
  for (int done = 0; done < p.count; done += l->xsyev_piece) {
    int piece = p.count - done < l->xsyev_piece ? p.count - done : l->xsyev_piece;
    size_t first_value = (size_t)done * p.n;
    CHECK_CUSOLVER(cusolverDnXsyevBatched(
        XSYEV_ARGUMENTS(l, p.vectors + first_value * p.n, p.values + first_value), l->d_work,
        l->device_bytes, l->host_work, l->host_bytes, p.info + done, piece));
  }
  return cudaSuccess;
}
#endif

void climb_eigenproblems(const Bench *bench, SpectrumKind kind, int n, int count) {
  Spectra spectra = make_spectra(kind, n, count, bench->sweep);
  SmallEigenproblems p = spectra.on_gpu;
  Library library = library_begin(bench, p);
  cudaStream_t stream = bench->stream;
  SecondCall again = {.argument = &library};
#if HAS_XSYEV_BATCHED
  again.call = with_xsyev;
#endif

  Ladder *ladder = ladder_begin("eigenproblems", (Work){count / 1e6, "M/s"}, stream);
  ladder_in_sweep(ladder, bench->sweep, "%d of %d x %d, %s", count, n, n, spectrum_kind_name(kind));
  ladder_output(ladder, p.values, (size_t)count * n * sizeof *p.values);
  ladder_output(ladder, p.vectors, (size_t)count * n * n * sizeof *p.vectors);
  ladder_output(ladder, p.info, count * sizeof *p.info);
  while (ladder_next(ladder)) {
    RUNG(ladder, "thread per matrix", small_eigen_in_local_memory(p, stream));
    RUNG(ladder, "in registers", small_eigen_in_registers(bench->limits, p, stream));
    RUNG(ladder, "round robin", small_eigen_across_lanes(bench->limits, p, stream));
    LAUNCHER(ladder, "small_eigen", small_eigen_for(bench->limits, p, stream));
    YARDSTICK(ladder, "cusolverDnSsyevjBatched", with_jacobi(&library));
#if HAS_XSYEV_BATCHED
    YARDSTICK(ladder, XSYEV_ROW, with_xsyev(&library));
#endif
    if (!ladder_wants_check(ladder)) continue;
    const char *row = ladder_rung(ladder);
    Origin origin = ladder_rung_is_yardstick(ladder) ? FROM_LIBRARY : FROM_OUR_KERNEL;
    double error = expect_eigenpairs(row, origin, &spectra, strcmp(row, XSYEV_ROW) ? NULL : &again);
    if (!bench->sweep) printf("  %-26s is off by %4.1f epsilons\n", row, error);
  }
  library_end(&library);
}
