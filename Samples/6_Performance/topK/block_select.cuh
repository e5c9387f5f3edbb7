// A block finds the k least entries of a row. It looks for a bound that at least k of them meet,
// but few more; gathers those in shared memory; and sorts them. grid_select.cuh lets a whole grid
// take the same steps on one row.
#ifndef BLOCK_SELECT_CUH
#define BLOCK_SELECT_CUH

#include "block_merge_sort.cuh"
#include "block_prefix.cuh"
#include "entry_bins.cuh"
#include "group_maxima.cuh"

namespace top_k_kernels {

// Shared memory has room for this many candidates for each thread, or in their place for the bins
// of a histogram. Blocks have a power of two of threads.
constexpr int CANDIDATES_PER_THREAD = 5, BINS_PER_THREAD = 4, MOST_SELECT_THREADS = 1024;
static_assert(BINS_PER_THREAD * sizeof(uint32_t) <= CANDIDATES_PER_THREAD * sizeof(Entry));

// With a pyramid, the list of the groups to read follows the candidates.
constexpr size_t select_shared_bytes(size_t threads, bool has_pyramid) {
  return threads * CANDIDATES_PER_THREAD * (sizeof(Entry) + (has_pyramid ? sizeof(uint32_t) : 0));
}

// The quads that a thread loads at a time, in a pass for maxima and in one for entries. More
// would spill.
#if __CUDA_ARCH__ >= 1000
constexpr int MAXIMA_BATCH = 2, ENTRY_BATCH = 1;
#elif __CUDA_ARCH__ > 800 && __CUDA_ARCH__ < 900
constexpr int MAXIMA_BATCH = 4, ENTRY_BATCH = 2;
#else
constexpr int MAXIMA_BATCH = 4, ENTRY_BATCH = 4;
#endif

// The quads of a row that are still in the running: all, or those of the listed groups.
template <typename Blocks>
struct Source {
  Row row;
  uint32_t quad_count;
  const uint32_t *groups;  // Or null.
  int quad_bits;           // A group has 2^quad_bits quads.

  __device__ uint32_t quad_number(uint32_t i) const {
    return groups ? groups[i >> quad_bits] << quad_bits | (i & ((1 << quad_bits) - 1)) : i;
  }

  // The threads share them out, and each has BATCH loads in flight.
  template <int BATCH, typename Visit>
  __device__ void for_each_quad(Visit visit) const {
    uint32_t threads = Blocks::threads();
    for (uint32_t first = Blocks::thread(); first < quad_count; first += BATCH * threads) {
      uint32_t numbers[BATCH];
      float4 quads[BATCH];
#pragma unroll
      for (int b = 0; b < BATCH; b++) {
        if (first + b * threads >= quad_count) break;
        numbers[b] = quad_number(first + b * threads);
        quads[b] = row.quad(numbers[b]);
      }
#pragma unroll
      for (int b = 0; b < BATCH; b++) {
        if (first + b * threads >= quad_count) break;
        visit(quads[b], numbers[b]);
      }
    }
  }

  // Most elements fail at the first comparison, of floats, and never become entries.
  template <typename Visit>
  __device__ void for_each_entry_up_to(Entry bound, Visit visit) const {
    // Beyond the bound's position, a tie with it is not enough.
    float up_to_it = value_of(bound), beyond_it = value_of(make_entry(code_of(bound) - 1, 0));
    for_each_quad<ENTRY_BATCH>([&](float4 quad, uint32_t number) {
      float least_value = 4 * number <= position_of(bound) ? up_to_it : beyond_it;
      if (largest(quad) < least_value) return;
      const float values[] = {quad.x, quad.y, quad.z, quad.w};
#pragma unroll
      for (int i = 0; i < 4; i++) {
        if (values[i] < least_value) continue;
        Entry entry = make_entry(code_of(values[i]), 4 * number + i);
        if (entry <= bound && row.has(4 * number + i)) visit(entry);
      }
    });
  }
};

// Gives lane i the warp's value of rank i, by a bitonic sort.
__device__ inline uint32_t sorted_across_warp(uint32_t value) {
  uint32_t lane = threadIdx.x % 32;
#pragma unroll
  for (int run = 2; run <= 32; run *= 2) {
#pragma unroll
    for (int distance = run / 2; distance > 0; distance /= 2) {
      uint32_t other = __shfl_xor_sync(~0U, value, distance == run / 2 ? run - 1 : distance);
      value = lane & distance ? max(value, other) : min(value, other);
    }
  }
  return value;
}

constexpr int TRIES = 4;  // Of bound_of_best_warps().

struct Notes {
  uint32_t first_code, last_code;    // For note_ends().
  uint32_t best_code, bound_code;    // For first_bound().
  uint32_t bin, before_bin, in_bin;  // For narrow().
  uint32_t gathered;
  uint32_t vouched[TRIES][32];  // For bound_of_best_warps().
};

// The blocks that share a row put together what each has found. A block alone has nothing to do.
struct OneBlock {
  static constexpr bool IS_GRID = false;
  static __device__ uint32_t row() { return blockIdx.x; }
  static __device__ uint32_t thread() { return threadIdx.x; }
  static __device__ uint32_t threads() { return blockDim.x; }
  __device__ uint4 join_bins(uint4 own) { return own; }
  __device__ uint32_t join_candidates(Entry *, uint32_t count) { return count; }
};

// A block's shared memory, and the steps that work on it. All threads take each step together.
template <typename Blocks>
struct Selector {
  Blocks &blocks;
  Notes &notes;
  Entry *candidates;
  uint32_t k;

  __device__ uint32_t capacity() const { return CANDIDATES_PER_THREAD * blockDim.x; }
  // Sorting this many candidates costs less than another pass to get rid of some.
  __device__ uint32_t few_enough() const { return min(k + k / 2 + 32, capacity()); }
  // Beyond this many, gathering them again with a better bound pays.
  __device__ uint32_t most_to_sort() const {
    return Blocks::IS_GRID ? capacity() : min(max(4 * few_enough(), 384), capacity());
  }

  // The worst of a row's first k entries is a bound, and so is the worst of its last k. That is
  // useless on a random row, but all that a sorted, constant or masked one needs.
  __device__ void note_ends(Row row) const {
    if (threadIdx.x == 0) notes.first_code = notes.last_code = 0;
    __syncthreads();
    uint32_t first = 0, last = 0;
    // The last warps have least to do in the pass that follows.
    for (uint32_t i = blockDim.x - 1 - threadIdx.x; i < k; i += blockDim.x) {
      first = max(first, code_of(row.origin[row.begin + i]));
      last = max(last, code_of(row.origin[row.end - 1 - i]));
    }
    if (first == 0) return;  // This thread had none.
    atomicMax(&notes.first_code, first);
    atomicMax(&notes.last_code, last);
  }

  // After a barrier, that bound for the row's groups of 2^bits. Fewer than k of those may meet it.
  __device__ Entry bound_of_ends(Row row, int bits) const {
    auto group_of = [=](uint64_t position) { return uint32_t(position >> bits); };
    return min(make_entry(notes.first_code, group_of(row.begin + k - 1)),
               make_entry(notes.last_code, group_of(row.end - 1)));
  }

  // A first bound, from one pass that only keeps maxima. It also notes the best code. Each thread
  // vouches for one element, with its best. Or it vouches for four, with the least of the maxima of
  // its quads' x, y, z and w, which gives a loose bound. Returns whether few entries are likely to
  // meet the bound.
  __device__ bool first_bound(const Source<Blocks> &source, Entry &bound) const {
    if (threadIdx.x == 0) {
      notes.best_code = WORST_CODE;
      notes.bound_code = Blocks::IS_GRID ? 0 : code_of(-INFINITY);
    }
    float4 most = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    source.template for_each_quad<MAXIMA_BATCH>([&](float4 quad, uint32_t) {
      most = {larger(most.x, quad.x), larger(most.y, quad.y), larger(most.z, quad.z),
              larger(most.w, quad.w)};
    });
    __syncthreads();
    uint32_t best = code_of(largest(most));
    uint32_t for_four =
        max(max(code_of(most.x), code_of(most.y)), max(code_of(most.z), code_of(most.w)));
    atomicMin(&notes.best_code, best);

    // If all warps vouch for equal parts of k, each needs `share` of its threads.
    uint32_t busy_warps = max(min(Blocks::threads(), source.quad_count) / 32, 1);
    bool is_tight = ceil_div(k, busy_warps) <= 20;
    uint32_t threads = is_tight ? k : ceil_div(k, 4), share = ceil_div(threads, busy_warps);
    uint32_t sorted = sorted_across_warp(is_tight ? best : for_four);
    if constexpr (Blocks::IS_GRID) {  // The worst that any of thousands of warps needs is loose.
      if (threadIdx.x % 32 == min(share, 32) - 1 && Blocks::thread() / 32 < busy_warps) {
        atomicMax(&notes.bound_code, share <= 32 ? sorted : code_of(-INFINITY));
      }
      __syncthreads();
      blocks.join_codes(notes);
      is_tight = false;
    } else {
      for (int mask = 1; mask < 32; mask *= 2) {
        for_four = max(for_four, __shfl_xor_sync(~0U, for_four, mask));
      }
      // The best of a random row are spread over all warps, and those of a sorted one over few.
      bound_of_best_warps({{sorted, share, threads},
                           {sorted, 2 * share, threads},
                           {sorted, threads, threads},
                           {for_four, 32, ceil_div(k, 4)}});
      // If far more threads meet the bound than had to, it is a tie.
      uint32_t met = __syncthreads_count(best <= notes.bound_code);
      if (met > 4 * k + 96 || (met == blockDim.x && met >= 2 * threads)) is_tight = false;
    }
    bound = min(bound, make_entry(notes.bound_code, source.row.end - 1));
    return is_tight;
  }

  // One way to a bound: the best warps vouch with their first lanes, until there are enough
  // threads.
  struct Try {
    uint32_t vouched;  // No lower lane's is greater.
    uint32_t lanes, threads;
  };

  __device__ void bound_of_best_warps(const Try (&tries)[TRIES]) const {
    uint32_t warp = threadIdx.x / 32, lane = threadIdx.x % 32, bound = WORST_CODE;
#pragma unroll
    for (int i = 0; i < TRIES; i++) {
      if (lane + 1 == min(tries[i].lanes, 32)) notes.vouched[i][warp] = tries[i].vouched;
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < TRIES; i++) {
      uint32_t own = notes.vouched[i][warp];
      bool is_as_good = lane < blockDim.x / 32 && notes.vouched[i][lane] <= own;
      uint32_t threads = min(tries[i].lanes, 32) * __popc(__ballot_sync(~0U, is_as_good));
      if (threads >= tries[i].threads) bound = min(bound, own);
    }
    if (lane == 0) atomicMin(&notes.bound_code, bound);
    __syncthreads();
  }

  // Radix select. Each pass makes a histogram of the range, and keeps only the bin that holds the
  // k-th entry. Returns a bound that no more than `most` entries meet.
  __device__ Entry narrow(const Source<Blocks> &source, Entry bound, uint32_t most) const {
    Range range = {make_entry(notes.best_code, 0), bound};
    auto *bins = (uint32_t *)candidates;
    auto *own_bins = (uint4 *)bins + threadIdx.x;
    static_assert(sizeof *own_bins == BINS_PER_THREAD * sizeof *bins);
    for (uint32_t before_range = 0;;) {
      EntryBins binning(range, source.row.end - 1, BINS_PER_THREAD * blockDim.x);
      *own_bins = {0, 0, 0, 0};
      __syncthreads();
      source.for_each_entry_up_to(range.bound, [&](Entry entry) {
        if (entry >= range.best) atomicAdd(&bins[binning.bin_of(entry)], 1);
      });
      __syncthreads();
      uint4 joined = blocks.join_bins(*own_bins);
      const uint32_t counts[] = {joined.x, joined.y, joined.z, joined.w};
      uint32_t before =
          before_range + sum_of_lower_threads(counts[0] + counts[1] + counts[2] + counts[3]);
#pragma unroll
      for (int i = 0; i < BINS_PER_THREAD; before += counts[i++]) {
        if (before >= k || before + counts[i] < k) continue;
        notes.bin = BINS_PER_THREAD * threadIdx.x + i;
        notes.before_bin = before, notes.in_bin = counts[i];
      }
      __syncthreads();
      range = binning.range_of(notes.bin);
      before_range = notes.before_bin;
      if (before_range + notes.in_bin <= most) return range.bound;
    }
  }

  // Makes candidates of the entries up to `bound`. Returns their number, which may exceed
  // capacity().
  __device__ uint32_t gather(const Source<Blocks> &source, Entry bound) const {
    if (threadIdx.x == 0) notes.gathered = 0;
    __syncthreads();
    source.for_each_entry_up_to(bound, [&](Entry entry) {
      uint32_t place = atomicAdd(&notes.gathered, 1);
      if (place < capacity()) candidates[place] = entry;
    });
    __syncthreads();
    return blocks.join_candidates(candidates, notes.gathered);
  }

  // Few candidates are ranked by comparing all pairs, which needs only two barriers.
  __device__ void sort(uint32_t count) const {
    constexpr uint32_t MOST_RANKED = 256;
    if (count > min(blockDim.x, MOST_RANKED)) {
      return block_merge_sort<CANDIDATES_PER_THREAD>(candidates, count);
    }
    Entry mine = 0;
    uint32_t rank = 0;
    if (threadIdx.x < count) {
      mine = candidates[threadIdx.x];
#pragma unroll 8
      for (uint32_t i = 0; i < count; i++) rank += candidates[i] < mine;
    }
    __syncthreads();
    if (threadIdx.x < count) candidates[rank] = mine;
    __syncthreads();
  }
};

// Descends the pyramid: each level's candidates are the groups to read in the next. Without
// `uses_thread_maxima`, it is a plain radix select. It ends with finish(candidates, count, begin),
// for a row that starts at position `begin`. One block has sorted the candidates by then, and a
// grid has not.
template <typename Blocks, typename Finish>
__device__ void descend(Blocks blocks, uint32_t k, const Pyramid &pyramid, bool uses_thread_maxima,
                        Finish finish) {
  extern __shared__ uint4 select_shared[];
  __shared__ Notes notes;
  Selector<Blocks> selector = {blocks, notes, (Entry *)select_shared, k};
  auto *groups = (uint32_t *)(selector.candidates + selector.capacity());

  auto row_of = [&](int level) { return pyramid.levels[level].row(Blocks::row()); };
  // Only where the ends add little to the work.
  bool uses_ends = pyramid.depth > 0 || (Blocks::IS_GRID && pyramid.levels[0].length > 8 * k);
  if (uses_ends) selector.note_ends(row_of(0));

  Row top = row_of(pyramid.depth);
  Source<Blocks> source = {top, top.quads(), nullptr, pyramid.group_bits - 2};
  Entry bound = make_entry(code_of(-INFINITY), top.end - 1);
  // Whether so few entries are likely to meet the bound that they can be gathered at once.
  bool is_tight = !Blocks::IS_GRID && top.end - top.begin <= selector.few_enough();
  if (!is_tight && uses_thread_maxima) {
    is_tight = selector.first_bound(source, bound);
  } else {
    if (threadIdx.x == 0) notes.best_code = code_of(NAN);
    __syncthreads();
  }

  uint32_t count = 0;
  for (int level = pyramid.depth;; level--) {
    if (uses_ends) {
      Entry of_ends = selector.bound_of_ends(row_of(0), level * pyramid.group_bits);
      if (of_ends <= bound) bound = of_ends, is_tight = true;
    }
    bool is_ranked_later = Blocks::IS_GRID && level == 0;
    uint32_t loose_code = code_of(bound);
    for (;; is_tight = false) {  // Twice, if the bound only seemed tight.
      uint32_t most = is_ranked_later ? selector.capacity() : selector.few_enough();
      if (!is_tight) bound = selector.narrow(source, bound, most);
      count = selector.gather(source, bound);
      if (count <= selector.most_to_sort()) break;
    }
    if (level == 0) break;

    // A sort leaves k groups, and the best bound for the next level.
    if (is_tight && !Blocks::IS_GRID ? count >= k : count > selector.few_enough()) {
      selector.sort(count);
      count = k;
      bound = selector.candidates[k - 1];
    }
    // If narrowing found no better value, the row is full of ties, and so is the next level.
    is_tight = is_tight || code_of(bound) != loose_code;
    for (uint32_t i = threadIdx.x; i < count; i += blockDim.x) {
      groups[i] = position_of(selector.candidates[i]);
    }
    __syncthreads();
    source = {row_of(level - 1), count << source.quad_bits, groups, source.quad_bits};
    // Each of those groups has an element that meets the bound, if that reaches to its group's end.
    uint64_t group_end = ((uint64_t)position_of(bound) + 1) << pyramid.group_bits;
    bound = make_entry(code_of(bound), min(group_end, (uint64_t)source.row.end) - 1);
  }
  if (!Blocks::IS_GRID) selector.sort(count);
  finish(selector.candidates, count, source.row.begin);
}

// A block for each row.
static __global__ void __launch_bounds__(MOST_SELECT_THREADS, 1)
    select_in_block(Job job, GRID_CONSTANT const Pyramid pyramid, bool uses_thread_maxima) {
  await_earlier_kernel();
  auto finish = [&](const Entry *candidates, uint32_t, uint32_t begin) {
    for (uint32_t rank = threadIdx.x; rank < job.k; rank += blockDim.x) {
      job.put(blockIdx.x, rank, position_of(candidates[rank]) - begin);
    }
  };
  descend(OneBlock{}, job.k, pyramid, uses_thread_maxima, finish);
}

}  // namespace top_k_kernels

#endif
