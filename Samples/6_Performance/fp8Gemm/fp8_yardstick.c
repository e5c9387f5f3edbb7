// Describes a product to cuBLASLt, and times the algorithms that it suggests. The library is
// column-major, where our C reads as its transpose, B A^T: so our B is its A.
#include "fp8_yardstick.h"

#include <math.h>

#include "check_cublas.h"
#include "platform.h"
#include "sample.h"

enum { CANDIDATES = 6 };

#define SET(operation, name, value)                                                             \
  CHECK_CUBLAS(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_##name, &(value), \
                                              sizeof(value)))

cudaError_t yardstick_run(const Yardstick *y) {
  if (!y->has_algorithm) return cudaErrorNotSupported;
  const float one = 1, zero = 0;
  return CHECK_CUBLAS(cublasLtMatmul(y->library, y->operation, &one, y->g.b, y->b, y->g.a, y->a,
                                     &zero, y->g.c, y->c, y->g.c, y->c, &y->algorithm,
                                     y->d_workspace, YARDSTICK_WORKSPACE_BYTES, y->stream));
}

// Fast accumulation is off unless it is asked for.
static bool describe(Yardstick *y) {
  Fp8Gemm g = y->g;
  const int32_t transposed = CUBLAS_OP_T;
  CHECK_CUBLAS(cublasLtMatmulDescCreate(&y->operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  SET(y->operation, TRANSA, transposed);
  SET(y->operation, A_SCALE_POINTER, g.b_scales);
  SET(y->operation, B_SCALE_POINTER, g.a_scales);
  CHECK_CUBLAS(
      cublasLtMatrixLayoutCreate(&y->a, CUDA_R_8F_E4M3, (uint64_t)g.k, (uint64_t)g.m, g.lda));
  CHECK_CUBLAS(
      cublasLtMatrixLayoutCreate(&y->b, CUDA_R_8F_E4M3, (uint64_t)g.k, (uint64_t)g.n, g.ldb));
  CHECK_CUBLAS(cublasLtMatrixLayoutCreate(&y->c, CUDA_R_16BF, (uint64_t)g.n, (uint64_t)g.m, g.ldc));
#if CUDART_VERSION >= 12090
  const int32_t mode = g.row_scales ? CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F
                                    : CUBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F;
  SET(y->operation, A_SCALE_MODE, mode);
  SET(y->operation, B_SCALE_MODE, mode);
#else
  if (g.row_scales) return false;
#endif
  // Its fp8 kernels need this, and the suggestions take it for granted.
  return ((uintptr_t)g.a | (uintptr_t)g.b | (uintptr_t)g.c) % 16 == 0;
}

static int suggest(const Yardstick *y, cublasLtMatmulHeuristicResult_t *found) {
  const uint64_t workspace = YARDSTICK_WORKSPACE_BYTES;
  // Where it splits k, it must keep the partial sums in fp32, as the launcher does.
  const uint32_t reductions = CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE;
  cublasLtMatmulPreference_t wishes;
  CHECK_CUBLAS(cublasLtMatmulPreferenceCreate(&wishes));
  CHECK_CUBLAS(cublasLtMatmulPreferenceSetAttribute(
      wishes, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &workspace, sizeof workspace));
  CHECK_CUBLAS(cublasLtMatmulPreferenceSetAttribute(
      wishes, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, &reductions, sizeof reductions));
  int count = 0;
  cublasStatus_t status = cublasLtMatmulAlgoGetHeuristic(y->library, y->operation, y->b, y->a, y->c,
                                                         y->c, wishes, CANDIDATES, found, &count);
  CHECK_CUBLAS(cublasLtMatmulPreferenceDestroy(wishes));
  if (status == CUBLAS_STATUS_NOT_SUPPORTED || status == CUBLAS_STATUS_ARCH_MISMATCH) return 0;
  CHECK_CUBLAS(status);
  return count;
}

// A few calls in a graph, so that the host's launches do not count.
static double brief_time(const Yardstick *y) {
  enum { CALLS = 4, REPLAYS = 3 };
  CHECK(yardstick_run(y));
  cudaGraph_t graph;
  cudaGraphExec_t calls;
  CHECK(cudaStreamBeginCapture(y->stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < CALLS; i++) CHECK(yardstick_run(y));
  CHECK(cudaStreamEndCapture(y->stream, &graph));
  CHECK(cudaGraphInstantiate(&calls, graph, 0));
  double least = INFINITY;
  for (int i = 0; i < REPLAYS; i++) {
    double start = wall_seconds();
    CHECK(cudaGraphLaunch(calls, y->stream));
    CHECK(cudaStreamSynchronize(y->stream));
    least = fmin(least, wall_seconds() - start);
  }
  CHECK(cudaGraphExecDestroy(calls));
  CHECK(cudaGraphDestroy(graph));
  return least;
}

void yardstick_plan(Yardstick *y, Fp8Gemm g, bool compares) {
  y->g = g;
  cublasLtMatmulHeuristicResult_t found[CANDIDATES];
  int count = describe(y) ? suggest(y, found) : 0, best = 0;
  y->has_algorithm = count > 0;
  double least = INFINITY;
  for (int i = 0; compares && i < count && count > 1; i++) {
    y->algorithm = found[i].algo;
    double time = brief_time(y);
    if (time < least) least = time, best = i;
  }
  if (count > 0) y->algorithm = found[best].algo;
}

void yardstick_forget(Yardstick *y) {
  CHECK_CUBLAS(cublasLtMatmulDescDestroy(y->operation));
  CHECK_CUBLAS(cublasLtMatrixLayoutDestroy(y->a));
  CHECK_CUBLAS(cublasLtMatrixLayoutDestroy(y->b));
  CHECK_CUBLAS(cublasLtMatrixLayoutDestroy(y->c));
}
