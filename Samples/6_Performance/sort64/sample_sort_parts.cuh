// What the kernels of the sample sort share.
#ifndef SAMPLE_SORT_PARTS_CUH
#define SAMPLE_SORT_PARTS_CUH

#include <cstdint>

#include "key_coding.cuh"
#include "sort64.h"

namespace sample_sort {

constexpr int THREADS = 512;

// Keys stay as they are in global memory, and are compared by their codes. The sample holds codes.
using Coding = OrderCoding<uint64_t>;

inline Coding coding_of(Sort64Type type) {
  return {type != SORT64_UNSIGNED, type == SORT64_DOUBLE};
}

// A stretch of an array of keys.
struct alignas(8) Segment {
  uint32_t first, count;
};

// The sorted sample. Every `spacing`-th of its codes is a splitter, where one segment ends and the
// next begins.
struct Splitters {
  const uint64_t *sample;
  uint32_t sample_size, spacing;

  __device__ uint64_t start_of(uint32_t segment) const {
    return sample[min(segment * spacing, sample_size - 1)];
  }
};

// Cuts the codes from `low` to `high` into equal slots; those outside join the nearest. Rounding
// may move a code to another slot, but never before a smaller code, and nothing else is relied on.
struct Interpolation {
  uint64_t low;
  float scale, last_slot;

  __device__ Interpolation(uint64_t low, uint64_t high, uint32_t slots)
      : low(low), scale((float)slots / ((float)(high - low) + 1)), last_slot((float)slots - 1) {}

  __device__ uint32_t slot_of(uint64_t code) const {
    float distance = code > low ? (float)(code - low) : 0;
    return (uint32_t)fminf(distance * scale, last_slot);
  }
};

}  // namespace sample_sort

#endif
