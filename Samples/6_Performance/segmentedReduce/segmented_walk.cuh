// One warp's walk along its part of the merge path, a chunk of elements at a time.
#ifndef SEGMENTED_WALK_CUH
#define SEGMENTED_WALK_CUH

#include <climits>
#include <type_traits>

#include "merge_path.cuh"
#include "segmented_span.cuh"
#include "warp_rows.cuh"

#ifndef VECS
#define VECS 4
#endif
#ifndef AHEAD
#define AHEAD 1
#endif
#ifndef MARKS
#define MARKS 4
#endif

namespace segmented_any {

constexpr int VECTORS_PER_LANE = VECS;  // Of 16 bytes, in a chunk.
constexpr int MARKS_PER_LANE = MARKS;   // The offsets that a lane loads at a time.

template <typename T>
using Chunk = WarpRows<T, VECTORS_PER_LANE>;

// A warp's shared memory, with an entry for each element of a chunk.
template <typename T>
struct alignas(16) ChunkNotes {
  T totals[Chunk<T>::ELEMENTS];               // Of its segment, up to and including it.
  unsigned char is_last[Chunk<T>::ELEMENTS];  // In its segment. All 0 between chunks.
};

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

// Writes the segments that lie wholly between the two cuts. Lane 0 gets what is left.
template <typename T, typename Op>
__device__ Span<T> walk(T *out, const T *in, const int *offsets, MergeCut from, MergeCut to,
                        ChunkNotes<T> &notes, Op op) {
  constexpr int NEVER = INT_MAX;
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
#if AHEAD == 1
  Chunk<T> next;
  next.load(in, count, first, op.identity());
#endif
  do {
    int stop = first + Chunk<T>::ELEMENTS;
#if AHEAD == 1
    Chunk<T> chunk = next;
    if (stop < count) next.load(in, count, stop, op.identity());
#else
    Chunk<T> chunk;
    chunk.load(in, count, first, op.identity());
#if AHEAD == 2
    if (int i = stop + lane * (Chunk<T>::ELEMENTS / 32); i < count) asm volatile("prefetch.global.L2 [%0];" ::"l"(in + i));
#endif
#endif
    if (next_end > stop) {  // The chunk lies inside one segment.
      T total = Chunk<T>::finish_total(chunk.accumulate(op.identity(), op), op);
      span.tail = op(span.tail, from_lane(total, 0));
    } else {
      // Flag the last element of each segment that ends here, and count those segments.
      int ended = segment;
      for (bool more = true; more;) {
        int ends[MARKS_PER_LANE], tried = ended + 32 * MARKS_PER_LANE;
        for (int i = 0; i < MARKS_PER_LANE; i++) ends[i] = end_of(ended + 32 * i + lane);
        for (int end : ends) {
          if (end <= stop && end > 0) notes.is_last[end - 1 - first] = 1;
          ended += __popc(__ballot_sync(~0U, end <= stop));
        }
        more = ended == tried;
      }
      next_end = end_of(ended);
#ifndef NOPF
      if (int later = ended + 32 * MARKS_PER_LANE + 8 * lane; later < min(to.segment, ended + 32 * MARKS_PER_LANE + ended - segment + 8)) {
        asm volatile("prefetch.global.L2 [%0];" ::"l"(offsets + later));
      }
#endif
      __syncwarp();
      scan_chunk(chunk, notes, span.tail, op);
      __syncwarp();

      // A lane for each of those segments picks up its total, so that the stores are coalesced.
#pragma unroll 2
      for (int mine = segment + lane; mine < ended; mine += 32) {
        int begin = max(offsets[mine] - from.element, 0), end = offsets[mine + 1] - from.element;
        T total = begin < end ? notes.totals[end - 1 - first] : op.identity();
        if (mine == from.segment) {
          span.head = total;
        } else {
          out[mine] = total;
        }
      }
      __syncwarp();
      segment = ended;
    }
    first = stop;
  } while (first < count);
  return span;
}

}  // namespace segmented_any

#endif
