// Both products on tensor cores, a tile of keys at a time, with the scores kept in registers.
#include <cuda_pipeline_primitives.h>

#include "attention.h"

constexpr int TILE = 64, SLICES = 2, QUERIES = SLICES * TILE, THREADS = 128;

using Tile = bf16[TILE][HEAD_SIZE + 8];  // 16 bytes of padding put 8 rows in different banks.

#if __CUDA_ARCH__ >= 800
#include "softmax.cuh"

// Starts to copy rows from `first` on. Past the end it repeats the last row, which gets no weight.
static __device__ void copy_tile(Tile &tile, const bf16 *head, int first, int length) {
  int x = 8 * threadIdx.x % HEAD_SIZE;
#pragma unroll
  for (int i = 0; i < TILE; i += 8 * THREADS / HEAD_SIZE) {
    int y = i + 8 * threadIdx.x / HEAD_SIZE;
    size_t row = min(first + y, length - 1);
    __pipeline_memcpy_async(&tile[y][x], &head[row * HEAD_SIZE + x], 16);
  }
  __pipeline_commit();
}

static __device__ void await_tiles() {
  __pipeline_wait_prior(0);
  __syncthreads();
}

static __device__ void load_transposed(unsigned *r, const void *row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
               : "r"(shared_address(row))
               : "memory");
}

// d += a b, each 16 x 16, as two products of 8 columns.
static __device__ void mma(float *d, const unsigned *a, const unsigned *b) {
  for (int i = 0; i < 2; i++, d += 4, b += 2) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  }
}
#endif

// A warp takes two slices of 16 queries, so each piece of K or V that it loads serves twice.
// V arrives while K is in use, and the next K while V is.
static __global__ void __launch_bounds__(THREADS, 2) tiled(Attention a) {
#if __CUDA_ARCH__ >= 800
  extern __shared__ __align__(16) Tile shared[];
  Tile *q = shared, &k = shared[SLICES], &v = shared[SLICES + 1];
  int tiles = ceil_div(a.length, QUERIES), warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  int top = (tiles - 1 - blockIdx.x % tiles) * QUERIES;  // Late queries have the most keys.
  int end = a.causal ? min(top + QUERIES, a.length) : a.length;
  size_t head = (size_t)(blockIdx.x / tiles) * a.length * HEAD_SIZE;
  for (int s = 0; s < SLICES; s++) copy_tile(q[s], a.q + head, top + s * TILE, a.length);
  copy_tile(k, a.k + head, 0, a.length);

  Output out[SLICES] = {};
  Softmax softmax[SLICES];
  for (int key = 0; key < end; key += TILE) {
    await_tiles();
    copy_tile(v, a.v + head, key, a.length);
    float scores[SLICES][TILE / 2] = {};
    unsigned queries[SLICES][4], weights[SLICES][TILE / 4], b[4];
#pragma unroll
    for (int x = 0; x < HEAD_SIZE; x += 16) {
      for (int s = 0; s < SLICES; s++) {
        load_matrices(queries[s], &q[s][16 * warp + lane % 16][x + lane / 16 * 8]);
      }
      for (int y = 0; y < TILE; y += 16) {
        load_matrices(b, &k[y + lane / 16 * 8 + lane % 8][x + lane / 8 % 2 * 8]);
        for (int s = 0; s < SLICES; s++) mma(&scores[s][y / 2], queries[s], b);
      }
    }

    await_tiles();
    if (key + TILE < end) copy_tile(k, a.k + head, key + TILE, a.length);
#pragma unroll
    for (int s = 0; s < SLICES; s++) {
      if (key + TILE > (a.causal ? top : end)) mask(scores[s], top + s * TILE + 16 * warp, key, a);
      softmax[s].weigh(scores[s]);
      softmax[s].rescale(out[s]);
      pack(weights[s], scores[s]);
    }
#pragma unroll
    for (int y = 0; y < TILE; y += 16) {
      for (int x = 0; x < HEAD_SIZE; x += 16) {
        load_transposed(b, &v[y + lane % 16][x + lane / 16 * 8]);
        for (int s = 0; s < SLICES; s++) mma(&out[s][x / 2], &weights[s][y / 4], b);
      }
    }
  }

#pragma unroll
  for (int s = 0; s < SLICES; s++) {
    unsigned pairs[HEAD_SIZE / 4];
    softmax[s].normalize(out[s]);
    pack(pairs, out[s]);
    for (int i = 0; i < HEAD_SIZE / 4; i++) {
      int row = top + s * TILE + 16 * warp + i % 2 * 8 + lane / 4, col = i / 2 * 8 + lane % 4 * 2;
      if (row < a.length) *(unsigned *)&a.out[head + (size_t)row * HEAD_SIZE + col] = pairs[i];
    }
  }
#else
  __trap();
#endif
}

cudaError_t attention_mma(Attention a, cudaStream_t stream) {
  cudaFuncAttributes compiled;
  if (cudaError_t error = cudaFuncGetAttributes(&compiled, tiled)) return error;
  if (compiled.ptxVersion < 80) return cudaErrorNotSupported;

  constexpr int BYTES = (SLICES + 2) * sizeof(Tile);
  cudaError_t error =
      cudaFuncSetAttribute(tiled, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES);
  if (error) return error;
  tiled<<<a.heads * ceil_div(a.length, QUERIES), THREADS, BYTES, stream>>>(a);
  return cudaGetLastError();
}
