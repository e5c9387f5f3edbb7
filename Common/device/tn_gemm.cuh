// The skeleton of a tensor-core product A B^T, where the rows of both matrices run along k ("TN" in
// BLAS). It moves bytes, 128 of each row at a step, and leaves their meaning to its user:
//
//   tn_gemm_mma.cuh     the kernel for any GPU, on cp.async and mma.sync
//   tn_gemm_wgmma.cuh   the kernel for Hopper, on TMA and wgmma
//
// Each takes a type that multiplies one step, and an Output. A whole warp calls this member of it
// for an accumulator of 16 rows, laid out as mma_sync.cuh draws it:
//
//   template <int COUNT> void store(TnPlace place, const float (&acc)[COUNT]) const;
//
// Its other member is called once the kernel before has ended, and may read what that wrote:
//
//   TnStart start() const;
#ifndef DEVICE_TN_GEMM_CUH
#define DEVICE_TN_GEMM_CUH

#include <cstdint>

#include "ceil_div.cuh"
#include "early_launch.cuh"
#include "tile_order.cuh"

constexpr int TN_STEP_BYTES = 128, TN_CHUNK_BYTES = 16, TN_WARP_ROWS = 16;

// `data` and `pitch`, which is in bytes, are multiples of 16.
struct TnOperand {
  const uint8_t *data;
  int rows;
  size_t pitch;
};

struct TnProblem {
  TnOperand a, b;
  int row_bytes;  // Of both. What follows them in a row reaches no result.
  int splits;     // Of k. None may be empty.

  __host__ __device__ int steps() const { return ceil_div(row_bytes, TN_STEP_BYTES); }
};

struct TnStart {
  bool is_cancelled = false;  // Then nothing is stored. Not for a grid with clusters.
  NextKernel next = NextKernel::STARTS_EARLY;
};

// The corner of a tile of C, and which split of k it is for.
struct TnPlace {
  int top, left, split;
};

// Numbers the tiles of all splits.
struct TnTiles {
  int tile_m, tile_n, down, across, steps, split_steps;
  unsigned count;

  TnTiles(const TnProblem &problem, int tile_m, int tile_n)
      : tile_m(tile_m),
        tile_n(tile_n),
        down(ceil_div(problem.a.rows, tile_m)),
        across(ceil_div(problem.b.rows, tile_n)),
        steps(problem.steps()),
        split_steps(ceil_div(steps, problem.splits)),
        count((unsigned)down * across * problem.splits) {}

  __device__ TnPlace place(unsigned index) const {
    constexpr int GROUP_ROWS = 8;
    unsigned in_split = down * across;
    int2 tile = grouped_tile<GROUP_ROWS>(index % in_split, down, across);
    return {tile.y * tile_m, tile.x * tile_n, int(index / in_split)};
  }
  __device__ int first_step(TnPlace place) const { return place.split * split_steps; }
  __device__ int steps_of(TnPlace place) const {
    return min(split_steps, steps - first_step(place));
  }
};

#endif
