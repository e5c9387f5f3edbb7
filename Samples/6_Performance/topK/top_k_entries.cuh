// The order of a row's elements, and how the kernels read rows.
#ifndef TOP_K_ENTRIES_CUH
#define TOP_K_ENTRIES_CUH

#include <cmath>
#include <cstdint>

#include "ceil_div.cuh"
#include "key_coding.cuh"

namespace top_k_kernels {

struct Job {
  float *values;
  int32_t *indices;
  const float *in;
  uint32_t rows, cols, k;

  // The value is read anew, since a code does not tell zeros or NaNs apart.
  __device__ void put(size_t row, uint32_t rank, uint32_t column) const {
    values[row * k + rank] = in[row * cols + column];
    indices[row * k + rank] = (int32_t)column;
  }
};

// A code falls as the value rises, so the best come first. No value has the code WORST_CODE.
constexpr uint32_t WORST_CODE = ~0U;

__device__ inline uint32_t code_of(float value) {
  constexpr uint32_t FIRST_NAN = 0x7F800001;  // The bits after those of infinity.
  uint32_t bits = isnan(value) ? FIRST_NAN : __float_as_uint(value + 0.0F);  // -0 + 0 is +0.
  return ~OrderCoding<uint32_t>(true, true).encode(bits);
}

// An entry is a code above a position. No two of a row are equal, so ties need no further thought:
// the task is to find the k least entries.
using Entry = uint64_t;

__device__ inline Entry make_entry(uint32_t code, uint32_t position) {
  return (Entry)code << 32 | position;
}
__device__ inline uint32_t position_of(Entry entry) { return (uint32_t)entry; }
__device__ inline uint32_t code_of(Entry entry) { return entry >> 32; }
__device__ inline float value_of(Entry entry) {
  return __uint_as_float(OrderCoding<uint32_t>(true, true).decode(~code_of(entry)));
}

// Unlike fmaxf(), it lets NaN win.
__device__ inline float larger(float a, float b) {
#if __CUDA_ARCH__ >= 800
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
#else
  return a > b || isnan(a) ? a : b;
#endif
}

__device__ inline float largest(float4 quad) {
  return larger(larger(quad.x, quad.y), larger(quad.z, quad.w));
}

// A row, read in aligned quads of floats. Positions count from the start of its first quad, so its
// elements are those from `begin`, which is under 4, to before `end`.
struct Row {
  const float *origin;
  uint32_t begin, end;

  __device__ Row(const float *first, uint32_t length)
      : origin(first - (uintptr_t)first % 16 / 4),
        begin((uintptr_t)first % 16 / 4),
        end(begin + length) {}

  __device__ uint32_t quads() const { return ceil_div(end, 4); }
  __device__ bool has(uint32_t position) const { return position >= begin && position < end; }

  // What lies outside the row is not read, and counts as -infinity.
  __device__ float4 quad(uint32_t number) const {
    uint32_t first = 4 * number;
    if (first >= begin && first + 4 <= end) return ((const float4 *)origin)[number];
    auto at = [&](uint32_t position) { return has(position) ? origin[position] : -INFINITY; };
    return {at(first), at(first + 1), at(first + 2), at(first + 3)};
  }
};

}  // namespace top_k_kernels

#endif
