// The first rung uses no tensor cores, so it runs on any GPU. The sgemm sample explains its ideas.
#include "gemm.h"

constexpr int SIDE = 16, PATCH = 4, TILE = SIDE * PATCH;

// A block computes 64 x 64 of C from tiles in shared memory, and a thread 4 x 4 of that.
static __global__ void __launch_bounds__(SIDE *SIDE) cuda_cores(Gemm g) {
  __shared__ float a[TILE][SIDE], b[SIDE][TILE];
  int across = ceil_div(g.n, TILE), x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.x / across * TILE + y, col = blockIdx.x % across * TILE + x;

  float sums[PATCH][PATCH] = {};
  for (int k = 0; k < g.k; k += SIDE) {
    for (int i = 0; i < TILE; i += SIDE) {
      bool in_a = row + i < g.m && k + x < g.k, in_b = k + y < g.k && col + i < g.n;
      a[y + i][x] = in_a ? __bfloat162float(g.a[(size_t)(row + i) * g.k + k + x]) : 0;
      b[y][x + i] = in_b ? __bfloat162float(g.b[(size_t)(k + y) * g.n + col + i]) : 0;
    }
    __syncthreads();
#pragma unroll
    for (int p = 0; p < SIDE; p++) {
      for (int i = 0; i < PATCH; i++) {
        for (int j = 0; j < PATCH; j++) sums[i][j] += a[y + i * SIDE][p] * b[p][x + j * SIDE];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < PATCH; i++) {
    for (int j = 0; j < PATCH; j++) {
      int r = row + i * SIDE, c = col + j * SIDE;
      if (r < g.m && c < g.n) g.c[(size_t)r * g.n + c] = __float2bfloat16(sums[i][j]);
    }
  }
}

cudaError_t gemm_cuda_cores(Gemm g, cudaStream_t stream) {
  cuda_cores<<<ceil_div(g.m, TILE) * ceil_div(g.n, TILE), dim3(SIDE, SIDE), 0, stream>>>(g);
  return cudaGetLastError();
}
