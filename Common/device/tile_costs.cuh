// A cost model for matrix kernels that work tile by tile and may split k. Times are in
// microseconds. The constants were fitted on an H200, and are scaled to other GPUs by the number of
// multiprocessors alone.
#ifndef DEVICE_TILE_COSTS_CUH
#define DEVICE_TILE_COSTS_CUH

#include <algorithm>
#include <cmath>
#include <utility>

#include "split_k.cuh"
#include "tile_cluster.cuh"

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
  TileCluster cluster = {};
};

struct ProductSize {
  int m, n, k;
  double bytes;  // That any kernel must read and write.
  // What L2 delivers for a row of A or column of B, each time that it is loaded.
  double vector_bytes;
};

struct SplitEstimate {
  int splits = 1;
  double time = INFINITY;
};

inline int clusters_down(const TileCosts &costs, ProductSize size) {
  return ceil_div(size.m, costs.m * costs.cluster.down);
}

inline int clusters_across(const TileCosts &costs, ProductSize size) {
  return ceil_div(size.n, costs.n * costs.cluster.across);
}

inline double tile_count(const TileCosts &costs, ProductSize size) {
  return (double)clusters_down(costs, size) * clusters_across(costs, size) * costs.cluster.blocks();
}

// Times that overlap, but not fully. Their 4-norm is a little more than the longest.
inline double overlapped(double a, double b, double c = 0) {
  auto fourth = [](double x) { return x * x * x * x; };
  return std::sqrt(std::sqrt(fourth(a) + fourth(b) + fourth(c)));
}

// Without the kernel that adds the splits.
inline double estimate_products(const TileCosts &costs, ProductSize size, int splits,
                                GpuLimits limits) {
  // Rates are bytes a microsecond, for each multiprocessor.
  constexpr double MEMORY_RATE = 34e3, L2_RATE = 100e3;
  double sms = limits.multiprocessors, steps = ceil_div(ceil_div(size.k, costs.k), splits);
  double blocks = std::ceil(tile_count(costs, size) * splits / sms);
  double waves = std::ceil(blocks / costs.resident);
  double busy = blocks * (steps * costs.step.work + costs.epilogue.work) +
                waves * (steps * costs.step.latency + costs.epilogue.latency);
  double vectors_loaded =
      (double)size.m * clusters_across(costs, size) + (double)size.n * clusters_down(costs, size);
  double l2 = vectors_loaded * size.vector_bytes / (L2_RATE * sms);
  double memory = size.bytes / (MEMORY_RATE * sms);
  return costs.start + overlapped(busy, l2, memory);
}

inline double estimate_tiles(const TileCosts &costs, ProductSize size, int splits,
                             GpuLimits limits) {
  constexpr double SUM_START = 1.5, SUM_RATE = 12e3;
  double partial_bytes = sizeof(float) * (double)size.m * size.n * splits;
  double sum = SUM_START + partial_bytes / (SUM_RATE * limits.multiprocessors);
  return estimate_products(costs, size, splits, limits) + (splits > 1 ? sum : 0);
}

// Tries a kernel unsplit, and with as many splits as fill the GPU by a quarter, a half, once,
// twice...
inline SplitEstimate best_splits(const TileCosts &costs, ProductSize size, int most_splits,
                                 GpuLimits limits) {
  double tiles = tile_count(costs, size);
  int steps = std::max(ceil_div(size.k, costs.k), 1);
  int most = std::min(steps, most_splits);
  SplitEstimate best;
  int tried = 0;
  for (double fills : {0.0, 0.25, 0.5, 1.0, 2.0, 3.0, 4.0, 8.0}) {
    int wanted = std::clamp(int(fills * limits.multiprocessors / tiles), 1, most);
    if (std::exchange(tried, wanted) == wanted) continue;
    int splits = ceil_div(steps, ceil_div(steps, wanted));  // So that none is empty.
    double time = estimate_tiles(costs, size, splits, limits);
    if (time < best.time) best = {splits, time};
  }
  return best;
}

#endif
