// For short rows and a small k: a team of lanes takes a row's best element out, k times. A lane
// keeps the best code of each of its quads in a register, so a turn rereads only one quad.
#ifndef TEAM_SELECT_CUH
#define TEAM_SELECT_CUH

#include "alignment.cuh"
#include "early_launch.cuh"
#include "top_k_entries.cuh"

namespace top_k_kernels {

constexpr int TEAM_BLOCK_THREADS = 128, TEAM_QUADS_PER_LANE = 4;
constexpr int TEAM_FLOATS_PER_LANE = 4 * TEAM_QUADS_PER_LANE;

template <int LANES>
__device__ uint32_t least_in_team(uint32_t value) {
#pragma unroll
  for (int mask = 1; mask < LANES; mask *= 2) value = min(value, __shfl_xor_sync(~0U, value, mask));
  return value;
}

#if __CUDA_ARCH__ >= 800
template <>
__device__ inline uint32_t least_in_team<32>(uint32_t value) {
  return __reduce_min_sync(~0U, value);
}
#endif

__device__ inline uint32_t least_of(uint4 codes) {
  return min(min(codes.x, codes.y), min(codes.z, codes.w));
}

// The codes of four columns, from `first` on.
__device__ inline uint4 load_codes(const float *row, uint32_t first, uint32_t cols, bool aligned) {
  if (aligned) {
    if (first >= cols) return {WORST_CODE, WORST_CODE, WORST_CODE, WORST_CODE};
    float4 quad = *(const float4 *)(row + first);
    return {code_of(quad.x), code_of(quad.y), code_of(quad.z), code_of(quad.w)};
  }
  auto at = [&](uint32_t column) {
    uint32_t code = code_of(row[min(column, cols - 1)]);
    return column < cols ? code : WORST_CODE;
  };
  return {at(first), at(first + 1), at(first + 2), at(first + 3)};
}

// Quad q of a team's lane l is the row's quad q * LANES + l.
template <int LANES, bool ALIGNED>
__global__ void __launch_bounds__(TEAM_BLOCK_THREADS) select_in_team(Job job) {
  constexpr int TEAMS = TEAM_BLOCK_THREADS / LANES;
  __shared__ uint4 codes[TEAM_QUADS_PER_LANE][TEAM_BLOCK_THREADS];
  __shared__ uint16_t winners[TEAM_BLOCK_THREADS * TEAM_FLOATS_PER_LANE];  // k for each team.
  await_earlier_kernel();
  uint32_t team = threadIdx.x / LANES, member = threadIdx.x % LANES, first_row = blockIdx.x * TEAMS;
  const float *row = job.in + (size_t)min(first_row + team, job.rows - 1) * job.cols;

  uint32_t best_of[TEAM_QUADS_PER_LANE];
#pragma unroll
  for (int q = 0; q < TEAM_QUADS_PER_LANE; q++) {
    uint4 quad = load_codes(row, 4 * (q * LANES + member), job.cols, ALIGNED);
    codes[q][threadIdx.x] = quad;
    best_of[q] = least_of(quad);
  }

#pragma unroll 1
  for (uint32_t rank = 0; rank < job.k; rank++) {
    uint32_t best = WORST_CODE, own_quad = TEAM_QUADS_PER_LANE;
#pragma unroll
    for (uint32_t code : best_of) best = min(best, code);
    best = least_in_team<LANES>(best);
#pragma unroll
    for (int q = TEAM_QUADS_PER_LANE - 1; q >= 0; q--) own_quad = best_of[q] == best ? q : own_quad;
    uint32_t quad_number = own_quad * LANES + member;
    if (quad_number != least_in_team<LANES>(quad_number)) continue;

    uint4 &quad = codes[own_quad][threadIdx.x];
    uint32_t place = quad.x == best ? 0 : quad.y == best ? 1 : quad.z == best ? 2 : 3;
    winners[team * job.k + rank] = 4 * quad_number + place;
    ((uint32_t *)&quad)[place] = WORST_CODE;
    uint32_t next_best = least_of(quad);
#pragma unroll
    for (int q = 0; q < TEAM_QUADS_PER_LANE; q++)
      best_of[q] = q == own_quad ? next_best : best_of[q];
  }
  __syncthreads();

  uint32_t results = min(job.rows - first_row, TEAMS) * job.k;
  for (uint32_t i = threadIdx.x; i < results; i += TEAM_BLOCK_THREADS) {
    job.put(first_row + i / job.k, i % job.k, winners[i]);
  }
}

}  // namespace top_k_kernels

#endif
