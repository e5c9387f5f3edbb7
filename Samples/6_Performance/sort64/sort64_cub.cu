// The yardstick, in a file of its own because CUB compiles slowly.
#define CCCL_DISABLE_NVTX  // Its profiler ranges add to that time.
#include <cub/device/device_radix_sort.cuh>

#include "sort64.h"

cudaError_t sort64_cub(uint64_t *out, const uint64_t *in, size_t n, void *scratch,
                       size_t *scratch_bytes, cudaStream_t stream) {
  return cub::DeviceRadixSort::SortKeys(scratch, *scratch_bytes, in, out, n, 0, 64, stream);
}
