// An ordinary kernel: managed memory asks nothing special of it.
#include "weigh.h"

static __global__ void multiply(float *values, const float *weights, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= weights[i];
}

cudaError_t weigh(float *values, const float *weights, size_t n, cudaStream_t stream) {
  multiply<<<(n + 255) / 256, 256, 0, stream>>>(values, weights, n);
  return cudaGetLastError();
}
