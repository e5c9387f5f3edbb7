// The last step of the sample sort: a block sorts each bucket where it lies.
#ifndef SORT_BUCKETS_CUH
#define SORT_BUCKETS_CUH

#include "block_merge_sort.cuh"
#include "block_prefix.cuh"
#include "early_launch.cuh"
#include "sample_sort_parts.cuh"

namespace sample_sort {

struct Buckets {
  uint64_t *keys, *spare;
  const Segment *segments;
  Splitters splitters;
  Coding coding;
  bool interpolates;
};

// A block's shared memory, and the two ways to sort in it.
template <class Tuning>
struct BucketSorter {
  static constexpr int ITEMS = Tuning::ITEMS, CAPACITY = ITEMS * THREADS;
  static constexpr int OWN_SLOTS = Tuning::SLOTS_PER_THREAD, SLOTS = OWN_SLOTS * THREADS;
  // Ranking compares a key with all in its slot. With more than this many, merging is cheaper.
  static constexpr uint32_t MOST_IN_SLOT = 32;
  static_assert(OWN_SLOTS % 2 == 1, "an odd stride puts the threads' slots in different banks");

  uint64_t codes[CAPACITY];
  uint32_t starts[SLOTS + 1];  // First the slots' counts.

  __device__ void sort_by_merging(uint64_t *keys, uint32_t count, Coding coding) {
    for (uint32_t i = threadIdx.x; i < count; i += THREADS) codes[i] = coding.encode(keys[i]);
    __syncthreads();
    block_merge_sort<ITEMS>(codes, count);
    for (uint32_t i = threadIdx.x; i < count; i += THREADS) keys[i] = coding.decode(codes[i]);
  }

  // A counting sort into about as many slots as keys, after which each key is ranked among the few
  // in its slot. Returns false, with the keys unchanged, if a slot is crowded.
  __device__ bool sort_by_interpolating(uint64_t *keys, uint32_t count, Coding coding,
                                        Interpolation slots) {
    int left = (int)(count - threadIdx.x);
    uint64_t mine[ITEMS];
    uint32_t *own_starts = starts + threadIdx.x * OWN_SLOTS;
#pragma unroll
    for (int r = 0; r < ITEMS; r++) {
      mine[r] = r * THREADS < left ? (keys + threadIdx.x)[r * THREADS] : 0;
    }
    for (int s = 0; s < OWN_SLOTS; s++) own_starts[s] = 0;
    __syncthreads();
#pragma unroll
    for (int r = 0; r < ITEMS; r++) {
      if (r * THREADS >= left) break;
      mine[r] = coding.encode(mine[r]);
      atomicAdd(&starts[slots.slot_of(mine[r])], 1);
    }
    __syncthreads();

    uint32_t total = 0, most = 0;
    for (int s = 0; s < OWN_SLOTS; s++) total += own_starts[s], most = max(most, own_starts[s]);
    uint32_t end = sum_of_lower_threads(total);
    for (int s = 0; s < OWN_SLOTS; s++) own_starts[s] = end += own_starts[s];
    if (threadIdx.x == 0) starts[SLOTS] = count;
    if (__syncthreads_or(most > MOST_IN_SLOT)) return false;
#pragma unroll
    for (int r = 0; r < ITEMS; r++) {  // Each slot fills from its end, down to its start.
      if (r * THREADS >= left) break;
      codes[atomicSub(&starts[slots.slot_of(mine[r])], 1) - 1] = mine[r];
    }
    __syncthreads();

    for (uint32_t i = threadIdx.x; i < count; i += THREADS) {
      uint64_t code = codes[i];
      uint32_t slot = slots.slot_of(code), start = starts[slot], stop = starts[slot + 1], place = i;
#pragma unroll 1
      for (uint32_t other = start; other < i; other++) place -= codes[other] > code;
#pragma unroll 1
      for (uint32_t other = i + 1; other < stop; other++) place += codes[other] < code;
      keys[place] = coding.decode(code);
    }
    return true;
  }
};

// For a bucket that exceeds shared memory, which takes an unlucky sample. Merges its sorted runs in
// pairs: a key's place is its place in its run, plus the keys of the other run that precede it.
static __device__ void merge_runs(uint64_t *keys, uint64_t *spare, uint32_t count, uint32_t run,
                                  Coding coding) {
  for (; run < count; run *= 2) {
    for (uint32_t i = threadIdx.x; i < count; i += THREADS) spare[i] = coding.encode(keys[i]);
    __syncthreads();
    for (uint32_t i = threadIdx.x; i < count; i += THREADS) {
      uint32_t own_start = i / run * run, other_start = (i / run ^ 1) * run;
      uint32_t low = other_start, high = min(other_start + run, count);
      uint64_t code = spare[i];
      while (low < high) {
        uint32_t middle = (low + high) / 2;
        bool precedes = middle < i ? spare[middle] <= code : spare[middle] < code;
        low = precedes ? middle + 1 : low;
        high = precedes ? high : middle;
      }
      keys[min(own_start, other_start) + (i - own_start) + (low - other_start)] =
          coding.decode(code);
    }
    __syncthreads();
  }
}

template <class Tuning>
__global__ void __launch_bounds__(THREADS, Tuning::BLOCKS_PER_SM) sort_buckets(Buckets buckets) {
  using Sorter = BucketSorter<Tuning>;
  extern __shared__ uint64_t dynamic_shared[];
  auto &sorter = *reinterpret_cast<Sorter *>(dynamic_shared);
  await_earlier_kernel();
  auto [first, count] = buckets.segments[blockIdx.x];
  Interpolation slots(buckets.splitters.start_of(blockIdx.x),
                      buckets.splitters.start_of(blockIdx.x + 1), Sorter::SLOTS);
  uint64_t *keys = buckets.keys + first;
  if (count <= 1) return;
  if (buckets.interpolates && count <= Sorter::CAPACITY &&
      sorter.sort_by_interpolating(keys, count, buckets.coding, slots)) {
    return;
  }
  for (uint32_t done = 0; done < count; done += Sorter::CAPACITY) {
    sorter.sort_by_merging(keys + done, min(count - done, Sorter::CAPACITY), buckets.coding);
    __syncthreads();
  }
  merge_runs(keys, buckets.spare + first, count, Sorter::CAPACITY, buckets.coding);
}

}  // namespace sample_sort

#endif
