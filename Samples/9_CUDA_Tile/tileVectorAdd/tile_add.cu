// Adds two vectors, one tile a block.
#include <cuda_tile.h>

#include "tile_add.h"

namespace ct = cuda::tiles;

constexpr int TILE = 1024;  // A tile's shape is part of its type, and each side is a power of two.

// This is the work of a whole block. Every variable is a tile, and every operator acts on all of
// its elements; the compiler chooses how many threads there are and which holds what. Unless
// __restrict__ says that the arrays are apart, it keeps their accesses in order.
__tile_global__ void add_tiles(float *__restrict__ sum, const float *__restrict__ a,
                               const float *__restrict__ b, size_t n) {
  auto i = size_t{ct::bid().x} * TILE + ct::iota<ct::tile<size_t, ct::shape<TILE>>>();
  auto inside = i < n;  // The last tile may reach past the end.
  auto result = ct::load_masked(a + i, inside) + ct::load_masked(b + i, inside);
  ct::store_masked(sum + i, result, inside);
}

cudaError_t tile_add(float *sum, const float *a, const float *b, size_t n, cudaStream_t stream) {
  unsigned tiles = (n + TILE - 1) / TILE;
  add_tiles<<<tiles, 1, 0, stream>>>(sum, a, b, n);  // The block size is always given as 1.
  return cudaGetLastError();
}
