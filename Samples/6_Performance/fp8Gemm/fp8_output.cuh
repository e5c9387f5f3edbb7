// The epilogue: it scales the sums, rounds them to bf16 and stores them.
#ifndef FP8_OUTPUT_CUH
#define FP8_OUTPUT_CUH

#include "fp8_gemm.h"
#include "mma_sync.cuh"
#include "split_k.cuh"
#include "tn_gemm.cuh"

namespace fp8 {

struct Output {
  Fp8Gemm g;
  PartialSums partials;

  static __device__ TnStart start() { return {}; }

  // Beyond the matrix, these give its last row's scale.
  __device__ float a_scale(int row) const {
    return g.a_scales[g.row_scales ? min(row, g.m - 1) : 0];
  }
  __device__ float b_scale(int col) const {
    return g.b_scales[g.row_scales ? min(col, g.n - 1) : 0];
  }

  __device__ __nv_bfloat16 *c_at(int row, int col) const {
    return (__nv_bfloat16 *)g.c + (size_t)row * g.ldc + col;
  }

  __device__ __nv_bfloat16 element(int row, int col, float sum) const {
    return __float2bfloat16(sum * (a_scale(row) * b_scale(col)));
  }

  // Four neighbouring columns of C, of which some may lie beyond it.
  struct Columns {
    const Output &output;
    int first;
    float a_scale, b_scales[4];  // The former only if all rows share it.

    // A row of them, from their whole sums.
    __device__ void store(int row, const float (&sums)[4]) const {
      float of_row = output.g.row_scales ? output.a_scale(row) : a_scale, scaled[4];
      for (int i = 0; i < 4; i++) scaled[i] = sums[i] * (of_row * b_scales[i]);
      unsigned pairs[2];
      pack_bf16(pairs, scaled);
      auto *to = (uint16_t *)output.c_at(row, first);
      if (first + 4 <= output.g.n && (uintptr_t)to % sizeof(uint2) == 0) {
        *(uint2 *)to = {pairs[0], pairs[1]};
        return;
      }
      for (int i = 0; i < 4; i++) {
        if (first + i < output.g.n) to[i] = pairs[i / 2] >> i % 2 * 16;
      }
    }
  };

  __device__ Columns columns(int col) const {
    return {*this,
            col,
            a_scale(0),
            {b_scale(col), b_scale(col + 1), b_scale(col + 2), b_scale(col + 3)}};
  }

  __device__ void operator()(int row, int col, const float (&sums)[4]) const {
    columns(col).store(row, sums);
  }

  // Scales and rounds an accumulator, of C or of its transpose. Pair 2 i is in the lane's upper
  // row, and 2 i + 1 in its lower.
  template <bool TRANSPOSED = false, int PAIRS>
  __device__ void round(unsigned (&pairs)[PAIRS], int row, int col, const float *acc) const {
    auto of_row = [&](int i) { return TRANSPOSED ? b_scale(i) : a_scale(i); };
    auto of_col = [&](int j) { return TRANSPOSED ? a_scale(j) : b_scale(j); };
    float upper = of_row(row), lower = of_row(row + 8), scaled[2 * PAIRS];
    if (g.row_scales) {
#pragma unroll
      for (int i = 0; i < 2 * PAIRS; i++) {
        scaled[i] = acc[i] * ((i % 4 < 2 ? upper : lower) * of_col(col + i / 4 * 8 + i % 2));
      }
    } else {
      float scale = upper * of_col(0);
#pragma unroll
      for (int i = 0; i < 2 * PAIRS; i++) scaled[i] = acc[i] * scale;
    }
    pack_bf16(pairs, scaled);
  }

  template <int COUNT>
  __device__ void store(TnPlace place, const float (&acc)[COUNT]) const {
    int lane = threadIdx.x % 32, row = place.top + lane / 4, col = place.left + lane % 4 * 2;
    if (partials.data) return partials.store(place.split, row, col, acc);
    unsigned pairs[COUNT / 2];
    round(pairs, row, col, acc);
#pragma unroll
    for (int lower = 0; lower < 2; lower++) {
      if (row + 8 * lower >= g.m) return;
      auto *to = (uint16_t *)c_at(row + 8 * lower, col);
      bool aligned = (uintptr_t)to % sizeof(unsigned) == 0;
#pragma unroll
      for (int left = 0; left < 2 * COUNT; left += 8) {
        unsigned pair = pairs[left / 4 + lower];
        if (aligned && col + left + 1 < g.n) {
          *(unsigned *)(to + left) = pair;
        } else {
          if (col + left < g.n) to[left] = pair;
          if (col + left + 1 < g.n) to[left + 1] = pair >> 16;
        }
      }
    }
  }
};

}  // namespace fp8

#endif
