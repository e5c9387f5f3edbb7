// A reduction with any associative operator and element type. Include this to use an
// operator of your own; reduce.h states the rules, and has the instances for C.
#ifndef REDUCE_ANY_CUH
#define REDUCE_ANY_CUH

#include "block_slots.cuh"
#include "early_launch.cuh"
#include "operators.cuh"
#include "warp_rows.cuh"

namespace reduce_any {

constexpr int MAX_THREADS = 1024, LOADS_IN_FLIGHT = 4;

template <typename T>
using Share = WarpRows<T, LOADS_IN_FLIGHT>;

// Combines the values of each warp's lane 0, through a barrier. Thread 0 gets the result.
template <typename T, typename Op>
__device__ T fold_warps(T value, T (&of_warp)[MAX_THREADS / 32], Op op) {
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x >= 32) return value;
  return warp_fold(threadIdx.x < blockDim.x / 32 ? of_warp[threadIdx.x] : op.identity(), op);
}

// Each block finds its part. With no `scratch`, it stores that as result[blockIdx.x]. With one, it
// publishes it; and the block that started last, and so knows that all have started, waits for the
// parts and combines them in the order of the blocks.
template <typename T, typename Op>
__global__ void __launch_bounds__(MAX_THREADS, 1)
    fold_array(T *result, const T *in, size_t n, unsigned shares_per_warp, Op op, void *scratch) {
  __shared__ T of_warp[2][MAX_THREADS / 32];
  __shared__ block_slots::Ticket block_ticket;

  // Where the order is free, the warps take turns, and move through memory together. Where it is
  // not, each takes a run of shares.
  size_t warps = gridDim.x * (blockDim.x / 32), warp = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  ptrdiff_t first = (Op::COMMUTATIVE ? warp : warp * shares_per_warp) * Share<T>::ELEMENTS;
  ptrdiff_t step = (Op::COMMUTATIVE ? warps : 1) * Share<T>::ELEMENTS;
  first -= Share<T>::lead(in);

  await_earlier_kernel();
  block_slots::Ticket ticket = {};  // Drawn now, so that it arrives along with the data.
  if (scratch && threadIdx.x == 0) ticket = block_slots::draw_ticket(scratch);
  T total = op.identity();
#pragma unroll 1
  for (unsigned i = 0; i < shares_per_warp && first < (ptrdiff_t)n; i++, first += step) {
    Share<T> share;
    share.load(in, n, first, op.identity());
    // Keeping the order takes shuffles, during which this warp would have no load in flight.
    size_t ahead = first + step + threadIdx.x % 32 * (Share<T>::ELEMENTS / 32);
    if (!Op::COMMUTATIVE && i + 1 < shares_per_warp && ahead < n) {
      asm volatile("prefetch.L2 [%0];" ::"l"(in + ahead));
    }
    total = share.accumulate(total, op);
  }
  total = Share<T>::finish_total(total, op);
  if (threadIdx.x == 0) block_ticket = ticket;
  if (blockDim.x > 32) total = fold_warps(total, of_warp[0], op);

  if (scratch) {
    block_slots::Slots<T> slots = {scratch, block_ticket};
    if (threadIdx.x == 0) slots.publish(blockIdx.x, total);
    if (!slots.is_last()) return;
    __syncwarp();  // Before sm_70, a lane that waits for this block's part could hold up thread 0.
    slots.prepare_next_launch(gridDim.x);
    unsigned each = ceil_div(gridDim.x, blockDim.x), end = min(gridDim.x, (threadIdx.x + 1) * each);
    total = op.identity();
#pragma unroll 1
    for (unsigned i = threadIdx.x * each; i < end; i++) total = op(total, slots.await(i));
    total = fold_warps(warp_fold(total, op), of_warp[1], op);
  }
  if (threadIdx.x == 0) result[scratch ? 0 : blockIdx.x] = total;
}

// The scratch holds the slots, in the same room for every type, and then the parts of a long array.
constexpr size_t SLOT_LINES = 512, MAX_PARTS = 65536;
constexpr size_t SLOT_BYTES = block_slots::scratch_bytes(SLOT_LINES, 1);

constexpr size_t scratch_bytes(size_t value_bytes) { return SLOT_BYTES + MAX_PARTS * value_bytes; }

template <typename T>
size_t shares_in(const T *in, size_t n) {
  return std::max<size_t>(1, ceil_div(n + Share<T>::lead(in), Share<T>::ELEMENTS));
}

struct Grid {
  unsigned blocks, warps, shares_per_warp;
};

// Equal work for each warp, in no more blocks and warps than these.
inline Grid grid_within(size_t shares, size_t blocks, size_t warps) {
  size_t each = ceil_div(shares, blocks * warps);
  warps = std::min(warps, ceil_div(shares, each));
  return {(unsigned)ceil_div(shares, each * warps), (unsigned)warps, (unsigned)each};
}

template <typename Op, typename T = typename Op::Value>
cudaError_t launch(GpuLimits limits, T *result, const T *in, size_t n, Op op, void *scratch,
                   cudaStream_t stream) {
  auto run = [&](Grid grid, T *to, const T *from, size_t count, void *slots) {
    return launch_early(limits, fold_array<T, Op>, grid.blocks, 32 * grid.warps, 0, stream, to,
                        from, count, grid.shares_per_warp, op, grid.blocks > 1 ? slots : nullptr);
  };
  constexpr size_t MAX_WARPS = MAX_THREADS / 32, WARPS = 16;
  // Two blocks on each multiprocessor keep memory busy, and are few enough to collect at once.
  size_t wave =
      std::min<size_t>(2 * limits.multiprocessors, SLOT_LINES / block_slots::Slots<T>::LINES);
  auto in_one_launch = [&](const T *from, size_t count) {
    size_t shares = shares_in(from, count);
    // One block reads this much in less time than several take to meet.
    Grid grid = shares <= 2 * MAX_WARPS ? grid_within(shares, 1, MAX_WARPS)
                                        : grid_within(shares, wave, WARPS);
    return run(grid, result, from, count, scratch);
  };
  size_t shares = shares_in(in, n);
  if (shares <= (Op::COMMUTATIVE ? 8 : 4) * wave * WARPS) return in_one_launch(in, n);

  // Multiprocessors differ in speed. Many short blocks even that out, which pays for a second
  // launch. Warps that keep the order move through memory together only if each has one share.
  size_t block_shares = (Op::COMMUTATIVE ? 4 : 1) * WARPS;
  Grid grid = grid_within(shares, std::min(ceil_div(shares, block_shares), MAX_PARTS), WARPS);
  T *parts = (T *)((char *)scratch + SLOT_BYTES);
  if (cudaError_t error = run(grid, parts, in, n, nullptr)) return error;
  return in_one_launch(parts, grid.blocks);
}

}  // namespace reduce_any

#endif
