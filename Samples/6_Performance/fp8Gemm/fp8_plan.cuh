// Estimates the time of each way to run a product, and finds the best. Times are in microseconds.
#ifndef FP8_PLAN_CUH
#define FP8_PLAN_CUH

#include "fp8_kernels.cuh"
#include "tile_costs.cuh"

namespace fp8 {

constexpr int STEP = TN_STEP_BYTES;
constexpr TileCosts WGMMA_COSTS[] = {{64, 32, STEP, 2, 0, {0.104, 0}, {1.77, 0}},
                                     {64, 64, STEP, 2, 0.2, {0.136, 0}, {1.38, 0}},
                                     {64, 64, STEP, 1, 0, {0.135, 0}, {1.72, 0}},
                                     {64, 96, STEP, 1, 0, {0.147, 0}, {2.12, 0}},
                                     {128, 64, STEP, 1, 0.31, {0.196, 0}, {1.56, 0}},
                                     {128, 96, STEP, 1, 0.03, {0.232, 0}, {2.35, 0}},
                                     {128, 128, STEP, 1, 0.11, {0.277, 0}, {2.56, 0}},
                                     {128, 160, STEP, 1, 0.19, {0.36, 0}, {2.6, 0}},
                                     {128, 192, STEP, 1, 1.22, {0.462, 0}, {2.04, 0}},
                                     {128, 208, STEP, 1, 1.2, {0.492, 0}, {2.55, 0}}};
constexpr TileCluster CLUSTERS[] = {ONE_ABOVE_THE_OTHER, SIDE_BY_SIDE, {4, 1}, {1, 4}};
constexpr TileCosts MMA_COSTS[] = {{64, 64, STEP, 2, 0, {0.75, 0.021}, {1.1, 0.5}},
                                   {128, 128, STEP, 1, 0, {2.213, 0}, {1.8, 0}}};

struct Plan {
  TileCosts tile;
  SplitEstimate estimate;  // Its splits are those that go through scratch.
  TnLayers layers;
  GpuLimits limits;  // With only the multiprocessors that its clusters can use.

  void take_if_faster(const Plan &other) {
    if (other.estimate.time < estimate.time) *this = other;
  }
};

// Asks the driver about each size of cluster at most once.
struct ClusterRoom {
  GpuLimits limits;
  cudaError_t error = cudaSuccess;
  int known[TnLayers::MOST_BLOCKS + 1] = {};

  GpuLimits limits_for(int blocks) {
    GpuLimits usable = limits;
    if (blocks <= 2) return usable;
    if (!known[blocks] && !error) error = multiprocessors_in_clusters(&known[blocks], blocks);
    usable.multiprocessors = std::min(limits.multiprocessors, known[blocks]);
    return usable;
  }
};

// A row that starts inside a cache line takes more requests, and inside a sector more still.
inline double requests_per_line(const Fp8Gemm &g) {
  int pitches = g.lda | g.ldb;
  return pitches % 32 ? 1.69 : pitches % 64 ? 1.32 : pitches % 128 ? 1.14 : 1;
}

// A step also waits for TMA's requests. A cluster shares those for one operand, but starts later.
inline TileCosts with_loads(TileCosts tile, TileCluster cluster, ProductSize size,
                            double row_time) {
  double rows = (double)std::min(size.m, tile.m) / cluster.across +
                (double)std::min(size.n, tile.n) / cluster.down;
  tile.step.work = overlapped(tile.step.work, rows * row_time);
  tile.cluster = cluster;
  if (cluster.blocks() > 1) tile.start += 0.05;
  return tile;
}

// In a chain of calls, a grid that takes at most half of the GPU is placed beside the one before
// it. A larger one waits for that to end.
inline double wait_for_room(const TileCosts &tile, ProductSize size, int splits, GpuLimits limits) {
  return 2 * tile_count(tile, size) * splits > limits.multiprocessors * tile.resident ? 0.39 : 0;
}

inline ProductSize size_of(const Fp8Gemm &g) {
  double bytes = ((double)g.m + g.n) * g.k + sizeof *g.c * (double)g.m * g.n;
  return {g.m, g.n, g.k, bytes, requests_per_line(g) * g.k};
}

// Calls visit(costs) for each of Hopper's tiles, alone and in each cluster that suits the size.
template <typename Visit>
void for_each_wgmma_tile(ProductSize size, double row_time, Visit visit) {
  for (const TileCosts &tile : WGMMA_COSTS) {
    visit(with_loads(tile, {}, size, row_time));
    for (TileCluster cluster : CLUSTERS) {
      bool is_mostly_inside =
          size.m > cluster.down / 2 * tile.m && size.n > cluster.across / 2 * tile.n;
      bool shares_evenly = tile.n % (8 * cluster.down) == 0;  // The swizzle repeats every 8 rows.
      if (tile.resident == 1 && is_mostly_inside && shares_evenly)
        visit(with_loads(tile, cluster, size, row_time));
    }
  }
}

// Tries a tile with as many layers as fit in one wave.
inline void try_layers(Plan &best, TileCosts tile, ProductSize size, bool transposed,
                       ClusterRoom &room) {
  constexpr double START = 0.66;
  constexpr double EPILOGUE = 2.09, SMALL_BLOCK_EPILOGUE = 1.66, FOR_EACH_ELEMENT = 0.000156;
  int elements = std::min(size.m, tile.m) * std::min(size.n, tile.n);
  tile.start = START;
  tile.epilogue = {
      (tile.resident > 1 ? SMALL_BLOCK_EPILOGUE : EPILOGUE) + FOR_EACH_ELEMENT * elements, 0};
  int steps = ceil_div(size.k, STEP), blocks = tile.cluster.blocks();
  double tiles = tile_count(tile, size);
  for (int layers = TnLayers::MOST_BLOCKS / blocks; layers > 1; layers--) {
    auto fits = [&](GpuLimits limits) { return tiles * layers <= limits.multiprocessors; };
    bool has_empty_layer = ceil_div(steps, ceil_div(steps, layers)) < layers;
    if (has_empty_layer || !fits(room.limits)) continue;
    // The driver need not be asked about a plan that would lose with the whole GPU.
    if (estimate_products(tile, size, layers, room.limits) >= best.estimate.time) return;
    GpuLimits usable = room.limits_for(layers * blocks);
    if (!fits(usable)) continue;
    double time = estimate_products(tile, size, layers, usable) +
                  wait_for_room(tile, size, layers, room.limits);
    return best.take_if_faster({tile, {1, time}, {layers, transposed}, usable});
  }
}

// Tries a tile with no layers.
inline void try_splits(Plan &best, const TileCosts &tile, ProductSize size, bool transposed,
                       int most_splits, ClusterRoom &room) {
  constexpr double TRANSPOSING = 0.34;
  GpuLimits usable = room.limits_for(tile.cluster.blocks());
  if (usable.multiprocessors < tile.cluster.blocks()) return;
  SplitEstimate estimate = best_splits(tile, size, transposed ? 1 : most_splits, usable);
  estimate.time +=
      wait_for_room(tile, size, estimate.splits, room.limits) + transposed * TRANSPOSING;
  best.take_if_faster({tile, estimate, {0, transposed}, usable});
}

inline Plan plan_mma(const Fp8Gemm &g, int most_splits, GpuLimits limits) {
  Plan best = {};
  for (const TileCosts &tile : MMA_COSTS) {
    best.take_if_faster({tile, best_splits(tile, size_of(g), most_splits, limits), {}, limits});
  }
  return best;
}

inline Plan plan_wgmma(const Fp8Gemm &g, int most_splits, ClusterRoom &room) {
  constexpr double REQUEST_TO_L2 = 0.00113, REQUEST_TO_MEMORY = 0.00127;
  ProductSize size = size_of(g);
  double row_time = requests_per_line(g) *
                    (2 * size.bytes > room.limits.l2_bytes ? REQUEST_TO_MEMORY : REQUEST_TO_L2);
  Plan best = {};
  for (bool transposed : {false, true}) {
    if (transposed) std::swap(size.m, size.n);
    for_each_wgmma_tile(size, row_time, [&](const TileCosts &tile) {
      if (!transposed || tma_can_store(g))
        try_splits(best, tile, size, transposed, most_splits, room);
      try_layers(best, tile, size, transposed, room);
    });
  }
  return best;
}

}  // namespace fp8

#endif
