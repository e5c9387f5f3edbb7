// The launchers. Each takes one time step on a grid of floats, which counts as 0 beyond its faces:
//
//   out = weights[0] * in + sum over r of weights[r] * (the six neighbours at distance r)
//
// x runs fastest in memory. Any size from 1 x 1 x 1 works, with nz and nx * ny up to 2^30; `out`
// and `in` must not overlap.
#ifndef STENCIL_H
#define STENCIL_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { RADIUS = 4 };

typedef struct {
  int nx, ny, nz;
  float weights[RADIUS + 1];
} Stencil;

cudaError_t stencil_naive(float *out, const float *in, Stencil stencil, cudaStream_t stream);
cudaError_t stencil_marching(float *out, const float *in, Stencil stencil, cudaStream_t stream);

// These are fastest when nx is a multiple of 4 and both pointers are aligned to 16 bytes; otherwise
// they call stencil_marching(). stencil_patches() is the one to copy. It takes 83 KiB of shared
// memory a block, and is stencil_pipelined() on a GPU with less.
cudaError_t stencil_pipelined(float *out, const float *in, Stencil stencil, cudaStream_t stream);
cudaError_t stencil_patches(float *out, const float *in, Stencil stencil, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
