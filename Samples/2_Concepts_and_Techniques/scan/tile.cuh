// How a block scans one tile in registers.
#ifndef TILE_CUH
#define TILE_CUH

#include <cstdint>

// A row is four neighbouring elements in each lane, and each warp holds ROWS rows in succession.
constexpr int THREADS = 256, WARPS = THREADS / 32, ROW = 4 * 32, ROWS = 15;
constexpr int TILE = WARPS * ROWS * ROW;
constexpr int BLOCKS_PER_SM = 3;  // With one row more, three tiles would spill registers.

// The sum of this lane's value and those of all lower lanes.
static __device__ inline uint32_t warp_scan(uint32_t value) {
  for (unsigned step = 1; step < 32; step *= 2) {
    uint32_t lower = __shfl_up_sync(~0U, value, step);
    if (threadIdx.x % 32 >= step) value += lower;
  }
  return value;
}

static __device__ inline uint32_t warp_sum(uint32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(~0U, value);
#else
  return __shfl_sync(~0U, warp_scan(value), 31);
#endif
}

struct Sums {
  uint32_t earlier_warps, block;
};

// Adds up one value from each thread. It holds a barrier; call it once in a kernel.
static __device__ inline Sums block_sums(uint32_t value) {
  __shared__ uint32_t of_warp[WARPS];
  unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  value = warp_sum(value);
  if (lane == 0) of_warp[warp] = value;
  __syncthreads();
  value = lane < WARPS ? of_warp[lane] : 0;
  return {warp_sum(lane < warp ? value : 0), warp_sum(value)};
}

static __device__ inline size_t first_of_thread(size_t tile) {
  return tile * TILE + threadIdx.x / 32 * ROWS * ROW + threadIdx.x % 32 * 4;
}

static __device__ inline bool is_whole_and_aligned(const uint32_t *array, size_t n, size_t tile) {
  return (tile + 1) * TILE <= n && (uintptr_t)array % 16 == 0;
}

// Loads a tile, all of it under way at once, and scans each four. Returns this thread's sum.
static __device__ inline uint32_t load_tile(uint4 (&quads)[ROWS], const uint32_t *in, size_t n,
                                            size_t tile) {
  size_t first = first_of_thread(tile);
  if (is_whole_and_aligned(in, n, tile)) {
    for (int r = 0; r < ROWS; r++) quads[r] = *(const uint4 *)(in + first + r * ROW);
  } else {
    int left = first < n ? min(n - first, (size_t)TILE) : 0;
    auto get = [&](int i) { return i < left ? in[first + i] : 0; };
#pragma unroll
    for (int r = 0; r < ROWS; r++)
      quads[r] = {get(r * ROW), get(r * ROW + 1), get(r * ROW + 2), get(r * ROW + 3)};
  }
  uint32_t sum = 0;
  for (uint4 &quad : quads) sum += quad.w += quad.z += quad.y += quad.x;
  return sum;
}

// Finishes the scan and stores it. `carry` is the sum of everything before this warp's rows.
static __device__ inline void store_tile(uint32_t *out, const uint4 (&quads)[ROWS], size_t n,
                                         size_t tile, uint32_t carry) {
  auto finish_row = [&](uint4 quad) {
    uint32_t scanned = warp_scan(quad.w), before = carry + scanned - quad.w;
    carry += __shfl_sync(~0U, scanned, 31);
    return uint4{before + quad.x, before + quad.y, before + quad.z, before + quad.w};
  };
  size_t first = first_of_thread(tile);
  if (is_whole_and_aligned(out, n, tile)) {
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
      __stcs((uint4 *)(out + first + r * ROW), finish_row(quads[r]));  // L2 need not keep it.
    }
  } else {
    int left = first < n ? min(n - first, (size_t)TILE) : 0;
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
      uint4 quad = finish_row(quads[r]);
      uint32_t sums[] = {quad.x, quad.y, quad.z, quad.w};
      for (int k = 0; k < 4; k++) {
        if (r * ROW + k < left) out[first + r * ROW + k] = sums[k];
      }
    }
  }
}

#endif
