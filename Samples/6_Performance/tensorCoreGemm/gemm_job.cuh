// A product as the kernels see it, and the calls by which the launcher starts each of them.
#ifndef GEMM_JOB_CUH
#define GEMM_JOB_CUH

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "alignment.cuh"
#include "ceil_div.cuh"
#include "early_launch.cuh"
#include "gemm.h"
#include "predicated.cuh"

namespace gemm_parts {

constexpr int CHUNK = 8;  // The elements in 16 bytes, which is what a thread copies at a time.

__host__ __device__ constexpr int whole_chunks(int count) { return ceil_div(count, CHUNK) * CHUNK; }

// A chunk of the `count` elements at `from`, read one by one, and zeros after them.
__device__ inline uint4 load_elements(const uint16_t *from, int count) {
  unsigned words[4] = {};
#pragma unroll
  for (int i = 0; i < CHUNK; i++) {
    words[i / 2] |= load_if(i < count, from + i) << i % 2 * 16;
  }
  return {words[0], words[1], words[2], words[3]};
}

// A or B as it is stored. Kernels treat the two alike: each has the side k, and an outer side that
// is m or n. The rows of a K-major operand run along k: it is a plain A, or a transposed B.
struct Operand {
  const uint16_t *data;
  int rows, cols, ld;
  bool k_major;

  __host__ __device__ bool aligned() const { return aligned_to_16(data) && ld % CHUNK == 0; }
  bool in_whole_chunks() const { return aligned() && cols % CHUNK == 0; }
  __device__ const uint16_t *at(int row, int col) const { return data + (size_t)row * ld + col; }
};

struct Job {
  Operand a, b;
  uint16_t *c;
  int m, n, k, ldc;
  float alpha, beta;
  bool bf16;

  // Split-K. Each of `splits` blocks sums `split_k` terms of a tile, which is whole steps. With
  // `partials` they write there and not to C, in fp32, and gemm_passes.cuh adds them up.
  int splits, split_k;
  float *partials;

  bool c_in_whole_chunks() const { return aligned_to_16(c) && (ldc | n) % CHUNK == 0; }
  __device__ float *partial(int split, int row, int col) const {
    return partials + ((size_t)split * m + row) * whole_chunks(n) + col;
  }
  __device__ int terms(int split) const { return min(split_k, k - split * split_k); }
};

inline Operand operand_of(const void *data, int outer, int k, int ld, bool k_major) {
  int rows = k_major ? outer : k, cols = k_major ? k : outer;
  auto elements = static_cast<const uint16_t *>(data);
  // A vector is best seen as one row, whose pitch is then ours to choose.
  if (cols == 1 && ld == 1) return {elements, 1, rows, whole_chunks(rows), !k_major};
  return {elements, rows, cols, rows == 1 ? whole_chunks(cols) : ld, k_major};
}

inline Job job_of(const Gemm &g) {
  return {operand_of(g.a, g.m, g.k, g.lda, !g.transpose_a),
          operand_of(g.b, g.n, g.k, g.ldb, g.transpose_b),
          static_cast<uint16_t *>(g.c),
          g.m,
          g.n,
          g.k,
          g.ldc,
          g.alpha,
          g.beta,
          g.type == GEMM_BF16,
          1,
          g.k,
          nullptr};
}

// Calls run(element, a_k_major, b_k_major), with the job's formats as the types of the arguments.
// Tensor core instructions need them as constants. This way only the main loop is compiled for
// each.
template <typename Run>
__device__ void with_formats(const Job &job, Run run) {
  auto with_b = [&](auto element, auto a_k_major) {
    job.b.k_major ? run(element, a_k_major, std::true_type{})
                  : run(element, a_k_major, std::false_type{});
  };
  auto with_a = [&](auto element) {
    job.a.k_major ? with_b(element, std::true_type{}) : with_b(element, std::false_type{});
  };
#if __CUDA_ARCH__ >= 800
  if (job.bf16) return with_a(__nv_bfloat16{});
#endif
  with_a(__half{});
}

inline bool is_plain(const Gemm &g) {
  return !g.transpose_a && !g.transpose_b && g.alpha == 1 && g.beta == 0;
}

// The first architecture whose tensor cores take this type.
inline int tensor_core_arch(GemmType type) { return type == GEMM_BF16 ? 80 : 75; }

// A block computes m x n of C, in steps of k.
struct Tile {
  int m, n, k;
  int products() const { return m * n * k; }
};

// Where kernels are launched.
struct Queue {
  GpuLimits limits;
  cudaStream_t stream;

  template <typename Kernel, typename... Arguments>
  cudaError_t launch(Kernel kernel, LaunchShape shape, const Arguments &...arguments) const {
    return launch_early(limits, kernel, shape, stream, arguments...);
  }

  // For the rungs, whose launches do not overlap the kernel before.
  Queue plain() const {
    Queue queue = *this;
    queue.limits.arch = 0;
    return queue;
  }
};

// If so many blocks share a multiprocessor. The driver keeps 1 KiB for each.
inline int shared_bytes_for_each_of(int blocks, GpuLimits limits) {
  return limits.shared_bytes_per_multiprocessor / blocks - 1024;
}

// gemm_small.cu: any alignment.
constexpr Tile SMALL_TILES[] = {{16, 64, 128}, {64, 16, 128}, {32, 32, 128}, {64, 64, 64}};
cudaError_t launch_small(const Job &job, Tile tile, Queue queue);

// gemm_mma.cu: operands in whole chunks.
constexpr Tile MULTISTAGE_TILE = {128, 256, 32};
cudaError_t launch_multistage(const Job &job, Queue queue);

// gemm_pipeline.cu: aligned operands, on sm_90a.
constexpr int PIPELINE_TILE_K = 64;
constexpr Tile PIPELINE_TILES[] = {
    {64, 64, PIPELINE_TILE_K},   {64, 128, PIPELINE_TILE_K},  {64, 192, PIPELINE_TILE_K},
    {128, 64, PIPELINE_TILE_K},  {128, 128, PIPELINE_TILE_K}, {128, 192, PIPELINE_TILE_K},
    {128, 256, PIPELINE_TILE_K}, {192, 64, PIPELINE_TILE_K},  {192, 128, PIPELINE_TILE_K}};
constexpr int PIPELINE_PAIR_SIDES = 192;  // Up to this m + n, two blocks fit on a multiprocessor.
// Blocks whose tiles are one above the other need the same B, and those side by side the same A.
struct Cluster {
  int down = 1, across = 1;
  __host__ __device__ int blocks() const { return down * across; }
};
constexpr Cluster PIPELINE_CLUSTERS[] = {{2, 1}, {1, 2}, {2, 2}, {4, 1}, {1, 4}};
struct PipelineGrid {
  int blocks;  // At most; they share the tiles.
  Cluster cluster;
  int per_multiprocessor;  // 1 or 2.
};
int pipeline_stages(Tile tile, bool split, int room);  // That fit so many bytes of shared memory.
cudaError_t require_pipeline();  // cudaErrorNotSupported if it was not compiled for this GPU.
cudaError_t launch_pipeline(const Job &job, Tile tile, PipelineGrid grid, TmaEncoder encode,
                            Queue queue);

}  // namespace gemm_parts

#endif
