// The first three rungs. Each gets more multiplications out of a load than the one before.
#include "sgemm.h"

// The top left corner of a block's tile. Tiles are numbered along the grid's x, since its y ends at
// 65535.
static __device__ int2 corner(Sgemm g, int tile) {
  int across = ceil_div(g.n, tile);
  return make_int2(blockIdx.x % across * tile, blockIdx.x / across * tile);
}

// Zeros beyond the edge add nothing to a sum.
static __device__ float element(const float *matrix, int rows, int cols, int row, int col) {
  return row < rows && col < cols ? matrix[(size_t)row * cols + col] : 0;
}

constexpr int TILE = 32;

// A thread computes one element, and loads two numbers from global memory for each multiplication.
static __global__ void __launch_bounds__(TILE *TILE) naive(Sgemm g) {
  int row = corner(g, TILE).y + threadIdx.y, col = corner(g, TILE).x + threadIdx.x;
  if (row >= g.m || col >= g.n) return;
  float sum = 0;
  for (size_t k = 0; k < g.k; k++) sum += g.a[(size_t)row * g.k + k] * g.b[k * g.n + col];
  g.c[(size_t)row * g.n + col] = sum;
}

// The block loads each number once for the 32 threads that need it. Shared memory is now the limit:
// a multiplication still takes two numbers from there.
static __global__ void __launch_bounds__(TILE *TILE) tiled(Sgemm g) {
  __shared__ float a[TILE][TILE], b[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y, row = corner(g, TILE).y + y, col = corner(g, TILE).x + x;
  float sum = 0;
  for (int k = 0; k < g.k; k += TILE) {
    a[y][x] = element(g.a, g.m, g.k, row, k + x);
    b[y][x] = element(g.b, g.k, g.n, k + y, col);
    __syncthreads();
    for (int p = 0; p < TILE; p++) sum += a[y][p] * b[p][x];
    __syncthreads();
  }
  if (row < g.m && col < g.n) g.c[(size_t)row * g.n + col] = sum;
}

constexpr int SIDE = 16, PATCH = 8, BIG_TILE = SIDE * PATCH;

// A thread keeps 8 x 8 sums in registers, so 16 numbers from shared memory feed 64 multiplications.
// A's tile is stored turned, so that both come as float4s. The patch is four squares of 4 x 4, half
// a tile apart, which keeps the float4s of neighbouring threads together.
static __global__ void __launch_bounds__(SIDE *SIDE, 2) patches(Sgemm g) {
  __shared__ __align__(16) float a[SIDE][BIG_TILE + 4], b[SIDE][BIG_TILE];
  int x = threadIdx.x, y = threadIdx.y, top = corner(g, BIG_TILE).y, left = corner(g, BIG_TILE).x;
  auto place = [](int thread, int i) { return i / 4 * (BIG_TILE / 2) + 4 * thread + i % 4; };

  float sums[PATCH][PATCH] = {};
  for (int k = 0; k < g.k; k += SIDE) {
    for (int i = 0; i < BIG_TILE; i += SIDE) {
      a[x][y + i] = element(g.a, g.m, g.k, top + y + i, k + x);
      b[y][x + i] = element(g.b, g.k, g.n, k + y, left + x + i);
    }
    __syncthreads();
#pragma unroll
    for (int p = 0; p < SIDE; p++) {
      for (int i = 0; i < PATCH; i++) {
        for (int j = 0; j < PATCH; j++) sums[i][j] += a[p][place(y, i)] * b[p][place(x, j)];
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < PATCH; i++) {
    for (int j = 0; j < PATCH; j++) {
      int row = top + place(y, i), col = left + place(x, j);
      if (row < g.m && col < g.n) g.c[(size_t)row * g.n + col] = sums[i][j];
    }
  }
}

static cudaError_t launch(void (*kernel)(Sgemm), int tile, int side, Sgemm g, cudaStream_t stream) {
  kernel<<<ceil_div(g.m, tile) * ceil_div(g.n, tile), dim3(side, side), 0, stream>>>(g);
  return cudaGetLastError();
}

cudaError_t sgemm_naive(Sgemm g, cudaStream_t stream) {
  return launch(naive, TILE, TILE, g, stream);
}

cudaError_t sgemm_tiled(Sgemm g, cudaStream_t stream) {
  return launch(tiled, TILE, TILE, g, stream);
}

cudaError_t sgemm_patches(Sgemm g, cudaStream_t stream) {
  return launch(patches, BIG_TILE, SIDE, g, stream);
}
