// A scan with any associative operator and element type, in one launch that reads the input once.
// Include this to use an operator of your own. scan.h has the rules, and the instances for C.
#ifndef SCAN_ANY_CUH
#define SCAN_ANY_CUH

#include "early_launch.cuh"
#include "scan_tile.cuh"
#include "scan_tree.cuh"

namespace scan_any {

using block_slots::draw_ticket;
using block_slots::Ticket;
using scan_tree::Tree;
using scan_tree::WARPS;

constexpr int MAX_WARPS = 16, BLOCKS_PER_SM = 2;

template <typename T>
using Share = WarpRows<T, 4>;

struct Job {
  size_t n;
  bool exclusive;
  unsigned tiles;
  int rows;  // Of a warp, in a long tile.
  void *scratch;
};

// Scans the totals that each warp's lane 0 has, through a barrier. Put another between two calls.
// `earlier_lanes` is then that of the warp.
template <int MOST, typename T, typename Op>
__device__ WarpScan<T> scan_warps(T total, Op op) {
  __shared__ T of_warp[MOST];
  unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  if (lane == 0) of_warp[warp] = total;
  __syncthreads();
  total = lane < blockDim.x / 32 ? of_warp[lane] : op.identity();
#pragma unroll
  for (unsigned distance = 1; distance < MOST; distance *= 2) {
    T lower = from_lower_lane(total, distance);
    if (lane >= distance) total = op(lower, total);
  }
  T earlier = from_lane(total, warp - 1);
  return {warp ? earlier : op.identity(), from_lane(total, MOST - 1)};
}

// A short array. Each block has one tile, which is a share for each warp, and so ends soon.
template <typename T, typename Op>
__global__ void __launch_bounds__(32 * MAX_WARPS, BLOCKS_PER_SM)
    short_tiles(T *out, const T *in, Job job, Op op) {
  __shared__ Ticket ticket;
  // The rows are aligned to the output, since misaligned stores cost more than misaligned loads.
  ptrdiff_t first = (int)threadIdx.x / 32 * Share<T>::ELEMENTS - Share<T>::lead(out);
  Tree<T, Op> tree = {{job.scratch, {}}, job.tiles, op};
  bool alone = job.tiles == 1;
  await_earlier_kernel();
  if (!alone) {
    if (threadIdx.x == 0) ticket = draw_ticket(job.scratch);
    __syncthreads();
    tree.slots.ticket = ticket;
  }
  unsigned tile = tree.slots.ticket.number();
  first += (ptrdiff_t)tile * (blockDim.x / 32 * Share<T>::ELEMENTS);
  if (!alone && threadIdx.x == 0) tree.prefetch(tile);

  Share<T> share;
  share.finish_load(share.start_load(in, job.n, first, op.identity()), op.identity());
  T total = share.accumulate(op.identity(), op), earlier = op.identity();
  if (blockDim.x > 32) {
    WarpScan<T> warps = scan_warps<MAX_WARPS>(share.finish_total(total, op), op);
    earlier = warps.earlier_lanes;
    if (!alone) tree.publish_tile(tile, warps.total), tree.publish_run(tile, warps.total);
  }
  scan_tile::finish_scan(share, earlier, job.exclusive, op);  // While the totals are on their way.
  if (!alone) {
    earlier = tree.look_back(tile);
    for (auto &row : share.rows) {
      for (T &value : row.at) value = op(earlier, value);
    }
  }
  share.store(out, job.n, first);
  if (!alone && tree.slots.is_last()) {
    tree.slots.prepare_next_launch(scan_tree::slots_for(job.tiles));
  }
}

// A long tile gives each warp up to SHARES shares, and waits in one of STAGES stages.
constexpr int SHARES = 3, STAGES = 2;

// A long array. The blocks stay, and draw tile after tile. In each step, a block:
//
//   starts to load a new tile into registers;
//   looks back for the tile of two steps ago, scans that from its stage, and writes it;
//   puts the new tile in that stage, and publishes its total.
//
// So loads are in flight during each look-back, and its totals were published a step before.
template <typename T, typename Op>
__global__ void __launch_bounds__(32 * WARPS, BLOCKS_PER_SM)
    long_tiles(T *out, const T *in, Job job, Op op) {
  __shared__ Ticket next;
  extern __shared__ uint4 stages[];  // A thread reads only what it has written itself.
  static_assert(alignof(T) <= alignof(uint4), "the stages must be aligned for T");
  constexpr int ROWS = Share<T>::ROWS, PER_ROW = Share<T>::PER_ROW;
  int per_warp = job.rows * PER_ROW, in_tile = threadIdx.x / 32 * per_warp - Share<T>::lead(out);
  auto start_of = [&](unsigned tile, int row) {
    return (ptrdiff_t)tile * (WARPS * per_warp) + (in_tile + row * PER_ROW);
  };
  await_earlier_kernel();
  if (threadIdx.x == 0) next = draw_ticket(job.scratch);
  __syncthreads();

  // The tiles in the stages. Any number from job.tiles on means none.
  struct Waiting {
    unsigned tile;
    WarpScan<T> warps;
  } newer = {~0U, {}}, older = newer;
  Tree<T, Op> tree = {{job.scratch, next}, job.tiles, op};
  Ticket &ticket = tree.slots.ticket;
#pragma unroll 1
  for (int step = 0; min(ticket.number(), min(newer.tile, older.tile)) < job.tiles; step++) {
    unsigned tile = ticket.number();
    auto staged = [&](int row) -> auto & {
      int rows_before = step % STAGES * job.rows + row;
      return ((typename Share<T>::Vector *)stages)[rows_before * 32 * WARPS + threadIdx.x];
    };

    Share<T> shares[SHARES];
    typename Share<T>::Loading loading[SHARES];
    Ticket drawn = {ticket.bits + gridDim.x};  // With a block for each tile, none takes a second.
    if (tile < job.tiles) {
      if (threadIdx.x == 0 && job.tiles > gridDim.x) drawn = draw_ticket(job.scratch);
      if (threadIdx.x == 0) tree.prefetch(tile);
#pragma unroll
      for (int i = 0, row = 0; i < SHARES; i++, row += ROWS) {
        if (row >= job.rows) break;
        loading[i] =
            shares[i].start_load(in, job.n, start_of(tile, row), op.identity(), job.rows - row);
      }
    }

    if (newer.tile < job.tiles) tree.publish_run(newer.tile, newer.warps.total);
    if (older.tile < job.tiles) {
      T earlier = op(tree.look_back(older.tile), older.warps.earlier_lanes);
#pragma unroll 1
      for (int row = 0; row < job.rows; row += ROWS) {
        Share<T> share;  // Rows beyond the last repeat it, and are not stored.
        for (int r = 0; r < ROWS; r++) share.rows[r] = staged(min(row + r, job.rows - 1));
        earlier = scan_tile::finish_scan(share, earlier, job.exclusive, op);
        share.store(out, job.n, start_of(older.tile, row), job.rows - row);
      }
    } else {
      __syncthreads();  // In place of the look-back's.
    }

    older = newer, newer.tile = tile;
    if (tile >= job.tiles) {
      __syncthreads();  // In place of scan_warps()'s.
      continue;
    }
    T total = op.identity();
#pragma unroll
    for (int i = 0, row = 0; i < SHARES; i++, row += ROWS) {
      if (row >= job.rows) break;
      shares[i].finish_load(loading[i], op.identity(), job.rows - row);
      total = shares[i].accumulate(total, op);
      for (int r = 0; r < ROWS; r++) {
        if (row + r < job.rows) staged(row + r) = shares[i].rows[r];
      }
    }
    if (threadIdx.x == 0) next = drawn;
    newer.warps = scan_warps<WARPS>(Share<T>::finish_total(total, op), op);
    tree.publish_tile(tile, newer.warps.total);
    ticket = next;
  }
  // Each block has ended on one ticket beyond the tiles.
  if (ticket.number() == job.tiles + gridDim.x - 1) {
    tree.slots.prepare_next_launch(scan_tree::slots_for(job.tiles));
  }
}

template <typename T>
size_t scratch_bytes(size_t n) {
  // One tile more, for the elements by which the first may start before the array.
  size_t tiles = ceil_div(n, WARPS * Share<T>::ELEMENTS) + 1;
  return block_slots::scratch_bytes(scan_tree::slots_for(tiles), sizeof(T));
}

template <typename Op, typename T = typename Op::Value>
cudaError_t launch(GpuLimits limits, T *out, const T *in, size_t n, bool exclusive, Op op,
                   void *scratch, cudaStream_t stream) {
  constexpr size_t ROWS = Share<T>::ROWS, PER_ROW = Share<T>::PER_ROW;
  if (n == 0) return cudaSuccess;
  size_t span = n + Share<T>::lead(out), shares = ceil_div(span, Share<T>::ELEMENTS);
  if (shares > scan_tree::MAX_TILES * WARPS) return cudaErrorInvalidValue;

  // A long tile's stages must fit a block's part of shared memory.
  constexpr size_t ROW_BYTES = STAGES * WARPS * PER_ROW * sizeof(T), OTHER_SHARED_BYTES = 2048;
  size_t room = limits.shared_bytes_per_multiprocessor / BLOCKS_PER_SM - OTHER_SHARED_BYTES;
  size_t most_rows = std::min(room / ROW_BYTES, SHARES * ROWS);
  size_t wave = BLOCKS_PER_SM * limits.multiprocessors;

  // Short tiles, while all can run at once. One block alone has no look-back to wait for. Several
  // start small, so that each multiprocessor gets one.
  if (shares <= wave * MAX_WARPS || most_rows < ROWS) {
    size_t warps = shares <= MAX_WARPS ? shares : shares <= wave * WARPS / 3 ? WARPS : MAX_WARPS;
    Job job = {n, exclusive, (unsigned)ceil_div(shares, warps), 0, scratch};
    return launch_early(limits, short_tiles<T, Op>, job.tiles, 32 * warps, 0, stream, out, in, job,
                        op);
  }

  // With one step or two, tiles are just so large that all blocks have one in each.
  size_t rows_in_all = ceil_div(span, WARPS * PER_ROW);
  size_t steps = ceil_div(rows_in_all, wave * most_rows);
  // With more, small elements are faster in tiles a little short of the largest, if they must be
  // shifted, or if the steps are few enough for the first and the last to matter.
  bool is_shifted = ((uintptr_t)in - (uintptr_t)out) % 16 != 0;
  size_t best_rows = SHARES * ROWS - (sizeof(T) > 4 ? 0 : is_shifted ? 2 : steps < 32 ? 1 : 0);
  size_t rows = steps > 2 ? std::min(most_rows, best_rows)
                          : std::max(ceil_div(rows_in_all, wave * steps), ROWS);
  Job job = {n, exclusive, (unsigned)ceil_div(rows_in_all, rows), (int)rows, scratch};
  auto kernel = long_tiles<T, Op>;
  cudaError_t error =
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, (int)room);
  if (error) return error;
  return launch_early(limits, kernel, std::min<size_t>(job.tiles, wave), 32 * WARPS,
                      rows * ROW_BYTES, stream, out, in, job, op);
}

}  // namespace scan_any

#endif
