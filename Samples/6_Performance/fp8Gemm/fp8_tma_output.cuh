// Hopper's epilogue. Warps put their results in shared memory, a box at a time, and TMA stores them
// while the next tile is multiplied.
#ifndef FP8_TMA_OUTPUT_CUH
#define FP8_TMA_OUTPUT_CUH

#include "fp8_output.cuh"
#include "tma.cuh"
#include "warp_roles.cuh"
#include "wgmma.cuh"

namespace fp8 {

struct TmaOutput {
  using Box = uint16_t[TN_WARP_ROWS][TMA_BOX_COLS];
  static constexpr int BOXES = 2, WARP_BYTES = BOXES * sizeof(Box);
  static constexpr int BOX_COUNT = TMA_BOX_COLS / 2;  // Of an accumulator's floats.
  static constexpr bool TAKES_QUADS = true;

  CUtensorMap c;
  Output plain;
  bool by_tma;
  bool transposed;  // Whether the tiles are of C^T, which needs TMA.

  __device__ TnStart start() const {
    if (by_tma && threadIdx.x == 0) tma_prefetch_map(c);
    return {};
  }

  __device__ Output::Columns columns(int col) const { return plain.columns(col); }

  template <int COUNT>
  __device__ void store(TnPlace place, const float (&acc)[COUNT], void *warp_memory) const {
    constexpr int WHOLE_BOXES = COUNT / BOX_COUNT, REST = COUNT % BOX_COUNT;
    auto from = [=](int first) { return TnPlace{place.top, place.left + 2 * first, place.split}; };
    if (transposed) return store_transposed(place, acc, (Box *)warp_memory);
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

  // Until TMA has read what this warp last put in the memory for box number i of a tile. The tile
  // before may have ended with either box.
  static __device__ void await_room(int i) {
    if (threadIdx.x % 32 == 0) i == 0 ? tma_store_wait<0>() : tma_store_wait<BOXES - 1>();
  }

  __device__ void store_box(TnPlace place, const float *acc, Box *boxes, int i) const {
    int lane = threadIdx.x % 32;
    unsigned pairs[BOX_COUNT / 2];
    plain.round(pairs, place.top + lane / 4, place.left + lane % 4 * 2, acc);
    Box &box = boxes[i % BOXES];
    await_room(i);
    __syncwarp();
#pragma unroll
    for (int col = 0; col < TMA_BOX_COLS; col += 16) {
      stmatrix_x4(&box[lane % 16][swizzled_col(lane, col + lane / 16 * 8)], pairs + col / 4);
    }
    tma_store_fence();
    __syncwarp();
    if (lane == 0) tma_store(c, place.top, place.left, box);
  }

  // Here a warp has only 16 columns of C. So the four of a warpgroup fill each other's boxes, and
  // each then stores its own. `acc` is part number i of a tile, for up to 64 rows of C.
  template <int COUNT>
  __device__ void store_transposed(TnPlace place, const float (&acc)[COUNT], Box *boxes,
                                   int i = 0) const {
    constexpr int NOW = COUNT < BOX_COUNT ? COUNT : BOX_COUNT, FILLED = 2 * NOW / TN_WARP_ROWS;
    int lane = threadIdx.x % 32, warp = uniform_warp() % WARPGROUP_WARPS;
    int top = place.left, left = place.top - warp * TN_WARP_ROWS;  // In C, of the warpgroup.
    if (top >= plain.g.m || left >= plain.g.n) return;
    unsigned pairs[NOW / 2];
    plain.round<true>(pairs, place.top + lane / 4, place.left + lane % 4 * 2, acc);
    auto box_of = [=](int owner) -> Box & { return boxes[(owner - warp) * BOXES + i % BOXES]; };
    int row = lane / 16 * 8 + lane % 8, col = warp * TN_WARP_ROWS + lane / 8 % 2 * 8;
    await_room(i);
    sync_warpgroup();
#pragma unroll
    for (int owner = 0; owner < FILLED; owner++) {
      stmatrix_x4_trans(&box_of(owner)[row][swizzled_col(row, col)], pairs + 4 * owner);
    }
    tma_store_fence();
    sync_warpgroup();
    top += warp * TN_WARP_ROWS;
    if (lane == 0 && warp < FILLED && top < plain.g.m) tma_store(c, top, left, box_of(warp));
    if constexpr (COUNT > NOW) {
      place.left += 2 * NOW;
      store_transposed(place, *(const float(*)[COUNT - NOW]) & acc[NOW], boxes, i + 1);
    }
  }

  // Barriers 0 and 1 are the kernel's own.
  static __device__ void sync_warpgroup() {
    constexpr int THREADS = 32 * WARPGROUP_WARPS;
    if (uniform_warp() < WARPGROUP_WARPS) {
      asm volatile("bar.sync 2, %0;" ::"n"(THREADS) : "memory");
    } else {
      asm volatile("bar.sync 3, %0;" ::"n"(THREADS) : "memory");
    }
  }
};

}  // namespace fp8

#endif
