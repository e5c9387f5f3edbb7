// C = A B^T for row-major matrices of fp8 (e4m3) with scales, summed in fp32 and rounded to bf16:
//
//   C[i][j] = scale of A's row i * scale of B's row j * (the sum of A[i][p] * B[j][p] over p)
//
// Tensor cores add 128 terms at a time with about 14 bits, and those sums are added in fp32, as
// cuBLASLt does unless it is asked for fast accumulation. A NaN reaches its row or column of C.
#ifndef FP8_GEMM_H
#define FP8_GEMM_H

#include <cuda_runtime.h>
#include <stdbool.h>
#include <stdint.h>

#include "gpu_limits.h"
#include "tma_encoder.h"

#ifdef __cplusplus
extern "C" {
#endif

// Sides are from 0 to 2^30. A matrix needs no more alignment than its elements do, but is fastest
// with all rows on multiples of 16 bytes. C may not overlap the inputs.
typedef struct {
  uint16_t *c;           // m x n
  const uint8_t *a, *b;  // m x k and n x k
  int m, n, k;
  int lda, ldb, ldc;                 // Elements from one row to the next.
  const float *a_scales, *b_scales;  // In GPU memory.
  bool row_scales;                   // There are m and n of them, and not one for each matrix.
} Fp8Gemm;

typedef struct {
  void *scratch;  // GPU memory, aligned to 16 bytes, with any contents. One call uses it at a time.
  size_t scratch_bytes;
  TmaEncoder encode;  // The driver's cuTensorMapEncodeTiled, for Hopper's kernel.
} Fp8GemmResources;

// All the scratch that can be of use, on any GPU: up to 32 MiB for split-K, and room for a copy of
// A or B if its rows are not aligned.
size_t fp8_gemm_scratch_bytes(Fp8Gemm g);

// The one to copy. With fewer resources, or with {0}, it is right but slower. Before sm_89 or CUDA
// 12.4 it widens the numbers to fp16 in registers. The same call on the same GPU gives the same
// bits. A side or a leading dimension that is out of range gives cudaErrorInvalidValue.
cudaError_t fp8_gemm(Fp8Gemm g, Fp8GemmResources resources, cudaStream_t stream);

// The same, choosing kernels as for a GPU with these limits.
cudaError_t fp8_gemm_for(GpuLimits limits, Fp8Gemm g, Fp8GemmResources resources,
                         cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
