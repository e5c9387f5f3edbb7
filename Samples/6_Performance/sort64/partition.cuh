// One pass of the sample sort, which cuts each segment into smaller ones at its splitters. Three
// kernels label and count the keys, find where each label's keys start, and move them there.
#ifndef PARTITION_CUH
#define PARTITION_CUH

#include "block_prefix.cuh"
#include "early_launch.cuh"
#include "sample_sort_parts.cuh"

namespace sample_sort {

// Label 2p is for the keys of part p, which lie strictly between two splitters. Label 2p + 1 is for
// those that equal the splitter after it: they need no more sorting, however many they are.
// Thread p looks after both.
constexpr int MOST_PARTS = THREADS, LABELS = 2 * MOST_PARTS;

// Block (x, y) of each kernel works on segment y.
struct Pass {
  const uint64_t *in;
  uint64_t *out;     // For the parts.
  uint64_t *sorted;  // For the keys that equal a splitter.
  uint16_t *labels;
  const Segment *segments;  // Null in the first pass, whose one segment is all n keys.
  uint32_t n, parts_per_segment;
  Segment *parts;
  uint32_t
      *cursors;  // For each segment and label: 0, then its count, then where its next key goes.
  Splitters splitters;
  Coding coding;

  __device__ Segment segment() const { return segments ? segments[blockIdx.y] : Segment{0, n}; }
  __device__ uint32_t first_part() const { return blockIdx.y * parts_per_segment; }
  __device__ uint32_t *own_cursors() const { return cursors + 2 * first_part(); }
};

// Finds a code's label by binary search. A guide table shortens the search: it tells which
// splitters share the code's slot, and for evenly spread keys that is one or none.
struct Labeller {
  static constexpr int SLOTS = 4 * THREADS;
  struct alignas(4) Span {
    uint16_t begin, end;
  };
  uint64_t splitters[MOST_PARTS];
  Span guide[SLOTS];

  // For the whole block, once `count` splitters are in place.
  __device__ void make_guide(Interpolation slots, uint32_t count) {
    constexpr int OWN = SLOTS / THREADS;
    auto splitters_before = [&](uint32_t slot) {
      uint32_t low = 0, high = count;
      while (low < high) {
        uint32_t middle = (low + high) / 2;
        bool is_before = slots.slot_of(splitters[middle]) < slot;
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
      }
      return (uint16_t)low;
    };
    uint16_t begin = splitters_before(threadIdx.x * OWN);
#pragma unroll 1
    for (uint32_t slot = threadIdx.x * OWN; slot < (threadIdx.x + 1) * OWN; slot++) {
      uint16_t end = splitters_before(slot + 1);
      guide[slot] = {begin, end};
      begin = end;
    }
  }

  __device__ uint32_t label_of(uint64_t code, Interpolation slots) const {
    Span span = guide[slots.slot_of(code)];
    uint32_t low = span.begin, high = span.end;
    while (low < high) {
      uint32_t middle = (low + high) / 2;
      uint64_t splitter = splitters[middle];
      if (splitter == code) return 2 * middle + 1;
      low = splitter < code ? middle + 1 : low;
      high = splitter < code ? high : middle;
    }
    return 2 * low;
  }
};

constexpr int LABEL_ITEMS = 4, LABEL_TILE = LABEL_ITEMS * THREADS;

// With one slot, the guide table tells nothing.
static __global__ void __launch_bounds__(THREADS, 2) label_keys(Pass pass, uint32_t guide_slots) {
  __shared__ Labeller labeller;
  __shared__ uint32_t counts[LABELS];
  await_earlier_kernel();
  Segment segment = pass.segment();
  if (blockIdx.x * LABEL_TILE >= segment.count) return;
  uint32_t first_part = pass.first_part(), parts = pass.parts_per_segment;
  Interpolation slots(pass.splitters.start_of(first_part),
                      pass.splitters.start_of(first_part + parts), guide_slots);
  if (threadIdx.x < parts) {
    labeller.splitters[threadIdx.x] = pass.splitters.start_of(first_part + threadIdx.x + 1);
  }
  counts[threadIdx.x] = counts[THREADS + threadIdx.x] = 0;
  __syncthreads();
  labeller.make_guide(slots, parts - 1);
  __syncthreads();

  for (uint32_t i = blockIdx.x * LABEL_TILE + threadIdx.x; i < segment.count;
       i += gridDim.x * LABEL_TILE) {
    const uint64_t *in = pass.in + segment.first + i;
    uint16_t *labels = pass.labels + segment.first + i;
    uint32_t left = segment.count - i;
    uint64_t keys[LABEL_ITEMS];
#pragma unroll
    for (int r = 0; r < LABEL_ITEMS; r++) keys[r] = r * THREADS < left ? in[r * THREADS] : 0;
#pragma unroll
    for (int r = 0; r < LABEL_ITEMS; r++) {
      if (r * THREADS >= left) break;
      uint32_t label = labeller.label_of(pass.coding.encode(keys[r]), slots);
      labels[r * THREADS] = label;
      atomicAdd(&counts[label], 1);
    }
  }
  __syncthreads();
  for (uint32_t label = threadIdx.x; label < 2 * parts; label += THREADS) {
    if (counts[label]) atomicAdd(&pass.own_cursors()[label], counts[label]);
  }
}

static __global__ void __launch_bounds__(THREADS) place_parts(Pass pass) {
  await_earlier_kernel();
  bool has_part = threadIdx.x < pass.parts_per_segment;
  uint32_t *cursors = pass.own_cursors() + 2 * threadIdx.x;
  uint32_t between = has_part ? cursors[0] : 0, equal = has_part ? cursors[1] : 0;
  uint32_t first = pass.segment().first + sum_of_lower_threads(between + equal);
  if (!has_part) return;
  pass.parts[pass.first_part() + threadIdx.x] = {first, between};
  cursors[0] = first;
  cursors[1] = first + between;
}

// A tile of keys in the order of their labels, so that each label's are written as one run.
template <int ITEMS>
struct StagedTile {
  static constexpr int KEYS = ITEMS * THREADS;
  uint64_t keys[KEYS];
  uint16_t labels[KEYS];
  uint32_t starts[LABELS];  // First the labels' counts.
  uint32_t shifts[LABELS];  // How far each label's keys move from `keys` to the output.
};

// The order within a part does not matter. So atomics give the keys their places in the tile, and
// the runs theirs in the output: no tile waits for another.
template <class Tuning>
__global__ void __launch_bounds__(THREADS, Tuning::BLOCKS_PER_SM) move_keys(Pass pass) {
  constexpr int ITEMS = Tuning::ITEMS, KEYS = ITEMS * THREADS;
  extern __shared__ uint64_t dynamic_shared[];
  auto &tile = *reinterpret_cast<StagedTile<ITEMS> *>(dynamic_shared);
  await_earlier_kernel();
  Segment segment = pass.segment();
  uint32_t between_label = 2 * threadIdx.x, equal_label = between_label + 1;

  for (uint32_t done = blockIdx.x * KEYS; done < segment.count; done += gridDim.x * KEYS) {
    uint32_t first = segment.first + done + threadIdx.x;
    int left = (int)(segment.count - done - threadIdx.x);
    uint32_t tickets[ITEMS];  // A key's label, and above it the key's rank among its like.
    uint64_t keys[ITEMS];
    const uint16_t *labels = pass.labels + first;
    const uint64_t *in = pass.in + first;
#pragma unroll
    for (int r = 0; r < ITEMS; r++) tickets[r] = r * THREADS < left ? labels[r * THREADS] : 0;
#pragma unroll
    for (int r = 0; r < ITEMS; r++) keys[r] = r * THREADS < left ? in[r * THREADS] : 0;
    tile.starts[between_label] = tile.starts[equal_label] = 0;
    __syncthreads();
#pragma unroll
    for (int r = 0; r < ITEMS; r++) {
      if (r * THREADS < left) tickets[r] += LABELS * atomicAdd(&tile.starts[tickets[r]], 1);
    }
    __syncthreads();

    uint32_t between = tile.starts[between_label], equal = tile.starts[equal_label];
    uint32_t between_place = between ? atomicAdd(&pass.own_cursors()[between_label], between) : 0;
    uint32_t equal_place = equal ? atomicAdd(&pass.own_cursors()[equal_label], equal) : 0;
    uint32_t start = sum_of_lower_threads(between + equal);
    tile.starts[between_label] = start;
    tile.starts[equal_label] = start + between;
    __syncthreads();
#pragma unroll
    for (int r = 0; r < ITEMS; r++) {
      if (r * THREADS >= left) break;
      uint32_t label = tickets[r] % LABELS, place = tile.starts[label] + tickets[r] / LABELS;
      tile.keys[place] = keys[r];
      tile.labels[place] = label;
    }
    tile.shifts[between_label] = between_place - start;
    tile.shifts[equal_label] = equal_place - (start + between);
    __syncthreads();
#pragma unroll
    for (int r = 0; r < ITEMS; r++) {
      if (r * THREADS >= left) break;
      uint32_t i = r * THREADS + threadIdx.x, label = tile.labels[i];
      (label % 2 ? pass.sorted : pass.out)[i + tile.shifts[label]] = tile.keys[i];
    }
  }
}

}  // namespace sample_sort

#endif
