// The kernel for Hopper.
#include "alignment.cuh"
#include "fp8_kernels.cuh"
#include "fp8_products.cuh"

namespace fp8 {

cudaError_t require_wgmma() {
  return require_compiled_for_sm90a(tn_gemm_wgmma<DoubleBufferedSums<64>, 1, TmaOutput>);
}

cudaError_t multiprocessors_in_clusters(int *count, int blocks) {
  cudaLaunchAttribute cluster = {};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {(unsigned)blocks, 1, 1};
  // This kernel's registers leave room for one block on a multiprocessor.
  cudaLaunchConfig_t launch = {
      (unsigned)blocks, 3 * TnPipeline::WARPGROUP_THREADS, 0, nullptr, &cluster, 1};
  cudaError_t error = cudaOccupancyMaxActiveClusters(
      count, tn_gemm_wgmma<DoubleBufferedSums<128>, 2, TmaOutput>, &launch);
  *count *= blocks;
  return error;
}

cudaError_t launch_wgmma(WgmmaShape shape, const Output &plain, TmaEncoder encode, Queue queue) {
  const Fp8Gemm &g = plain.g;
  // TMA would write the whole of a chunk in which a row ends.
  constexpr int CHUNK = TN_CHUNK_BYTES / sizeof *g.c;
  TmaOutput output = {{},
                      plain,
                      !plain.partials.data && !shape.layers.count && aligned_to_16(g.c) &&
                          g.ldc % CHUNK == 0 && g.n % CHUNK == 0};
  if (output.by_tma && !tma_describe(&output.c, encode, g.c, {g.n, g.m}, TN_WARP_ROWS, g.ldc)) {
    return cudaErrorInvalidValue;
  }
  auto launch = shape.n == 32    ? launch_tn_gemm_wgmma<DoubleBufferedSums<32>, 1, TmaOutput>
                : shape.m == 64  ? launch_tn_gemm_wgmma<DoubleBufferedSums<64>, 1, TmaOutput>
                : shape.n == 64  ? launch_tn_gemm_wgmma<DoubleBufferedSums<64>, 2, TmaOutput>
                : shape.n == 96  ? launch_tn_gemm_wgmma<DoubleBufferedSums<96>, 2, TmaOutput>
                : shape.n == 128 ? launch_tn_gemm_wgmma<DoubleBufferedSums<128>, 2, TmaOutput>
                : shape.n == 160 ? launch_tn_gemm_wgmma<WideSums<160, 1>, 2, TmaOutput>
                : shape.n == 192 ? launch_tn_gemm_wgmma<WideSums<192, 1>, 2, TmaOutput>
                                 : launch_tn_gemm_wgmma<WideSums<128, 2>, 2, TmaOutput>;
  TnProblem problem = tn_problem(plain);
  if (shape.layers.count) problem.splits = shape.layers.count;
  if (shape.layers.transposed) std::swap(problem.a, problem.b);
  return launch(queue.limits, problem, {shape.cluster, shape.resident, shape.layers}, output,
                encode, queue.stream);
}

}  // namespace fp8
