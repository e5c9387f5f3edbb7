// The launcher: it estimates the time on tensor cores and on the ordinary ones, and chooses.
#include "alignment.cuh"
#include "sgemm_launch.cuh"
#include "split_job.cuh"
#include "split_rungs.h"
#include "tile_costs.cuh"

namespace split {

struct TensorPlan {
  TensorKernel kernel;
  SplitEstimate estimate = {};
};

// In the order of TensorKernel. They start with the two passes that split, and end with the one for
// unfit vectors.
constexpr TileCosts TENSOR_COSTS[] = {{64, 64, STEP_TERMS, 2, 3.7, {0.243, 0.357}, {0.5, 2.5}},
                                      {128, 128, STEP_TERMS, 1, 6.2, {1.63, 0}, {4.7, 0}},
                                      {64, 64, STEP_TERMS, 2, 5.5, {0.056, 0.166}, {1.32, 0.99}},
                                      {128, 128, STEP_TERMS, 1, 5.9, {0.434, 0}, {8.85, 0}}};

static bool can_split(const Sgemm &g, SplitSgemmResources resources) {
  return g.alpha != 0 && g.k >= SPLIT_LEAST_K && resources.scratch &&
         resources.scratch_bytes >= split_operands_bytes(g);
}

static bool has_wgmma(SplitSgemmResources resources, GpuLimits limits) {
  return limits.arch == 90 && resources.encode && require_wgmma() == cudaSuccess;
}

// Its time is infinite if the operands cannot be split.
static TensorPlan best_tensor_plan(const Sgemm &g, SplitSgemmResources resources,
                                   GpuLimits limits) {
  TensorPlan best = {};
  if (!can_split(g, resources)) return best;
  double vector_bytes = sizeof(float) * (double)g.k;
  double operand_bytes = vector_bytes * ((double)g.m + g.n);
  double c_bytes = sizeof(float) * (g.beta == 0 ? 1.0 : 2.0) * g.m * g.n;
  ProductSize size = {g.m, g.n, g.k, operand_bytes + c_bytes, vector_bytes};
  int most_splits = splits_that_fit(g.m, g.n, resources.scratch_bytes - split_operands_bytes(g));
  bool wgmma = has_wgmma(resources, limits);
  for (TensorKernel kernel : {wgmma ? TensorKernel::WGMMA_64 : TensorKernel::MMA_64,
                              wgmma ? TensorKernel::WGMMA_128 : TensorKernel::MMA_128}) {
    SplitEstimate estimate = best_splits(TENSOR_COSTS[(int)kernel], size, most_splits, limits);
    if (estimate.time < best.estimate.time) best = {kernel, estimate};
  }
  constexpr double SPLIT_RATE = 10.8e3;  // Bytes of A and B, for each multiprocessor.
  best.estimate.time += operand_bytes / (SPLIT_RATE * limits.multiprocessors);
  return best;
}

struct Plans {
  TensorPlan tensor;
  plain::Plan ordinary;

  Plans(const Sgemm &g, SplitSgemmResources resources, GpuLimits limits)
      : tensor(best_tensor_plan(g, resources, limits)),
        ordinary(plain::plan_for(limits, g, resources.scratch ? resources.scratch_bytes : 0)) {}

  // Unfit vectors would add to the tensor cores' time, and the host cannot tell whether there are
  // any. So these must win by a margin.
  bool splitting_pays() const {
    constexpr double PLAIN_START = 1.86, CYCLES_PER_MICROSECOND = 1800;
    constexpr double MARGIN_FACTOR = 1.1, MARGIN_MICROSECONDS = 2;
    return MARGIN_FACTOR * tensor.estimate.time + MARGIN_MICROSECONDS <
           PLAIN_START + ordinary.cycles / CYCLES_PER_MICROSECOND;
  }
};

static cudaError_t run(TensorPlan plan, const Sgemm &g, SplitSgemmResources resources,
                       Queue queue) {
  char *scratch = static_cast<char *>(resources.scratch);
  int splits = plan.estimate.splits;
  PartialSums partials = {splits > 1 ? (float *)(scratch + split_operands_bytes(g)) : nullptr, g.m,
                          g.n, splits};
  Result result = result_of(g, partials);
  SplitOperands operands = split_operands_in(scratch, g, queue.limits);
  cudaError_t error = launch_split(g, operands, queue);
  if (!error) error = launch_tensor(plan.kernel, g.k, operands, result, resources.encode, queue);
  if (!error) error = launch_unfit(g, operands, result, queue);
  if (error) return error;
  plain::QuadOutput to_c = {plain::as_product(g).c, g.n};
  return launch_sum_splits(queue.limits, partials, to_c, NextKernel::WAITS, queue.stream);
}

static bool is_valid(const Sgemm &g) { return plain::is_valid(g) && g.k <= SPLIT_SGEMM_MOST_K; }

static cudaError_t run_rung(TensorKernel kernel, const Sgemm &g, SplitSgemmResources resources,
                            cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  if (!can_split(g, resources) ||
      (kernel == TensorKernel::WGMMA_128 && !has_wgmma(resources, limits))) {
    return cudaErrorNotSupported;
  }
  return run({kernel}, g, resources, {limits, stream});
}

}  // namespace split

using namespace split;

size_t split_sgemm_scratch_bytes(Sgemm g) {
  if (!is_valid(g) || g.m == 0 || g.n == 0) return 0;
  return (g.k >= SPLIT_LEAST_K ? split_operands_bytes(g) : 0) + plain::most_scratch_bytes(g);
}

cudaError_t split_sgemm_for(GpuLimits limits, Sgemm g, SplitSgemmResources resources,
                            cudaStream_t stream) {
  if (!is_valid(g) || !aligned_to_16(resources.scratch)) return cudaErrorInvalidValue;
  if (g.m == 0 || g.n == 0) return cudaSuccess;
  Plans plans(g, resources, limits);
  return plans.splitting_pays() ? run(plans.tensor, g, resources, {limits, stream})
                                : plain::launch(limits, plans.ordinary, resources.scratch, stream);
}

cudaError_t split_sgemm(Sgemm g, SplitSgemmResources resources, cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  return split_sgemm_for(limits, g, resources, stream);
}

bool split_sgemm_would_split(GpuLimits limits, Sgemm g, SplitSgemmResources resources) {
  return Plans(g, resources, limits).splitting_pays();
}

cudaError_t split_rung_plain(Sgemm g, cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  return plain::launch(limits, plain::plan_for(limits, g, 0), nullptr, stream);
}

cudaError_t split_rung_mma(Sgemm g, SplitSgemmResources resources, cudaStream_t stream) {
  return run_rung(TensorKernel::MMA_128, g, resources, stream);
}

cudaError_t split_rung_wgmma(Sgemm g, SplitSgemmResources resources, cudaStream_t stream) {
  return run_rung(TensorKernel::WGMMA_128, g, resources, stream);
}
