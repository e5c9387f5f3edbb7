// The kernels that the launcher chooses among.
#ifndef FP8_KERNELS_CUH
#define FP8_KERNELS_CUH

#include "fp8_output.cuh"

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
struct WgmmaTile {
  int m, n, resident;
};
constexpr WgmmaTile WGMMA_TILES[] = {{64, 64, 2}, {64, 128, 1}, {128, 64, 1}, {128, 128, 1}, {128, 256, 1}};
cudaError_t require_wgmma();
cudaError_t launch_wgmma(int tile, int cluster, const Output &output, TmaEncoder encode, Queue queue);

}  // namespace fp8

#endif
