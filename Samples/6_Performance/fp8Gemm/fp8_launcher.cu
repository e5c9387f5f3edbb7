// The launcher: it aligns the operands if it must, and runs the best plan.
#include "alignment.cuh"
#include "fp8_kernels.cuh"
#include "fp8_plan.cuh"
#include "fp8_rungs.h"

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
  int most_splits = splits_that_fit(g.m, g.n, room - copies);
  ClusterRoom clusters = {limits};
  Plan plan = wgmma ? plan_wgmma(g, most_splits, clusters) : plan_mma(g, most_splits, limits);
  if (clusters.error) return clusters.error;
  Output output = output_of(g, plan.estimate.splits, scratch);
  WgmmaShape shape = {plan.tile.m, plan.tile.n, plan.tile.cluster, plan.tile.resident, plan.layers};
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
