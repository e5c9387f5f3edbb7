// Changes values in place. Two such changes give different results in different orders.
#include "transform.h"

static __global__ void multiply_add(unsigned *values, unsigned factor, unsigned addend, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] = factor * values[i] + addend;
}

cudaError_t transform(unsigned *values, unsigned factor, unsigned addend, size_t n,
                      cudaStream_t stream) {
  multiply_add<<<(n + 255) / 256, 256, 0, stream>>>(values, factor, addend, n);
  return cudaGetLastError();
}
