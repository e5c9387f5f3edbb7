// The product in fp32 on the ordinary cores, for what is not worth splitting or cannot be split.
// The sgemm sample teaches these ideas: thread tiles, a ring of stages, and sliced-K, where the
// threads of a small tile share out k.
#include <algorithm>
#include <iterator>
#include <utility>

#include "async_copy.cuh"
#include "split_job.cuh"

namespace split {

constexpr int PLAIN_THREADS = 128, STAGES = 3;

struct PlainJob {
  Vectors few, many;  // The shorter side of C, and the longer.
  bool swapped;       // `few` is B.
  int k, split_terms;
  unsigned down, across, tiles;
  const Scaling *few_scalings, *many_scalings;  // If only unfit vectors are wanted.
  const int *any_unfit;
  Result result;
};

// TERMS terms of COUNT vectors. The padding spreads a transposing copy over all the banks.
template <int COUNT, int TERMS>
struct alignas(16) Panel {
  float terms[TERMS][COUNT + (COUNT > 4 ? 4 : 0)];

  template <bool K_MAJOR>
  __device__ void load_as(Vectors from, int first, int start, int end) {
    // The vector (x) and term (y) of copy number i. Lanes follow memory for 8 floats at least.
    auto place = [](unsigned i) {
      return K_MAJOR ? uint2{i / 8 % COUNT, i % 8 + i / (8 * COUNT) * 8}
                     : uint2{i % COUNT, i / COUNT};
    };
    uint2 own = place(threadIdx.x);
    from.k_major = K_MAJOR;
    from.data = from.at(first + own.x, start + own.y);
    int vectors_left = from.count - first - own.x, terms_left = end - start - own.y;
    float *to = &terms[own.y][own.x];
#pragma unroll
    for (int i = 0; i < COUNT * TERMS; i += PLAIN_THREADS) {
      int vector = place(i).x, term = place(i).y;
      cp_async_or_zero<float>(to + (&terms[term][vector] - terms[0]), from.at(vector, term),
                              vector < vectors_left && term < terms_left);
    }
  }

  __device__ void load(const Vectors &from, int first, int start, int end) {
    from.k_major ? load_as<true>(from, first, start, end) : load_as<false>(from, first, start, end);
  }

  // A thread's vectors come in fours, which are spread evenly over the panel.
  template <int OWN>
  static __device__ int vector_of(int thread, int i) {
    return i / 4 * (COUNT / OWN * 4) + thread * 4 + i % 4;
  }
  template <int OWN>
  __device__ void read(float (&fragment)[OWN], int term, int thread) const {
#pragma unroll
    for (int i = 0; i < OWN; i += 4) {
      *(float4 *)&fragment[i] = *(const float4 *)&terms[term][vector_of<OWN>(thread, i)];
    }
  }
};

template <int INDEX>
struct PlainBlock {
  static constexpr int M = PLAIN_TILES[INDEX].m, N = PLAIN_TILES[INDEX].n, K = PLAIN_TILES[INDEX].k;
  static constexpr int THREAD_M = PLAIN_TILES[INDEX].thread_m,
                       THREAD_N = PLAIN_TILES[INDEX].thread_n;
  static constexpr int ACROSS = N / THREAD_N, SLICE_THREADS = M / THREAD_M * ACROSS;
  static constexpr int SLICES = PLAIN_THREADS / SLICE_THREADS;
  static_assert(SLICES * SLICE_THREADS == PLAIN_THREADS && K % SLICES == 0, "equal slices");
  using Few = Panel<M, K>;
  using Many = Panel<N, K>;

  union {
    struct {
      Few few;
      Many many;
    } stages[STAGES];
    float sums[SLICES][M][N + 4];
  };

  // Leaves each slice's sums of one tile in `sums`.
  __device__ void multiply(const PlainJob &job, int top, int left, int begin, int end) {
    int slice = threadIdx.x / SLICE_THREADS, y = threadIdx.x % SLICE_THREADS / ACROSS,
        x = threadIdx.x % ACROSS;
    float acc[THREAD_M][THREAD_N] = {};
    int stage = 0;  // The one to fill. The next is the one to multiply.
#pragma unroll 1
    for (int start = begin - (STAGES - 1) * K; start < end; start += K) {
      if (start >= begin) {
        cp_async_wait<STAGES - 2>();
        __syncthreads();
      }
      if (int ahead = start + (STAGES - 1) * K; ahead < end) {
        stages[stage].few.load(job.few, top, ahead, end);
        stages[stage].many.load(job.many, left, ahead, end);
      }
      cp_async_commit();
      stage = stage + 1 == STAGES ? 0 : stage + 1;
      if (start < begin) continue;
#pragma unroll
      for (int term = 0; term < K; term += SLICES) {
        if (term == K / 2 && start + term >= end) break;
        alignas(16) float a[THREAD_M], b[THREAD_N];
        stages[stage].few.read(a, term + slice, y);
        stages[stage].many.read(b, term + slice, x);
#pragma unroll
        for (int i = 0; i < THREAD_M; i++) {
#pragma unroll
          for (int j = 0; j < THREAD_N; j++) acc[i][j] = fmaf(a[i], b[j], acc[i][j]);
        }
      }
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < THREAD_M; i++) {
#pragma unroll
      for (int j = 0; j < THREAD_N; j++) {
        sums[slice][Few::template vector_of<THREAD_M>(y, i)]
            [Many::template vector_of<THREAD_N>(x, j)] = acc[i][j];
      }
    }
    __syncthreads();
  }

  // Adds up the slices, with lanes along the rows of C.
  template <bool SWAPPED>
  __device__ void store(const PlainJob &job, int top, int left, int split, const bool *unfit) {
    constexpr int WIDTH = SWAPPED ? M : N, ROWS_AT_ONCE = PLAIN_THREADS / WIDTH;
    constexpr int OWN = M * N / PLAIN_THREADS, BATCH = OWN < 16 ? OWN : 16;
    int col = threadIdx.x % WIDTH, c_col = (SWAPPED ? top : left) + col,
        c_top = SWAPPED ? left : top;
    if (c_col >= job.result.n) return;
#pragma unroll 1
    for (int first = 0; first < OWN; first += BATCH) {
      int row = first * ROWS_AT_ONCE + threadIdx.x / WIDTH, rows_left = job.result.m - c_top - row;
      if (rows_left <= 0) return;
      float totals[BATCH];
      bool wanted[BATCH];
      auto few = [&](int i) { return SWAPPED ? col : row + i * ROWS_AT_ONCE; };
      auto many = [&](int i) { return SWAPPED ? row + i * ROWS_AT_ONCE : col; };
#pragma unroll
      for (int i = 0; i < BATCH; i++) {
        totals[i] = sums[0][few(i)][many(i)];
#pragma unroll
        for (int slice = 1; slice < SLICES; slice++) totals[i] += sums[slice][few(i)][many(i)];
        wanted[i] = i * ROWS_AT_ONCE < rows_left;
      }
      if (job.any_unfit) {
#pragma unroll
        for (int i = 0; i < BATCH; i++) wanted[i] &= unfit[few(i)] | unfit[M + many(i)];
      }
      job.result.store({c_top + row, c_col, split}, totals, wanted, [](int i) {
        return int2{0, i * ROWS_AT_ONCE};
      });
    }
  }
};

template <int INDEX>
static __global__ void __launch_bounds__(PLAIN_THREADS, 3) plain(const GRID_CONSTANT PlainJob job) {
  using Block = PlainBlock<INDEX>;
  constexpr int M = Block::M, N = Block::N;
  __shared__ Block block;
  __shared__ bool unfit[M + N];
  await_earlier_kernel();
  if (job.any_unfit && !*job.any_unfit) return;
  for (unsigned tile = blockIdx.x; tile < job.tiles; tile += gridDim.x) {
    int top = tile % job.down * M, left = tile / job.down % job.across * N;
    int split = tile / (job.down * job.across), begin = split * job.split_terms;
    if (job.any_unfit) {
      bool any = false;
      for (int i = threadIdx.x; i < M + N; i += PLAIN_THREADS) {
        any |= unfit[i] =
            i < M ? top + i < job.few.count && job.few_scalings[top + i].unfit
                  : left + i - M < job.many.count && job.many_scalings[left + i - M].unfit;
      }
      if (!__syncthreads_or(any)) continue;
    }
    block.multiply(job, top, left, begin, min(begin + job.split_terms, job.k));
    job.swapped ? block.template store<true>(job, top, left, split, unfit)
                : block.template store<false>(job, top, left, split, unfit);
    __syncthreads();
  }
}

// One block alone has too few warps to keep a multiprocessor busy.
bool plain_tile_suits(int tile, GpuLimits limits) {
  constexpr int BYTES[] = {sizeof(PlainBlock<0>), sizeof(PlainBlock<1>), sizeof(PlainBlock<2>),
                           sizeof(PlainBlock<3>), sizeof(PlainBlock<4>)};
  return 2 * BYTES[tile] < limits.shared_bytes_per_multiprocessor;
}

cudaError_t launch_plain(int index, const SplitSgemm &g, const SplitOperands *operands,
                         const Result &result, Queue queue) {
  const decltype(&plain<0>) kernels[] = {plain<0>, plain<1>, plain<2>, plain<3>, plain<4>};
  static_assert(std::size(kernels) == std::size(PLAIN_TILES), "a kernel for each tile");
  PlainTile tile = PLAIN_TILES[index];
  PlainJob job = {};
  job.few = rows_of_a(g);
  job.many = columns_of_b(g);
  job.swapped = g.n < g.m;
  job.k = g.k;
  if (operands) {
    job.few_scalings = operands->scalings;
    job.many_scalings = operands->scalings + g.m;
    job.any_unfit = operands->any_unfit;
  }
  if (job.swapped) std::swap(job.few, job.many), std::swap(job.few_scalings, job.many_scalings);
  job.split_terms = ceil_div(ceil_div(g.k, tile.k), result.partials.splits) * tile.k;
  job.down = ceil_div(job.few.count, tile.m);
  job.across = ceil_div(job.many.count, tile.n);
  job.tiles = job.down * job.across * result.partials.splits;
  job.result = result;
  // Most often nothing is unfit, and a small grid finds that out sooner. An odd one deals the tiles
  // of a row or column to different blocks.
  unsigned blocks =
      operands ? std::min(job.tiles, 4U * queue.limits.multiprocessors - 1) : job.tiles;
  return launch_early(queue.limits, kernels[index], LaunchShape{blocks, PLAIN_THREADS},
                      queue.stream, job);
}

}  // namespace split
