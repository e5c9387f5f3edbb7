// Multiplies matrices, one tile of C a block.
#include <cuda_bf16.h>
#include <cuda_tile.h>

#include "tile_matmul.h"

namespace ct = cuda::tiles;
using namespace ct::literals;

constexpr int DEPTH = 64;  // How much of k one step takes.
constexpr int BAND = 8;    // Rows of tiles that are worked on together.

// Tensor cores, shared memory and the overlap of loads with arithmetic are the compiler's affair.
// It needs __restrict__ for the overlap: otherwise each load waits for the one before.
template <int HEIGHT, int WIDTH, int WARPS, bool ALIGNED>
[[cutile::hint(0, num_worker_warps_per_cta = WARPS)]]  // The 0 means every architecture.
__tile_global__ void
multiply_tiles(float *__restrict__ c, const __nv_bfloat16 *__restrict__ a,
               const __nv_bfloat16 *__restrict__ b, int64_t m, int64_t n, int64_t k) {
  if constexpr (ALIGNED) {  // Promises, which nothing checks: each row starts on 16 bytes.
    a = ct::assume_aligned(a, 16_ic);
    b = ct::assume_aligned(b, 16_ic);
    c = ct::assume_aligned(c, 16_ic);
    n = ct::assume_divisible(n, 8_ic);
    k = ct::assume_divisible(k, 8_ic);
  }
  ct::partition_view a_tiles{ct::tensor_span{a, ct::extents{m, k}}, ct::shape<HEIGHT, DEPTH>{}};
  ct::partition_view b_tiles{ct::tensor_span{b, ct::extents{k, n}}, ct::shape<DEPTH, WIDTH>{}};
  ct::partition_view c_tiles{ct::tensor_span{c, ct::extents{m, n}}, ct::shape<HEIGHT, WIDTH>{}};

  // Blocks go column by column through a band, so those that run together share their inputs in L2.
  int down = (m + HEIGHT - 1) / HEIGHT, across = (n + WIDTH - 1) / WIDTH, block = ct::bid().x;
  int top = block / (BAND * across) * BAND, place = block % (BAND * across);
  int height = ct::min(BAND, down - top), y = top + place % height, x = place / height;

  // A masked load gives zeros past an edge, which add nothing to the sum.
  auto sum = ct::zeros<ct::tile<float, ct::shape<HEIGHT, WIDTH>>>();
  for (int step : ct::irange(0, int((k + DEPTH - 1) / DEPTH))) {
    sum = ct::mma(a_tiles.load_masked(y, step), b_tiles.load_masked(step, x), sum);
  }
  c_tiles.store_masked(sum, y, x);
}

template <int HEIGHT, int WIDTH, int WARPS, bool ALIGNED>
static cudaError_t launch(float *c, const uint16_t *a, const uint16_t *b, size_t m, size_t n,
                          size_t k, cudaStream_t stream) {
  if (ALIGNED && ((n | k) % 8 || ((uintptr_t)a | (uintptr_t)b | (uintptr_t)c) % 16)) {
    return tile_matmul_plain(c, a, b, m, n, k, stream);
  }
  unsigned tiles = ((m + HEIGHT - 1) / HEIGHT) * ((n + WIDTH - 1) / WIDTH);
  multiply_tiles<HEIGHT, WIDTH, WARPS, ALIGNED>
      <<<tiles, 1, 0, stream>>>(c, (const __nv_bfloat16 *)a, (const __nv_bfloat16 *)b, m, n, k);
  return cudaGetLastError();
}

cudaError_t tile_matmul_plain(float *c, const uint16_t *a, const uint16_t *b, size_t m, size_t n,
                              size_t k, cudaStream_t stream) {
  return launch<64, 64, 4, false>(c, a, b, m, n, k, stream);
}

cudaError_t tile_matmul_aligned(float *c, const uint16_t *a, const uint16_t *b, size_t m, size_t n,
                                size_t k, cudaStream_t stream) {
  return launch<64, 64, 4, true>(c, a, b, m, n, k, stream);
}

// This sum is too large for the registers of four warps.
cudaError_t tile_matmul_wide(float *c, const uint16_t *a, const uint16_t *b, size_t m, size_t n,
                             size_t k, cudaStream_t stream) {
  return launch<128, 256, 8, true>(c, a, b, m, n, k, stream);
}
