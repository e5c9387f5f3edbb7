// The kernel for Hopper.
#include "alignment.cuh"
#include "fp8_kernels.cuh"
#include "fp8_products.cuh"

namespace fp8 {

cudaError_t require_wgmma() {
  return require_compiled_for_sm90a(tn_gemm_wgmma<WgmmaSums<64, 1>, 1, TmaOutput>);
}

template <int INDEX>
static cudaError_t launch_tile(int cluster, const TmaOutput &output, TmaEncoder encode, Queue queue) {
  constexpr WgmmaTile TILE = WGMMA_TILES[INDEX];
  constexpr int WIDTH = TILE.n < 128 ? TILE.n : 128;
  return launch_tn_gemm_wgmma<WgmmaSums<WIDTH, TILE.n / WIDTH>, TILE.m / WGMMA_M>(
      queue.limits, tn_problem(output.plain), {cluster, TILE.resident}, output, encode, queue.stream);
}

cudaError_t launch_wgmma(int tile, int cluster, const Output &plain, TmaEncoder encode, Queue queue) {
  const Fp8Gemm &g = plain.g;
  constexpr int CHUNK = TN_CHUNK_BYTES / sizeof *g.c;  // TMA would write all of one in which a row ends.
  TmaOutput output = {{}, plain, !plain.partials.data && aligned_to_16(g.c) && g.ldc % CHUNK == 0 && g.n % CHUNK == 0};
  if (output.by_tma && !tma_describe(&output.c, encode, g.c, {g.n, g.m}, TN_WARP_ROWS, g.ldc)) {
    return cudaErrorInvalidValue;
  }
  const decltype(&launch_tile<0>) launches[] = {launch_tile<0>, launch_tile<1>, launch_tile<2>, launch_tile<3>, launch_tile<4>};
  return launches[tile](cluster, output, encode, queue);
}

}  // namespace fp8
