// The configurations that sgemm() chooses among. sgemm_tiles.cuh and sgemm_matvec.cuh say what the
// names mean, and sgemm_plan.cuh what the costs do.
#ifndef DEVICE_SGEMM_TUNINGS_CUH
#define DEVICE_SGEMM_TUNINGS_CUH

#include "sgemm_plan.cuh"
#include "sgemm_tiles.cuh"

namespace sgemm_detail {

struct TileDefaults {
  static constexpr Way WAY_A = ANY_WAY, WAY_B = ANY_WAY;
  static constexpr int TILE_K = 16, STAGES = 2, SLICES = 1, BLOCKS_PER_SM = 4;
  static constexpr int COPY_PARTS = 1, STORE_BATCH = 16, GROUP_ROWS = 16;
};

// For large products. It is compiled for each pair of ways to copy, so that its main loop has no
// branch and the copies can go between the multiply-adds. Its registers only just suffice: a
// larger STORE_BATCH has made the compiler's allocation worse, with bank conflicts in the main
// loop.
template <Way A, Way B>
struct WideThreadTile : TileDefaults {
  static constexpr Way WAY_A = A, WAY_B = B;
  static constexpr int TILE_M = 96, TILE_N = 128, THREAD_M = 12, THREAD_N = 8;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
  static constexpr int BLOCKS_PER_SM = 2;  // Plain copies pass through registers.
#else
  static constexpr int BLOCKS_PER_SM = 3;
#endif
  static constexpr int COPY_PARTS = 3, STORE_BATCH = 8;
  static constexpr Cost COST = {3350, 1660, 1460};
};
struct SquareThreadTile : TileDefaults {
  static constexpr int TILE_M = 64, TILE_N = 128, THREAD_M = 8, THREAD_N = 8;
  static constexpr Cost COST = {1930, 1210, 1330};
};
struct Tile64x64 : TileDefaults {
  static constexpr int TILE_M = 64, TILE_N = 64, THREAD_M = 8, THREAD_N = 8, STAGES = 3, SLICES = 2;
  static constexpr Cost COST = {1060, 670, 690};
};
struct Tile32x64 : TileDefaults {
  static constexpr int TILE_M = 32, TILE_N = 64, THREAD_M = 8, THREAD_N = 4;
  static constexpr int STAGES = 4, SLICES = 2, BLOCKS_PER_SM = 5;
  static constexpr Cost COST = {630, 410, 500};
};
struct Tile32x32 : TileDefaults {
  static constexpr int TILE_M = 32, TILE_N = 32, THREAD_M = 4, THREAD_N = 4;
  static constexpr int TILE_K = 32, STAGES = 4, SLICES = 4;
  static constexpr Cost COST = {580, 520, 390};
};
struct Tile16x32 : TileDefaults {
  static constexpr int TILE_M = 16, TILE_N = 32, THREAD_M = 4, THREAD_N = 4;
  static constexpr int TILE_K = 64, STAGES = 3, SLICES = 8;
  static constexpr Cost COST = {560, 630, 500};
};
struct Tile8x64 : TileDefaults {
  static constexpr int TILE_M = 8, TILE_N = 64, THREAD_M = 4, THREAD_N = 4;
  static constexpr int TILE_K = 32, STAGES = 4, SLICES = 8;
  static constexpr Cost COST = {610, 460, 310};
};
// With a very short k, most of the work is to write C. So tiles are wide and go row by row.
struct ShortK : TileDefaults {
  static constexpr int TILE_M = 32, TILE_N = 128, THREAD_M = 4, THREAD_N = 8;
  static constexpr int TILE_K = 8, BLOCKS_PER_SM = 5, GROUP_ROWS = 1;
  static constexpr Cost COST = {960, 350, 610};
};

struct OneRow {
  static constexpr int ROWS = 1, COLS = 1, UNROLL = 16;
  static constexpr Cost COST = {230, 510, 630};
};
struct TwoRows {
  static constexpr int ROWS = 2, COLS = 2, UNROLL = 8;
  static constexpr Cost COST = {380, 560, 590};
};
struct FourRows {
  static constexpr int ROWS = 4, COLS = 2, UNROLL = 4;
  static constexpr Cost COST = {710, 300, 640};
};

template <class Tuning>
Kernel tiled_kernel(const Product &p) {
  using T = Tiling<Tuning>;
  Tile tile = {T::TILE_M, T::TILE_N, T::TILE_K};
  return {tiles<T>, p, T::THREADS, tile, T::BLOCKS_PER_SM, sizeof(typename T::Shared), T::COST};
}

}  // namespace sgemm_detail
#endif
