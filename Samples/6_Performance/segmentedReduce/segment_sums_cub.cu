// The yardsticks, in a file of their own because CUB compiles slowly.
#define CCCL_DISABLE_NVTX  // Its profiler ranges add to that time.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#include "segment_sums_cub.h"

cudaError_t segment_sums_cub(float *out, const float *in, Segments segments, void *scratch,
                             size_t *scratch_bytes, cudaStream_t stream) {
  return cub::DeviceSegmentedReduce::Sum(scratch, *scratch_bytes, in, out, segments.count,
                                         segments.offsets, segments.offsets + 1, stream);
}

// CUB has tunings for the sum that it knows by name, which changed with its version 2.8.
#if CUB_VERSION >= 200800
using KnownSum = cuda::std::plus<>;
#else
using KnownSum = cub::Sum;
#endif

cudaError_t segment_sums_cub_by_key(float *out, const float *in, int elements, RunKeys keys,
                                    void *scratch, size_t *scratch_bytes, cudaStream_t stream) {
  return cub::DeviceReduce::ReduceByKey(scratch, *scratch_bytes, keys.of_elements, keys.of_runs, in,
                                        out, keys.run_count, KnownSum{}, elements, stream);
}
