// C = alpha op(A) op(B) + beta C for row-major matrices of floats, on tensor cores and as accurate
// as fp32. Each number is split into two of fp16, and three products of those replace one in fp32.
//
// A row of op(A) or column of op(B) may have any size. One that holds an infinity or a NaN, or
// whose numbers other than 0 differ by more than about 2^28, is multiplied on the ordinary cores.
// So is a whole product that is too small or thin to repay the splitting.
//
// op(A) is m x k and op(B) is k x n, with m and n from 0 to 2^30 and k to 2^28. Pointers need only
// a float's alignment, and C must not overlap A or B. As in BLAS, C is not read if beta is 0, and A
// and B are not if alpha is. For column-major matrices, swap A with B and m with n.
#ifndef SPLIT_SGEMM_H
#define SPLIT_SGEMM_H

#include <cuda_runtime.h>
#include <stdbool.h>

#include "gpu_limits.h"
#include "tma_encoder.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { SPLIT_SGEMM_MOST_K = 1 << 28 };

typedef struct {
  float *c;
  const float *a, *b;
  int m, n, k;
  int lda, ldb, ldc;              // Floats from one stored row to the next.
  bool transpose_a, transpose_b;  // A is then stored as k x m, and B as n x k.
  float alpha, beta;
} SplitSgemm;

typedef struct {
  void *scratch;  // GPU memory, aligned to 16 bytes, with any contents. One call uses it at a time.
  size_t scratch_bytes;
  TmaEncoder encode;  // The driver's cuTensorMapEncodeTiled, for Hopper's kernel.
} SplitSgemmResources;

// All the scratch that can be of use, on any GPU: about as much as A and B, and up to 32 MiB more.
size_t split_sgemm_scratch_bytes(SplitSgemm g);

// The one to copy. With fewer resources, or with {0}, it is right but slower. The same call on the
// same GPU gives the same bits. A side out of range, or a leading dimension shorter than its row,
// gives cudaErrorInvalidValue.
cudaError_t split_sgemm(SplitSgemm g, SplitSgemmResources resources, cudaStream_t stream);

// The same, choosing kernels as for a GPU with these limits.
cudaError_t split_sgemm_for(GpuLimits limits, SplitSgemm g, SplitSgemmResources resources,
                            cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
