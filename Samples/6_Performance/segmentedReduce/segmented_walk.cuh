// One warp's walk along its part of the merge path, a chunk of elements at a time.
#ifndef SEGMENTED_WALK_CUH
#define SEGMENTED_WALK_CUH

#include <climits>
#include <type_traits>

#include "merge_path.cuh"
#include "prefetch.cuh"
#include "segmented_span.cuh"
#include "warp_rows.cuh"

namespace segmented_any {

constexpr int VECTORS_PER_LANE = 4;  // Of 16 bytes, in a chunk.
constexpr int MARKS_PER_LANE = 4;    // The offsets that a lane loads at a time.

template <typename T>
using Chunk = WarpRows<T, VECTORS_PER_LANE>;

// A warp's shared memory, with an entry for each element of a chunk.
template <typename T>
struct alignas(16) ChunkNotes {
  T totals[Chunk<T>::ELEMENTS];               // Of its segment, up to and including it.
  unsigned char is_last[Chunk<T>::ELEMENTS];  // In its segment. All 0 between chunks.
};

// A segmented scan: sets notes.totals wherever notes.is_last is set, and clears that. `open` is the
// total of the unfinished segment, before the chunk and after it.
template <typename T, typename Op>
__device__ void scan_chunk(const Chunk<T> &chunk, ChunkNotes<T> &notes, T &open, Op op) {
  constexpr int PER_LANE = Chunk<T>::PER_LANE;
  using Vector = typename Chunk<T>::Vector;
  using Flags = std::conditional_t<PER_LANE == 4, uint32_t,
                                   std::conditional_t<PER_LANE == 2, uint16_t, uint8_t>>;
#pragma unroll
  for (int row = 0; row < Chunk<T>::ROWS; row++) {
    int vector = 32 * row + threadIdx.x % 32;
    Flags flags = ((Flags *)notes.is_last)[vector];
    auto is_last = [=](int k) { return (flags & 0xFFU << 8 * k) != 0; };
    Vector values = chunk.rows[row];

    T after_last = is_last(0) ? op.identity() : values.at[0];
    for (int k = 1; k < PER_LANE; k++) {
      after_last = is_last(k) ? op.identity() : op(after_last, values.at[k]);
    }
    T total = scan_lanes_with_restarts(after_last, __ballot_sync(~0U, flags), open, op);
    for (int k = 0; k < PER_LANE; k++) {
      values.at[k] = op(total, values.at[k]);
      total = is_last(k) ? op.identity() : values.at[k];
    }
    if (flags) {
      ((Vector *)notes.totals)[vector] = values;
      ((Flags *)notes.is_last)[vector] = 0;
    }
  }
}

struct Run {
  int first, count;
};

// Flags the last element of each segment that ends in the chunk that starts at `first`, from
// `segment` on. Returns the first segment that does not end there. Long runs of empty segments are
// leapt over, and `gap` gets the longest.
template <typename T, typename EndOf>
__device__ int flag_ends(ChunkNotes<T> &notes, EndOf end_of, int segment, int last_segment,
                         int first, Run &gap) {
  int lane = threadIdx.x % 32, stop = first + Chunk<T>::ELEMENTS;
  while (true) {
    int ends[MARKS_PER_LANE], tried = segment + 32 * MARKS_PER_LANE;
    for (int i = 0; i < MARKS_PER_LANE; i++) ends[i] = end_of(segment + 32 * i + lane);
    for (int end : ends) {
      if (end <= stop && end > 0) notes.is_last[end - 1 - first] = 1;
      segment += __popc(__ballot_sync(~0U, end <= stop));
    }
    if (segment < tried) return segment;
    int latest = from_lane(ends[MARKS_PER_LANE - 1], 31);
    if (latest > from_lane(ends[0], 0)) continue;
    int empty[1];
    search_by_warp(empty, last_segment - segment,
                   [&](int, int i) { return end_of(segment + i) == latest; });
    if (empty[0] > gap.count) gap = {segment, empty[0]};
    segment += empty[0];
  }
}

// Writes the segments that lie wholly between the two cuts. Lane 0 gets what is left.
template <typename T, typename Op>
__device__ Span<T> walk(T *out, const T *in, const int *offsets, MergeCut from, MergeCut to,
                        ChunkNotes<T> &notes, Op op) {
  constexpr int NEVER = INT_MAX, OFFSETS_PER_SECTOR = 8;
  int lane = threadIdx.x % 32;
  // Elements are counted from the warp's first one. Segments that end in another warp's part never
  // end here.
  in += from.element;
  int count = to.element - from.element;
  auto end_of = [&](int segment) {
    return segment < to.segment ? offsets[segment + 1] - from.element : NEVER;
  };

  Span<T> span = empty_span(op);
  if (from.segment < to.segment) span.head_segment = from.segment;
  int segment = from.segment;  // The first that has not ended.
  int next_end = end_of(segment);
  int first = -Chunk<T>::lead(in);  // Chunks start on cache lines.
  do {
    int stop = first + Chunk<T>::ELEMENTS;
    Chunk<T> chunk;
    chunk.load(in, count, first, op.identity());
    if (next_end > stop) {  // The chunk lies inside one segment.
      T total = Chunk<T>::finish_total(chunk.accumulate(op.identity(), op), op);
      span.tail = op(span.tail, from_lane(total, 0));
    } else {
      Run gap = {segment, 0};
      int ended = flag_ends(notes, end_of, segment, to.segment, first, gap);
      next_end = end_of(ended);
      // The next chunk is likely to need as many offsets again.
      int later = ended + 32 * MARKS_PER_LANE + OFFSETS_PER_SECTOR * lane;
      if (later < to.segment && OFFSETS_PER_SECTOR * (lane - 1) < ended - segment) {
        prefetch_to_l2(offsets + later);
      }
      __syncwarp();
      scan_chunk(chunk, notes, span.tail, op);
      __syncwarp();

      // A lane for each of those segments picks up its total, so that the stores are coalesced.
#pragma unroll 2
      for (int place = segment + lane; place < ended - gap.count; place += 32) {
        int mine = place < gap.first ? place : place + gap.count;
        int begin = max(offsets[mine] - from.element, 0), end = offsets[mine + 1] - from.element;
        T total = begin < end ? notes.totals[end - 1 - first] : op.identity();
        if (mine == from.segment) {
          span.head = total;
        } else {
          out[mine] = total;
        }
      }
#pragma unroll 1
      for (int i = lane; i < gap.count; i += 32) out[gap.first + i] = op.identity();
      __syncwarp();
      segment = ended;
    }
    first = stop;
  } while (first < count);
  return span;
}

}  // namespace segmented_any

#endif
