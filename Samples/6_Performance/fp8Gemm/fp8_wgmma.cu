// The kernel for Hopper.
#include "alignment.cuh"
#include "fp8_kernels.cuh"
#include "fp8_products.cuh"

namespace fp8 {

cudaError_t require_wgmma() {
  return require_compiled_for_sm90a(tn_gemm_wgmma<DoubleBufferedSums<64>, 1, TmaOutput>);
}

cudaError_t launch_wgmma(WgmmaShape shape, const Output &plain, TmaEncoder encode, Queue queue) {
  const Fp8Gemm &g = plain.g;
  constexpr int CHUNK =
      TN_CHUNK_BYTES / sizeof *g.c;  // TMA would write all of one in which a row ends.
  TmaOutput output = {
      {},
      plain,
      !plain.partials.data && aligned_to_16(g.c) && g.ldc % CHUNK == 0 && g.n % CHUNK == 0};
  if (output.by_tma && !tma_describe(&output.c, encode, g.c, {g.n, g.m}, TN_WARP_ROWS, g.ldc)) {
    return cudaErrorInvalidValue;
  }
  auto launch = shape.n == 32    ? launch_tn_gemm_wgmma<DoubleBufferedSums<32>, 1, TmaOutput>
                : shape.m == 64  ? launch_tn_gemm_wgmma<DoubleBufferedSums<64>, 1, TmaOutput>
                : shape.n == 64  ? launch_tn_gemm_wgmma<DoubleBufferedSums<64>, 2, TmaOutput>
                : shape.n == 128 ? launch_tn_gemm_wgmma<DoubleBufferedSums<128>, 2, TmaOutput>
                : shape.n == 192 ? launch_tn_gemm_wgmma<WideSums<192, 1>, 2, TmaOutput>
                                 : launch_tn_gemm_wgmma<WideSums<128, 2>, 2, TmaOutput>;
  return launch(queue.limits, tn_problem(plain), {shape.cluster, shape.resident}, output, encode,
                queue.stream);
}

}  // namespace fp8
