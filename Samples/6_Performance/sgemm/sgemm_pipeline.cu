// The last two rungs: no multiplication waits for a load. Tiles come from global memory a step
// ahead, and numbers from shared memory one k ahead.
#include <cstdint>

#include "sgemm.h"

constexpr int DEPTH = 16, ROWS = 8, BAND = 16;

// Starts to copy a float or a float4 to shared memory, or zeros if it is not `inside` the matrix.
// cp.async needs no register for the data. Older GPUs make a plain copy.
template <class T>
static __device__ void copy(float *to, const float *from, bool inside) {
#if __CUDA_ARCH__ >= 800
  unsigned address = __cvta_generic_to_shared(to);
  if (sizeof(T) == 16) {  // Only these may bypass L1.
    asm volatile(
        "{ .reg .pred skip; setp.eq.u32 skip, %2, 0;"
        "cp.async.cg.shared.global [%0], [%1], 16, skip; }" ::"r"(address),
        "l"(from), "r"((int)inside)
        : "memory");
  } else {
    asm volatile(
        "{ .reg .pred skip; setp.eq.u32 skip, %2, 0;"
        "cp.async.ca.shared.global [%0], [%1], 4, skip; }" ::"r"(address),
        "l"(from), "r"((int)inside)
        : "memory");
  }
#else
  *(T *)to = inside ? *(const T *)from : T{};
#endif
}

static __device__ void commit_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

static __device__ void await_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group 0;" ::: "memory");
#endif
  __syncthreads();
}

// A thread computes 8 x COLS of C, in squares of 4 x 4. A warp is 4 x 8 threads, and a block
// WARPS_DOWN x 2 warps. BLOCKS of them share a multiprocessor's registers.
template <int COLS, int WARPS_DOWN, int BLOCKS>
static __global__ void __launch_bounds__(64 * WARPS_DOWN, BLOCKS) pipeline(Sgemm g) {
  constexpr int THREADS = 64 * WARPS_DOWN, TILE_M = 4 * ROWS * WARPS_DOWN, TILE_N = 16 * COLS;
  __shared__ __align__(16) struct { float a[DEPTH][TILE_M + 4], b[DEPTH][TILE_N]; } stages[2];

  // Tiles are numbered down the columns of a band, so that those in work share their inputs in L2.
  int across = ceil_div(g.n, TILE_N), down = ceil_div(g.m, TILE_M);
  int band = blockIdx.x / (BAND * across), at = blockIdx.x % (BAND * across);
  int height = min(BAND, down - band * BAND);
  int top = (band * BAND + at % height) * TILE_M, left = at / height * TILE_N;

  // A is turned on its way in, float by float. Rows past its end repeat the last, and go unused.
  constexpr int A_ROWS = THREADS / 8, B_COLS = 4 * THREADS / DEPTH;  // In one pass of the block.
  int thread = threadIdx.x, k_left = g.k;
  int a_y = thread / 8, a_x = thread % 8;
  int b_y = thread / (B_COLS / 4), b_x = thread % (B_COLS / 4) * 4;
  const float *from_a[TILE_M / A_ROWS], *from_b = g.b + (size_t)b_y * g.n + left + b_x;
  for (int i = 0; i < TILE_M / A_ROWS; i++) {
    from_a[i] = g.a + (size_t)min(top + a_y + i * A_ROWS, g.m - 1) * g.k + a_x;
  }
  auto fetch = [&](int stage) {
    for (int i = 0; i < TILE_M / A_ROWS; i++) {
      for (int p = 0; p < DEPTH; p += 8) {
        copy<float>(&stages[stage].a[a_x + p][a_y + i * A_ROWS], from_a[i] + p, a_x + p < k_left);
      }
      from_a[i] += DEPTH;
    }
    for (int j = 0; j < TILE_N; j += B_COLS) {
      copy<float4>(&stages[stage].b[b_y][b_x + j], from_b + j,
                   b_y < k_left && j < g.n - left - b_x);
    }
    from_b += (size_t)DEPTH * g.n;
    k_left -= DEPTH;
    commit_copies();
  };

  // Each four lanes form a square of 2 x 2, so they ask for only two different float4s at a time.
  int warp = thread / 32, lane = thread % 32;
  int y = warp / 2 * 4 * ROWS + 4 * (lane % 2 + lane / 16 * 2);
  int x = warp % 2 * 8 * COLS + 4 * (lane / 2 % 8);
  alignas(16) float a[2][ROWS], b[2][COLS];
  const float *next_a, *next_b;
  auto load = [&](int stage, int p) {  // p counts up from 0 in each stage.
    if (p == 0) next_a = &stages[stage].a[0][y], next_b = &stages[stage].b[0][x];
    for (int i = 0; i < ROWS; i += 4) *(float4 *)&a[p % 2][i] = *(const float4 *)&next_a[4 * i];
    for (int j = 0; j < COLS; j += 4) *(float4 *)&b[p % 2][j] = *(const float4 *)&next_b[8 * j];
    next_a += TILE_M + 4, next_b += TILE_N;
  };

  float sums[ROWS][COLS] = {};
  fetch(0);
  fetch(1);
  await_copies();
  load(0, 0);
#pragma unroll 1
  for (int k = 0, stage = 0; k < g.k; k += DEPTH) {
#pragma unroll
    for (int p = 0; p < DEPTH; p++) {
      if (p + 1 < DEPTH) {
        load(stage, p + 1);
      } else {  // The last of this stage is in registers, so it can be refilled.
        await_copies();
        stage ^= 1;
        load(stage, 0);
        fetch(stage ^ 1);
      }
      // Going to and fro, each multiplication shares a factor with the one before, which spares
      // the register file a read.
#pragma unroll
      for (int i = 0; i < ROWS; i++) {
        for (int step = 0; step < COLS; step++) {
          int j = i % 2 ? COLS - 1 - step : step;
          sums[i][j] += a[p % 2][i] * b[p % 2][j];
        }
      }
    }
  }
  await_copies();

  // Storing float4s would tie the sums to aligned registers, and so to their factors' banks.
#pragma unroll
  for (int i = 0; i < ROWS; i++) {
    for (int j = 0; j < COLS; j += 4) {
      int row = top + y + i / 4 * 16 + i % 4, col = left + x + 8 * j;
      if (row >= g.m || col >= g.n) continue;
      for (int e = 0; e < 4; e++) g.c[(size_t)row * g.n + col + e] = sums[i][j + e];
    }
  }
}

template <int COLS, int WARPS_DOWN, int BLOCKS>
static cudaError_t launch(Sgemm g, cudaStream_t stream) {
  if (g.n % 4 || (uintptr_t)g.b % 16) return sgemm_patches(g, stream);
  int tiles = ceil_div(g.m, 4 * ROWS * WARPS_DOWN) * ceil_div(g.n, 16 * COLS);
  pipeline<COLS, WARPS_DOWN, BLOCKS><<<tiles, 64 * WARPS_DOWN, 0, stream>>>(g);
  return cudaGetLastError();
}

cudaError_t sgemm_pipeline(Sgemm g, cudaStream_t stream) { return launch<8, 4, 2>(g, stream); }
cudaError_t sgemm_wide(Sgemm g, cudaStream_t stream) { return launch<12, 2, 3>(g, stream); }
