// The launcher: it aligns the operands if it must, estimates each kernel's time, and runs the best.
#include "alignment.cuh"
#include "fp8_kernels.cuh"
#include "fp8_rungs.h"
#include "tile_costs.cuh"

namespace fp8 {

static bool rows_aligned(const uint8_t *matrix, int ld) {
  return aligned_to_16(matrix) && ld % TN_CHUNK_BYTES == 0;
}

static int aligned_pitch(int k) { return ceil_div(k, TN_CHUNK_BYTES) * TN_CHUNK_BYTES; }

static size_t copy_bytes(const uint8_t *matrix, int rows, int ld, int k) {
  return rows_aligned(matrix, ld) ? 0 : (size_t)rows * aligned_pitch(k);
}

static size_t bytes_of_copies(const Fp8Gemm &g) {
  return copy_bytes(g.a, g.m, g.lda, g.k) + copy_bytes(g.b, g.n, g.ldb, g.k);
}

constexpr int COPY_THREADS = 256;

// A thread makes one chunk of the copy.
static __global__ void align_rows(uint4 *to, const uint8_t *from, size_t chunks, int ld, int k) {
  size_t chunk = (size_t)blockIdx.x * COPY_THREADS + threadIdx.x;
  int row_chunks = ceil_div(k, TN_CHUNK_BYTES), first = chunk % row_chunks * TN_CHUNK_BYTES;
  from += chunk / row_chunks * ld + first;
  await_earlier_kernel();
  if (chunk >= chunks) return;
  unsigned words[4] = {};
#pragma unroll
  for (int i = 0; i < TN_CHUNK_BYTES; i++) {
    if (first + i < k) words[i / 4] |= unsigned{from[i]} << i % 4 * 8;
  }
  to[chunk] = {words[0], words[1], words[2], words[3]};
}

// If its rows are not aligned, replaces a matrix by a copy, which it takes from `scratch`.
static cudaError_t align(const uint8_t *&matrix, int &ld, int rows, int k, uint8_t *&scratch,
                         Queue queue) {
  size_t bytes = copy_bytes(matrix, rows, ld, k), chunks = bytes / TN_CHUNK_BYTES;
  if (bytes == 0) return cudaSuccess;
  LaunchShape shape = {(unsigned)ceil_div(chunks, COPY_THREADS), COPY_THREADS};
  cudaError_t error = launch_early(queue.limits, align_rows, shape, queue.stream, (uint4 *)scratch,
                                   matrix, chunks, ld, k);
  matrix = scratch;
  ld = aligned_pitch(k);
  scratch += bytes;
  return error;
}

constexpr int STEP = TN_STEP_BYTES;
constexpr TileCosts WGMMA_COSTS[] = {{64, 32, STEP, 2, 0.38, {0.1, 0}, {1.17, 0.11}},
                                     {64, 64, STEP, 2, 0.56, {0.145, 0}, {1.03, 0}},
                                     {64, 64, STEP, 1, 0, {0.116, 0}, {2.45, 0}},
                                     {128, 64, STEP, 1, 0.43, {0.198, 0}, {1.84, 0}},
                                     {128, 96, STEP, 1, 0, {0.254, 0}, {2.47, 0}},
                                     {128, 128, STEP, 1, 0, {0.317, 0}, {2.14, 0}},
                                     {128, 160, STEP, 1, 0, {0.387, 0}, {3.15, 0}},
                                     {128, 192, STEP, 1, 0.75, {0.501, 0}, {1.71, 0}},
                                     {128, 256, STEP, 1, 0, {0.688, 0}, {3.09, 0}}};
constexpr TileCluster CLUSTERS[] = {ONE_ABOVE_THE_OTHER, SIDE_BY_SIDE, {4, 1}, {1, 4}};
constexpr TileCosts MMA_COSTS[] = {{64, 64, STEP, 2, 0, {0.75, 0.021}, {1.1, 0.5}},
                                   {128, 128, STEP, 1, 0, {2.213, 0}, {1.8, 0}}};

struct Plan {
  TileCosts tile;
  SplitEstimate estimate;
  GpuLimits limits;  // With only the multiprocessors that its clusters can use.
};

// A row that starts inside a cache line takes more requests, and inside a sector more still.
static double requests_per_line(const Fp8Gemm &g) {
  int pitches = g.lda | g.ldb;
  return pitches % 32 ? 2.01 : pitches % 64 ? 1.56 : pitches % 128 ? 1.19 : 1;
}

// A step also waits for TMA's requests. A cluster shares those for one operand, but starts later.
static TileCosts with_loads(TileCosts tile, TileCluster cluster, ProductSize size,
                            double row_time) {
  double rows = (double)std::min(size.m, tile.m) / cluster.across +
                (double)std::min(size.n, tile.n) / cluster.down;
  tile.step.work = overlapped(tile.step.work, rows * row_time);
  tile.cluster = cluster;
  if (cluster.blocks() > 1) tile.start += cluster.blocks() == 2 ? 1.58 : 1.09;
  return tile;
}

// `in_fours` is what multiprocessors_in_fours() gave.
static Plan best_plan(bool wgmma, const Fp8Gemm &g, size_t room, GpuLimits limits, int in_fours) {
  double bytes = ((double)g.m + g.n) * g.k + sizeof *g.c * (double)g.m * g.n;
  ProductSize size = {g.m, g.n, g.k, bytes, requests_per_line(g) * g.k};
  int most_splits = splits_that_fit(g.m, g.n, room);
  Plan best = {};
  auto consider = [&](const TileCosts &tile) {
    GpuLimits usable = limits;
    if (tile.cluster.blocks() == 4)
      usable.multiprocessors = std::min(limits.multiprocessors, in_fours);
    if (usable.multiprocessors < tile.cluster.blocks()) return;
    SplitEstimate estimate = best_splits(tile, size, most_splits, usable);
    if (estimate.time < best.estimate.time) best = {tile, estimate, usable};
  };
  if (!wgmma) {
    for (const TileCosts &tile : MMA_COSTS) consider(tile);
    return best;
  }
  constexpr double REQUEST_TO_L2 = 0.00071, REQUEST_TO_MEMORY = 0.00097;
  double row_time =
      requests_per_line(g) * (2 * bytes > limits.l2_bytes ? REQUEST_TO_MEMORY : REQUEST_TO_L2);
  for (const TileCosts &tile : WGMMA_COSTS) {
    consider(with_loads(tile, {}, size, row_time));
    for (TileCluster cluster : CLUSTERS) {
      bool is_mostly_inside = g.m > cluster.down / 2 * tile.m && g.n > cluster.across / 2 * tile.n;
      if (tile.resident == 1 && is_mostly_inside)
        consider(with_loads(tile, cluster, size, row_time));
    }
  }
  return best;
}

static bool has_wgmma(TmaEncoder encode, GpuLimits limits) {
  return limits.arch == 90 && encode && require_wgmma() == cudaSuccess;
}

static bool is_valid(const Fp8Gemm &g) {
  return std::min({g.m, g.n, g.k}) >= 0 && std::max({g.m, g.n, g.k}) <= 1 << 30 && g.lda >= g.k &&
         g.ldb >= g.k && g.ldc >= g.n;
}

static Output output_of(const Fp8Gemm &g, int splits = 1, void *partials = nullptr) {
  return {g, {splits > 1 ? static_cast<float *>(partials) : nullptr, g.m, g.n, splits}};
}

static cudaError_t wgmma_rung(WgmmaShape shape, const Fp8Gemm &g, TmaEncoder encode,
                              cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  if (bytes_of_copies(g) || !has_wgmma(encode, limits)) return cudaErrorNotSupported;
  return launch_wgmma(shape, output_of(g), encode, {limits, stream});
}

}  // namespace fp8

using namespace fp8;

size_t fp8_gemm_scratch_bytes(Fp8Gemm g) {
  if (!is_valid(g) || g.m == 0 || g.n == 0) return 0;
  return bytes_of_copies(g) + most_partial_bytes(g.m, g.n, ceil_div(g.k, TN_STEP_BYTES));
}

cudaError_t fp8_gemm_for(GpuLimits limits, Fp8Gemm g, Fp8GemmResources resources,
                         cudaStream_t stream) {
  if (!is_valid(g) || !aligned_to_16(resources.scratch)) return cudaErrorInvalidValue;
  if (g.m == 0 || g.n == 0) return cudaSuccess;
  size_t room = resources.scratch ? resources.scratch_bytes : 0, copies = bytes_of_copies(g);
  if (g.k == 0 || copies > room) return launch_fragments(g, stream);

  Queue queue = {limits, stream};
  auto *scratch = static_cast<uint8_t *>(resources.scratch);
  if (cudaError_t error = align(g.a, g.lda, g.m, g.k, scratch, queue)) return error;
  if (cudaError_t error = align(g.b, g.ldb, g.n, g.k, scratch, queue)) return error;
  bool wgmma = has_wgmma(resources.encode, limits);
  int in_fours = 0;
  if (cudaError_t error = wgmma ? multiprocessors_in_fours(&in_fours) : cudaSuccess) return error;
  Plan plan = best_plan(wgmma, g, room - copies, limits, in_fours);
  Output output = output_of(g, plan.estimate.splits, scratch);
  WgmmaShape shape = {plan.tile.m, plan.tile.n, plan.tile.cluster, plan.tile.resident};
  cudaError_t error = wgmma ? launch_wgmma(shape, output, resources.encode, {plan.limits, stream})
                            : launch_mma(plan.tile.m, output, queue);
  if (error) return error;
  return launch_sum_splits(limits, output.partials, output, NextKernel::STARTS_EARLY, stream);
}

cudaError_t fp8_gemm(Fp8Gemm g, Fp8GemmResources resources, cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  return fp8_gemm_for(limits, g, resources, stream);
}

cudaError_t fp8_rung_stages(Fp8Gemm g, cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  return bytes_of_copies(g) ? cudaErrorNotSupported
                            : launch_mma(128, output_of(g), {limits, stream});
}

cudaError_t fp8_rung_wgmma(Fp8Gemm g, TmaEncoder encode, cudaStream_t stream) {
  return wgmma_rung({128, 128, /*cluster=*/{}, /*resident=*/1}, g, encode, stream);
}

cudaError_t fp8_rung_wide(Fp8Gemm g, TmaEncoder encode, cudaStream_t stream) {
  return wgmma_rung({128, 192, ONE_ABOVE_THE_OTHER, /*resident=*/1}, g, encode, stream);
}
