// The epilogue: it scales the sums, rounds them to bf16 and stores them.
#ifndef FP8_OUTPUT_CUH
#define FP8_OUTPUT_CUH

#include "fp8_gemm.h"
#include "mma_sync.cuh"
#include "split_k.cuh"
#include "tma.cuh"
#include "tn_gemm.cuh"

namespace fp8 {

struct Output {
  Fp8Gemm g;
  PartialSums partials;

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

  // Scales and rounds an accumulator. Pair 2 i is in the lane's upper row, and 2 i + 1 in its
  // lower.
  template <int PAIRS>
  __device__ void round(unsigned (&pairs)[PAIRS], int row, int col, const float *acc) const {
    float upper = a_scale(row), lower = a_scale(row + 8), scaled[2 * PAIRS];
    if (g.row_scales) {
#pragma unroll
      for (int i = 0; i < 2 * PAIRS; i++) {
        scaled[i] = acc[i] * ((i % 4 < 2 ? upper : lower) * b_scale(col + i / 4 * 8 + i % 2));
      }
    } else {
      float scale = upper * b_scale(0);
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

// On Hopper, a warp puts its rows in shared memory, a box at a time, and TMA stores them while the
// next tile is multiplied.
struct TmaOutput {
  using Box = uint16_t[TN_WARP_ROWS][TMA_BOX_COLS];
  static constexpr int BOXES = 2, WARP_BYTES = BOXES * sizeof(Box);
  static constexpr int BOX_COUNT = TMA_BOX_COLS / 2;  // Of an accumulator's floats.
  static constexpr bool TAKES_QUADS = true;

  CUtensorMap c;
  Output plain;
  bool by_tma;

  __device__ Output::Columns columns(int col) const { return plain.columns(col); }

  template <int COUNT>
  __device__ void store(TnPlace place, const float (&acc)[COUNT], void *warp_memory) const {
    constexpr int WHOLE_BOXES = COUNT / BOX_COUNT, REST = COUNT % BOX_COUNT;
    auto from = [=](int first) { return TnPlace{place.top, place.left + 2 * first, place.split}; };
    if (place.top >= plain.g.m) return;
#pragma unroll
    for (int i = 0; i < WHOLE_BOXES; i++) {
      int first = i * BOX_COUNT;
      if (from(first).left >= plain.g.n) return;
      const auto &part = *(const float(*)[BOX_COUNT]) & acc[first];
      by_tma ? store_box(from(first), part, (Box *)warp_memory, i) : plain.store(from(first), part);
    }
    if constexpr (REST > 0 && WHOLE_BOXES > 0) {
      constexpr int FIRST = COUNT - BOX_COUNT;  // The last box overlaps the one before.
      if (by_tma) return store_box(from(FIRST), acc + FIRST, (Box *)warp_memory, WHOLE_BOXES);
    }
    if constexpr (REST > 0) {
      plain.store(from(COUNT - REST), *(const float(*)[REST]) & acc[COUNT - REST]);
    }
  }

  // Box number i of a tile.
  __device__ void store_box(TnPlace place, const float *acc, Box *boxes, int i) const {
    int lane = threadIdx.x % 32;
    unsigned pairs[BOX_COUNT / 2];
    plain.round(pairs, place.top + lane / 4, place.left + lane % 4 * 2, acc);
    Box &box = boxes[i % BOXES];
    // The tile before may have ended with either box.
    if (lane == 0) i == 0 ? tma_store_wait<0>() : tma_store_wait<BOXES - 1>();
    __syncwarp();
#pragma unroll
    for (int col = 0; col < TMA_BOX_COLS; col += 16) {
      stmatrix_x4(&box[lane % 16][swizzled_col(lane, col + lane / 16 * 8)], pairs + col / 4);
    }
    tma_store_fence();
    __syncwarp();
    if (lane == 0) tma_store(c, place.top, place.left, box);
  }
};

}  // namespace fp8

#endif
