// A table look-up that asserts what it relies on.
#undef NDEBUG  // Release builds define it, which removes assertions from kernels too.
#include <cassert>

#include "look_up.h"

static __global__ void gather(float *out, const float *table, size_t table_size,
                              const size_t *indices, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  assert(indices[i] < table_size);
  out[i] = table[indices[i]];
}

cudaError_t look_up(float *out, const float *table, size_t table_size, const size_t *indices,
                    size_t n, unsigned threads, cudaStream_t stream) {
  gather<<<(n + threads - 1) / threads, threads, 0, stream>>>(out, table, table_size, indices, n);
  return cudaGetLastError();  // <<<...>>> returns nothing, so this is how a refusal shows.
}
