// What the kernels share: the operands as sets of vectors, their split form, and the result.
#ifndef SPLIT_JOB_CUH
#define SPLIT_JOB_CUH

#include <cuda_fp16.h>

#include <type_traits>

#include "predicated.cuh"
#include "sgemm_product.cuh"
#include "split_k.cuh"
#include "split_sgemm.h"
#include "tn_gemm.cuh"

namespace split {

namespace plain = sgemm_detail;

// The rows of op(A), or the columns of op(B). An element of C is the dot product of two vectors.
using Vectors = plain::Operand;

// x = high + low / LOW_SCALE, to 22 bits or better. The scale keeps `low` as large as `high` can
// be, and so out of fp16's subnormal numbers.
constexpr float LOW_SCALE = 2048;
struct SplitPair {
  __half2 high, low;
};
__device__ inline SplitPair split_pair(float x, float y) {
  __half2 high = __floats2half2_rn(x, y);
  float2 rounded = __half22float2(high);
  return {high, __floats2half2_rn((x - rounded.x) * LOW_SCALE, (y - rounded.y) * LOW_SCALE)};
}

// One step of a split vector: the bytes that tn_gemm.cuh takes at a time.
constexpr int STEP_TERMS = 32;
union alignas(16) SplitStep {
  struct {
    __half high[STEP_TERMS], low[STEP_TERMS];
  } halves;
  float whole[STEP_TERMS];  // For an unfit vector. What tensor cores make of it is not used.
};
static_assert(sizeof(SplitStep) == TN_STEP_BYTES, "a step of the product");

// What is known of a split vector.
struct alignas(8) Scaling {
  int shift;  // It was multiplied by 2^shift.
  int unfit;  // Not 0 if it holds a number that fp16 does not, even so.
};

// The range of some floats' magnitudes, by their bits, in which a NaN is greatest.
struct alignas(8) Magnitudes {
  unsigned greatest = 0;
  unsigned under_least = ~0U;  // The least, minus 1. Zeros wrap round, and so do not count.

  __device__ void include(Magnitudes other) {
    greatest = max(greatest, other.greatest), under_least = min(under_least, other.under_least);
  }
  __device__ void include(float x) {
    unsigned bits = __float_as_uint(x) & 0x7FFFFFFF;
    include({bits, bits - 1});
  }
};

// 2^exponent, from -126 to 127.
__device__ inline float power_of_two(int exponent) {
  return __int_as_float((127 + exponent) << 23);
}

// The unfit vectors of one operand are multiplied in passes over the other, this many in each.
constexpr int PASS_VECTORS = 8;

struct UnfitVectors {
  int2 *counts;  // Of A (x), and of B (y).
  int *numbers;  // In any order. B's list starts at m.
  int m, n;
  long long most_elements;  // Of C, that those passes should compute.

  // Then it is quicker to compute all of C on the ordinary cores.
  __device__ bool are_too_many(int2 counted) const {
    long long rows = ceil_div(counted.x, PASS_VECTORS), cols = ceil_div(counted.y, PASS_VECTORS);
    return PASS_VECTORS * (rows * n + cols * m) > most_elements;
  }
};

// Where the vectors of A and then those of B are kept: split, or whole if they are unfit.
struct SplitOperands {
  SplitStep *steps;
  Scaling *scalings;
  UnfitVectors unfit;
  Magnitudes *magnitudes;  // Of each vector, in each slab of k.
};

// Where sums go: to C, or with split-K to the partial sums.
struct Result {
  plain::Output to;  // With split-K, the first split's.
  int m, n, splits;
  int floats_per_split;

  __device__ float *at(TnPlace place) const {
    return to.data + place.split * floats_per_split + (size_t)place.top * to.ld + place.left;
  }
  __device__ bool reads_c() const { return to.beta != 0; }

  // Stores the wanted sums of one split. Sum i belongs offset_of(i).y rows and .x columns from the
  // corner. All of C is read before any is written, so that the reads overlap. With float2 for a
  // Unit, the sums come in aligned pairs, which are wanted together.
  template <typename Unit = float, int COUNT, typename Offset>
  __device__ void store(TnPlace corner, const float (&sums)[COUNT], const bool (&wanted)[COUNT],
                        Offset offset_of) const {
    constexpr int EACH = std::is_same_v<Unit, float2> ? 2 : 1;
    float *base = at(corner);
    auto address = [&](int i) {
      return (Unit *)(base + offset_of(i).y * (ptrdiff_t)to.ld + offset_of(i).x);
    };
    alignas(Unit) float values[COUNT] = {};
    if (reads_c()) {
#pragma unroll
      for (int i = 0; i < COUNT; i += EACH) *(Unit *)&values[i] = wanted[i] ? *address(i) : Unit{};
#pragma unroll
      for (float &value : values) value *= to.beta;
    }
#pragma unroll
    for (int i = 0; i < COUNT; i++) values[i] = fmaf(to.alpha, sums[i], values[i]);
#pragma unroll
    for (int i = 0; i < COUNT; i += EACH) store_if(wanted[i], address(i), *(Unit *)&values[i]);
  }
};

inline Result result_of(const Sgemm &g, PartialSums partials) {
  if (!partials.data) return {plain::as_product(g).c, g.m, g.n, 1, 0};
  return {{partials.data, partials.pitch(), false, 1, 0},
          g.m,
          g.n,
          partials.splits,
          (int)partials.split_floats()};
}

struct Queue {
  GpuLimits limits;
  cudaStream_t stream;
};

// split_operands.cu
size_t split_operands_bytes(const Sgemm &g);
SplitOperands split_operands_in(void *scratch, const Sgemm &g, GpuLimits limits);
cudaError_t launch_split(const Sgemm &g, SplitOperands to, Queue queue);

// split_tensor.cu: the product of split operands, but for the elements of unfit vectors.
enum class TensorKernel { MMA_64, MMA_128, WGMMA_64, WGMMA_128 };
cudaError_t require_wgmma();
cudaError_t launch_tensor(TensorKernel kernel, int k, SplitOperands operands, const Result &result,
                          TmaEncoder encode, Queue queue);

// split_unfit.cu: those elements, or all if they are too many, on the ordinary cores.
long long most_unfit_elements(const Sgemm &g, GpuLimits limits);
cudaError_t launch_unfit(const Sgemm &g, SplitOperands operands, const Result &result, Queue queue);

}  // namespace split

#endif
