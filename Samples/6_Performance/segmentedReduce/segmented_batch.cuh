// A warp reduces a batch of neighbouring segments, and each lane gets the results of a few.
#ifndef SEGMENTED_BATCH_CUH
#define SEGMENTED_BATCH_CUH

#include <algorithm>
#include <type_traits>

#include "segmented_folds.cuh"
#include "segmented_span.cuh"
#include "warp_rows.cuh"

namespace segmented_any {

constexpr int VECTORS_PER_LANE = 4;  // Of 16 bytes, in a chunk.

template <typename T>
using Chunk = WarpRows<T, VECTORS_PER_LANE>;

// Rows of 32 segments, of which a lane has one each.
template <typename T, int ROWS>
struct Batch {
  int begin, end;  // Of all its elements.
  int begins[ROWS], ends[ROWS];
  T totals[ROWS];
};

// A warp's shared memory, with an entry for each element of a chunk. One more stands for every
// place outside the chunk, which spares the branches: its total is the identity.
template <typename T>
struct alignas(16) ChunkNotes {
  static constexpr unsigned OUTSIDE = Chunk<T>::ELEMENTS;

  T totals[OUTSIDE + 1];                           // Of its segment, up to and including it.
  alignas(16) unsigned char is_last[OUTSIDE + 1];  // In its segment. All 0 between chunks.

  template <typename Op>
  __device__ void prepare(Op op) {
    for (int i = threadIdx.x % 32; i < OUTSIDE / 16; i += 32) ((uint4 *)is_last)[i] = {};
    if (threadIdx.x % 32 == 0) totals[OUTSIDE] = op.identity();
  }

  // That of the element before `end`, in the chunk that starts at `first`.
  __device__ static unsigned entry_before(int end, int first) {
    return min(unsigned(end - 1 - first), OUTSIDE);
  }
};

// A segmented scan of the first `rows`: sets notes.totals wherever notes.is_last is set, and clears
// that. `open` is the total of the unfinished segment, before the chunk and after it.
template <typename T, typename Op>
__device__ void scan_chunk(const Chunk<T> &chunk, int rows, ChunkNotes<T> &notes, T &open, Op op) {
  constexpr int PER_LANE = Chunk<T>::PER_LANE;
  using Vector = typename Chunk<T>::Vector;
  using Flags = std::conditional_t<PER_LANE == 4, uint32_t,
                                   std::conditional_t<PER_LANE == 2, uint16_t, uint8_t>>;
#pragma unroll
  for (int row = 0; row < Chunk<T>::ROWS; row++) {
    if (row >= 2 && row >= rows) break;  // Two with no branch between them overlap.
    int vector = 32 * row + threadIdx.x % 32;
    Flags flags = ((Flags *)notes.is_last)[vector];
    auto is_last = [=](int k) { return (flags & 0xFFU << 8 * k) != 0; };
    Vector values = chunk.rows[row];
    for (int k = 1; k < PER_LANE; k++) {
      if (!is_last(k - 1)) values.at[k] = op(values.at[k - 1], values.at[k]);
    }
    T after_last = is_last(PER_LANE - 1) ? op.identity() : values.at[PER_LANE - 1];
    T earlier = scan_lanes_with_restarts(after_last, __ballot_sync(~0U, flags), open, op);
    for (int k = 0; k < PER_LANE; k++) {
      bool goes_on_from_earlier = (flags & ((1U << 8 * k) - 1)) == 0;
      if (goes_on_from_earlier) values.at[k] = op(earlier, values.at[k]);
    }
    if (flags) {
      ((Vector *)notes.totals)[vector] = values;
      ((Flags *)notes.is_last)[vector] = 0;
    }
  }
}

// For segments of any length. The lanes flag their segments' last elements, the chunk is scanned,
// and they pick up their totals. `in` has `elements` in all.
template <typename T, int ROWS, typename Op>
__device__ void reduce_by_scans(Batch<T, ROWS> &batch, const T *in, int elements,
                                ChunkNotes<T> &notes, Op op) {
  constexpr int OUTSIDE = ChunkNotes<T>::OUTSIDE;
  for (int row = 0; row < ROWS; row++) {
    batch.totals[row] = op.identity();
    if (batch.begins[row] == batch.ends[row]) batch.ends[row] = -OUTSIDE;  // In no chunk.
  }
  // Chunks start on cache lines. A flag cuts off what comes before the batch.
  int first = batch.begin - Chunk<T>::lead(in + batch.begin);
  if (threadIdx.x % 32 == 0) notes.is_last[notes.entry_before(batch.begin, first)] = 1;
  T open = op.identity();
  do {
    int rows = ceil_div(batch.end - first, Chunk<T>::PER_ROW);
    Chunk<T> chunk;
    chunk.load(in, elements, first, op.identity(), rows);
    unsigned entries[ROWS], least = first < batch.begin ? 0 : OUTSIDE;
    for (int row = 0; row < ROWS; row++) {
      entries[row] = notes.entry_before(batch.ends[row], first);
      least = min(least, entries[row]);
    }
    if (__all_sync(~0U, least == OUTSIDE)) {  // The chunk lies inside one segment.
      T total = Chunk<T>::finish_total(chunk.accumulate(op.identity(), op), op);
      open = op(open, from_lane(total, 0));
    } else {
      for (unsigned entry : entries) notes.is_last[entry] = 1;
      __syncwarp();
      scan_chunk(chunk, rows, notes, open, op);
      __syncwarp();
      for (int row = 0; row < ROWS; row++) {
        batch.totals[row] = op(batch.totals[row], notes.totals[entries[row]]);
      }
    }
    first += Chunk<T>::ELEMENTS;
  } while (first < batch.end);
}

constexpr int MOST_FOR_LANE = 4;  // Elements in a segment. Up to here, lanes need no scan.

// The elements of each segment that a lane then loads at a time: there are registers for 64 bytes.
template <typename T, int ROWS>
constexpr int IN_FLIGHT = std::clamp<int>(64 / (ROWS * sizeof(T)), 1, MOST_FOR_LANE);

template <typename T, int ROWS, typename Op>
__device__ void reduce_batch(Batch<T, ROWS> &batch, const T *in, int elements, ChunkNotes<T> &notes,
                             Op op) {
  if (__all_sync(~0U, longest_of(batch.begins, batch.ends) <= MOST_FOR_LANE)) {
    fold_by_lane<IN_FLIGHT<T, ROWS>>(batch.totals, in, batch.begins, batch.ends, op);
  } else {
    reduce_by_scans(batch, in, elements, notes, op);
  }
}

}  // namespace segmented_any

#endif
