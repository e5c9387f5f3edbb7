// A block sorts keys in its shared memory, in a time that hardly depends on their values.
#ifndef DEVICE_BLOCK_MERGE_SORT_CUH
#define DEVICE_BLOCK_MERGE_SORT_CUH

#include <cstdint>

namespace block_merge {

// Sorts registers by a fixed network of comparisons: Batcher's merge exchange.
template <int ITEMS>
__device__ void sort_in_thread(uint64_t (&keys)[ITEMS]) {
#pragma unroll
  for (int level = 0; 1 << level < ITEMS; level++) {  // Merges runs of 2^level keys.
#pragma unroll
    for (int step = level; step >= 0; step--) {
#pragma unroll
      for (int low = 0; low < ITEMS; low++) {
        int high = low + (1 << step);
        bool in_same_merge = low >> (level + 1) == high >> (level + 1);
        bool is_low_side = (low >> step & 1) == (step != level);
        if (high >= ITEMS || !in_same_merge || !is_low_side) continue;
        uint64_t a = keys[low], b = keys[high];
        keys[low] = a < b ? a : b;
        keys[high] = a < b ? b : a;
      }
    }
  }
}

// The merge path: how many of the `outputs` smallest keys of two sorted runs come from run a.
__device__ inline unsigned taken_from_a(const uint64_t *a, unsigned a_count, const uint64_t *b,
                                        unsigned b_count, unsigned outputs) {
  unsigned low = outputs - min(outputs, b_count), high = min(outputs, a_count);
  while (low < high) {
    unsigned middle = (low + high) / 2;
    bool takes_middle = a[middle] <= b[outputs - 1 - middle];
    low = takes_middle ? middle + 1 : low;
    high = takes_middle ? high : middle;
  }
  return low;
}

// Of the merge of the runs keys[start..middle) and keys[middle..end), gets the ITEMS keys that
// belong at `first`. The greatest key stands in for those past the end.
template <int ITEMS>
__device__ void merge_part(uint64_t (&merged)[ITEMS], const uint64_t *keys, unsigned start,
                           unsigned middle, unsigned end, unsigned first) {
  unsigned taken =
      taken_from_a(keys + start, middle - start, keys + middle, end - middle, first - start);
  unsigned a = start + taken, b = middle + (first - a);
  uint64_t head_a = a < middle ? keys[a] : UINT64_MAX, head_b = b < end ? keys[b] : UINT64_MAX;
#pragma unroll
  for (uint64_t &key : merged) {
    bool takes_a = head_a <= head_b;
    key = takes_a ? head_a : head_b;
    a += takes_a, b += !takes_a;
    unsigned next = takes_a ? a : b;
    uint64_t head = next < (takes_a ? middle : end) ? keys[next] : UINT64_MAX;
    head_a = takes_a ? head : head_a;
    head_b = takes_a ? head_b : head;
  }
}

}  // namespace block_merge

// Puts keys[0..count) in rising order. The array has room for ITEMS keys for each thread, and what
// lies past `count` is lost. All threads call, after a barrier; it ends with one.
template <int ITEMS>
__device__ void block_merge_sort(uint64_t *keys, unsigned count) {
  static_assert(ITEMS % 2 == 1, "an odd stride puts the threads' keys in different banks");
  unsigned first = threadIdx.x * ITEMS;
  bool has_keys = first < count;
  uint64_t mine[ITEMS];
  if (has_keys) {
#pragma unroll
    for (int i = 0; i < ITEMS; i++) mine[i] = first + i < count ? keys[first + i] : UINT64_MAX;
    block_merge::sort_in_thread(mine);
  }
  for (unsigned threads_in_run = 1;; threads_in_run *= 2) {
    if (has_keys) {
#pragma unroll
      for (int i = 0; i < ITEMS; i++) keys[first + i] = mine[i];
    }
    __syncthreads();
    unsigned run = threads_in_run * ITEMS;
    if (run >= count) return;
    unsigned start = (threadIdx.x & ~(2 * threads_in_run - 1)) * ITEMS;
    unsigned middle = min(start + run, count), end = min(start + 2 * run, count);
    if (has_keys) block_merge::merge_part(mine, keys, start, middle, end, first);
    __syncthreads();
  }
}

#endif
