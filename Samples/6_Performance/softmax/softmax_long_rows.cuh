// Long rows. One block or several share a row, and each makes two passes over its part. In one
// launch, the part waits in shared memory between them. Two launches read it twice.
#ifndef SOFTMAX_LONG_ROWS_CUH
#define SOFTMAX_LONG_ROWS_CUH

#include "softmax_parts.cuh"
#include "softmax_vectors.cuh"

namespace row_steps {

constexpr int FIRST_PASS_VECTORS = 4;     // That a thread loads at once.
constexpr int OTHER_SHARED_BYTES = 4096;  // Of a block: the kernel's own, and the system's.

// Has L2 fetch a whole part at once, ahead of the loads that will ask for it bit by bit.
inline __device__ void prefetch_vectors(const unsigned *words, int vectors) {
#if SOFTMAX_SM90_CODE
  uintptr_t aligned = ceil_div((uintptr_t)words, sizeof(uint4)) * sizeof(uint4);
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(aligned),
               "r"((vectors - 1) * (int)sizeof(uint4)));
#endif
}

// The first pass, over this thread's vectors from `first` to `end`. With `keep`, vector i goes to
// kept[i].
template <class Op, class T>
static __device__ Partial sum_up(VectorReader<T> in, int first, int end, bool keep, uint4 *kept) {
  Partial own = empty_partial<Op>();
  int stride = blockDim.x;
#pragma unroll 1
  for (; first < end; first += FIRST_PASS_VECTORS * stride) {
    RawVector loaded[FIRST_PASS_VECTORS];
    in.load(loaded, first, stride, end);
    float x[FIRST_PASS_VECTORS][PER_VECTOR<T>], reduced = Op::reduced(own), count = own.count;
#pragma unroll
    for (int k = 0, i = first; k < FIRST_PASS_VECTORS; k++, i += stride) {
      uint4 vector = in.shift(loaded[k]);
      if (keep && i < end) kept[i] = vector;
      unpack(x[k], vector);
      if (i < end) reduced = Op::reduce(reduced, reduce_all<Op>(x[k])), count += PER_VECTOR<T>;
    }
    float center = Op::center(reduced, count);
    own = {count, center, Op::recenter(own, center)};
#pragma unroll
    for (int k = 0, i = first; k < FIRST_PASS_VECTORS; k++, i += stride) {
      if (i < end) shift_and_add<Op>(own.totals, x[k], center);
    }
  }
  return own;
}

// With KEEP, the part waits in shared memory. Without, this is one of two launches.
template <class Op, class T, bool KEEP>
static __device__ void normalize_part(const RowJob &job, Part<Op> &part, Alignment alignment,
                                      int part_vectors) {
  extern __shared__ uint4 kept[];  // A thread reads only what it has written itself.
  // Floats that wait in shared memory leave registers for more weights in flight.
  constexpr int SECOND_PASS_VECTORS = KEEP && sizeof(T) == sizeof(float) ? 4 : 2;
  Split split = part.split;
  PeeledRow<Op, T> row(job, alignment, part.row, job.cols);
  row.narrow_to_part(part.index, part_vectors);
  int first = threadIdx.x, stride = blockDim.x, end = row.vectors;
  bool is_first = !KEEP && split.exchange == Exchange::FIRST_LAUNCH, is_second = !KEEP && !is_first;
  bool has_edge = row.edge_col >= 0;
  row.wait_until_ready(false);

  part.read_flag();
  if (KEEP && threadIdx.x == 0 && end > FIRST_PASS_VECTORS * stride) {
    prefetch_vectors(row.in.words, end);
  }
  T edge = has_edge ? row.row_in[row.edge_col] : T{};
  Partial own = empty_partial<Op>();
  if (!is_second) {
    own = sum_up<Op>(row.in, first, end, KEEP, kept);
    if (has_edge) own = merge<Op>(own, partial_of<Op>(edge));
  } else if (threadIdx.x < split.parts) {
    own = part.in_scratch()[threadIdx.x];
  }

  // The second pass starts to load its weights now, so that they overlap the reductions.
  VectorWeights<Op, T, SECOND_PASS_VECTORS> weights;
  row.find_weights(job, alignment);
  weights.load(row, first, stride, is_first ? 0 : end);

  Team<Op> team = {blockDim.x};
  Partial whole = team.merge(own, is_second ? job.cols : row.count);
  if (is_first) {
    if (threadIdx.x == 0) part.in_scratch()[part.index] = whole;
    return;
  }
  if (KEEP && split.parts > 1) whole = part.share(whole, team, job.cols);

  Scaling scaling = Op::scaling(whole, job.epsilon);
  if (has_edge) {
    Weights<Op> edge_weights = load_weights<Op, T>(job, row.edge_col);
    row.edge_out() = edge_weights(scaling(Op::shift(edge, whole.center)));
  }
#pragma unroll 1
  while (first < end) {
    RawVector loaded[SECOND_PASS_VECTORS];
    if (!KEEP) row.in.load(loaded, first, stride, end);
#pragma unroll
    for (int k = 0; k < SECOND_PASS_VECTORS; k++, first += stride) {
      if (first >= end) return;
      float x[PER_VECTOR<T>];
      unpack(x, KEEP ? kept[first] : row.in.shift(loaded[k]));
      for (float &value : x) value = Op::shift(value, whole.center);
      row.out[first] = weights.finish(row, k, x, scaling);
    }
    weights.load(row, first, stride, end);
  }
}

template <class Op, class T, bool KEEP>
static __global__ void __launch_bounds__(MAX_THREADS, 1)
    long_rows(RowJob job, Split split, Alignment alignment, int part_vectors) {
#pragma unroll 1
  for (unsigned round = 0;; round++) {
    Part<Op> part(job, split, round);
    if (part.row >= job.rows) return;
    normalize_part<Op, T, KEEP>(job, part, alignment, part_vectors);
    if (!KEEP || gridDim.x == job.rows * split.parts) return;  // There is only one round.
    __syncthreads();  // The next round's reductions use the same shared memory.
  }
}

inline cudaError_t launch_long_rows(const Call &call, Plan plan) {
  bool keep = plan.exchange != Exchange::FIRST_LAUNCH;
  auto kernel = with_operation_and_type(call.job, [&](auto op, auto x) {
    using Op = decltype(op);
    return keep ? long_rows<Op, decltype(x), true> : long_rows<Op, decltype(x), false>;
  });
  int vectors = vectors_in_part(call.job, plan.parts);
  size_t shared_bytes = keep ? sizeof(uint4) * vectors : 0;
  if (shared_bytes + OTHER_SHARED_BYTES > 48 << 10) {
    // Always the most, so that one host thread cannot lower it under another's launch.
    int most = call.limits.shared_bytes_per_block - OTHER_SHARED_BYTES;
    cudaError_t error =
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most);
    if (error) return error;
  }
  return launch_in_parts(kernel, call, plan, shared_bytes, call.alignment, vectors);
}

}  // namespace row_steps

#endif
