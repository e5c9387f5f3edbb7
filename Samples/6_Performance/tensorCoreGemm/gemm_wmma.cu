// Tensor cores through the wmma API: a warp multiplies 16 x 16 fragments.
#include <mma.h>

#include "gemm.h"

constexpr int TILE = 128, WARPS = 8, THREADS = 32 * WARPS;

#if __CUDA_ARCH__ >= 800
constexpr int DEPTH = 32, PADDING = 8;  // 16 bytes of padding put 8 rows in different banks.

// Copies a tile, with zeros beyond the matrix's edge: 16 bytes at a time where the address allows.
template <int ROWS, int COLS>
static __device__ void load_tile(bf16 (*tile)[COLS + PADDING], const bf16 *matrix, int rows,
                                 int cols, int top, int left) {
#pragma unroll
  for (int first = 0; first < ROWS * COLS; first += 8 * THREADS) {
    int y = (first + 8 * threadIdx.x) / COLS, x = 8 * threadIdx.x % COLS;
    const bf16 *from = matrix + (size_t)(top + y) * cols + left + x;
    int inside = top + y < rows ? cols - left - x : 0;
    if (inside >= 8 && (uintptr_t)from % 16 == 0) {
      *(uint4 *)&tile[y][x] = *(const uint4 *)from;
    } else {
      for (int i = 0; i < 8; i++) tile[y][x + i] = i < inside ? from[i] : __float2bfloat16(0);
    }
  }
}
#endif

// A block computes 128 x 128 of C, and each of its warps 32 x 64.
static __global__ void __launch_bounds__(THREADS, 2) fragments(Gemm g) {
#if __CUDA_ARCH__ >= 800
  using namespace nvcuda::wmma;
  __shared__ __align__(32) bf16 a[TILE][DEPTH + PADDING], b[DEPTH][TILE + PADDING];
  __shared__ __align__(32) float results[WARPS][16 * 16];
  int across = ceil_div(g.n, TILE), warp = threadIdx.x / 32;
  int top = blockIdx.x / across * TILE, left = blockIdx.x % across * TILE;
  int y = warp / 2 * 32, x = warp % 2 * 64;

  fragment<accumulator, 16, 16, 16, float> sums[2][4];
  for (int i = 0; i < 8; i++) fill_fragment(sums[i / 4][i % 4], 0);
  for (int k = 0; k < g.k; k += DEPTH) {
    load_tile<TILE, DEPTH>(a, g.a, g.m, g.k, top, k);
    load_tile<DEPTH, TILE>(b, g.b, g.k, g.n, k, left);
    __syncthreads();
    for (int p = 0; p < DEPTH; p += 16) {
      fragment<matrix_a, 16, 16, 16, bf16, row_major> from_a[2];
      fragment<matrix_b, 16, 16, 16, bf16, row_major> from_b;
      for (int i = 0; i < 2; i++) load_matrix_sync(from_a[i], &a[y + 16 * i][p], DEPTH + PADDING);
      for (int j = 0; j < 4; j++) {
        load_matrix_sync(from_b, &b[p][x + 16 * j], TILE + PADDING);
        for (int i = 0; i < 2; i++) mma_sync(sums[i][j], from_a[i], from_b, sums[i][j]);
      }
    }
    __syncthreads();
  }

  // wmma does not say which lane holds which element, so results leave through shared memory.
#pragma unroll
  for (int i = 0; i < 8; i++) {
    store_matrix_sync(results[warp], sums[i / 4][i % 4], 16, mem_row_major);
    __syncwarp();
    for (int at = threadIdx.x % 32; at < 16 * 16; at += 32) {
      int row = top + y + i / 4 * 16 + at / 16, col = left + x + i % 4 * 16 + at % 16;
      if (row >= g.m || col >= g.n) continue;
      g.c[(size_t)row * g.n + col] = __float2bfloat16(results[warp][at]);
    }
    __syncwarp();
  }
#else
  __trap();
#endif
}

cudaError_t gemm_wmma(Gemm g, cudaStream_t stream) {
  cudaFuncAttributes compiled;
  if (cudaError_t error = cudaFuncGetAttributes(&compiled, fragments)) return error;
  if (compiled.ptxVersion < 80) return cudaErrorNotSupported;
  fragments<<<ceil_div(g.m, TILE) * ceil_div(g.n, TILE), THREADS, 0, stream>>>(g);
  return cudaGetLastError();
}
