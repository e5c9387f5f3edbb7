// Estimates the time of each way to run a product, and finds the best. Times are in microseconds.
#ifndef FP8_PLAN_CUH
#define FP8_PLAN_CUH

#include "fp8_kernels.cuh"
#include "tile_costs.cuh"

namespace fp8 {

constexpr int STEP = TN_STEP_BYTES;
constexpr TileCosts WGMMA_COSTS[] = {{64, 32, STEP, 2, 0.1, {0.095, 0}, {1.61, 0}},
                                     {64, 64, STEP, 2, 0.15, {0.148, 0}, {1.54, 0}},
                                     {64, 64, STEP, 1, 0, {0.138, 0}, {1.66, 0}},
                                     {128, 64, STEP, 1, 0.51, {0.204, 0}, {1.32, 0}},
                                     {128, 96, STEP, 1, 0, {0.236, 0}, {1.96, 0}},
                                     {128, 128, STEP, 1, 0, {0.313, 0}, {1.98, 0}},
                                     {128, 160, STEP, 1, 0.04, {0.369, 0}, {2.44, 0}},
                                     {128, 192, STEP, 1, 0.77, {0.452, 0}, {2.04, 0}},
                                     {128, 256, STEP, 1, 0.01, {0.642, 0}, {3.01, 0}}};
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
  return pitches % 32 ? 2.1 : pitches % 64 ? 1.31 : pitches % 128 ? 1.2 : 1;
}

// A step also waits for TMA's requests. A cluster shares those for one operand, but starts later.
inline TileCosts with_loads(TileCosts tile, TileCluster cluster, ProductSize size,
                            double row_time) {
  double rows = (double)std::min(size.m, tile.m) / cluster.across +
                (double)std::min(size.n, tile.n) / cluster.down;
  tile.step.work = overlapped(tile.step.work, rows * row_time);
  tile.cluster = cluster;
  if (cluster.blocks() > 1) tile.start += cluster.blocks() == 2 ? 1.03 : 0.81;
  return tile;
}

// In a chain of calls, a grid that takes at most half of the GPU is placed beside the one before
// it. A larger one waits for that to end.
inline double wait_for_room(const TileCosts &tile, ProductSize size, int splits, GpuLimits limits) {
  return 2 * tile_count(tile, size) * splits > limits.multiprocessors * tile.resident ? 0.84 : 0;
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
      if (tile.resident == 1 && is_mostly_inside) visit(with_loads(tile, cluster, size, row_time));
    }
  }
}

// Tries a tile with as many layers as fit in one wave. A single layer is of use only to transpose.
inline void try_layers(Plan &best, TileCosts tile, ProductSize size, bool transposed,
                       ClusterRoom &room) {
  constexpr double START = 0.3, SINGLE_LAYER_START = 0.15;
  constexpr double EPILOGUE = 2.08, SMALL_BLOCK_EPILOGUE = 1.84, FOR_EACH_ELEMENT = 0.000213;
  int elements = std::min(size.m, tile.m) * std::min(size.n, tile.n);
  tile.step.latency = 0;
  tile.epilogue = {
      (tile.resident > 1 ? SMALL_BLOCK_EPILOGUE : EPILOGUE) + FOR_EACH_ELEMENT * elements, 0};
  int steps = ceil_div(size.k, STEP), blocks = tile.cluster.blocks();
  double tiles = tile_count(tile, size);
  for (int layers = TnLayers::MOST_BLOCKS / blocks; layers > 1 || (layers == 1 && transposed);
       layers--) {
    auto fits = [&](GpuLimits limits) {
      return (layers > 1 ? tiles * layers : blocks) <= limits.multiprocessors;
    };
    bool has_empty_layer = ceil_div(steps, ceil_div(steps, layers)) < layers;
    if (has_empty_layer || !fits(room.limits)) continue;
    tile.start = layers > 1 ? START : SINGLE_LAYER_START;
    // The driver need not be asked about a plan that would lose with the whole GPU.
    if (estimate_products(tile, size, layers, room.limits) >= best.estimate.time) return;
    GpuLimits usable = room.limits_for(layers * blocks);
    if (!fits(usable)) continue;
    double time = estimate_products(tile, size, layers, usable) +
                  wait_for_room(tile, size, layers, room.limits);
    return best.take_if_faster({tile, {1, time}, {layers, transposed}, usable});
  }
}

inline Plan plan_mma(const Fp8Gemm &g, int most_splits, GpuLimits limits) {
  Plan best = {};
  for (const TileCosts &tile : MMA_COSTS) {
    best.take_if_faster({tile, best_splits(tile, size_of(g), most_splits, limits), {}, limits});
  }
  return best;
}

inline Plan plan_wgmma(const Fp8Gemm &g, int most_splits, ClusterRoom &room) {
  constexpr double REQUEST_TO_L2 = 0.00079, REQUEST_TO_MEMORY = 0.00097;
  ProductSize size = size_of(g);
  double row_time = requests_per_line(g) *
                    (2 * size.bytes > room.limits.l2_bytes ? REQUEST_TO_MEMORY : REQUEST_TO_L2);
  Plan best = {};
  for_each_wgmma_tile(size, row_time, [&](const TileCosts &tile) {
    GpuLimits usable = room.limits_for(tile.cluster.blocks());
    if (usable.multiprocessors < tile.cluster.blocks()) return;
    SplitEstimate estimate = best_splits(tile, size, most_splits, usable);
    estimate.time += wait_for_room(tile, size, estimate.splits, room.limits);
    best.take_if_faster({tile, estimate, {}, usable});
  });
  for (bool transposed : {false, true}) {
    if (transposed) std::swap(size.m, size.n);
    for_each_wgmma_tile(size, row_time, [&](const TileCosts &tile) {
      try_layers(best, tile, size, transposed, room);
    });
  }
  return best;
}

}  // namespace fp8

#endif
