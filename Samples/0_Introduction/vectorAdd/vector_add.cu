// Adds two vectors, one element a thread.
#include "vector_add.h"

// Every thread runs this same function, and works out from its position which element is its own.
static __global__ void add(float *sum, const float *a, const float *b, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];  // The last block may reach past the end.
}

cudaError_t vector_add(float *sum, const float *a, const float *b, size_t n, cudaStream_t stream) {
  const unsigned threads = 256;
  unsigned blocks = (n + threads - 1) / threads;
  add<<<blocks, threads, 0, stream>>>(sum, a, b, n);
  return cudaGetLastError();  // Whether the launch was accepted; the kernel runs later.
}
