// Finishes the segments that cross from one warp's or block's part of the merge path to the next.
#ifndef SEGMENTED_SPAN_CUH
#define SEGMENTED_SPAN_CUH

#include "warp_fold.cuh"

namespace segmented_any {

constexpr int NO_SEGMENT = -1;

// What is left of a part of the path, once the segments that lie wholly inside it are written:
//
//   a a a | b b | c | d d d
//   head              tail
template <typename T>
struct Span {
  T head;            // The elements before its first mark.
  T tail;            // Those after its last mark, or all if it has none.
  int head_segment;  // That of its first mark, or NO_SEGMENT.
};

template <typename Op, typename T = typename Op::Value>
__device__ Span<T> empty_span(Op op) {
  return {op.identity(), op.identity(), NO_SEGMENT};
}

// Makes one span of two neighbours. If both have marks, the segment between those is now whole.
template <typename T, typename Op>
__device__ Span<T> join(T *out, Span<T> left, Span<T> right, Op op) {
  if (right.head_segment == NO_SEGMENT) {
    return {left.head, op(left.tail, right.tail), left.head_segment};
  }
  T across = op(left.tail, right.head);
  if (left.head_segment == NO_SEGMENT) return {across, right.tail, right.head_segment};
  out[right.head_segment] = across;
  return {left.head, right.tail, left.head_segment};
}

// Joins the spans of the first `count` lanes into lane 0's. The others' must be empty. Unlike
// warp_fold(), this leaves idle the lanes whose results are not used, since a join writes.
template <typename T, typename Op>
__device__ Span<T> join_lanes(T *out, Span<T> span, unsigned count, Op op) {
#pragma unroll 1
  for (unsigned distance = 1; distance < count; distance *= 2) {
    auto from_above = [=](unsigned word) { return __shfl_down_sync(~0U, word, distance); };
    Span<T> right = shuffle_words(span, from_above);
    if ((threadIdx.x & (2 * distance - 1)) == 0) span = join(out, span, right, op);
  }
  return span;
}

// Joins the spans of lane 0 in the first `count` warps into thread 0's, through a barrier.
template <typename T, typename Op>
__device__ Span<T> join_warps(T *out, Span<T> span, Span<T> *of_warp, unsigned count, Op op) {
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = span;
  __syncthreads();
  if (threadIdx.x >= 32) return span;
  return join_lanes(out, threadIdx.x < count ? of_warp[threadIdx.x] : empty_span(op), count, op);
}

}  // namespace segmented_any

#endif
