// The idea in one kernel: a warp loads floats, splits them, and multiplies the parts.
#include "mma_sync.cuh"
#include "split_job.cuh"
#include "split_rungs.h"

namespace split {

// A warp computes 16 x 64 elements, as eight accumulators of 16 x 8.
constexpr int WARPS = 8, WARP_M = 16, WARP_N = 64, MMA_K = 16;

// Two terms of a vector, which make one register of a fragment.
static __device__ void load_split(unsigned &high, unsigned &low, Vectors from, int vector, int term,
                                  int k) {
  auto load = [&](int p) { return vector < from.lines && p < k ? *from.at(vector, p) : 0; };
  SplitPair pair = split_pair(load(term), load(term + 1));
  high = *(unsigned *)&pair.high;
  low = *(unsigned *)&pair.low;
}

static __global__ void in_registers(plain::Product product) {
  const Vectors a = product.a, b = product.b;
  int k = product.k;
  int lane = threadIdx.x % 32, lane_row = lane / 4, lane_col = lane % 4 * 2;
  int across = ceil_div(b.lines, WARP_N), left = blockIdx.x % across * WARP_N;
  int top = (blockIdx.x / across * WARPS + threadIdx.x / 32) * WARP_M;
  float sums[WARP_N / 8][4] = {};
  for (int p = 0; p < k; p += MMA_K) {
    unsigned a_high[4], a_low[4], b_high[2], b_low[2];
    for (int i = 0; i < 4; i++) {
      load_split(a_high[i], a_low[i], a, top + lane_row + i % 2 * 8, p + lane_col + i / 2 * 8, k);
    }
#pragma unroll
    for (int j = 0; j < WARP_N / 8; j++) {
      for (int i = 0; i < 2; i++) {
        load_split(b_high[i], b_low[i], b, left + 8 * j + lane_row, p + lane_col + i * 8, k);
      }
      float high[4] = {}, cross[4] = {};
      mma_m16n8k16<__half>(high, a_high, b_high);
      mma_m16n8k16<__half>(cross, a_high, b_low);
      mma_m16n8k16<__half>(cross, a_low, b_high);
      // Tensor cores truncate, so the long sum is left to the ordinary cores, which round.
      for (int i = 0; i < 4; i++) sums[j][i] += high[i] + cross[i] / LOW_SCALE;
    }
  }
#pragma unroll
  for (int j = 0; j < WARP_N / 8; j++) {
    for (int i = 0; i < 4; i++) {
      int row = top + lane_row + i / 2 * 8, col = left + 8 * j + lane_col + i % 2;
      if (row < a.lines && col < b.lines) product.c.store(product.element(row, col), sums[j][i]);
    }
  }
}

}  // namespace split

cudaError_t split_rung_in_registers(Sgemm g, cudaStream_t stream) {
  using namespace split;
  // A larger product could outlast a display's watchdog.
  if (g.k < SPLIT_LEAST_K || (double)g.m * g.n * g.k > 0x1p36) return cudaErrorNotSupported;
  unsigned blocks = ceil_div(g.m, WARPS * WARP_M) * ceil_div(g.n, WARP_N);
  in_registers<<<blocks, 32 * WARPS, 0, stream>>>(plain::as_product(g));
  return cudaGetLastError();
}
