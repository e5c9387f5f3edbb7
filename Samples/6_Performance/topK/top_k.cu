// Chooses a way to select, by the shape and the GPU's limits.
#include <algorithm>

#include "grid_select.cuh"
#include "team_select.cuh"
#include "top_k.h"

namespace top_k_kernels {

static_assert(TOP_K_MAX_K <= CANDIDATES_PER_THREAD * MOST_SELECT_THREADS, "the results must fit");

// The first rung: k passes over the row, each for the least entry after the last one found.
static __global__ void select_by_passes(Job job) {
  __shared__ unsigned long long found;
  const float *row = job.in + (size_t)blockIdx.x * job.cols;
  Entry last = 0;  // Less than any entry.
  for (uint32_t rank = 0; rank < job.k; rank++) {
    if (threadIdx.x == 0) found = UINT64_MAX;
    __syncthreads();
    Entry least = UINT64_MAX;
    for (uint32_t column = threadIdx.x; column < job.cols; column += blockDim.x) {
      Entry entry = make_entry(code_of(row[column]), column);
      if (entry > last) least = min(least, entry);
    }
    atomicMin(&found, least);
    __syncthreads();
    last = found;
    if (threadIdx.x == 0) job.put(blockIdx.x, rank, position_of(last));
    __syncthreads();
  }
}

static uint32_t power_of_two_from(double least, uint32_t most) {
  uint32_t power = 1;
  while (power < least && power < most) power *= 2;
  return power;
}

template <int LANES = 1>
static cudaError_t launch_teams(GpuLimits limits, Job job, cudaStream_t stream) {
  if constexpr (LANES < 32) {
    if (job.cols > LANES * TEAM_FLOATS_PER_LANE)
      return launch_teams<2 * LANES>(limits, job, stream);
  }
  bool aligned = aligned_to_16(job.in) && job.cols % 4 == 0;
  return launch_early(limits, aligned ? select_in_team<LANES, true> : select_in_team<LANES, false>,
                      ceil_div(job.rows, TEAM_BLOCK_THREADS / LANES), TEAM_BLOCK_THREADS, 0, stream,
                      job);
}

// How select_in_block or select_in_grid is to run.
struct Plan {
  int depth, group_bits;
  uint32_t threads;
  uint32_t grid_blocks = 0;  // Of select_in_grid.
};

static uint32_t pitch_of(uint32_t length) { return ceil_div(length, 4) * 4; }

static uint32_t top_length(uint32_t cols, int depth, int group_bits) {
  for (int level = 0; level < depth; level++) cols = groups_in(cols, group_bits);
  return cols;
}

// One block is done with a short row or a small k before a grid has met thrice, unless it would
// have many results to sort.
static bool grid_suits(size_t rows, size_t cols, size_t k) {
  return rows == 1 && k >= (cols < 4096 ? 1024 : 128);
}

static size_t grid_scratch_bytes(size_t rows, size_t cols) {
  return grid_suits(rows, cols, cols) ? sizeof(GridScratch) : 0;
}

static cudaError_t launch_blocks(GpuLimits limits, Job job, Plan plan, bool uses_thread_maxima,
                                 float *scratch, cudaStream_t stream) {
  auto *grid_scratch = (GridScratch *)scratch;
  scratch = (float *)((char *)scratch + grid_scratch_bytes(job.rows, job.cols));
  Pyramid pyramid = {{{job.in, job.cols, job.cols}}, plan.depth, plan.group_bits};
  for (int level = 1; level <= plan.depth; level++) {
    Level lower = pyramid.levels[level - 1], &upper = pyramid.levels[level];
    uint32_t length = groups_in(lower.length, plan.group_bits);
    upper = {scratch, length, pitch_of(length)};
    scratch += (size_t)job.rows * upper.pitch;
    uint32_t warps_per_row = ceil_div(length << plan.group_bits, MAXIMA_FLOATS_PER_WARP);
    size_t blocks = ceil_div((size_t)job.rows * warps_per_row, MAXIMA_THREADS / 32);
    cudaError_t error = launch_early(limits, find_maxima, blocks, MAXIMA_THREADS, 0, stream, upper,
                                     lower, job.rows, warps_per_row, plan.group_bits);
    if (error) return error;
  }
  if (plan.grid_blocks) {
    LaunchShape shape = {plan.grid_blocks, MOST_SELECT_THREADS,
                         select_shared_bytes(MOST_SELECT_THREADS, plan.depth > 0)};
    shape.cooperative = true;
    cudaError_t error =
        launch_early(limits, select_in_grid, shape, stream, job, pyramid, grid_scratch);
    if (error != cudaErrorNotSupported) return error;  // Or one block does it all.
  }
  return launch_early(limits, select_in_block, job.rows, plan.threads,
                      select_shared_bytes(plan.threads, plan.depth > 0), stream, job, pyramid,
                      uses_thread_maxima);
}

// Few rows want many threads, to be done soon. Many rows want few, as every warp repeats some
// steps, and one block's barriers hide behind the others' work.
static Plan with_threads(GpuLimits limits, Job job, int depth, int group_bits) {
  double longest =
      std::max(top_length(job.cols, depth, group_bits), depth ? job.k << group_bits : 0);
  double rows_per_sm = (double)job.rows / limits.multiprocessors;
  double useful = std::max({rows_per_sm > 4 ? 0 : longest / 8, std::min(2.0 * job.k, longest / 4),
                            depth ? 256.0 : 32.0});
  double fair_share = std::max(512 / rows_per_sm, 64.0);
  double wanted = std::max({std::min(useful, fair_share), longest / 64, job.k / 4.0});
  return {depth, group_bits, power_of_two_from(wanted, MOST_SELECT_THREADS)};
}

// In microseconds.
static double estimated_time(GpuLimits limits, Job job, Plan plan) {
  constexpr double STREAMED_PER_SM = 7000, SELECTED_PER_SM = 8000, LAUNCH = 1.5, DESCENT = 1.5;
  double rows_per_sm = (double)job.rows / limits.multiprocessors,
         turns = std::max(rows_per_sm, 1.0);
  double time = 0;
  for (int level = 0; level < plan.depth; level++) {
    time += LAUNCH + rows_per_sm * top_length(job.cols, level, plan.group_bits) / STREAMED_PER_SM;
    time += DESCENT + turns * (2000 + 1.3 * (job.k << plan.group_bits)) / SELECTED_PER_SM;
  }
  return time + turns * 2 * top_length(job.cols, plan.depth, plan.group_bits) / SELECTED_PER_SM;
}

// A pyramid's top must have more than k groups, or it would rule out none.
constexpr uint32_t LEAST_TOP_LENGTH = 32;

static Plan best_plan(GpuLimits limits, Job job) {
  Plan best = with_threads(limits, job, 0, LEAST_GROUP_BITS);
  for (int group_bits = LEAST_GROUP_BITS; group_bits <= MOST_GROUP_BITS; group_bits++) {
    for (int depth = 1; depth <= MOST_DEPTH; depth++) {
      if (top_length(job.cols, depth, group_bits) < std::max(2 * job.k, LEAST_TOP_LENGTH)) break;
      Plan plan = with_threads(limits, job, depth, group_bits);
      if (estimated_time(limits, job, plan) < estimated_time(limits, job, best)) best = plan;
    }
  }
  return best;
}

// A grid makes three passes over the top, which it should find in L2.
static Plan grid_plan(GpuLimits limits, Job job) {
  double longest_top = 0.4 * limits.l2_bytes / sizeof(float);
  Plan plan = {0, MOST_GROUP_BITS, MOST_SELECT_THREADS,
               (uint32_t)std::min(limits.multiprocessors, MOST_GRID_BLOCKS)};
  while (plan.depth < MOST_DEPTH &&
         top_length(job.cols, plan.depth, plan.group_bits) > longest_top &&
         top_length(job.cols, plan.depth + 1, plan.group_bits) >= 2 * job.k) {
    plan.depth++;
  }
  return plan;
}

static bool teams_suit(GpuLimits limits, Job job) {
  if (job.cols > 32 * TEAM_FLOATS_PER_LANE) return false;
  uint32_t lanes = power_of_two_from((double)job.cols / TEAM_FLOATS_PER_LANE, 32);
  bool has_many_rows = job.rows > 32U * limits.multiprocessors;
  return has_many_rows ? job.k * lanes <= 512 : job.k <= 8;
}

static bool is_valid(size_t rows, size_t cols, int k) {
  return rows <= TOP_K_MAX_SIZE && cols <= TOP_K_MAX_SIZE && k >= 0 && k <= TOP_K_MAX_K &&
         (size_t)k <= cols;
}

}  // namespace top_k_kernels

using namespace top_k_kernels;

// The smallest groups make the largest pyramid.
size_t top_k_scratch(size_t rows, size_t cols) {
  size_t floats = 0;
  for (int depth = 1; depth <= MOST_DEPTH; depth++) {
    uint32_t length = top_length(cols, depth, LEAST_GROUP_BITS);
    if (length >= LEAST_TOP_LENGTH) floats += pitch_of(length);
  }
  return grid_scratch_bytes(rows, cols) + rows * floats * sizeof(float);
}

cudaError_t top_k_for(GpuLimits limits, float *values, int32_t *indices, const float *in,
                      size_t rows, size_t cols, int k, void *scratch, cudaStream_t stream) {
  if (!is_valid(rows, cols, k) || !aligned_to_16(scratch)) return cudaErrorInvalidValue;
  if (rows == 0 || k == 0) return cudaSuccess;
  Job job = {values, indices, in, (uint32_t)rows, (uint32_t)cols, (uint32_t)k};
  if (teams_suit(limits, job)) return launch_teams(limits, job, stream);
  Plan plan = grid_suits(rows, cols, k) ? grid_plan(limits, job) : best_plan(limits, job);
  return launch_blocks(limits, job, plan, true, (float *)scratch, stream);
}

cudaError_t top_k(float *values, int32_t *indices, const float *in, size_t rows, size_t cols, int k,
                  void *scratch, cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  return top_k_for(limits, values, indices, in, rows, cols, k, scratch, stream);
}

cudaError_t top_k_rung(TopKRung rung, float *values, int32_t *indices, const float *in, size_t rows,
                       size_t cols, int k, void *scratch, cudaStream_t stream) {
  if (!is_valid(rows, cols, k) || !aligned_to_16(scratch)) return cudaErrorInvalidValue;
  if (rows == 0 || k == 0) return cudaSuccess;
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  Job job = {values, indices, in, (uint32_t)rows, (uint32_t)cols, (uint32_t)k};
  Plan plan = rung == TOP_K_GROUP_MAXIMA ? best_plan(limits, job)
                                         : with_threads(limits, job, 0, LEAST_GROUP_BITS);

  // With one block to a row, few long rows leave most of the GPU idle.
  constexpr double MOST_READS_PER_SM = 1 << 26;
  double passes = rung == TOP_K_PASSES ? k : 2;
  double reads_per_sm = passes * (double)(cols * ceil_div(rows, limits.multiprocessors));
  if (plan.depth == 0 && reads_per_sm > MOST_READS_PER_SM) return cudaErrorNotSupported;
  if (rung != TOP_K_PASSES) {
    return launch_blocks(limits, job, plan, rung >= TOP_K_THREAD_MAXIMA, (float *)scratch, stream);
  }
  select_by_passes<<<job.rows, plan.threads, 0, stream>>>(job);
  return cudaGetLastError();
}
