// A pyramid over each row: a level holds the maximum of each group of the level below. The k
// largest elements lie in the k groups with the largest maxima, so the others need not be read
// again.
#ifndef GROUP_MAXIMA_CUH
#define GROUP_MAXIMA_CUH

#include "early_launch.cuh"
#include "top_k_entries.cuh"

namespace top_k_kernels {

// A group has from one sector of floats up to a quad for each lane of a warp.
constexpr int LEAST_GROUP_BITS = 3, MOST_GROUP_BITS = 7, MOST_DEPTH = 6;

struct Level {
  const float *data;
  uint32_t length, pitch;

  __device__ Row row(size_t number) const { return {data + number * pitch, length}; }
};

struct Pyramid {
  Level levels[MOST_DEPTH + 1];  // levels[0] is the input.
  int depth, group_bits;
};

// Groups go by position, and a row may begin as late as position 3.
__host__ __device__ inline uint32_t groups_in(uint32_t length, int group_bits) {
  return ceil_div(length + 3, 1 << group_bits);
}

constexpr int MAXIMA_THREADS = 256, MAXIMA_QUADS_PER_LANE = 4;
constexpr int MAXIMA_FLOATS_PER_WARP = 32 * MAXIMA_QUADS_PER_LANE * 4;

static __global__ void __launch_bounds__(MAXIMA_THREADS)
    find_maxima(Level upper, Level lower, uint32_t rows, uint32_t warps_per_row, int group_bits) {
  await_earlier_kernel();
  uint32_t warp = blockIdx.x * (MAXIMA_THREADS / 32) + threadIdx.x / 32, lane = threadIdx.x % 32;
  uint32_t row_number = warp / warps_per_row;
  if (row_number >= rows) return;
  Row row = lower.row(row_number);
  float *maxima = const_cast<float *>(upper.data) + (size_t)row_number * upper.pitch;
  uint32_t first_quad = warp % warps_per_row * (MAXIMA_FLOATS_PER_WARP / 4) + lane;
  uint32_t lanes_in_group = 1 << (group_bits - 2);

  float4 quads[MAXIMA_QUADS_PER_LANE];
#pragma unroll
  for (int i = 0; i < MAXIMA_QUADS_PER_LANE; i++) quads[i] = row.quad(first_quad + 32 * i);
#pragma unroll
  for (int i = 0; i < MAXIMA_QUADS_PER_LANE; i++) {
    float maximum = largest(quads[i]);
#pragma unroll
    for (int mask = 1; mask < 32; mask *= 2) {
      if (mask < lanes_in_group) maximum = larger(maximum, __shfl_xor_sync(~0U, maximum, mask));
    }
    uint32_t group = (first_quad + 32 * i) >> (group_bits - 2);
    if ((lane & (lanes_in_group - 1)) == 0 && group < upper.length) maxima[group] = maximum;
  }
}

}  // namespace top_k_kernels

#endif
