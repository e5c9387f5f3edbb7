// The kernels that the launcher chooses among.
#ifndef FP8_KERNELS_CUH
#define FP8_KERNELS_CUH

#include "alignment.cuh"
#include "fp8_output.cuh"
#include "tile_cluster.cuh"
#include "tn_cluster_sum.cuh"

namespace fp8 {

struct Queue {
  GpuLimits limits;
  cudaStream_t stream;
};

// fp8_simple.cu
cudaError_t launch_fragments(const Fp8Gemm &g, cudaStream_t stream);

// The others need rows of A and B on multiples of 16 bytes.
inline TnProblem tn_problem(const Output &output) {
  const Fp8Gemm &g = output.g;
  return {{g.a, g.m, (size_t)g.lda}, {g.b, g.n, (size_t)g.ldb}, g.k, output.partials.splits};
}

// fp8_mma.cu: tiles with a side of 64 or 128.
cudaError_t launch_mma(int side, const Output &output, Queue queue);

// fp8_wgmma.cu
struct WgmmaShape {
  int m, n;  // Of a block's tile: 64 x 32, 64 or 96, or 128 x 64, 96, 128, 160, 192 or 208.
  TileCluster cluster;
  int resident;
  TnLayers layers = {};
};
// A transposed problem with no layers needs this. TMA would write the whole of a chunk in which a
// row ends.
inline bool tma_can_store(const Fp8Gemm &g) {
  constexpr int CHUNK = TN_CHUNK_BYTES / sizeof *g.c;
  return aligned_to_16(g.c) && g.ldc % CHUNK == 0 && g.n % CHUNK == 0;
}
cudaError_t require_wgmma();
// Those that clusters of so many blocks can use. A cluster stays within one GPC, which leaves some
// over.
cudaError_t multiprocessors_in_clusters(int *count, int blocks);
cudaError_t launch_wgmma(WgmmaShape shape, const Output &output, TmaEncoder encode, Queue queue);

}  // namespace fp8

#endif
