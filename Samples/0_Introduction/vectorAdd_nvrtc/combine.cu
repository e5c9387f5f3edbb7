// Applies an expression to two vectors. The program carries this text, and NVRTC compiles it.

static __device__ float expression(const float a, const float b) {
  return
#include "expression"  // No such file exists: the program hands its text to NVRTC.
      ;
}

extern "C" __global__ void combine(float *out, const float *a, const float *b, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = expression(a[i], b[i]);
}
