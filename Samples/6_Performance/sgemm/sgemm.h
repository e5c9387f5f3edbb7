// A matrix product in fp32 throughout, on any GPU. sgemm_call.h describes it, with its limits.
#ifndef SGEMM_H
#define SGEMM_H

#include <cuda_runtime.h>

#include "gpu_limits.h"
#include "sgemm_call.h"

#ifdef __cplusplus
extern "C" {
#endif

// The one to copy. With `scratch` it may split k among blocks, which pays where C is small and k is
// long; with less than sgemm_scratch_bytes(), or none, it splits less. The scratch is aligned to 16
// bytes, needs no initializing, and serves one call at a time. Sums are made in a fixed order, so
// the same call on the same GPU gives the same bits. A side out of range, or a leading dimension
// shorter than its row, gives cudaErrorInvalidValue.
cudaError_t sgemm(Sgemm g, void *scratch, size_t scratch_bytes, cudaStream_t stream);
size_t sgemm_scratch_bytes(Sgemm g);  // Never more than 32 MiB.

// The same, choosing its kernel as for a GPU with these limits.
cudaError_t sgemm_for(GpuLimits limits, Sgemm g, void *scratch, size_t scratch_bytes,
                      cudaStream_t stream);

// The teaching rungs. The first three compute only C = A B with no padding or transpose, and return
// cudaErrorNotSupported for more. The last two are sgemm()'s tiled kernel, with one tuning each.
cudaError_t sgemm_naive(Sgemm g, cudaStream_t stream);
cudaError_t sgemm_tiled(Sgemm g, cudaStream_t stream);
cudaError_t sgemm_thread_tiles(Sgemm g, cudaStream_t stream);
cudaError_t sgemm_pipeline(Sgemm g, cudaStream_t stream);
cudaError_t sgemm_wide(Sgemm g, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
