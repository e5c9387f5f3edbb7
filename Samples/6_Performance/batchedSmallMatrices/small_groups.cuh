// What the kernels share: a size that is known when they are compiled, and a group of lanes for
// each matrix.
#ifndef SMALL_GROUPS_CUH
#define SMALL_GROUPS_CUH

#include <type_traits>

#include "ceil_div.cuh"
#include "early_launch.cuh"
#include "small_matrices.h"

constexpr int SMALL_THREADS = 128;

inline bool is_small_batch(int n, int count) {
  return n >= SMALL_MIN_N && n <= SMALL_MAX_N && count >= 0;
}

// Returns call(size), with `size` as a compile-time constant, if it is among SIZES. Each of those
// is another instance of the caller's kernel.
template <int... SIZES, typename Call>
cudaError_t with_constant(int size, Call call) {
  cudaError_t error = cudaErrorNotSupported;
  ((size == SIZES ? (void)(error = call(std::integral_constant<int, SIZES>{})) : (void)0), ...);
  return error;
}

// LANES neighbouring lanes that share a matrix. Groups with no matrix of their own repeat the last
// one and store nothing, so that every shuffle has the whole warp.
template <int LANES>
struct LaneGroup {
  static constexpr int PER_WARP = 32 / LANES, PER_BLOCK = SMALL_THREADS / 32 * PER_WARP;
  int member;      // This lane's place in the group.
  int first_lane;  // The group's place in the warp.
  size_t matrix;
  bool stores;

  __device__ explicit LaneGroup(int count) {
    int lane = threadIdx.x % 32, group_in_warp = lane / LANES;
    member = lane % LANES;
    first_lane = lane - member;
    unsigned wanted = blockIdx.x * PER_BLOCK + threadIdx.x / 32 * PER_WARP + group_in_warp;
    stores = group_in_warp < PER_WARP && wanted < count;
    matrix = min(wanted, count - 1U);
  }

  template <typename T>
  __device__ T from(int other_member, T value) const {
    return LANES == 1 ? value : __shfl_sync(~0U, value, first_lane + other_member);
  }

  // Every member gets the largest of their values. A value that comes round twice does no harm.
  __device__ int largest(int value) const {
#pragma unroll
    for (int distance = 1; distance < LANES; distance *= 2) {
      value = max(value, from((member + distance) % (unsigned)LANES, value));
    }
    return value;
  }

  template <typename Batch>
  static cudaError_t launch(GpuLimits limits, void (*kernel)(Batch), Batch batch,
                            cudaStream_t stream) {
    unsigned blocks = ceil_div((unsigned)batch.count, PER_BLOCK);
    return launch_early(limits, kernel, blocks, SMALL_THREADS, 0, stream, batch);
  }
};

// Floats' magnitudes are in the order of these integers, with infinity and then NaN at the top.
__device__ inline int magnitude_bits(float value) { return __float_as_int(value) & 0x7FFFFFFF; }
constexpr int LEAST_NORMAL_BITS = 0x00800000, INFINITY_BITS = 0x7F800000;

__device__ inline bool is_usable_pivot(float pivot) {
  return magnitude_bits(pivot) >= LEAST_NORMAL_BITS && magnitude_bits(pivot) < INFINITY_BITS;
}

#endif
