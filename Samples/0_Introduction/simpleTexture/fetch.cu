// Textures and surfaces reach a kernel as handles, which can be passed and stored like numbers.
#include "fetch.h"

// One call finds the texels, deals with the edges, and blends.
static __global__ void fetch_each(float *out, cudaTextureObject_t texture, Shape shape,
                                  const float3 *points, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float3 p = points[i];
  if (shape == SHAPE_3D) {
    out[i] = tex3D<float>(texture, p.x, p.y, p.z);
  } else if (shape == SHAPE_LAYERED) {
    out[i] = tex2DLayered<float>(texture, p.x, p.y, (int)p.z);
  } else if (shape == SHAPE_CUBE) {
    out[i] = texCubemap<float>(texture, p.x, p.y, p.z);
  } else {
    out[i] = tex2D<float>(texture, p.x, p.y);
  }
}

static __global__ void paint_each(cudaSurfaceObject_t surface, const float *texels, int size) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x < size) surf2Dwrite(texels[y * size + x], surface, x * sizeof(float), y);  // x is in bytes.
}

cudaError_t fetch(float *out, cudaTextureObject_t texture, Shape shape, const float3 *points,
                  size_t n, cudaStream_t stream) {
  fetch_each<<<(n + 255) / 256, 256, 0, stream>>>(out, texture, shape, points, n);
  return cudaGetLastError();
}

cudaError_t paint(cudaSurfaceObject_t surface, const float *texels, int size, cudaStream_t stream) {
  paint_each<<<dim3((size + 63) / 64, size), 64, 0, stream>>>(surface, texels, size);
  return cudaGetLastError();
}
