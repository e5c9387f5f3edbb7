// The kernel knows nothing of MPI, so nvcc needs none of its headers.
#include "roots.h"

static __global__ void root_of_each(float *out, const float *in, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = sqrtf(in[i]);
}

cudaError_t roots(float *out, const float *in, size_t n, cudaStream_t stream) {
  if (n == 0) return cudaSuccess;  // A grid of no blocks is an error.
  root_of_each<<<(n + 255) / 256, 256, 0, stream>>>(out, in, n);
  return cudaGetLastError();
}
