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

// A scan across the lanes that starts anew in each lane of the mask `restarts`. `open` comes before
// lane 0, and is replaced by what lane 31 ends with. Returns what comes before this lane.
template <typename T, typename Op>
__device__ T scan_lanes_with_restarts(T value, unsigned restarts, T &open, Op op) {
  int lane = threadIdx.x % 32;
  int lanes_since_restart = __clz(restarts << (31 - lane));  // 32 if there was none.
  int reach = min(lanes_since_restart, lane);
#pragma unroll
  for (int distance = 1; distance < 32; distance *= 2) {
    T lower = from_lower_lane(value, distance);
    if (distance <= reach) value = op(lower, value);
  }
  if (lanes_since_restart > lane) value = op(open, value);
  T earlier = from_lower_lane(value, 1);
  if (lane == 0) earlier = open;
  open = from_lane(value, 31);
  return earlier;
}

// Joins the spans of all lanes at once. Every lane gets the result.
template <typename T, typename Op>
__device__ Span<T> join_lanes(T *out, Span<T> span, Op op) {
  bool has_mark = span.head_segment != NO_SEGMENT;
  unsigned marked = __ballot_sync(~0U, has_mark);
  int first_marked = marked ? __ffs(marked) - 1 : 0;
  T tail = op.identity();
  T across = op(scan_lanes_with_restarts(span.tail, marked, tail, op), span.head);
  if (has_mark && threadIdx.x % 32 != first_marked) out[span.head_segment] = across;
  return {from_lane(across, first_marked), tail, from_lane(span.head_segment, first_marked)};
}

// Joins the spans of lane 0 in the first `count` warps into thread 0's, through a barrier.
template <typename T, typename Op>
__device__ Span<T> join_warps(T *out, Span<T> span, Span<T> *of_warp, unsigned count, Op op) {
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = span;
  __syncthreads();
  if (threadIdx.x >= 32) return span;
  return join_lanes(out, threadIdx.x < count ? of_warp[threadIdx.x] : empty_span(op), op);
}

}  // namespace segmented_any

#endif
