// Random bits for any number, with no state: the output function of SplitMix64.
#ifndef DEVICE_MIX_BITS_CUH
#define DEVICE_MIX_BITS_CUH

#include <cstdint>

__host__ __device__ constexpr uint64_t mix_bits(uint64_t number) {
  uint64_t bits = (number + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

#endif
