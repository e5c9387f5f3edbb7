// The last rungs use merge path to give every block the same amount of work, wherever the rows
// begin and end.
//
// Picture the entries in one list, with a mark after each row. That list is cut at equal steps into
// tiles, so neither a huge row nor a run of empty ones can overload one (Merrill and Garland,
// 2016).
#include <algorithm>

#include "ceil_div.cuh"
#include "prefetch.cuh"
#include "spmv.h"
#include "warp_reduce.cuh"

constexpr int THREADS = 256;
constexpr int SLACK = 96;     // A cut moves back by up to this many entries, to keep a row whole.
constexpr int LONG_ROW = 32;  // With more entries than this for each of its lanes.
static_assert(THREADS % 32 == 0, "padded() is applied to THREADS and to threadIdx.x apart");

namespace {

// Where a tile begins. The plan has one for each tile, and one for the end.
struct alignas(16) Cut {
  int row, entry;
  int row_start, row_stop;  // The cut splits its row if row_start < entry. The rest is for that.
  int first_tile, pieces;
  // All 0 between products. A mailbox holds a tag and the sum of a piece: [1] for the piece after
  // the cut, and [0] for the one before, if that is the row's first.
  unsigned arrivals;
  unsigned long long mailboxes[2];
};

}  // namespace

// Row r's mark has place row_starts[r + 1] + r in the list. A binary search counts those before
// each cut.
static __global__ void find_cuts(Cut *cuts, int tiles, int step, SpmvMatrix a) {
  int tile = blockIdx.x * blockDim.x + threadIdx.x;
  if (tile > tiles) return;
  int place = tile * step, low = 0, high = a.rows;
  while (low < high) {
    int row = low + (high - low) / 2;
    if (a.row_starts[row + 1] + row < place) {
      low = row + 1;
    } else {
      high = row;
    }
  }
  int start = a.row_starts[low], stop = a.row_starts[min(low + 1, a.rows)], entry = place - low;
  if (low == a.rows || entry - start <= SLACK) entry = start;
  int first_tile = (start + low + SLACK) / step, last_tile = (stop + low) / step;
  cuts[tile] = {low, entry, start, stop, first_tile, last_tile - first_tile + 1, 0, {0, 0}};
}

// A warp hands in one piece of a split row. Pieces form groups of 32, and the warp that completes a
// group adds it up and hands that in, as a piece of a larger group. So the order of the additions
// is fixed, and no block waits for one that has yet to run. `cuts` begins at the first piece.
static __device__ void join_pieces(float *y, float sum, Cut *cuts, int piece, int pieces) {
  auto mailbox = [&](int p) -> volatile unsigned long long * {
    return p ? &cuts[p].mailboxes[1] : &cuts[1].mailboxes[0];
  };
  int lane = threadIdx.x % 32;
  if (pieces == 2) {  // One trip to L2 will do: whoever finds the other's sum adds it.
    if (lane > 0) return;
    unsigned long long mail = atomicExch(cuts[1].mailboxes, 1ULL << 32 | __float_as_uint(sum));
    if (!mail) return;
    *y = sum + __uint_as_float((unsigned)mail);
    cuts[1].mailboxes[0] = 0;
    return;
  }
  for (int level = 0; pieces > 1 << level; level += 5) {
    int first = piece & ~((32 << level) - 1);
    int members = min(((pieces - 1 - first) >> level) + 1, 32);
    if (members > 1) {
      unsigned *arrivals = &cuts[first + (1 << level)].arrivals, earlier = 0;
      unsigned long long tag = level + 1;  // A mailbox serves on several levels.
      if (lane == 0) {
        *mailbox(piece) = tag << 32 | __float_as_uint(sum);
        earlier = atomicInc(arrivals, members - 1);  // The last one sets it back to 0.
      }
      if (__shfl_sync(~0U, earlier, 0) < members - 1) return;
      // All sums have been sent. To wait for any that is still on its way costs less than a fence.
      unsigned long long mail = 0;
      if (lane < members) {
        while (mail >> 32 != tag) mail = *mailbox(first + (lane << level));
        *mailbox(first + (lane << level)) = 0;
      }
      sum = warp_reduce_sum(__uint_as_float((unsigned)mail));
    }
    piece = first;
  }
  if (lane == 0) *y = sum;
}

// One float of padding in 32, or rows of an even length would start in the same few banks. The
// first such float holds a zero.
static __device__ unsigned padded(unsigned i) { return i + i / 32; }
constexpr int ZERO_SLOT = 32;

// The sum of the products from `from` up to `to`, by a whole warp.
static __device__ float warp_sum_of(const float *products, int from, int to) {
  int first = from + threadIdx.x % 32;
  const float *next = products + padded(first);
  float sum = 0;
#pragma unroll 1
  for (int left = to - first; left > 0; left -= 6 * 32, next += 6 * padded(32)) {
    for (int k = 0; k < 6; k++) {
      if (k * 32 < left) sum += next[k * padded(32)];
    }
  }
  return warp_reduce_sum(sum);
}

// Gives the first of each `lanes` lanes the sum of their row. The whole warp helps with a long one.
static __device__ float row_sum(const float *products, int from, int to, int lanes) {
  int lane = threadIdx.x % 32, lane_in_row = lane & (lanes - 1);
  bool is_long = to - from > LONG_ROW * lanes;
  // The warp takes its long rows one after another, each in the time that a lane needs for about 16
  // entries. Where there are many, they are better summed side by side.
  int long_lanes = __popc(__ballot_sync(~0U, is_long));
  is_long = is_long && to - from > 16 * long_lanes;
  float sum = 0;
#pragma unroll 1
  for (int i = is_long ? to : from + lane_in_row; i < to;) {  // With four loads in flight.
    for (int k = 0; k < 4; k++, i += lanes) sum += products[i < to ? padded(i) : ZERO_SLOT];
  }
#pragma unroll 1
  for (int mask = 1; mask < lanes; mask *= 2) sum += __shfl_xor_sync(~0U, sum, mask);
  unsigned owners = __ballot_sync(~0U, is_long && lane_in_row == 0);
  for (; owners; owners &= owners - 1) {
    int owner = __ffs(owners) - 1;
    int long_from = __shfl_sync(~0U, from, owner), long_to = __shfl_sync(~0U, to, owner);
    float long_sum = warp_sum_of(products, long_from, long_to);
    if (lane == owner) sum = long_sum;
  }
  return sum;
}

// sm_80 and sm_90 hold 2048 threads if each has 32 registers. On sm_100 that limit would spill.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900
constexpr int RESIDENT_BLOCKS = 2048 / THREADS;
#else
constexpr int RESIDENT_BLOCKS = 1024 / THREADS;
#endif

template <int ITEMS>
static __global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    multiply(float *y, SpmvMatrix a, const float *x, Cut *cuts) {
  __shared__ float products[THREADS * ITEMS / 32 * 33];
  int tile = blockIdx.x;
  // The tile's entries are begin to end, and its whole rows first_row to end_row.
  int begin = cuts[tile].entry, end = cuts[tile + 1].entry, base = begin & ~31;
  int first_row = cuts[tile].row + (cuts[tile].row_start < begin), end_row = cuts[tile + 1].row;

  // The fewer rows the tile has, the more lanes share each: a power of 2, up to a warp.
  int log_lanes = max(0, min(5, __clz(end_row - first_row - 1) - __clz(THREADS - 1)));
  int row = first_row + (threadIdx.x >> log_lanes);
  auto start_of = [&](int r) { return __ldg(a.row_starts + (unsigned)min(r, end_row)); };
  int start = start_of(row), stop = start_of(row + 1);
  // The starts of any further rows come as far as L2 meanwhile, a sector for each thread.
  if (int later = first_row + THREADS + 8 * threadIdx.x; later <= end_row) {
    prefetch_to_l2(a.row_starts + later);
  }

  // First the products, with no regard for rows. The matrix is read once, and __ldcs() tells the
  // caches to drop it first, which leaves them to x.
  if (begin < end) {
    unsigned columns[ITEMS];
    float values[ITEMS];
    for (int k = 0; k < ITEMS; k++) {
      unsigned i = min(base + threadIdx.x + k * THREADS, (unsigned)end - 1);
      if (k == 0) i = max(i, (unsigned)begin);
      columns[k] = __ldcs(a.columns + i);
      values[k] = __ldcs(a.values + i);
    }
    __syncwarp();  // Keeps the compiler from waiting for some loads before it has started all.
    for (int k = 0; k < ITEMS; k++) values[k] *= __ldg(x + columns[k]);
    for (int k = 0; k < ITEMS; k++) products[padded(threadIdx.x) + k * padded(THREADS)] = values[k];
  }
  if (threadIdx.x == 0) products[ZERO_SLOT] = 0;
  __syncthreads();

  // Then the sums of the whole rows.
  int lanes = 1 << log_lanes, row_in_warp = threadIdx.x % 32 >> log_lanes;
  while (row - row_in_warp < end_row) {
    float sum = row_sum(products, start - base, stop - base, lanes);
    if ((threadIdx.x & (lanes - 1)) == 0 && row < end_row) y[row] = sum;
    row += THREADS >> log_lanes;
    if (row - row_in_warp < end_row) start = start_of(row), stop = start_of(row + 1);
  }

  // The last two warps, which had the least to do, take the rows that the tile's two cuts split.
  // Both may split the same one.
  int side = (int)(threadIdx.x / 32) - (THREADS / 32 - 2);
  if (side < 0) return;
  const Cut cut = cuts[tile + side];
  if (cut.row_start == cut.entry || (side == 1 && cut.row_start < begin)) return;
  float sum =
      warp_sum_of(products, max(cut.row_start, begin) - base, min(cut.row_stop, end) - base);
  join_pieces(y + cut.row, sum, cuts + cut.first_tile, tile - cut.first_tile, cut.pieces);
}

constexpr int FEW_ITEMS = 4, MANY_ITEMS = 8;

// A block loads THREADS * items entries: a step, the slack, and up to 32 to start on a cache line.
static int least_tiles(SpmvMatrix a, int items) {
  return ceil_div(a.rows + a.nonzeros, THREADS * items - SLACK - 32);
}

namespace {

struct Tiling {
  int items, step, tiles;
};

}  // namespace

static Tiling tiling_for(GpuLimits limits, SpmvMatrix a) {
  // Small tiles spread a small matrix over the GPU, and end sooner. Once they no longer fit on it
  // all together, large ones do better, with more loads in flight.
  int sms = limits.multiprocessors, resident = sms * limits.threads_per_multiprocessor / THREADS;
  int items = least_tiles(a, FEW_ITEMS) <= resident ? FEW_ITEMS : MANY_ITEMS;
  // Shorter steps give all multiprocessors the same number of tiles, which is under twice as many.
  int tiles = least_tiles(a, items), size = a.rows + a.nonzeros;
  if (tiles > sms) tiles = ceil_div(tiles, sms) * sms;
  int step = std::max(ceil_div(size, tiles), SLACK + 1);
  return {items, step, ceil_div(size, step)};
}

size_t spmv_plan_bytes(SpmvMatrix a) { return sizeof(Cut) * 2 * least_tiles(a, FEW_ITEMS); }

cudaError_t spmv_plan_for(GpuLimits limits, void *plan, SpmvMatrix a, cudaStream_t stream) {
  auto [items, step, tiles] = tiling_for(limits, a);
  find_cuts<<<tiles / THREADS + 1, THREADS, 0, stream>>>((Cut *)plan, tiles, step, a);
  return cudaGetLastError();
}

cudaError_t spmv_for(GpuLimits limits, float *y, SpmvMatrix a, const float *x, void *plan,
                     cudaStream_t stream) {
  auto [items, step, tiles] = tiling_for(limits, a);
  auto kernel = items == FEW_ITEMS ? multiply<FEW_ITEMS> : multiply<MANY_ITEMS>;
  kernel<<<tiles, THREADS, 0, stream>>>(y, a, x, (Cut *)plan);
  return cudaGetLastError();
}

cudaError_t spmv_plan(void *plan, SpmvMatrix a, cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  return spmv_plan_for(limits, plan, a, stream);
}

cudaError_t spmv(float *y, SpmvMatrix a, const float *x, void *plan, cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  return spmv_for(limits, y, a, x, plan, stream);
}

cudaError_t spmv_tiles(float *y, SpmvMatrix a, const float *x, void *plan, cudaStream_t stream) {
  if (cudaError_t error = spmv_plan(plan, a, stream)) return error;
  return spmv(y, a, x, plan, stream);
}
