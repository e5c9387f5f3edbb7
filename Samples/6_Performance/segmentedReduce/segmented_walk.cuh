// One warp's walk along its part of the merge path: a batch of segments at a time, or one by one if
// they are few and long.
#ifndef SEGMENTED_WALK_CUH
#define SEGMENTED_WALK_CUH

#include "merge_path.cuh"
#include "prefetch.cuh"
#include "segmented_batch.cuh"
#include "segmented_reduce.h"
#include "stream_out.cuh"

namespace segmented_any {

// A warp's shared memory.
template <typename T>
struct WalkNotes {
  ChunkNotes<T> chunk;
  Span<T> span;  // Kept here to spare registers.

  template <typename Op>
  __device__ void prepare(Op op) {
    chunk.prepare(op);
    if (threadIdx.x % 32 == 0) span = empty_span(op);
    __syncwarp();
  }
};

// Calls visit(row) for each row in which this lane's segment is among the batch's first `count`.
template <int ROWS, typename Visit>
__device__ void for_rows(int count, Visit visit) {
  if (count >= 32 * ROWS) {  // The usual case needs no comparisons.
    for (int row = 0; row < ROWS; row++) visit(row);
    return;
  }
  for (int row = 0; row < ROWS; row++) {
    if (32 * row < count - int(threadIdx.x % 32)) visit(row);
  }
}

// The batch that starts at a cut. No segment goes on beyond `to`: the tail counts as one, and those
// after it are empty.
template <typename T, int ROWS>
__device__ Batch<T, ROWS> batch_at(MergeCut at, MergeCut to, const int *offsets) {
  int lane = threadIdx.x % 32;
  const int *my_ends = offsets + (at.segment + 1 + lane);
  Batch<T, ROWS> batch;
  for (int &end : batch.ends) end = to.element;
  for_rows<ROWS>(to.segment - at.segment, [&](int row) { batch.ends[row] = my_ends[32 * row]; });
  for (int row = 0; row < ROWS; row++) {
    int of_row_before = row ? batch.ends[row - 1] : at.element;
    batch.begins[row] = from_lane(lane == 31 ? of_row_before : batch.ends[row], (lane + 31) % 32);
  }
  batch.begin = at.element;
  batch.end = from_lane(batch.ends[ROWS - 1], 31);
  return batch;
}

// The first segment from a cut on that is not empty, or `last`. The search reads few offsets.
__device__ inline int end_of_gap(MergeCut at, int last, const int *offsets) {
  int empty[1];
  search_by_warp(empty, last - at.segment,
                 [=](int, int i) { return offsets[at.segment + 1 + i] == at.element; });
  return at.segment + empty[0];
}

// Moves `at` on to segment `end`, over empty ones, which get the identity. The head has it already.
template <typename T, typename Op>
__device__ void leap_to(int end, MergeCut &at, T *out, int head_segment, Op op) {
  int first = max(at.segment, head_segment + 1), lane = threadIdx.x % 32;
#pragma unroll 1
  for (int empty = first - Chunk<T>::lead(out + first) + lane; empty < end; empty += 32) {
    if (empty >= first) stream_out(out + empty, op.identity());
  }
  at.segment = end;
}

// Moves `at` on, until no elements are left before `to`, or fewer marks than LEAST_MARKS.
template <int ROWS, int LEAST_MARKS, typename T, typename Op>
__device__ void walk_by_batches(T *out, const T *in, Segments segments, int head_segment,
                                MergeCut &at, MergeCut to, WalkNotes<T> &notes, Op op) {
  constexpr int PER_PREFETCH = ceil_div(64, sizeof(T));
  int lane = threadIdx.x % 32;
  while (at.element < to.element && to.segment - at.segment >= LEAST_MARKS) {
    // The first elements travel along with the offsets.
    int marks = to.segment - at.segment, ahead = lane * PER_PREFETCH;
    if (ahead < min(32 * ROWS, to.element - at.element)) {
      prefetch_to_l2(in + (at.element + ahead));
    }
    Batch<T, ROWS> batch = batch_at<T, ROWS>(at, to, segments.offsets);
    if (batch.end == batch.begin) {
      leap_to(end_of_gap(at, to.segment, segments.offsets), at, out, head_segment, op);
      continue;
    }
    reduce_batch(batch, in, segments.elements, notes.chunk, op);
    T *mine = out + (at.segment + lane);
    for_rows<ROWS>(marks, [&](int row) {
      if (row == 0 && at.segment + lane == head_segment) {
        notes.span.head = batch.totals[0];
      } else {
        stream_out(mine + 32 * row, batch.totals[row]);
      }
    });
    if (marks < 32 * ROWS) {
      for (int row = 0; row < ROWS; row++) {
        if (32 * row + lane == marks) notes.span.tail = batch.totals[row];
      }
    }
    at = {at.segment + min(marks, 32 * ROWS), batch.end};
  }
}

template <typename T, typename Op>
__device__ void walk_by_segments(T *out, const T *in, const int *offsets, MergeCut from,
                                 MergeCut to, WalkNotes<T> &notes, Op op) {
#pragma unroll 1
  for (MergeCut at = from; at.segment <= to.segment;) {
    bool is_tail = at.segment == to.segment;
    int end = is_tail ? to.element : offsets[at.segment + 1];
    T total = fold_by_warp(in + at.element, end - at.element, op);
    T *place = is_tail                      ? &notes.span.tail
               : at.segment == from.segment ? &notes.span.head
                                            : out + at.segment;
    if (threadIdx.x % 32 == 0) *place = total;
    at = {at.segment + 1, end};
  }
}

#if __CUDA_ARCH__ == 900
constexpr bool HAS_ROOM_FOR_MORE_ROWS = true;
#else
constexpr bool HAS_ROOM_FOR_MORE_ROWS = false;  // Registers would spill.
#endif

// Writes the segments that lie wholly between the two cuts, and returns what is left.
template <typename T, typename Op>
__device__ Span<T> walk(T *out, const T *in, Segments segments, MergeCut from, MergeCut to,
                        WalkNotes<T> &notes, Op op) {
  // A usual batch has half as many segments as a chunk has elements. Each row costs time in every
  // chunk, so the last few segments take fewer. Tiny ones need more, to keep loads in flight.
  constexpr int CHUNK = Chunk<T>::ELEMENTS, ROWS = ceil_div(CHUNK, 64);
  constexpr int FEWER_ROWS = ceil_div(ROWS, 4), MORE_ROWS = ROWS * 3 / 2;
  int marks = to.segment - from.segment, elements = to.element - from.element;
  if (marks > 0 && threadIdx.x % 32 == 0) notes.span.head_segment = from.segment;
  if (marks <= elements / CHUNK) {
    walk_by_segments(out, in, segments.offsets, from, to, notes, op);
  } else {
    MergeCut at = from;
    if (HAS_ROOM_FOR_MORE_ROWS && marks > elements / 4) {
      walk_by_batches<MORE_ROWS, 32 * ROWS>(out, in, segments, from.segment, at, to, notes, op);
    }
    walk_by_batches<ROWS, 32 * FEWER_ROWS>(out, in, segments, from.segment, at, to, notes, op);
    walk_by_batches<FEWER_ROWS, 0>(out, in, segments, from.segment, at, to, notes, op);
    leap_to(to.segment, at, out, from.segment, op);
  }
  __syncwarp();
  return notes.span;
}

}  // namespace segmented_any

#endif
