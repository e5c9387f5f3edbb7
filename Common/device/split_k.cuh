// Split-K, for a matrix product with too few tiles to fill the GPU: blocks share out k and store
// partial sums, and a second kernel adds them in a fixed order, so every call gives the same bits.
#ifndef DEVICE_SPLIT_K_CUH
#define DEVICE_SPLIT_K_CUH

#include "ceil_div.cuh"
#include "early_launch.cuh"

// An m x n matrix of floats for each split. With one split there is none, and `data` is null.
struct PartialSums {
  static constexpr size_t MOST_BYTES = 32 << 20;
  static constexpr int MOST_SPLITS = 256;

  float *data;
  int m, n, splits;

  // Rows are padded to whole quads, of four floats.
  __host__ __device__ int pitch() const { return (n + 3) / 4 * 4; }
  __host__ __device__ size_t split_floats() const { return (size_t)m * pitch(); }
  __device__ float *at(int split, int row, int col) const {
    return data + split * split_floats() + (size_t)row * pitch() + col;
  }

  // Stores a lane's share of a tensor-core accumulator, whose first element is at (row, col).
  template <int COUNT>
  __device__ void store(int split, int row, int col, const float (&acc)[COUNT]) const {
    float *upper = at(split, row, col), *lower = at(split, row + 8, col);
#pragma unroll
    for (int i = 0; i < COUNT; i += 4) {
      if (col + 2 * i >= n) return;
      if (row < m) *(float2 *)(upper + 2 * i) = {acc[i], acc[i + 1]};
      if (row + 8 < m) *(float2 *)(lower + 2 * i) = {acc[i + 2], acc[i + 3]};
    }
  }
};

// How many splits of an m x n product have room in `bytes`. One needs none.
inline int splits_that_fit(int m, int n, size_t bytes) {
  size_t room = bytes < PartialSums::MOST_BYTES ? bytes : PartialSums::MOST_BYTES;
  size_t splits = room / sizeof(float) / PartialSums{nullptr, m, n, 1}.split_floats();
  return splits < 1                          ? 1
         : splits < PartialSums::MOST_SPLITS ? (int)splits
                                             : PartialSums::MOST_SPLITS;
}

// The most bytes that the partial sums of a product with this many steps along k can take.
inline size_t most_partial_bytes(int m, int n, int steps) {
  int fit = splits_that_fit(m, n, PartialSums::MOST_BYTES), splits = steps < fit ? steps : fit;
  return splits > 1 ? splits * PartialSums{nullptr, m, n, 1}.split_floats() * sizeof(float) : 0;
}

constexpr int SUM_SPLITS_THREADS = 256, SUM_SPLITS_UNROLL = 8;

__device__ inline void add_quad(float (&sum)[4], float4 terms) {
  sum[0] += terms.x, sum[1] += terms.y, sum[2] += terms.z, sum[3] += terms.w;
}

// The threads along y share out the splits of a quad. Four blocks on a multiprocessor leave the
// registers for all of a thread's loads to be in flight.
template <typename Finish>
__global__ void __launch_bounds__(SUM_SPLITS_THREADS, 4)
    sum_splits(PartialSums sums, Finish finish, NextKernel next) {
  __shared__ float4 shares[SUM_SPLITS_THREADS];
  unsigned quad = blockIdx.x * blockDim.x + threadIdx.x, split_quads = sums.split_floats() / 4;
  int row = 4 * quad / sums.pitch(), col = 4 * quad % sums.pitch();
  await_earlier_kernel(next);
  float sum[4] = {};
  for (int split = threadIdx.y; split < sums.splits && row < sums.m;) {
    float4 terms[SUM_SPLITS_UNROLL];
#pragma unroll
    for (float4 &term : terms) {
      term =
          split < sums.splits ? ((const float4 *)sums.data)[split * split_quads + quad] : float4{};
      split += blockDim.y;
    }
#pragma unroll
    for (float4 term : terms) add_quad(sum, term);
  }
  if (blockDim.y > 1) {
    shares[threadIdx.y * blockDim.x + threadIdx.x] = {sum[0], sum[1], sum[2], sum[3]};
    __syncthreads();
  }
  if (threadIdx.y > 0 || row >= sums.m) return;
#pragma unroll 4
  for (unsigned y = 1; y < blockDim.y; y++) add_quad(sum, shares[y * blockDim.x + threadIdx.x]);
  finish(row, col, sum);
}

// Calls finish(row, col, sums) for each quad, if k was split. A row's last may reach beyond it.
template <typename Finish>
cudaError_t launch_sum_splits(GpuLimits limits, PartialSums sums, Finish finish, NextKernel next,
                              cudaStream_t stream) {
  if (!sums.data) return cudaSuccess;
  unsigned sharers = 1;
  while (sharers < 32 && (int)sharers * SUM_SPLITS_UNROLL < sums.splits) sharers *= 2;
  dim3 threads(SUM_SPLITS_THREADS / sharers, sharers);
  dim3 blocks(ceil_div(unsigned(sums.split_floats() / 4), threads.x));
  return launch_early(limits, sum_splits<Finish>, LaunchShape{blocks, threads}, stream, sums,
                      finish, next);
}

#endif
