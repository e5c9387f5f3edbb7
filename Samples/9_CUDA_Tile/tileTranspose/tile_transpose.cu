// Transposes a matrix, one tile a block.
#include <cuda_tile.h>

#include <cstdint>

#include "tile_transpose.h"

namespace ct = cuda::tiles;
using namespace ct::literals;

constexpr int TILE = 64;

// A span gives a pointer its shape, and a view cuts the span into tiles that are loaded and stored
// by number. The masked forms leave out whatever lies past an edge.
template <bool ALIGNED>
__tile_global__ void transpose_tiles(float *__restrict__ out, const float *__restrict__ in,
                                     int64_t rows, int64_t cols) {
  if constexpr (ALIGNED) {  // Promises, which nothing checks: each row starts on 16 bytes.
    out = ct::assume_aligned(out, 16_ic);
    in = ct::assume_aligned(in, 16_ic);
    rows = ct::assume_divisible(rows, 4_ic);
    cols = ct::assume_divisible(cols, 4_ic);
  }
  ct::partition_view from{ct::tensor_span{in, ct::extents{rows, cols}}, ct::shape<TILE, TILE>{}};
  ct::partition_view to{ct::tensor_span{out, ct::extents{cols, rows}}, ct::shape<TILE, TILE>{}};

  // The grid has one dimension, since a second could not exceed 65535.
  unsigned down = (rows + TILE - 1) / TILE, y = ct::bid().x % down, x = ct::bid().x / down;
  to.store_masked(ct::transpose(from.load_masked(y, x)), x, y);
}

template <bool ALIGNED>
static cudaError_t launch(float *out, const float *in, size_t rows, size_t cols,
                          cudaStream_t stream) {
  unsigned tiles = ((rows + TILE - 1) / TILE) * ((cols + TILE - 1) / TILE);
  transpose_tiles<ALIGNED><<<tiles, 1, 0, stream>>>(out, in, rows, cols);
  return cudaGetLastError();
}

cudaError_t tile_transpose(float *out, const float *in, size_t rows, size_t cols,
                           cudaStream_t stream) {
  return launch<false>(out, in, rows, cols, stream);
}

cudaError_t tile_transpose_aligned(float *out, const float *in, size_t rows, size_t cols,
                                   cudaStream_t stream) {
  bool aligned = (rows | cols) % 4 == 0 && ((uintptr_t)out | (uintptr_t)in) % 16 == 0;
  return (aligned ? launch<true> : launch<false>)(out, in, rows, cols, stream);
}
