// The launcher of the vector addition in tiles.
#ifndef TILE_ADD_H
#define TILE_ADD_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

// sum[i] = a[i] + b[i] for i below n, which is at least 1. All three are apart, in GPU memory.
cudaError_t tile_add(float *sum, const float *a, const float *b, size_t n, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
