// The keys' patterns, and the comparison of two arrays.
#include "ceil_div.cuh"
#include "mix_bits.cuh"
#include "sample_sort_parts.cuh"
#include "sort64_keys.h"

using sample_sort::Coding;
using sample_sort::coding_of;

static __device__ uint64_t edge_key(uint64_t choice) {
  constexpr uint64_t SIGN = 1ULL << 63, INFINITE = 0x7FFULL << 52, QUIET = 1ULL << 51;
  const uint64_t edges[] = {0, 1, INFINITE - 1, INFINITE, INFINITE + 1, INFINITE + QUIET, SIGN - 1};
  return edges[choice / 2 % 7] | choice % 2 * SIGN;
}

static __device__ uint64_t key_at(size_t i, Keys64 shape, uint64_t seed) {
  uint64_t a = mix_bits(seed + i), b = mix_bits(a), c = mix_bits(b);
  uint64_t low_bits = shape.bits ? a >> (64 - shape.bits) : 0;
  switch (shape.pattern) {
    case KEYS64_RANDOM:
      return low_bits;
    case KEYS64_FEW:
      return mix_bits(low_bits - seed);
    case KEYS64_RISING:
      return i;
    case KEYS64_FALLING:
      return shape.n - 1 - i;
    case KEYS64_SPARSE:
      return a & b & c;
    case KEYS64_MAGNITUDES:
      return a >> b % 64;
    case KEYS64_CLUSTERS:
      return mix_bits(low_bits - seed) + b % 65536;
    case KEYS64_REALS:
      return __double_as_longlong((double)(int64_t)a * 0x1p-63);
    default:
      return b % 2 ? a : edge_key(c);
  }
}

static __global__ void make(uint64_t *keys, uint64_t *codes, Keys64 shape, uint64_t seed,
                            Coding coding) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= shape.n) return;
  keys[i] = key_at(i, shape, seed);
  codes[i] = coding.encode(keys[i]);
}

static __global__ void count(unsigned long long *equal, const uint64_t *codes, const uint64_t *keys,
                             size_t n, Coding coding) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  unsigned in_block = __syncthreads_count(i < n && codes[i] == coding.encode(keys[i]));
  if (threadIdx.x == 0) atomicAdd(equal, in_block);
}

cudaError_t make_keys64(uint64_t *keys, uint64_t *codes, Keys64 shape, uint64_t seed,
                        cudaStream_t stream) {
  make<<<ceil_div(shape.n, 256), 256, 0, stream>>>(keys, codes, shape, seed,
                                                   coding_of((Sort64Type)shape.type));
  return cudaGetLastError();
}

cudaError_t count_equal64(unsigned long long *equal, const uint64_t *codes, const uint64_t *keys,
                          size_t n, Sort64Type type, cudaStream_t stream) {
  if (cudaError_t error = cudaMemsetAsync(equal, 0, sizeof *equal, stream)) return error;
  count<<<ceil_div(n, 1024), 1024, 0, stream>>>(equal, codes, keys, n, coding_of(type));
  return cudaGetLastError();
}
