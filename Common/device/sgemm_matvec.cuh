// The matrix-vector kernel, for a product with few rows. Each number of b is used only once or a
// few times, so it goes straight into registers, with many loads in flight.
#ifndef DEVICE_SGEMM_MATVEC_CUH
#define DEVICE_SGEMM_MATVEC_CUH

#include "early_launch.cuh"
#include "sgemm_product.cuh"

namespace sgemm_detail {

constexpr int MATVEC_THREADS = 256, MATVEC_BLOCKS_PER_SM = 4;

// Each row's padding keeps it off the banks of the others.
template <class T>
using MatvecSums = float[T::ROWS][T::COLS * MATVEC_THREADS + 32 / T::ROWS];

// A tuning gives a thread's ROWS x COLS of the product, and the UNROLL terms that it loads at a
// time. The block has threads along k, at least ROWS x COLS, and threads along b's lines, a power
// of two of each. Those that are neighbours in b's memory are blockDim.x.
template <class T>
__global__ void __launch_bounds__(MATVEC_THREADS, MATVEC_BLOCKS_PER_SM) matvec(Product p) {
  bool along_k = p.b.along_k;
  int k_threads = along_k ? blockDim.x : blockDim.y, k_thread = along_k ? threadIdx.x : threadIdx.y;
  int n_threads = along_k ? blockDim.y : blockDim.x, n_thread = along_k ? threadIdx.y : threadIdx.x;
  int tile_n = n_threads * T::COLS, first_i = blockIdx.z * T::ROWS, first_j = blockIdx.x * tile_n;

  // Lines past the end repeat the last, and go unused.
  auto line_start = [](Operand x, int line) {
    return advanced(x.data, min(line, x.lines - 1), x.along_k ? x.ld : 1);
  };
  const float *from_a[T::ROWS], *from_b[T::COLS];
  for (int i = 0; i < T::ROWS; i++) from_a[i] = line_start(p.a, first_i + i);
  for (int j = 0; j < T::COLS; j++) from_b[j] = line_start(p.b, first_j + j * n_threads + n_thread);
  unsigned a_step = p.a.along_k ? 1 : p.a.ld, b_step = along_k ? 1 : p.b.ld;

  float acc[T::ROWS][T::COLS] = {};
  unsigned end = p.first_k() + p.k_count();
  await_earlier_kernel();
#pragma unroll 1
  for (unsigned first = p.first_k() + k_thread; first < end; first += T::UNROLL * k_threads) {
    float a[T::UNROLL][T::ROWS], b[T::UNROLL][T::COLS];
#pragma unroll
    for (int u = 0; u < T::UNROLL; u++) {
      unsigned k = first + u * k_threads;
      for (int j = 0; j < T::COLS; j++) b[u][j] = k < end ? *advanced(from_b[j], k, b_step) : 0;
      for (int i = 0; i < T::ROWS; i++) a[u][i] = k < end ? *advanced(from_a[i], k, a_step) : 0;
    }
#pragma unroll
    for (int u = 0; u < T::UNROLL; u++) {
      for (int i = 0; i < T::ROWS; i++) {
        for (int j = 0; j < T::COLS; j++) acc[i][j] += a[u][i] * b[u][j];
      }
    }
  }

  // The threads along k add up their sums: within a warp by shuffles, and then in shared memory.
  int k_lane_bits = (along_k ? k_threads - 1 : ~(n_threads - 1)) & 31;
#pragma unroll
  for (int bit = 1; bit < 32; bit *= 2) {
    if (!(k_lane_bits & bit)) continue;
    for (int i = 0; i < T::ROWS; i++) {
      for (int j = 0; j < T::COLS; j++) acc[i][j] += __shfl_xor_sync(~0U, acc[i][j], bit);
    }
  }
  __shared__ MatvecSums<T> sums;
  int thread = threadIdx.y * blockDim.x + threadIdx.x, k_lanes_log2 = __popc(k_lane_bits);
  if (!(thread & k_lane_bits)) {
    int place = (k_thread >> k_lanes_log2) * tile_n + n_thread;
    for (int i = 0; i < T::ROWS; i++) {
      for (int j = 0; j < T::COLS; j++) sums[i][place + j * n_threads] = acc[i][j];
    }
  }
  __syncthreads();
  int i = thread % T::ROWS, j = thread / T::ROWS;
  if (j >= tile_n || first_i + i >= p.a.lines || first_j + j >= p.b.lines) return;
  float sum = 0;
#pragma unroll
  for (int group = 0; group < MATVEC_THREADS / 32; group++) {
    if (group < k_threads >> k_lanes_log2) sum += sums[i][group * tile_n + j];
  }
  p.c.store(p.element(first_i + i, first_j + j), sum);
}

}  // namespace sgemm_detail
#endif
