// Splits A and B in two passes. The first finds the range of each vector's magnitudes. The second
// scales the greatest to just under 2^15, splits every number, and lays the vectors out along k.
#include <algorithm>

#include "alignment.cuh"
#include "split_job.cuh"
#include "strided.cuh"

namespace split {

// A block takes 32 vectors, 128 terms at a time, for one slab of k.
constexpr int THREADS = 256, BLOCK_VECTORS = 32, BLOCK_TERMS = 128, MOST_SLABS = 64;
constexpr int VECTOR_THREADS = THREADS / BLOCK_VECTORS;
constexpr int THREAD_TERMS = BLOCK_TERMS / VECTOR_THREADS;

constexpr int TOP_EXPONENT = 14;  // Of a scaled vector. With 15, rounding could reach infinity.
constexpr float LEAST_NORMAL_HALF = 0x1p-14F;

struct Pass {
  Vectors a, b;
  int k, slab_terms;
  SplitOperands to;
};

// A block's vectors and terms, and this thread's share: eight threads have a vector, and each has
// four terms of every step.
struct Share {
  Vectors from;
  int first, own;     // The block's first vector and the thread's, within the operand.
  size_t index, all;  // The thread's vector among those of both operands, and their number.
  int begin, end;     // Along k.

  __device__ Share(const Pass &pass, unsigned block, int slab) {
    unsigned a_blocks = ceil_div(pass.a.lines, BLOCK_VECTORS);
    bool is_b = block >= a_blocks;
    from = is_b ? pass.b : pass.a;
    first = (block - is_b * a_blocks) * BLOCK_VECTORS;
    own = first + threadIdx.x / VECTOR_THREADS;
    index = (size_t)own + (is_b ? pass.a.lines : 0);
    all = (size_t)pass.a.lines + pass.b.lines;
    begin = slab * pass.slab_terms;
    end = min(begin + pass.slab_terms, pass.k);
  }

  __device__ bool inside() const { return own < from.lines; }
  static __device__ int place_in_step() { return threadIdx.x % VECTOR_THREADS * 4; }
  static __device__ int term_of(int i) { return i / 4 * STEP_TERMS + place_in_step() + i % 4; }

  // Loads the thread's share of the terms from `start` on, with zeros beyond the matrix.
  __device__ void load(float (&x)[THREAD_TERMS], int start) const {
    if (!from.along_k) return load_transposed(x, start);
    const float *terms = from.at(own, start);
    if (inside() && aligned_to_16(terms) && start + BLOCK_TERMS <= end) {
#pragma unroll
      for (int i = 0; i < THREAD_TERMS; i += 4) {
        float4 four = *(const float4 *)(terms + term_of(i));
        x[i] = four.x, x[i + 1] = four.y, x[i + 2] = four.z, x[i + 3] = four.w;
      }
    } else {
#pragma unroll
      for (int i = 0; i < THREAD_TERMS; i++) {
        x[i] = inside() && start + term_of(i) < end ? terms[term_of(i)] : 0;
      }
    }
  }

  // A warp reads one term of all the vectors at a time, and the block exchanges them.
  __device__ void load_transposed(float (&x)[THREAD_TERMS], int start) const {
    __shared__ float tile[BLOCK_TERMS][BLOCK_VECTORS + 1];
    int lane = threadIdx.x % 32, term = threadIdx.x / 32 * THREAD_TERMS;
    load_strided<THREAD_TERMS>(x, from.at(first + lane, start + term), 0, from.ld,
                               first + lane < from.lines ? end - start - term : 0);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < THREAD_TERMS; i++) tile[term + i][lane] = x[i];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < THREAD_TERMS; i++) x[i] = tile[term_of(i)][own - first];
  }
};

static __device__ Magnitudes of_whole_vector(Magnitudes own) {
  for (int mask = 1; mask < VECTOR_THREADS; mask *= 2) {
    own.include(
        {__shfl_xor_sync(~0U, own.greatest, mask), __shfl_xor_sync(~0U, own.under_least, mask)});
  }
  return own;
}

static __global__ void __launch_bounds__(THREADS, 4) find_magnitudes(Pass pass) {
  Share share(pass, blockIdx.x, blockIdx.y);
  await_earlier_kernel();
  Magnitudes range;
  for (int start = share.begin; start < share.end; start += BLOCK_TERMS) {
    float x[THREAD_TERMS];
    share.load(x, start);
#pragma unroll
    for (float value : x) range.include(value);
  }
  range = of_whole_vector(range);
  if (!share.inside() || Share::place_in_step() > 0) return;
  pass.to.magnitudes[blockIdx.y * share.all + share.index] = range;
  if (blockIdx.y == 0 && share.index == 0) *pass.to.unfit.counts = {0, 0};
}

static __device__ Scaling scaling_for(Magnitudes range) {
  constexpr int FRACTION_BITS = 23, BIAS = 127;  // Of a float.
  int exponent = int(range.greatest >> FRACTION_BITS) - BIAS;
  int shift = min(TOP_EXPONENT - exponent, BIAS - 1);
  unsigned least_that_fits = __float_as_uint(LEAST_NORMAL_HALF * power_of_two(-shift));
  bool is_finite = exponent <= BIAS;
  return {shift, !is_finite || range.under_least < least_that_fits - 1};
}

// Stores four terms of a step, from `place` on.
static __device__ void store_terms(SplitStep &step, int place, const float *x, Scaling scaling) {
  if (scaling.unfit) {
    *(float4 *)(step.whole + place) = {x[0], x[1], x[2], x[3]};
    return;
  }
  float scale = power_of_two(scaling.shift);
  SplitPair left = split_pair(x[0] * scale, x[1] * scale);
  SplitPair right = split_pair(x[2] * scale, x[3] * scale);
  auto store = [=](__half *to, __half2 first, __half2 second) {
    *(uint2 *)(to + place) = {*(unsigned *)&first, *(unsigned *)&second};
  };
  store(step.halves.high, left.high, right.high);
  store(step.halves.low, left.low, right.low);
}

#if __CUDA_ARCH__ < 900
constexpr int SPLITTING_BLOCKS = 3;  // On a multiprocessor. A fourth would leave too few registers.
#else
constexpr int SPLITTING_BLOCKS = 4;
#endif

static __global__ void __launch_bounds__(THREADS, SPLITTING_BLOCKS) split_vectors(Pass pass) {
  // Backwards, since what the first pass read last is still in L2.
  Share share(pass, gridDim.x - 1 - blockIdx.x, gridDim.y - 1 - blockIdx.y);
  await_earlier_kernel();
  float x[THREAD_TERMS];
  Magnitudes range;
#pragma unroll
  for (int i = 0; i < MOST_SLABS; i += VECTOR_THREADS) {
    unsigned slab = i + threadIdx.x % VECTOR_THREADS;
    if (slab < gridDim.y && share.inside()) {
      range.include(pass.to.magnitudes[slab * share.all + share.index]);
    }
  }
  share.load(x, share.begin);
  Scaling scaling = scaling_for(of_whole_vector(range));
  if (share.inside() && share.begin == 0 && Share::place_in_step() == 0) {
    pass.to.scalings[share.index] = scaling;
    size_t first_of_operand = share.index - share.own;
    if (scaling.unfit) {
      int2 *counts = pass.to.unfit.counts;
      int place = atomicAdd(first_of_operand > 0 ? &counts->y : &counts->x, 1);
      pass.to.unfit.numbers[first_of_operand + place] = share.own;
    }
  }

  SplitStep *steps = pass.to.steps + share.index * ceil_div(pass.k, STEP_TERMS);
  for (int start = share.begin;;) {
#pragma unroll
    for (int i = 0; i < THREAD_TERMS; i += 4) {
      int step = start / STEP_TERMS + i / 4;
      if (share.inside() && step * STEP_TERMS < share.end) {
        store_terms(steps[step], Share::place_in_step(), x + i, scaling);
      }
    }
    start += BLOCK_TERMS;
    if (start >= share.end) break;
    share.load(x, start);
  }
}

static size_t vectors_of(const Sgemm &g) { return (size_t)g.m + g.n; }
static int most_slabs(const Sgemm &g) { return std::min(ceil_div(g.k, BLOCK_TERMS), MOST_SLABS); }

size_t split_operands_bytes(const Sgemm &g) {
  size_t of_vector = ceil_div(g.k, STEP_TERMS) * sizeof(SplitStep) + sizeof(Scaling) + sizeof(int) +
                     most_slabs(g) * sizeof(Magnitudes);
  return ceil_div(vectors_of(g) * of_vector + sizeof(int2), 256) * 256;
}

SplitOperands split_operands_in(void *scratch, const Sgemm &g, GpuLimits limits) {
  SplitOperands at = {};
  at.steps = static_cast<SplitStep *>(scratch);
  at.scalings = reinterpret_cast<Scaling *>(at.steps + vectors_of(g) * ceil_div(g.k, STEP_TERMS));
  at.magnitudes = reinterpret_cast<Magnitudes *>(at.scalings + vectors_of(g));
  auto *counts = reinterpret_cast<int2 *>(at.magnitudes + vectors_of(g) * most_slabs(g));
  at.unfit = {counts, reinterpret_cast<int *>(counts + 1), g.m, g.n,
              most_unfit_elements(g, limits)};
  return at;
}

cudaError_t launch_split(const Sgemm &g, SplitOperands to, Queue queue) {
  constexpr int BLOCKS_PER_MULTIPROCESSOR = 32;  // Several waves, so that the last matters little.
  int blocks = ceil_div(g.m, BLOCK_VECTORS) + ceil_div(g.n, BLOCK_VECTORS);
  int slabs = std::min(ceil_div(BLOCKS_PER_MULTIPROCESSOR * queue.limits.multiprocessors, blocks),
                       most_slabs(g));
  int slab_terms = ceil_div(ceil_div(g.k, BLOCK_TERMS), slabs) * BLOCK_TERMS;
  plain::Product product = plain::as_product(g);
  Pass pass = {product.a, product.b, g.k, slab_terms, to};
  LaunchShape shape = {dim3(blocks, ceil_div(g.k, slab_terms)), THREADS};
  cudaError_t error = launch_early(queue.limits, find_magnitudes, shape, queue.stream, pass);
  return error ? error : launch_early(queue.limits, split_vectors, shape, queue.stream, pass);
}

}  // namespace split
