// The kernel for Hopper.
#include "fp8_kernels.cuh"
#include "fp8_products.cuh"
#include "fp8_tma_output.cuh"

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

static auto launcher_for(WgmmaShape shape) {
  if (shape.m == WGMMA_M) {
    return shape.n == 32   ? launch_tn_gemm_wgmma<DoubleBufferedSums<32>, 1, TmaOutput>
           : shape.n == 64 ? launch_tn_gemm_wgmma<DoubleBufferedSums<64>, 1, TmaOutput>
                           : launch_tn_gemm_wgmma<DoubleBufferedSums<96>, 1, TmaOutput>;
  }
  return shape.n == 64    ? launch_tn_gemm_wgmma<DoubleBufferedSums<64>, 2, TmaOutput>
         : shape.n == 96  ? launch_tn_gemm_wgmma<DoubleBufferedSums<96>, 2, TmaOutput>
         : shape.n == 128 ? launch_tn_gemm_wgmma<DoubleBufferedSums<128>, 2, TmaOutput>
         : shape.n == 160 ? launch_tn_gemm_wgmma<WideSums<160>, 2, TmaOutput>
         : shape.n == 192 ? launch_tn_gemm_wgmma<WideSums<192>, 2, TmaOutput>
                          : launch_tn_gemm_wgmma<WideSums<208>, 2, TmaOutput>;
}

cudaError_t launch_wgmma(WgmmaShape shape, const Output &plain, TmaEncoder encode, Queue queue) {
  const Fp8Gemm &g = plain.g;
  bool by_tma = !plain.partials.data && !shape.layers.count && tma_can_store(g);
  TmaOutput output = {{}, plain, by_tma, shape.layers.transposed};
  if (output.by_tma && !tma_describe(&output.c, encode, g.c, {g.n, g.m}, TN_WARP_ROWS, g.ldc)) {
    return cudaErrorInvalidValue;
  }
  TnProblem problem = tn_problem(plain);
  if (shape.layers.count) problem.splits = shape.layers.count;
  if (shape.layers.transposed) std::swap(problem.a, problem.b);
  return launcher_for(shape)(queue.limits, problem, {shape.cluster, shape.resident, shape.layers},
                             output, encode, queue.stream);
}

}  // namespace fp8
