// The launcher: it estimates the time of each kernel, with splitting and without, and runs the
// best.
#include <iterator>

#include "alignment.cuh"
#include "split_job.cuh"
#include "split_rungs.h"
#include "tile_costs.cuh"

namespace split {

constexpr int BY_VECTOR = -1;

struct Plan {
  bool on_tensor_cores;
  TensorKernel tensor;
  int plain_tile;  // Or BY_VECTOR.
  SplitEstimate estimate = {};
};

constexpr TileCosts plain_costs(int index, int resident, double start, BlockTime step,
                                BlockTime epilogue) {
  PlainTile tile = PLAIN_TILES[index];
  return {tile.m, tile.n, tile.k, resident, start, step, epilogue};
}
constexpr TileCosts PLAIN_COSTS[] = {
    plain_costs(0, 4, 0.55, {0.194, 0.166}, {0.29, 0}),
    plain_costs(1, 4, 0.61, {0.37, 0.26}, {0.24, 0}),
    plain_costs(2, 4, 0.8, {0.264, 0.325}, {0.04, 0}),
    plain_costs(3, 3, 0, {0.354, 0.541}, {0.48, 0.58}),
    plain_costs(4, 3, 0.05, {0.522, 0.606}, {0.94, 0}),
};
static_assert(std::size(PLAIN_COSTS) == std::size(PLAIN_TILES), "costs for each tile");

static TileCosts vector_costs(VectorTile tile) {
  if (tile.k_major) return {1, tile.vectors, tile.terms, 4, 0.54, {0.27, 0.31}, {0.05, 0.11}};
  return {1, tile.vectors, tile.terms, 2, 0.31, {0.37, 0.37}, {0.27, 0.12}};
}

// In the order of TensorKernel. They start with the two passes that split, and end with the one for
// unfit vectors.
constexpr TileCosts TENSOR_COSTS[] = {{64, 64, STEP_TERMS, 2, 3.7, {0.243, 0.357}, {0.5, 2.5}},
                                      {128, 128, STEP_TERMS, 1, 6.2, {1.63, 0}, {4.7, 0}},
                                      {64, 64, STEP_TERMS, 2, 5.5, {0.056, 0.166}, {1.32, 0.99}},
                                      {128, 128, STEP_TERMS, 1, 5.9, {0.434, 0}, {8.85, 0}}};

static double operand_bytes(const SplitSgemm &g) {
  return sizeof(float) * ((double)g.m + g.n) * g.k;
}

static ProductSize size_of(const SplitSgemm &g, bool shorter_side_first) {
  double bytes = operand_bytes(g) + sizeof(float) * (g.beta == 0 ? 1.0 : 2.0) * g.m * g.n;
  double vector_bytes = sizeof(float) * (double)g.k;
  if (shorter_side_first) return {std::min(g.m, g.n), std::max(g.m, g.n), g.k, bytes, vector_bytes};
  return {g.m, g.n, g.k, bytes, vector_bytes};
}

static bool can_split(const SplitSgemm &g, SplitSgemmResources resources) {
  return g.k >= SPLIT_LEAST_K && resources.scratch &&
         resources.scratch_bytes >= split_operands_bytes(g);
}

static bool has_wgmma(SplitSgemmResources resources, GpuLimits limits) {
  return limits.arch == 90 && resources.encode && require_wgmma() == cudaSuccess;
}

static Plan best_plan(const SplitSgemm &g, SplitSgemmResources resources, GpuLimits limits) {
  constexpr double SPLIT_RATE = 10.8e3;  // Bytes of A and B, for each multiprocessor.
  Plan best = {};
  size_t room = resources.scratch ? resources.scratch_bytes : 0;
  auto consider = [&](Plan plan, const TileCosts &costs) {
    bool tensor = plan.on_tensor_cores;
    int most_splits = splits_that_fit(g.m, g.n, room - (tensor ? split_operands_bytes(g) : 0));
    plan.estimate = best_splits(costs, size_of(g, !tensor), most_splits, limits);
    if (tensor) plan.estimate.time += operand_bytes(g) / (SPLIT_RATE * limits.multiprocessors);
    if (plan.estimate.time < best.estimate.time) best = plan;
  };
  for (int i = 0; i < (int)std::size(PLAIN_COSTS); i++) {
    if (plain_tile_suits(i, limits)) consider({false, {}, i}, PLAIN_COSTS[i]);
  }
  if (std::min(g.m, g.n) == 1) consider({false, {}, BY_VECTOR}, vector_costs(vector_tile(g)));
  if (!can_split(g, resources)) return best;
  bool wgmma = has_wgmma(resources, limits);
  for (TensorKernel kernel : {wgmma ? TensorKernel::WGMMA_64 : TensorKernel::MMA_64,
                              wgmma ? TensorKernel::WGMMA_128 : TensorKernel::MMA_128}) {
    consider({true, kernel, 0}, TENSOR_COSTS[(int)kernel]);
  }
  return best;
}

static cudaError_t run(Plan plan, const SplitSgemm &g, SplitSgemmResources resources, Queue queue) {
  char *scratch = static_cast<char *>(resources.scratch);
  Result result = result_of(g, plan.estimate.splits,
                            scratch + (plan.on_tensor_cores ? split_operands_bytes(g) : 0));
  cudaError_t error = cudaSuccess;
  if (plan.on_tensor_cores) {
    SplitOperands operands = split_operands_in(scratch, g);
    error = launch_split(g, operands, queue);
    if (!error) error = launch_tensor(plan.tensor, g.k, operands, result, resources.encode, queue);
    if (!error) error = launch_unfit(g, operands, result, queue);
  } else if (plan.plain_tile == BY_VECTOR) {
    error = launch_by_vector(g, result, queue);
  } else {
    error = launch_plain(plan.plain_tile, g, result, queue);
  }
  if (error) return error;
  return launch_sum_splits(queue.limits, result.partials, result, NextKernel::WAITS, queue.stream);
}

static bool is_valid(const SplitSgemm &g) {
  return std::min({g.m, g.n, g.k}) >= 0 && std::max(g.m, g.n) <= 1 << 30 &&
         g.k <= SPLIT_SGEMM_MOST_K && g.lda >= (g.transpose_a ? g.m : g.k) &&
         g.ldb >= (g.transpose_b ? g.k : g.n) && g.ldc >= g.n;
}

static cudaError_t run_rung(TensorKernel kernel, const SplitSgemm &g, SplitSgemmResources resources,
                            cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  if (!can_split(g, resources) ||
      (kernel == TensorKernel::WGMMA_128 && !has_wgmma(resources, limits))) {
    return cudaErrorNotSupported;
  }
  return run({true, kernel, 0}, g, resources, {limits, stream});
}

}  // namespace split

using namespace split;

size_t split_sgemm_scratch_bytes(SplitSgemm g) {
  if (!is_valid(g) || g.m == 0 || g.n == 0) return 0;
  constexpr int SHORTEST_STEP = PLAIN_TILES[std::size(PLAIN_TILES) - 1].k;
  return (g.k >= SPLIT_LEAST_K ? split_operands_bytes(g) : 0) +
         most_partial_bytes(g.m, g.n, ceil_div(g.k, SHORTEST_STEP));
}

cudaError_t split_sgemm_for(GpuLimits limits, SplitSgemm g, SplitSgemmResources resources,
                            cudaStream_t stream) {
  if (!is_valid(g) || !aligned_to_16(resources.scratch)) return cudaErrorInvalidValue;
  if (g.m == 0 || g.n == 0) return cudaSuccess;
  if (g.alpha == 0) g.k = 0;  // A sum of no terms leaves beta C.
  return run(best_plan(g, resources, limits), g, resources, {limits, stream});
}

cudaError_t split_sgemm(SplitSgemm g, SplitSgemmResources resources, cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  return split_sgemm_for(limits, g, resources, stream);
}

bool split_sgemm_would_split(GpuLimits limits, SplitSgemm g, SplitSgemmResources resources) {
  return g.alpha != 0 && best_plan(g, resources, limits).on_tensor_cores;
}

cudaError_t split_rung_plain(SplitSgemm g, cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  return run({false, {}, std::size(PLAIN_TILES) - 1}, g, {}, {limits, stream});
}

cudaError_t split_rung_mma(SplitSgemm g, SplitSgemmResources resources, cudaStream_t stream) {
  return run_rung(TensorKernel::MMA_128, g, resources, stream);
}

cudaError_t split_rung_wgmma(SplitSgemm g, SplitSgemmResources resources, cudaStream_t stream) {
  return run_rung(TensorKernel::WGMMA_128, g, resources, stream);
}
