// The rows and columns of C that the tensor cores could not compute, since their vectors cannot be
// split. They are gathered from their lists, so a few cost one more pass over A and B wherever they
// lie. If there are too many for that, the tensor cores have done nothing, and sgemm's tiles
// compute all of C.
#include <algorithm>

#include "sgemm_tunings.cuh"
#include "split_thin_block.cuh"

namespace split {

struct UnfitJob {
  plain::Product product;  // With `result` for its output. A and B may have changed places.
  int steps;               // Of a whole vector.
  SplitOperands operands;
  Result result;

  __device__ StoredVectors stored(bool of_b) const {
    int first = of_b ? result.m : 0;
    return {operands.steps + (size_t)first * steps, operands.scalings + first,
            of_b ? result.n : result.m, steps};
  }

  // One split of the product, as if it were the whole.
  __device__ plain::Product split_alone(int split) const {
    plain::Product p = product;
    int first = split * p.k_per_split;
    p.a.data = p.a.at(0, first), p.b.data = p.b.at(0, first);
    p.c.data = result.at({0, 0, split});
    p.k -= first;
    return p;
  }
};

// The unfit vectors of one operand, times all those of the other.
struct Strip {
  bool of_b;
  const int *numbers;
  int count;
};

static __device__ void multiply_thin_tile(ThinBlock &block, const UnfitJob &job, Strip strip,
                                          int first, int left, int split) {
  constexpr int M = ThinBlock::M, N = ThinBlock::N;
  static_assert(M * N == ThinBlock::THREADS, "each thread stores one element");
  __shared__ int picked[M];
  if (int i = first + threadIdx.x; threadIdx.x < M) {
    picked[threadIdx.x] = i < strip.count ? strip.numbers[i] : -1;
  }
  __syncthreads();
  StoredVectors many = job.stored(!strip.of_b);
  int terms = job.product.k_per_split, begin = split * terms;
  block.multiply(job.stored(strip.of_b), picked, many, left, begin,
                 min(begin + terms, job.product.k));

  // Where an unfit row meets an unfit column, the row's strip has the element.
  int ours = picked[threadIdx.x / N], theirs = left + threadIdx.x % N;
  if (ours >= 0 && theirs < many.count && !(strip.of_b && many.scalings[theirs].unfit)) {
    TnPlace place = strip.of_b ? TnPlace{theirs, ours, split} : TnPlace{ours, theirs, split};
    job.result.to.store(job.result.at(place), block.total(threadIdx.x / N, threadIdx.x % N));
  }
  __syncthreads();
}

static __device__ void multiply_strips(ThinBlock &block, const UnfitJob &job, int2 counts) {
  const UnfitVectors &unfit = job.operands.unfit;
  Strip rows = {false, unfit.numbers, counts.x};
  Strip cols = {true, unfit.numbers + unfit.m, counts.y};
  auto passes_of = [](Strip strip) { return (unsigned)ceil_div(strip.count, ThinBlock::M); };
  unsigned row_tiles = passes_of(rows) * ceil_div(unfit.n, ThinBlock::N);
  unsigned tiles = row_tiles + passes_of(cols) * ceil_div(unfit.m, ThinBlock::N);
  for (unsigned i = blockIdx.x; i < tiles * job.result.splits; i += gridDim.x) {
    unsigned tile = i % tiles;
    Strip strip = tile < row_tiles ? rows : cols;
    if (strip.of_b) tile -= row_tiles;
    multiply_thin_tile(block, job, strip, tile % passes_of(strip) * ThinBlock::M,
                       tile / passes_of(strip) * ThinBlock::N, i / tiles);
  }
}

constexpr int RESIDENT_BLOCKS = 3;

// One kernel has both ways, since the host cannot know which is wanted, and every launch takes
// time.
template <class T>
static __global__ void __launch_bounds__(ThinBlock::THREADS, RESIDENT_BLOCKS)
    multiply_unfit(const GRID_CONSTANT UnfitJob job) {
  static_assert(T::THREADS == ThinBlock::THREADS, "the same block goes either way");
  __shared__ __align__(16) union {
    ThinBlock thin;
    typename T::Shared wide;
  } shared;
  await_earlier_kernel();
  int2 counts = *job.operands.unfit.counts;
  if (counts.x + counts.y == 0) return;
  if (!job.operands.unfit.are_too_many(counts)) return multiply_strips(shared.thin, job, counts);
  unsigned tiles =
      ceil_div(job.product.a.lines, T::TILE_M) * ceil_div(job.product.b.lines, T::TILE_N);
  for (unsigned i = blockIdx.x; i < tiles * job.result.splits; i += gridDim.x) {
    plain::multiply_tile<T>(shared.wide, job.split_alone(i / tiles), i % tiles);
    __syncthreads();
  }
}

// Small tiles spread the work over the GPU, and large ones are faster where there is enough.
static bool has_large_tiles(const Sgemm &g, GpuLimits limits) {
  using Large = plain::SquareThreadTile;
  return (double)g.m * g.n >= 2.0 * Large::TILE_M * Large::TILE_N * limits.multiprocessors;
}

long long most_unfit_elements(const Sgemm &g, GpuLimits limits) {
  return (has_large_tiles(g, limits) ? 0.2 : 0.4) * g.m * g.n;
}

cudaError_t launch_unfit(const Sgemm &g, SplitOperands operands, const Result &result,
                         Queue queue) {
  auto kernel = has_large_tiles(g, queue.limits)
                    ? multiply_unfit<plain::Tiling<plain::SquareThreadTile>>
                    : multiply_unfit<plain::Tiling<plain::Tile32x64>>;
  int steps = ceil_div(g.k, STEP_TERMS);
  plain::Product product = plain::as_product(g);
  product.c = result.to;
  product.k_per_split = ceil_div(steps, result.splits) * STEP_TERMS;
  // Most often nothing is unfit, and a small grid finds that out sooner.
  size_t most_tiles =
      (size_t)ceil_div(g.m, ThinBlock::M) * ceil_div(g.n, ThinBlock::N) * result.splits;
  unsigned blocks = std::min<size_t>(most_tiles, RESIDENT_BLOCKS * queue.limits.multiprocessors);
  return launch_early(queue.limits, kernel, LaunchShape{blocks, ThinBlock::THREADS}, queue.stream,
                      UnfitJob{plain::oriented_for_tiles(product), steps, operands, result});
}

}  // namespace split
