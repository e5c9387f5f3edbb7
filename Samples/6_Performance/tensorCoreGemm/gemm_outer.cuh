// The kernel for a very short k, where writing C is most of the work. It adds up outer products on
// the ordinary cores: a thread has one column of a tile, so a warp's stores lie side by side at any
// alignment, and need no pass through shared memory.
#ifndef GEMM_OUTER_CUH
#define GEMM_OUTER_CUH

#include "gemm_dots.cuh"

namespace gemm_parts {

constexpr int OUTER_M = 16, OUTER_N = 256, OUTER_K = 8, OUTER_BLOCKS_PER_SM = 4;
static_assert(OUTER_M * OUTER_K <= OUTER_N, "each element of a step's A has a thread to load it");

template <bool BF16>
static __device__ void store_column(const Job &job, uint16_t *c, int rows, const float *sums,
                                    const unsigned *old) {
#pragma unroll
  for (int i = 0; i < OUTER_M; i += 2) {
    unsigned pair = updated_pair(job, sums[i], sums[i + 1], old[i] | old[i + 1] << 16, BF16);
    store_if(i < rows, advanced(c, i, job.ldc), uint16_t(pair));
    store_if(i + 1 < rows, advanced(c, i + 1, job.ldc), uint16_t(pair >> 16));
  }
}

static __global__ void __launch_bounds__(OUTER_N, OUTER_BLOCKS_PER_SM)
    outer_products(const GRID_CONSTANT Job job, Vectors a, Vectors b, unsigned across) {
  __shared__ __align__(16) float a_tile[OUTER_K][OUTER_M];
  int top = blockIdx.x / across * OUTER_M, col = blockIdx.x % across * OUTER_N + threadIdx.x;
  int rows = col < job.n ? job.m - top : 0;
  unsigned a_row = threadIdx.x % OUTER_M, a_k = threadIdx.x / OUTER_M;
  const uint16_t *from_a = a.start(top + a_row), *from_b = b.start(col);
  uint16_t *c = job.c + (size_t)top * job.ldc + col;

  unsigned old[OUTER_M] = {};
  float sums[OUTER_M] = {};
#pragma unroll 1
  for (int first = 0; first < job.k; first += OUTER_K) {
    // In the loop, so that it stays after the arithmetic above.
    if (first == 0) await_and_let_next_start();
    unsigned terms = min(job.k - first, OUTER_K), of_b[OUTER_K];
    unsigned of_a = load_if(a_k < terms, advanced(from_a, first + a_k, a.k_stride));
    for (int k = 0; k < OUTER_K; k++)
      of_b[k] = load_if(k < terms, advanced(from_b, first + k, b.k_stride));
    if (first == 0 && job.beta != 0) {
      for (int i = 0; i < OUTER_M; i++) old[i] = load_if(i < rows, advanced(c, i, job.ldc));
    }
    __syncthreads();  // All have left the step before.
    if (a_k < terms) a_tile[a_k][a_row] = to_float(of_a, job.bf16);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < OUTER_K; k++) {
      if (k >= terms) break;
      float factor = to_float(of_b[k], job.bf16);
      for (int i = 0; i < OUTER_M; i++) sums[i] += a_tile[k][i] * factor;
    }
  }
  job.bf16 ? store_column<true>(job, c, rows, sums, old)
           : store_column<false>(job, c, rows, sums, old);
}

static cudaError_t launch_outer(const Job &job, Queue queue) {
  unsigned across = ceil_div(job.n, OUTER_N);
  return queue.launch(outer_products, {ceil_div(job.m, OUTER_M) * across, OUTER_N}, job,
                      Vectors(job.a, job.m, job.ldc), Vectors(job.b, job.n, 1), across);
}

}  // namespace gemm_parts

#endif
