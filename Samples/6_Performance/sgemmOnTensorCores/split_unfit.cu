// The rows and columns of C that the tensor cores could not compute, since their vectors cannot be
// split. They are gathered from their lists, so a few cost one more pass over A and B wherever they
// lie.
#include <algorithm>

#include "split_thin_block.cuh"

namespace split {

struct UnfitJob {
  Vectors a, b;
  int k, split_terms;
  SplitOperands operands;
  Result result;

  __device__ StoredVectors stored(bool of_b) const {
    int steps = ceil_div(k, STEP_TERMS), first = of_b ? a.count : 0;
    return {operands.steps + (size_t)first * steps, operands.scalings + first,
            of_b ? b.count : a.count, steps};
  }
};

// Some vectors of one operand, times all those of the other.
struct Strip {
  bool of_b;
  const int *list;  // Null for all the vectors, in their order.
  int count;
};

template <typename Block>
static __device__ void multiply_tile(Block &block, const UnfitJob &job, Strip strip, int first,
                                     int left, int split) {
  constexpr int M = Block::M, N = Block::N, OWN = M * N / PLAIN_THREADS;
  __shared__ int picked[M];
  if (int i = first + threadIdx.x; threadIdx.x < M) {
    picked[threadIdx.x] = i >= strip.count ? -1 : strip.list ? strip.list[i] : i;
  }
  __syncthreads();
  StoredVectors few = job.stored(strip.of_b), many = job.stored(!strip.of_b);
  int begin = split * job.split_terms, end = min(begin + job.split_terms, job.k);
  if constexpr (std::is_same_v<Block, ThinBlock>) {
    block.multiply(few, picked, many, left, begin, end);
  } else {
    block.multiply(Picks{strip.list ? few.as_floats() : job.a, picked},
                   Run{strip.of_b ? job.a : job.b, left}, begin, end);
  }

  // Where an unfit row meets an unfit column, the row's strip has the element.
  int theirs = left + threadIdx.x % N;
  bool is_inside = theirs < many.count;
  bool is_their_unfit = is_inside && many.scalings[theirs].unfit;
  float totals[OWN];
  bool wanted[OWN];
  auto own = [](int i) { return (i * PLAIN_THREADS + threadIdx.x) / N; };
#pragma unroll
  for (int i = 0; i < OWN; i++) {
    int vector = picked[own(i)];
    totals[i] = block.total(own(i), threadIdx.x % N);
    wanted[i] =
        is_inside && vector >= 0 &&
        (strip.of_b ? !is_their_unfit : strip.list || is_their_unfit || few.scalings[vector].unfit);
  }
  job.result.store({0, 0, split}, totals, wanted, [&](int i) {
    return strip.of_b ? int2{picked[own(i)], theirs} : int2{theirs, picked[own(i)]};
  });
  __syncthreads();
}

template <typename Block>
static __device__ void multiply_strips(Block &block, const UnfitJob &job, Strip rows, Strip cols) {
  int m = job.a.count, n = job.b.count;
  auto tiles_of = [](Strip strip, int others) {
    return (unsigned)ceil_div(strip.count, Block::M) * ceil_div(others, Block::N);
  };
  unsigned row_tiles = tiles_of(rows, n), tiles = row_tiles + tiles_of(cols, m);
  for (unsigned i = blockIdx.x; i < tiles * job.result.partials.splits; i += gridDim.x) {
    unsigned tile = i % tiles;
    Strip strip = tile < row_tiles ? rows : cols;
    if (strip.of_b) tile -= row_tiles;
    unsigned down = ceil_div(strip.count, Block::M);
    multiply_tile(block, job, strip, tile % down * Block::M, tile / down * Block::N, i / tiles);
  }
}

// The cases in test_args.json that reach the wide blocks need more unfit vectors than these passes
// take.
constexpr int MOST_THIN_PASSES = 64, RESIDENT_BLOCKS = 3;

template <typename WideBlock>
static __global__ void __launch_bounds__(PLAIN_THREADS, RESIDENT_BLOCKS)
    multiply_unfit(const GRID_CONSTANT UnfitJob job) {
  __shared__ union {
    ThinBlock thin;
    WideBlock wide;
  } block;
  int m = job.a.count, n = job.b.count;
  await_earlier_kernel();
  Strip rows = {false, job.operands.unfit, job.operands.unfit_counts[0]};
  Strip cols = {true, job.operands.unfit + m, job.operands.unfit_counts[1]};
  if (rows.count + cols.count == 0) return;
  if (max(rows.count, cols.count) <= MOST_THIN_PASSES * ThinBlock::M) {
    return multiply_strips(block.thin, job, rows, cols);
  }
  // Where the two strips would cover much of C, one pass over all of it is quicker.
  if ((float)rows.count / m + (float)cols.count / n > 0.5F) {
    rows = {false, nullptr, m};
    cols.count = 0;
  }
  multiply_strips(block.wide, job, rows, cols);
}

cudaError_t launch_unfit(const Sgemm &g, SplitOperands operands, const Result &result,
                         Queue queue) {
  int multiprocessors = queue.limits.multiprocessors, splits = result.partials.splits;
  // One block alone has too few warps to keep a multiprocessor busy.
  bool has_room = 2 * (int)sizeof(LargeBlock) < queue.limits.shared_bytes_per_multiprocessor;
  // Small tiles spread the work over the GPU, and large ones are faster where there is enough.
  bool is_large = has_room && std::min(g.m, g.n) / LargeBlock::N > multiprocessors / 8;
  auto kernel = is_large ? multiply_unfit<LargeBlock> : multiply_unfit<SmallBlock>;
  UnfitJob job = {rows_of_a(g), columns_of_b(g), g.k, split_terms(g.k, STEP_TERMS, splits),
                  operands,     result};
  // Most often nothing is unfit, and a small grid finds that out sooner.
  size_t most_tiles = (size_t)ceil_div(g.m, ThinBlock::M) * ceil_div(g.n, ThinBlock::N) * splits;
  unsigned blocks = std::min<size_t>(most_tiles, RESIDENT_BLOCKS * multiprocessors);
  return launch_early(queue.limits, kernel, LaunchShape{blocks, PLAIN_THREADS}, queue.stream, job);
}

}  // namespace split
