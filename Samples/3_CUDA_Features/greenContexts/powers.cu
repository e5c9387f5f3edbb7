// A kernel whose blocks stay to the end, and so leave no opening for a stream of higher priority.
#include "powers.h"

static __global__ void multiply_out(uint32_t *out, uint16_t *places, const uint32_t *in, size_t n,
                                    unsigned exponent) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    uint32_t base = in[i], power = 1, place;
#pragma unroll 1  // Unrolled, the loop would be shortened by the compiler.
    for (unsigned k = 0; k < exponent; k++) power *= base;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(place));
    out[i] = power;
    places[i] = place;
  }
}

cudaError_t powers(uint32_t *out, uint16_t *places, const uint32_t *in, size_t n, unsigned exponent,
                   unsigned blocks, cudaStream_t stream) {
  multiply_out<<<blocks, 256, 0, stream>>>(out, places, in, n, exponent);
  return cudaGetLastError();
}
