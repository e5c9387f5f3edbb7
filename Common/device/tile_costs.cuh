// A cost model for matrix kernels that work tile by tile and may split k. Times are in
// microseconds. The constants were fitted on an H200, and are scaled to other GPUs by the number of
// multiprocessors alone.
#ifndef DEVICE_TILE_COSTS_CUH
#define DEVICE_TILE_COSTS_CUH

#include <algorithm>
#include <cmath>

#include "split_k.cuh"

// Part of a block's time: `work` occupies its multiprocessor, and `latency` leaves that to the
// other resident blocks.
struct BlockTime {
  double work, latency;
};

struct TileCosts {
  int m, n, k;   // Of a tile, and of one step along k.
  int resident;  // Blocks on a multiprocessor.
  double start;
  BlockTime step, epilogue;
  int cluster = 1;         // Tiles that run together, one above the other.
  double off_sectors = 1;  // How many times as long a step takes if rows start inside sectors.
};

struct ProductSize {
  int m, n, k;
  double bytes;  // That any kernel must read and write.
  bool is_off_sectors = false;
};

struct SplitEstimate {
  int splits = 1;
  double time = INFINITY;
};

inline double tile_count(const TileCosts &costs, ProductSize size) {
  return (double)ceil_div(size.m, costs.m * costs.cluster) * costs.cluster *
         ceil_div(size.n, costs.n);
}

inline double estimate_tiles(const TileCosts &costs, ProductSize size, int splits,
                             GpuLimits limits) {
  constexpr double MEMORY_RATE = 40e3, CACHED_RATE = 42e3,
                   SUM_RATE = 13e3;  // Bytes, for each multiprocessor.
  constexpr double SUM_START = 1.35;
  double sms = limits.multiprocessors, steps = ceil_div(ceil_div(size.k, costs.k), splits);
  if (size.is_off_sectors) steps *= costs.off_sectors;
  double blocks = std::ceil(tile_count(costs, size) * splits / sms),
         waves = std::ceil(blocks / costs.resident);
  double busy = blocks * (steps * costs.step.work + costs.epilogue.work) +
                waves * (steps * costs.step.latency + costs.epilogue.latency);
  double memory = size.bytes / (2 * size.bytes > limits.l2_bytes ? MEMORY_RATE : CACHED_RATE) / sms;
  double sum = SUM_START + sizeof(float) * (double)size.m * size.n * splits / (SUM_RATE * sms);
  return costs.start + std::hypot(busy, memory) + (splits > 1 ? sum : 0);
}

// Tries a kernel unsplit, and with as many splits as fill the GPU by a quarter, a half, once,
// twice...
inline SplitEstimate best_splits(const TileCosts &costs, ProductSize size, int most_splits,
                                 GpuLimits limits) {
  double tiles = tile_count(costs, size);
  int steps = std::max(ceil_div(size.k, costs.k), 1);
  int most = std::min(steps, most_splits);
  SplitEstimate best;
  for (double fills : {0.0, 0.25, 0.5, 1.0, 2.0, 3.0, 4.0, 8.0}) {
    int wanted = std::clamp(int(fills * limits.multiprocessors / tiles), 1, most);
    int splits = ceil_div(steps, ceil_div(steps, wanted));  // So that none is empty.
    double time = estimate_tiles(costs, size, splits, limits);
    if (time < best.time) best = {splits, time};
  }
  return best;
}

#endif
