// The product in fp32 where C is one row or one column. No number of the matrix is used twice, so
// it goes straight from memory to its one multiplication.
#include <utility>

#include "split_job.cuh"

namespace split {

constexpr int IN_FLIGHT = 16;

// A block has a tile of vectors, and the threads of each share out its terms. A warp reads 32
// neighbours: terms if the vectors lie along k, and otherwise vectors.
template <bool K_MAJOR>
constexpr int VECTORS = K_MAJOR ? 8 : 32;
template <bool K_MAJOR>
constexpr int SLICES = K_MAJOR ? 32 : 16;
template <bool K_MAJOR>
constexpr int THREADS = K_MAJOR ? 32 * VECTORS<true> : 32 * SLICES<false>;

struct VectorJob {
  Vectors one, many;
  bool swapped;  // `one` is B.
  int k, split_terms;
  Result result;
};

template <bool K_MAJOR>
static __global__ void __launch_bounds__(THREADS<K_MAJOR>, 1024 / THREADS<K_MAJOR>)
    by_vector(const GRID_CONSTANT VectorJob job) {
  constexpr int TILE = VECTORS<K_MAJOR>, STRIDE = SLICES<K_MAJOR>;
  __shared__ float sums[STRIDE][TILE + 1];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int own = K_MAJOR ? warp : lane, slice = K_MAJOR ? lane : warp;
  int first = blockIdx.x * TILE, split = blockIdx.y, begin = split * job.split_terms;
  int end = first + own < job.many.count ? min(begin + job.split_terms, job.k) : 0;
  const float *a = job.one.at(0, begin + slice), *b = job.many.at(first + own, begin + slice);
  ptrdiff_t a_step = job.one.at(0, STRIDE) - job.one.data;
  ptrdiff_t b_step = K_MAJOR ? STRIDE : (ptrdiff_t)STRIDE * job.many.ld;
  await_earlier_kernel();
  float sum = 0;
#pragma unroll 1
  for (int term = begin + slice; term < end; term += STRIDE * IN_FLIGHT) {
    float2 pairs[IN_FLIGHT];
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++, a += a_step, b += b_step) {
      pairs[i] = term + STRIDE * i < end ? float2{*a, *b} : float2{};
    }
#pragma unroll
    for (float2 pair : pairs) sum = fmaf(pair.x, pair.y, sum);
  }
  sums[slice][own] = sum;
  __syncthreads();
  if (threadIdx.x >= TILE) return;
  float total[] = {0};
#pragma unroll
  for (int i = 0; i < STRIDE; i++) total[0] += sums[i][threadIdx.x];
  int vector = first + threadIdx.x;
  TnPlace place = {job.swapped ? vector : 0, job.swapped ? 0 : vector, split};
  job.result.store(place, total, {vector < job.many.count}, [](int) { return int2{}; });
}

static VectorJob job_of(const SplitSgemm &g) {
  VectorJob job = {rows_of_a(g), columns_of_b(g), g.n < g.m, g.k, 0, {}};
  if (job.swapped) std::swap(job.one, job.many);
  return job;
}

VectorTile vector_tile(const SplitSgemm &g) {
  return job_of(g).many.k_major ? VectorTile{VECTORS<true>, SLICES<true> * IN_FLIGHT, true}
                                : VectorTile{VECTORS<false>, SLICES<false> * IN_FLIGHT, false};
}

cudaError_t launch_by_vector(const SplitSgemm &g, const Result &result, Queue queue) {
  VectorTile tile = vector_tile(g);
  VectorJob job = job_of(g);
  job.split_terms = split_terms(g.k, tile.terms, result.partials.splits);
  job.result = result;
  dim3 blocks(ceil_div(job.many.count, tile.vectors), result.partials.splits);
  return launch_early(queue.limits, job.many.k_major ? by_vector<true> : by_vector<false>,
                      LaunchShape{blocks, job.many.k_major ? THREADS<true> : THREADS<false>},
                      queue.stream, job);
}

}  // namespace split
