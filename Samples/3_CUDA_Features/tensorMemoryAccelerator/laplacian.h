// The Laplacian of an image: a pixel's four neighbours, less four times the pixel; zero outside.
#ifndef LAPLACIAN_H
#define LAPLACIAN_H

#include <cuda.h>
#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

// A block writes one tile, and reads a box that holds the tile and its neighbours. The box's side
// margins are 16 bytes, since the accelerator needs rows that begin and end on such a boundary.
enum { TILE_WIDTH = 128, TILE_HEIGHT = 16, MARGIN = 4 };
enum { BOX_WIDTH = TILE_WIDTH + 2 * MARGIN, BOX_HEIGHT = TILE_HEIGHT + 2 };

// `pitch` is the distance between rows, in pixels.
cudaError_t laplacian_plain(float *out, const float *in, int width, int height, size_t pitch,
                            cudaStream_t stream);

// `out` describes an image in tiles, and `in` one in boxes. Both maps are in host memory.
cudaError_t laplacian_tma(const CUtensorMap *out, const CUtensorMap *in, int width, int height,
                          cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
