// The two kernels that read straight from global memory. They take any alignment.
#include <cuda_fp8.h>

#include "fp8_kernels.cuh"
#include "fp8_products.cuh"
#include "fp8_rungs.h"
#include "warp_reduce.cuh"

namespace fp8 {

constexpr int WARPS = 8;

// A warp computes one element.
static __global__ void ordinary_cores(Output output) {
  const Fp8Gemm &g = output.g;
  size_t element = (size_t)blockIdx.x * WARPS + threadIdx.x / 32;
  if (element >= (size_t)g.m * g.n) return;
  int row = element / g.n, col = element % g.n, lane = threadIdx.x % 32;
  const auto *a = (const __nv_fp8_e4m3 *)g.a + (size_t)row * g.lda;
  const auto *b = (const __nv_fp8_e4m3 *)g.b + (size_t)col * g.ldb;
  float sum = 0;
  for (int p = lane; p < g.k; p += 32) sum += float(a[p]) * float(b[p]);
  sum = warp_reduce_sum(sum);
  if (lane == 0) *output.c_at(row, col) = output.element(row, col, sum);
}

// One register of a fragment: four terms of a row, with zeros beyond the matrix.
static __device__ unsigned load_four(const uint8_t *matrix, int rows, int ld, int k, int row,
                                     int p) {
  if (row >= rows) return 0;
  const uint8_t *terms = matrix + (size_t)row * ld + p;
  if (p + 4 <= k && (uintptr_t)terms % 4 == 0) return *(const unsigned *)terms;
  unsigned four = 0;
#pragma unroll 1
  for (int i = 0; i < 4 && p + i < k; i++) four |= terms[i] << 8 * i;
  return four;
}

constexpr int WARP_M = 16, WARP_N = 32, MMA_K = 32;

// A warp computes 16 x 32 elements, as four accumulators of 16 x 8.
static __global__ void __launch_bounds__(32 * WARPS) fragments(Output output) {
  const Fp8Gemm &g = output.g;
  int lane = threadIdx.x % 32, lane_row = lane / 4, lane_term = lane % 4 * 4;
  int across = ceil_div(g.n, WARP_N), left = blockIdx.x % across * WARP_N;
  int top = (blockIdx.x / across * WARPS + threadIdx.x / 32) * WARP_M;
  if (top >= g.m) return;
  float sums[WARP_N / 2] = {};
  for (int p = lane_term; p - lane_term < g.k; p += MMA_K) {
    unsigned a[4], b[2];
    for (int i = 0; i < 4; i++) {
      a[i] = load_four(g.a, g.m, g.lda, g.k, top + lane_row + i % 2 * 8, p + i / 2 * 16);
    }
#pragma unroll
    for (int j = 0; j < WARP_N / 8; j++) {
      for (int i = 0; i < 2; i++) {
        b[i] = load_four(g.b, g.n, g.ldb, g.k, left + 8 * j + lane_row, p + i * 16);
      }
      float step[4] = {};
      mma_m16n8k32(step, a, b);
      for (int i = 0; i < 4; i++) sums[4 * j + i] += step[i];  // The promotion.
    }
  }
  output.store({top, left, 0}, sums);
}

cudaError_t launch_fragments(const Fp8Gemm &g, cudaStream_t stream) {
  unsigned blocks = (unsigned)ceil_div(g.m, WARPS * WARP_M) * ceil_div(g.n, WARP_N);
  fragments<<<blocks, 32 * WARPS, 0, stream>>>(Output{g, {}});
  return cudaGetLastError();
}

}  // namespace fp8

// Larger products than these two take could outlast a display's watchdog.
cudaError_t fp8_rung_ordinary_cores(Fp8Gemm g, cudaStream_t stream) {
  if ((double)g.m * g.n * (g.k + 256) > 0x1p33) return cudaErrorNotSupported;
  unsigned blocks = ceil_div((size_t)g.m * g.n, fp8::WARPS);
  fp8::ordinary_cores<<<blocks, 32 * fp8::WARPS, 0, stream>>>(fp8::Output{g, {}});
  return cudaGetLastError();
}

cudaError_t fp8_rung_fragments(Fp8Gemm g, cudaStream_t stream) {
  if ((double)g.m * g.n * g.k > 0x1p37) return cudaErrorNotSupported;
  return fp8::launch_fragments(g, stream);
}
