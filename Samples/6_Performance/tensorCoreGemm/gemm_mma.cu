// The instructions beneath wmma, mma.sync and ldmatrix, fed by copies that run ahead of them.
#include <cuda_pipeline_primitives.h>

#include "gemm.h"

constexpr int TILE = 128, DEPTH = 64, STAGES = 3, THREADS = 128;

struct Tiles {
  bf16 a[TILE][DEPTH], b[DEPTH][TILE];
};

#if __CUDA_ARCH__ >= 800
// Where the 8 elements from (y, x) on are kept. ldmatrix reads the same columns of 8 rows at once,
// and the XOR puts those in different banks.
template <int COLS>
static __device__ unsigned swizzled(bf16 (*tile)[COLS], int y, int x) {
  return __cvta_generic_to_shared(&tile[y][x ^ y % 8 * 8]);
}

// Starts to copy a tile. cp.async fills with zeros what it is told not to read.
template <int ROWS, int COLS>
static __device__ void copy_tile(bf16 (&tile)[ROWS][COLS], const bf16 *matrix, int rows, int cols,
                                 int top, int left) {
  constexpr int ROWS_AT_ONCE = 8 * THREADS / COLS;
  int y = 8 * threadIdx.x / COLS, x = 8 * threadIdx.x % COLS;
  const bf16 *from = matrix + (size_t)(top + y) * cols + left + x;
  int rows_inside = left + x < cols ? rows - top - y : 0;
#pragma unroll
  for (int i = 0; i < ROWS; i += ROWS_AT_ONCE, from += (size_t)ROWS_AT_ONCE * cols) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(swizzled(tile + i, y, x)),
                 "l"(from), "r"(i < rows_inside ? 16 : 0)
                 : "memory");
  }
}

// Each loads 16 x 16 elements as four 8 x 8 matrices. Every lane gives the address of one row.
static __device__ void load_a(unsigned (&r)[4], unsigned address) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
               : "r"(address)
               : "memory");
}
static __device__ void load_b(unsigned (&r)[4], unsigned address) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
               : "r"(address)
               : "memory");
}

// d (16 x 8) += a (16 x 16) b (16 x 8)
static __device__ void mma(float (&d)[4], const unsigned (&a)[4], const unsigned *b) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}
#endif

// A block computes 128 x 128 of C, and each of its warps 64 x 64. While they multiply one stage,
// the next two are on their way.
static __global__ void __launch_bounds__(THREADS, 2) staged(Gemm g) {
#if __CUDA_ARCH__ >= 800
  extern __shared__ __align__(128) Tiles stages[];
  int across = ceil_div(g.n, TILE), warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  int top = blockIdx.x / across * TILE, left = blockIdx.x % across * TILE;
  int y = warp / 2 * 64, x = warp % 2 * 64;
  auto fetch = [&](int step) {
    copy_tile(stages[step % STAGES].a, g.a, g.m, g.k, top, step * DEPTH);
    copy_tile(stages[step % STAGES].b, g.b, g.k, g.n, step * DEPTH, left);
    __pipeline_commit();
  };

  float sums[4][8][4] = {};
  for (int step = 0; step < STAGES - 1; step++) fetch(step);
  for (int step = 0; step * DEPTH < g.k; step++) {
    __pipeline_wait_prior(STAGES - 2);
    __syncthreads();  // This step's stage is complete, and all have left the one before.
    Tiles &stage = stages[step % STAGES];
#pragma unroll
    for (int p = 0; p < DEPTH; p += 16) {
      unsigned a[4][4], b[4][4];
      for (int i = 0; i < 4; i++) {
        load_a(a[i], swizzled(stage.a + y + 16 * i, lane % 16, p + lane / 16 * 8));
        load_b(b[i], swizzled(stage.b + p, lane % 16, x + 16 * i + lane / 16 * 8));
      }
      if (p == 16) fetch(step + STAGES - 1);  // By now the tensor cores have work to hide this.
      for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 8; j++) mma(sums[i][j], a[i], &b[j / 2][j % 2 * 2]);
      }
    }
  }
  __pipeline_wait_prior(0);

  // Of each 16 x 8 result, a lane holds two neighbours in row lane / 4, and the two 8 rows below.
#pragma unroll
  for (int i = 0; i < 8; i++) {
    for (int j = 0; j < 8; j++) {
      int row = top + y + 8 * i + lane / 4, col = left + x + 8 * j + lane % 4 * 2;
      const float *pair = &sums[i / 2][j][i % 2 * 2];
      if (row >= g.m || col >= g.n) continue;
      *(__nv_bfloat162 *)&g.c[(size_t)row * g.n + col] = __floats2bfloat162_rn(pair[0], pair[1]);
    }
  }
#else
  __trap();
#endif
}

cudaError_t gemm_mma(Gemm g, cudaStream_t stream) {
  cudaFuncAttributes compiled;
  if (cudaError_t error = cudaFuncGetAttributes(&compiled, staged)) return error;
  if (compiled.ptxVersion < 80) return cudaErrorNotSupported;
  if (!rows_are_aligned(g)) return gemm_wmma(g, stream);

  constexpr int BYTES = STAGES * sizeof(Tiles);  // 96 KiB, which every such GPU has.
  cudaError_t error =
      cudaFuncSetAttribute(staged, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES);
  if (error) return error;
  staged<<<ceil_div(g.m, TILE) * ceil_div(g.n, TILE), THREADS, BYTES, stream>>>(g);
  return cudaGetLastError();
}
