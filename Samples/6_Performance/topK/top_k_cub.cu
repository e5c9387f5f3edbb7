// The yardstick, in a file of its own because CUB compiles slowly.
#include "top_k.h"

#if __has_include(<cub/device/device_topk.cuh>)
#define CCCL_DISABLE_NVTX  // Its profiler ranges add to that time.
#include <cub/device/device_topk.cuh>
#include <cuda/iterator>

cudaError_t top_k_cub(float *values, int32_t *indices, const float *in, size_t cols, int k,
                      void *scratch, size_t *scratch_bytes, cudaStream_t stream) {
  namespace execution = cuda::execution;
  auto promises = execution::require(execution::determinism::not_guaranteed,
                                     execution::output_ordering::unsorted);
  return cub::DeviceTopK::MaxPairs(scratch, *scratch_bytes, in, values,
                                   cuda::counting_iterator<int32_t>(0), indices, (int32_t)cols, k,
                                   cuda::std::execution::env{cuda::stream_ref{stream}, promises});
}
#else
cudaError_t top_k_cub(float *, int32_t *, const float *, size_t, int, void *, size_t *,
                      cudaStream_t) {
  return cudaErrorNotSupported;
}
#endif
