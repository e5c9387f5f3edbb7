// The last rungs use merge path to give every block the same amount of work, wherever the rows
// begin and end.
//
// Picture the entries in one list, with a mark after each row. That list is cut at equal steps into
// tiles, so neither a huge row nor a run of empty ones can overload one (Merrill and Garland,
// 2016).
#include <algorithm>

#include "ceil_div.cuh"
#include "early_launch.cuh"
#include "prefetch.cuh"
#include "spmv.h"
#include "spmv_pieces.cuh"
#include "warp_reduce.cuh"

using namespace spmv_pieces;

constexpr int THREADS = 256;
constexpr int SLACK = 96;     // A cut moves back by up to this many entries, to keep a row whole.
constexpr int LONG_ROW = 32;  // With more entries than this for each of its lanes.
static_assert(THREADS % 32 == 0, "padded() is applied to THREADS and to threadIdx.x apart");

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

constexpr int FEW_ITEMS = 4, MANY_ITEMS = 8;

template <int ITEMS>
static __global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    multiply(float *y, SpmvMatrix a, const float *x, Cut *cuts, int tiles) {
  __shared__ float products[THREADS * ITEMS / 32 * 33];
  __shared__ int absent_at[2];
  int tile = blockIdx.x * gridDim.y + blockIdx.y;
  if (tile >= tiles) return;
  await_earlier_kernel();
  // The tile's entries are begin to end, and its whole rows first_row to end_row.
  int begin = cuts[tile].entry, end = cuts[tile + 1].entry, base = begin & ~31;
  int first_row = cuts[tile].row + (cuts[tile].row_start < begin), end_row = cuts[tile + 1].row;

  // The last two warps, which have the least to do, take the rows that the tile's two cuts split.
  // Both may split the same one. In a small matrix they arrive now, which saves a trip at the end.
  constexpr bool ARRIVES_EARLY = ITEMS == FEW_ITEMS;
  int side = (int)(threadIdx.x / 32) - (THREADS / 32 - 2), absent = NOT_ARRIVED;
  auto has_piece = [&](const Cut &cut) {
    return cut.row_start < cut.entry && (side == 0 || cut.row_start >= begin);
  };
  bool arrives = ARRIVES_EARLY && side >= 0 && threadIdx.x % 32 == 0;
  if (arrives && has_piece(cuts[tile + side])) {
    int first_tile = cuts[tile + side].first_tile, pieces = cuts[tile + side].pieces;
    if (pieces > 2) absent = Group(tile - first_tile, pieces, 0).arrive(cuts + first_tile, 0);
  }

  // The fewer rows the tile has, the more lanes share each: a power of 2, up to a warp.
  int log_lanes = max(0, min(5, __clz(end_row - first_row - 1) - __clz(THREADS - 1)));
  int row = first_row + (threadIdx.x >> log_lanes);
  auto start_of = [&](int r) { return a.row_starts[(unsigned)min(r, end_row)]; };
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
    for (int k = 0; k < ITEMS; k++) values[k] *= x[columns[k]];
    for (int k = 0; k < ITEMS; k++) products[padded(threadIdx.x) + k * padded(THREADS)] = values[k];
  }
  if (threadIdx.x == 0) products[ZERO_SLOT] = 0;
  if (arrives) absent_at[side] = absent;
  __syncthreads();

  // Then the sums of the whole rows.
  int lanes = 1 << log_lanes, row_in_warp = threadIdx.x % 32 >> log_lanes;
  while (row - row_in_warp < end_row) {
    float sum = row_sum(products, start - base, stop - base, lanes);
    if ((threadIdx.x & (lanes - 1)) == 0 && row < end_row) y[row] = sum;
    row += THREADS >> log_lanes;
    if (row - row_in_warp < end_row) start = start_of(row), stop = start_of(row + 1);
  }

  if (side < 0) return;
  const Cut cut = cuts[tile + side];
  if (!has_piece(cut)) return;
  float sum =
      warp_sum_of(products, max(cut.row_start, begin) - base, min(cut.row_stop, end) - base);
  join_pieces(y + cut.row, sum, cuts + cut.first_tile, tile - cut.first_tile, cut.pieces,
              ARRIVES_EARLY ? absent_at[side] : NOT_ARRIVED);
}

// A block loads THREADS * items entries: a step, the slack, and up to 32 to start on a cache line.
static int least_tiles(SpmvMatrix a, int items) {
  return ceil_div(a.rows + a.nonzeros, THREADS * items - SLACK - 32);
}

namespace {

struct Tiling {
  int items, step, tiles;
};

}  // namespace

static int resident_tiles(GpuLimits limits) {
  return limits.multiprocessors * limits.threads_per_multiprocessor / THREADS;
}

static Tiling tiling_for(GpuLimits limits, SpmvMatrix a) {
  // Small tiles spread a small matrix over the GPU, and end sooner. Once they no longer fit on it
  // all together, large ones do better, with more loads in flight.
  int sms = limits.multiprocessors;
  int items = least_tiles(a, FEW_ITEMS) <= resident_tiles(limits) ? FEW_ITEMS : MANY_ITEMS;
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
  // Neighbouring tiles often need the same part of x. Blocks are dealt to the multiprocessors in
  // turn, so in a single wave, a column of this grid tends to share an L1 cache.
  int run = tiles <= resident_tiles(limits) ? ceil_div(tiles, limits.multiprocessors) : 1;
  return launch_early(limits, kernel, dim3(ceil_div(tiles, run), run), THREADS, 0, stream, y, a, x,
                      (Cut *)plan, tiles);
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
