// A sample sort: sorts a sample of the keys, cuts the keys into buckets at splitters from that
// sample, in one pass or two, and sorts each bucket in shared memory.
#include <algorithm>
#include <cmath>

#include "ceil_div.cuh"
#include "mix_bits.cuh"
#include "partition.cuh"
#include "sort64.h"
#include "sort_buckets.cuh"

namespace sample_sort {

// ITEMS is the keys in a thread, of a tile and of a full bucket. BLOCKS_PER_SM bounds the
// registers.
struct SmallTile {  // A block fits in 64 KiB of shared memory.
  static constexpr int ITEMS = 9, SLOTS_PER_THREAD = 5, BLOCKS_PER_SM = 2;
};
struct BigTile {  // Two fit in 164 KiB.
  static constexpr int ITEMS = 15, SLOTS_PER_THREAD = 9, BLOCKS_PER_SM = 2;
};

// Buckets are half full on average. With this many sampled keys for each, fewer than one in a
// million overflows.
constexpr uint32_t OVERSAMPLING = 32;
template <class Tuning>
constexpr uint32_t MEAN_BUCKET = BucketSorter<Tuning>::CAPACITY / 2;

// What the rungs vary.
struct Method {
  uint32_t oversampling = OVERSAMPLING;
  bool has_guide = true, interpolates = true;
};

struct Job {
  uint64_t *out;
  const uint64_t *in;
  uint32_t n;
  Coding coding;
};

// Few keys are ranked by comparing all pairs, in one launch. A warp ranks RANKED_PER_WARP keys, and
// its block fetches the others a tile at a time.
constexpr int RANK_THREADS = 256, RANKED_PER_WARP = 4, RANK_ITEMS = 8;
constexpr uint32_t ALWAYS_RANKED = 1024, RANK_TILE = RANK_THREADS * RANK_ITEMS;

static __global__ void __launch_bounds__(RANK_THREADS) rank_all(Job job) {
  __shared__ uint64_t tile[RANK_TILE];
  await_earlier_kernel();
  uint32_t lane = threadIdx.x % 32;
  uint32_t first = (blockIdx.x * RANK_THREADS + threadIdx.x) / 32 * RANKED_PER_WARP;
  uint64_t codes[RANKED_PER_WARP];
  uint32_t ranks[RANKED_PER_WARP] = {};
  for (int r = 0; r < RANKED_PER_WARP; r++) {
    codes[r] = job.coding.encode(job.in[min(first + r, job.n - 1)]);
  }
#pragma unroll 1
  for (uint32_t start = 0; start < job.n; start += RANK_TILE) {
    uint64_t keys[RANK_ITEMS];
    for (int i = 0; i < RANK_ITEMS; i++) {
      keys[i] = job.in[min(start + i * RANK_THREADS + threadIdx.x, job.n - 1)];
    }
    __syncthreads();
    for (int i = 0; i < RANK_ITEMS; i++) {
      tile[i * RANK_THREADS + threadIdx.x] = job.coding.encode(keys[i]);
    }
    __syncthreads();
    uint32_t end = min(start + RANK_TILE, job.n);
#pragma unroll 4
    for (uint32_t i = start + lane; i < end; i += 32) {
      uint64_t other = tile[i - start];
      for (int r = 0; r < RANKED_PER_WARP; r++) {
        ranks[r] += i < first + r ? other <= codes[r] : other < codes[r];
      }
    }
  }
  for (int r = 0; r < RANKED_PER_WARP; r++) {
    uint32_t rank = warp_reduce_sum(ranks[r]);
    if (lane == 0 && first + r < job.n) job.out[rank] = job.coding.decode(codes[r]);
  }
}

// Takes one key from a scrambled place in each of `size` equal stretches, and clears the cursors.
static __global__ void draw_sample(uint64_t *sample, uint32_t size, Job job, uint32_t *cursors,
                                   uint32_t cursor_count) {
  await_earlier_kernel();
  uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= size) return;
  uint64_t jitter = __umul64hi(mix_bits(i), job.n);
  sample[i] = job.coding.encode(job.in[((uint64_t)i * job.n + jitter) / size]);
  for (; i < cursor_count; i += size) cursors[i] = 0;
}

// The first pass makes `coarse` parts. If `fine` exceeds 1, a second cuts each into so many.
struct Fanout {
  uint32_t coarse, fine;

  Fanout(uint32_t n, uint32_t mean_bucket) : coarse(ceil_div(n, mean_bucket)), fine(1) {
    if (coarse <= MOST_PARTS) return;
    uint32_t wanted = std::min<uint32_t>(coarse, MOST_PARTS * MOST_PARTS);
    coarse = (uint32_t)std::ceil(std::sqrt(wanted));
    fine = ceil_div(wanted, coarse);
  }
  uint32_t buckets() const { return coarse * fine; }
};

// The arrays of one sort, as offsets in bytes into its scratch. The sort of its sample comes first,
// so that one's scratch may overlap `spare` and `labels`.
struct Layout {
  size_t drawn, sample, segments, cursors, spare, labels, end = 0;

  Layout(size_t n, size_t sample_size, size_t segment_count) {
    drawn = take(sample_size * sizeof(uint64_t));
    sample = take(sample_size * sizeof(uint64_t));
    segments = take(segment_count * sizeof(Segment));
    cursors = take(2 * segment_count * sizeof(uint32_t));
    spare = take(n * sizeof(uint64_t));
    labels = take(n * sizeof(uint16_t));
  }
  size_t take(size_t bytes) {
    size_t start = end;
    end += ceil_div(bytes, 256) * 256;
    return start;
  }
};

struct Launcher {
  GpuLimits limits;
  Method method;
  cudaStream_t stream;

  template <typename... Parameters, typename... Arguments>
  cudaError_t launch(void (*kernel)(Parameters...), dim3 blocks, int threads, int shared_bytes,
                     Arguments... arguments) const {
    return launch_early(limits, kernel, blocks, threads, shared_bytes, stream, arguments...);
  }

  // Segments differ a little in length, so the grids cover a long one, and blocks loop if need be.
  template <class Tuning>
  cudaError_t partition(Pass pass, uint32_t segments) const {
    using Tile = StagedTile<Tuning::ITEMS>;
    constexpr uint32_t LABEL_BLOCKS_PER_SM = 16;  // Few, as each makes a guide table.
    uint32_t length = segments == 1 ? pass.n : pass.n / segments + pass.n / segments / 16;
    uint32_t label_blocks =
        std::min(ceil_div(length, 2 * LABEL_TILE),
                 ceil_div(LABEL_BLOCKS_PER_SM * (uint32_t)limits.multiprocessors, segments));
    cudaError_t error = launch(label_keys, {label_blocks, segments}, THREADS, 0, pass,
                               method.has_guide ? Labeller::SLOTS : 1);
    if (!error) error = launch(place_parts, {1, segments}, THREADS, 0, pass);
    if (error) return error;
    return launch(move_keys<Tuning>, {ceil_div(length, Tile::KEYS), segments}, THREADS,
                  sizeof(Tile), pass);
  }

  template <class Tuning, class BucketTuning = Tuning>
  cudaError_t sort_in_buckets(Job job, char *scratch) const {
    Fanout fanout(job.n, MEAN_BUCKET<BucketTuning>);
    bool has_two_passes = fanout.fine > 1;
    uint32_t sample_size = fanout.buckets() * method.oversampling;
    uint32_t segment_count = fanout.coarse + (has_two_passes ? fanout.buckets() : 0);
    Layout layout(job.n, sample_size, segment_count);
    auto *drawn = (uint64_t *)(scratch + layout.drawn);
    auto *sample = (uint64_t *)(scratch + layout.sample);
    auto *spare = (uint64_t *)(scratch + layout.spare);
    auto *cursors = (uint32_t *)(scratch + layout.cursors);

    cudaError_t error = launch(draw_sample, ceil_div(sample_size, 256), 256, 0, drawn, sample_size,
                               job, cursors, 2 * segment_count);
    if (!error) error = sort({sample, drawn, sample_size, coding_of(SORT64_UNSIGNED)}, spare);
    Pass pass = {job.in,        has_two_passes ? spare : job.out,
                 job.out,       (uint16_t *)(scratch + layout.labels),
                 nullptr,       job.n,
                 fanout.coarse, (Segment *)(scratch + layout.segments),
                 cursors,       {sample, sample_size, fanout.fine * method.oversampling},
                 job.coding};
    if (!error) error = partition<Tuning>(pass, 1);
    if (!error && has_two_passes) {
      pass.in = spare;
      pass.out = job.out;
      pass.segments = pass.parts;
      pass.parts_per_segment = fanout.fine;
      pass.parts += fanout.coarse;
      pass.cursors += 2 * fanout.coarse;
      pass.splitters.spacing = method.oversampling;
      error = partition<Tuning>(pass, fanout.coarse);
    }
    if (error) return error;
    Buckets buckets = {job.out, spare, pass.parts, pass.splitters, job.coding, method.interpolates};
    return launch(sort_buckets<BucketTuning>, fanout.buckets(), THREADS,
                  sizeof(BucketSorter<BucketTuning>), buckets);
  }

  // Ranking takes n^2 comparisons, and beats five launches up to this many on each multiprocessor.
  bool ranking_suits(uint32_t n) const {
    constexpr double MOST_COMPARISONS_PER_SM = 1.8e5;
    return n <= ALWAYS_RANKED || (double)n * n <= MOST_COMPARISONS_PER_SM * limits.multiprocessors;
  }

  // Big tiles have longer runs and need fewer buckets. But each multiprocessor must get two, and
  // have room for both: one works while the other waits.
  bool big_tiles_suit(uint32_t n) const {
    constexpr int BLOCK_BYTES =  // With what the system reserves.
        std::max(sizeof(StagedTile<BigTile::ITEMS>), sizeof(BucketSorter<BigTile>)) + 2048;
    return n / MEAN_BUCKET<BigTile> >= 2U * limits.multiprocessors &&
           2 * BLOCK_BYTES <= limits.shared_bytes_per_multiprocessor;
  }

  cudaError_t sort(Job job, void *scratch) const {
    if (ranking_suits(job.n)) {
      return launch(rank_all, ceil_div(job.n, RANK_THREADS / 32 * RANKED_PER_WARP), RANK_THREADS, 0,
                    job);
    }
    return big_tiles_suit(job.n) ? sort_in_buckets<BigTile>(job, (char *)scratch)
                                 : sort_in_buckets<SmallTile>(job, (char *)scratch);
  }

  cudaError_t check_and_sort(void *out, const void *in, size_t n, Sort64Type type,
                             void *scratch) const {
    if (n > SORT64_MAX_N || (unsigned)type > SORT64_DOUBLE) return cudaErrorInvalidValue;
    if (n == 0) return cudaSuccess;
    return sort({(uint64_t *)out, (const uint64_t *)in, (uint32_t)n, coding_of(type)}, scratch);
  }
};

}  // namespace sample_sort

using namespace sample_sort;

size_t sort64_scratch(size_t n) {
  if (n <= ALWAYS_RANKED) return 0;
  // Small tiles make the most buckets. Two passes round their number up, by less than `coarse`.
  size_t buckets = ceil_div(n, MEAN_BUCKET<SmallTile>);
  size_t coarse = buckets > MOST_PARTS ? MOST_PARTS : 0;
  return Layout(n, (buckets + coarse) * OVERSAMPLING, buckets + 2 * coarse).end;
}

cudaError_t sort64_for(GpuLimits limits, void *out, const void *in, size_t n, Sort64Type type,
                       void *scratch, cudaStream_t stream) {
  return Launcher{limits, {}, stream}.check_and_sort(out, in, n, type, scratch);
}

cudaError_t sort64(void *out, const void *in, size_t n, Sort64Type type, void *scratch,
                   cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  return sort64_for(limits, out, in, n, type, scratch, stream);
}

cudaError_t sort64_rung(Sort64Rung rung, void *out, const void *in, size_t n, Sort64Type type,
                        void *scratch, cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  Method method = {rung >= SORT64_OVERSAMPLING ? OVERSAMPLING : 1, rung >= SORT64_GUIDE_TABLE,
                   rung >= SORT64_INTERPOLATION};
  return Launcher{limits, method, stream}.check_and_sort(out, in, n, type, scratch);
}
