// What the sorting kernels are given, and how they order signed and float keys.
#ifndef SORT_JOB_CUH
#define SORT_JOB_CUH

#include <cstdint>

#include "key_coding.cuh"
#include "radix_sort.h"

// The kernels sort codes: unsigned numbers that rise as the keys do.
struct KeyCoding : OrderCoding<uint32_t> {
  __host__ __device__ explicit KeyCoding(RadixKeyType type)
      : OrderCoding(type != RADIX_KEY_UNSIGNED, type == RADIX_KEY_FLOAT) {}
};

struct SortJob {
  uint32_t *keys_out;
  const uint32_t *keys_in;
  uint32_t *values_out;  // Both are null for keys alone.
  const uint32_t *values_in;
  uint32_t n;
  KeyCoding coding;
};

#endif
