// The launcher.
#ifndef RIPPLES_H
#define RIPPLES_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

// Writes (cells + 1) x (cells + 1) vertices, row by row: x and z from -1 to 1, and y the height
// of the water at this time, which is always between -1 and 1.
cudaError_t write_ripples(float3 *vertices, int cells, float time, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
