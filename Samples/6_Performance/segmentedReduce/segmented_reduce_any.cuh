// A segmented reduction with any associative operator, in one kernel. Include this to use an
// operator of your own; segmented_reduce.h states the rules, and has the instances for C.
#ifndef SEGMENTED_REDUCE_ANY_CUH
#define SEGMENTED_REDUCE_ANY_CUH

#include "block_slots.cuh"
#include "early_launch.cuh"
#include "operators.cuh"
#include "segmented_few.cuh"
#include "segmented_reduce.h"
#include "segmented_walk.cuh"

namespace segmented_any {

constexpr int RESIDENT_BLOCKS = 2;

// The searches of all warps try the same few places in their second and third rounds. Fetched now,
// these cost no trips to DRAM of their own.
__device__ inline void prefetch_for_searches(Segments segments) {
  constexpr unsigned SECOND_ROUND = 32 * 32, THIRD_ROUND = 32 * SECOND_ROUND;
  unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (segments.count < 32 * THIRD_ROUND || thread >= SECOND_ROUND + THIRD_ROUND) return;
  unsigned segment = thread < THIRD_ROUND ? place_tried(segments.count, 3, thread)
                                          : place_tried(segments.count, 2, thread);
  if (segment < segments.count) prefetch_to_l2(segments.offsets + segment + 1);
}

// Each warp walks `steps` places of the merge path, and each block joins its warps' spans and
// publishes the result. The block that started last, and so knows that all have started, waits for
// those and joins them.
template <typename T, typename Op>
__global__ void __launch_bounds__(32 * MAX_WARPS, RESIDENT_BLOCKS)
    reduce_segments(T *out, const T *in, Segments segments, unsigned steps, Op op, void *scratch) {
  extern __shared__ uint4 notes_of_warps[];
  __shared__ Span<T> of_warp[2][MAX_WARPS];
  __shared__ block_slots::Ticket block_ticket;
  // The shuffle shows the compiler that all lanes agree, so addresses go in uniform registers.
  unsigned warps = blockDim.x / 32, warp = from_lane(threadIdx.x / 32, 0);
  WalkNotes<T> &notes = ((WalkNotes<T> *)notes_of_warps)[warp];
  notes.prepare(op);

  unsigned path = segments.count + segments.elements, place = (blockIdx.x * warps + warp) * steps;
  const int places[] = {(int)min(place, path), (int)min(place + steps, path)};
  prefetch_for_searches(segments);
  await_earlier_kernel();
  block_slots::Ticket ticket = {};  // Drawn now, so that it arrives during the search.
  if (gridDim.x > 1 && threadIdx.x == 0) ticket = block_slots::draw_ticket(scratch);
  MergeCut cuts[2];
  merge_path_cuts_by_warp(cuts, segments.offsets, segments.count, places);
  if (threadIdx.x == 0) block_ticket = ticket;
  Span<T> span = walk(out, in, segments, cuts[0], cuts[1], notes, op);
  span = join_warps(out, span, of_warp[0], warps, op);

  if (gridDim.x > 1) {
    block_slots::Slots<Span<T>> slots = {scratch, block_ticket};
    if (threadIdx.x == 0) slots.publish(blockIdx.x, span);
    if (!slots.is_last()) return;
    __syncwarp();
    slots.prepare_next_launch(gridDim.x);
    unsigned each = ceil_div(gridDim.x, blockDim.x), end = min(gridDim.x, (threadIdx.x + 1) * each);
    span = empty_span(op);
#pragma unroll 1
    for (unsigned i = threadIdx.x * each; i < end; i++) span = join(out, span, slots.await(i), op);
    span = join_lanes(out, span, op);
    if (gridDim.x > 32) {
      span = join_warps(out, span, of_warp[1], min(warps, ceil_div(gridDim.x, 32)), op);
    }
  }
  if (threadIdx.x == 0) out[0] = span.head;  // The span is now the whole path.
}

// The scratch holds the slots, in the same room for every type, and then a PieceScratch.
constexpr size_t SLOT_LINES = 2048, SLOT_BYTES = block_slots::scratch_bytes(SLOT_LINES, 1);

template <typename T>
constexpr size_t scratch_bytes() {
  return SLOT_BYTES + sizeof(PieceScratch<T>);
}

struct Grid {
  unsigned blocks, warps, steps;
};

// Equal steps for each warp, and no fewer than `least_steps`, in no more blocks and warps than
// these.
inline Grid grid_within(unsigned path, unsigned least_steps, unsigned blocks, unsigned warps) {
  unsigned steps = std::max(least_steps, ceil_div(path, blocks * warps));
  warps = std::min(warps, ceil_div(path, steps));
  return {ceil_div(path, steps * warps), warps, steps};
}

template <typename T>
Grid choose_grid(GpuLimits limits, unsigned path) {
  // A part may begin anywhere in a cache line. With this many steps it still fits one chunk.
  constexpr unsigned ONE_CHUNK = Chunk<T>::ELEMENTS - (Chunk<T>::PACKS ? 128 / sizeof(T) : 0);
  if (path <= 2 * MAX_WARPS * ONE_CHUNK) return grid_within(path, ONE_CHUNK, 1, MAX_WARPS);
  unsigned wave = std::min(RESIDENT_BLOCKS * limits.multiprocessors,
                           int{SLOT_LINES} / block_slots::Slots<Span<T>>::LINES);
  constexpr int OTHER_SHARED_BYTES = 2048;
  int room = limits.shared_bytes_per_multiprocessor / RESIDENT_BLOCKS - OTHER_SHARED_BYTES;
  int most_warps = std::min(room / (int)sizeof(WalkNotes<T>), MAX_WARPS);
  int filling = ceil_div(path, ONE_CHUNK * limits.multiprocessors);  // Warps on each.
  if (filling <= most_warps) return grid_within(path, ONE_CHUNK, wave, std::max(filling, 4));
  // Some multiprocessors would get a second block, and take twice as long. So all get two.
  return grid_within(path, 1, wave, std::min<int>(ceil_div(path, ONE_CHUNK * wave), most_warps));
}

template <typename Op, typename T = typename Op::Value>
cudaError_t launch(GpuLimits limits, T *out, const T *in, Segments segments, Op op, void *scratch,
                   cudaStream_t stream) {
  long long path = (long long)segments.count + segments.elements;
  if (segments.count < 0 || segments.elements < 0 || path > SEGMENTS_MAX_SIZE) {
    return cudaErrorInvalidValue;
  }
  if (segments.count == 0) return cudaSuccess;
  if (FewPlan plan = plan_few<T>(limits, segments); plan.pays) {
    auto *pieces = (PieceScratch<T> *)((char *)scratch + SLOT_BYTES);
    return launch_few(limits, plan, out, in, segments, op, pieces, stream);
  }
  Grid grid = choose_grid<T>(limits, (unsigned)path);
  return launch_early(limits, reduce_segments<T, Op>, grid.blocks, 32 * grid.warps,
                      grid.warps * sizeof(WalkNotes<T>), stream, out, in, segments, grid.steps, op,
                      scratch);
}

}  // namespace segmented_any

#endif
