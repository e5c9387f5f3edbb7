// The launchers of the kernels that read textures and write a surface.
#ifndef FETCH_H
#define FETCH_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { SHAPE_2D, SHAPE_PITCHED, SHAPE_3D, SHAPE_LAYERED, SHAPE_CUBE, SHAPES } Shape;

// out[i] is the texture's value at points[i]. In 2D, z is ignored; with layers, it is the layer's
// number; for a cube, the point is a direction from the centre.
cudaError_t fetch(float *out, cudaTextureObject_t texture, Shape shape, const float3 *points,
                  size_t n, cudaStream_t stream);

// Stores size x size floats, given row by row, in a surface.
cudaError_t paint(cudaSurfaceObject_t surface, const float *texels, int size, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
