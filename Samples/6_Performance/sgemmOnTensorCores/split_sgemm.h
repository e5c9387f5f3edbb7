// C = alpha op(A) op(B) + beta C for row-major matrices of floats, on tensor cores and as accurate
// as fp32. Each number is split into two of fp16, and three products of those replace one in fp32.
//
// A row of op(A) or column of op(B) may have any size. One that holds an infinity or a NaN, or
// whose numbers other than 0 differ by more than about 2^28, is multiplied on the ordinary cores.
// So is a whole product that is too small or thin to repay the splitting.
//
// sgemm_call.h describes the product, with its limits. Here k is at most 2^28.
#ifndef SPLIT_SGEMM_H
#define SPLIT_SGEMM_H

#include <cuda_runtime.h>

#include "gpu_limits.h"
#include "sgemm_call.h"
#include "tma_encoder.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { SPLIT_SGEMM_MOST_K = 1 << 28 };

typedef struct {
  void *scratch;  // GPU memory, aligned to 16 bytes, with any contents. One call uses it at a time.
  size_t scratch_bytes;
  TmaEncoder encode;  // The driver's cuTensorMapEncodeTiled, for Hopper's kernel.
} SplitSgemmResources;

// All the scratch that can be of use, on any GPU: about as much as A and B, and up to 32 MiB more.
size_t split_sgemm_scratch_bytes(Sgemm g);

// The one to copy. With fewer resources, or with {0}, it is right but slower. The same call on the
// same GPU gives the same bits. A side out of range, or a leading dimension shorter than its row,
// gives cudaErrorInvalidValue.
cudaError_t split_sgemm(Sgemm g, SplitSgemmResources resources, cudaStream_t stream);

// The same, choosing kernels as for a GPU with these limits.
cudaError_t split_sgemm_for(GpuLimits limits, Sgemm g, SplitSgemmResources resources,
                            cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
