// A prefix sum across the threads of a block, whose x is a multiple of 32.
#ifndef DEVICE_BLOCK_PREFIX_CUH
#define DEVICE_BLOCK_PREFIX_CUH

#include "warp_reduce.cuh"

// Gives each thread the sum of all lower threads' values. All threads must call, and must pass a
// barrier before they call again.
__device__ inline unsigned sum_of_lower_threads(unsigned value) {
  __shared__ unsigned warp_totals[32];
  unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  unsigned inclusive = warp_inclusive_sum(value);
  if (lane == 31) warp_totals[warp] = inclusive;
  __syncthreads();
  return warp_reduce_sum(lane < warp ? warp_totals[lane] : 0) + inclusive - value;
}

#endif
