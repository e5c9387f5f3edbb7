// The kernel for segments that are few enough for each to get a lane, a warp or a block, by its
// length. These need no search, and meet no others. But a very long segment would hold up all the
// rest. So the array is also cut into equal pieces, and a block for each piece takes what it holds
// of those:
//
//   segments   |a|b b|c c c c c c c c c c c|d|e e e e e e e|     a, b and d are reduced whole
//   pieces     |      c|c c c c|c c c c|c c   e|e e e e|e e|     c and e are very long
#ifndef SEGMENTED_FEW_CUH
#define SEGMENTED_FEW_CUH

#include "block_slots.cuh"
#include "early_launch.cuh"
#include "segmented_few_plan.cuh"
#include "segmented_folds.cuh"
#include "segmented_reduce.h"
#include "warp_search.cuh"

namespace segmented_any {

// A very long segment is longer than a piece, so at most one begins in each, and one goes on into
// it. Their parts wait in two slots. All of this is 0 between launches.
template <typename T>
struct PieceScratch {
  unsigned started[MAX_PIECES];  // Of the blocks that share the segment that begins in this piece.
  block_slots::Line lines[1 + 2 * MAX_PIECES * block_slots::lines_for(sizeof(T))];
};

template <typename T, typename Op>
__device__ void reduce_by_block(T *out, const T *in, const int *offsets, int segment, FewPlan plan,
                                Op op) {
  int begin = offsets[segment], length = offsets[segment + 1] - begin;
  if (length > plan.most_for_block) return;
  T total = fold_by_block(in + begin, length, op);
  if (threadIdx.x == 0) out[segment] = total;
}

// In shared memory: the segments that are too long for a lane. Those for a warp fill it from the
// front, and those for the whole block from the back.
struct SegmentQueue {
  static constexpr int CAPACITY = FEW_THREADS;
  int segments[CAPACITY], for_warps, for_block;

  __device__ void push(int segment, int length, FewPlan plan) {
    if (length <= plan.most_for_warp) {
      segments[atomicAdd(&for_warps, 1)] = segment;
    } else if (length <= plan.most_for_block) {
      segments[CAPACITY - 1 - atomicAdd(&for_block, 1)] = segment;
    }
  }

  // For the whole block, after a barrier.
  template <typename T, typename Op>
  __device__ void reduce_all(T *out, const T *in, const int *offsets, FewPlan plan, Op op) const {
    // Several of the longest keep the warps busy as well, with no barriers.
    int by_block = for_block < FEW_WARPS / 2 ? for_block : 0, warp = threadIdx.x / 32;
#pragma unroll 1
    for (int i = by_block - for_block + warp; i < for_warps; i += FEW_WARPS) {
      int segment = segments[i < 0 ? CAPACITY + i : i], begin = offsets[segment];
      T total = fold_by_warp(in + begin, offsets[segment + 1] - begin, op);
      if (threadIdx.x % 32 == 0) out[segment] = total;
    }
#pragma unroll 1
    for (int i = CAPACITY - by_block; i < CAPACITY; i++) {
      reduce_by_block(out, in, offsets, segments[i], plan, op);
    }
  }
};

// A lane looks at one segment. It reduces a short one, and queues any other. Strips of neighbouring
// segments are dealt to the blocks in turn, in case the long ones are close together.
template <typename T, typename Op>
__device__ void reduce_own_segments(T *out, const T *in, Segments segments, int block, FewPlan plan,
                                    Op op) {
  constexpr int STRIP = 8, IN_FLIGHT = 8;
  __shared__ SegmentQueue queue;
  if (threadIdx.x == 0) queue.for_warps = queue.for_block = 0;
  __syncthreads();
  int lane = threadIdx.x % 32, strip = lane / STRIP * FEW_WARPS + threadIdx.x / 32;
  int strip_length = ceil_div(plan.per_warp, 32 / STRIP);
  int segment = (strip * plan.segment_blocks + block) * strip_length + lane % STRIP;
  bool is_to_do = lane % STRIP < strip_length && segment < segments.count;
  await_and_let_next_start();
  int begin = is_to_do ? segments.offsets[segment] : 0;
  int length = (is_to_do ? segments.offsets[segment + 1] : -1) - begin;
  // With one segment to a warp, there is nothing to share out.
  if (plan.per_warp == 1) {
    if (int n = from_lane(length, 0); n >= 0 && n <= plan.most_for_warp) {
      T total = fold_by_warp(in + from_lane(begin, 0), n, op);
      if (lane == 0) out[segment] = total;
      length = -1;
    }
  }
  if (length > plan.most_for_lane) {
    queue.push(segment, length, plan);
    length = -1;
  }
  __syncthreads();

  T total[1];
  fold_by_lane<IN_FLIGHT>(total, in, {begin}, {begin + length}, op);
  if (length >= 0) out[segment] = total[0];
  queue.reduce_all(out, in, segments.offsets, plan, op);
}

// Publishes this piece's part of the very long segment from `begin` to `end`. The block that starts
// on the segment last knows that the others are running. It waits for their parts, and joins them.
template <typename T, typename Op>
__device__ void reduce_part(T *result, const T *in, int begin, int end, int piece, int piece_length,
                            PieceScratch<T> *scratch, Op op) {
  int first_piece = begin / piece_length, others = (end - 1) / piece_length - first_piece;
  bool is_last = false;  // Found out now, so that it arrives along with the data.
  if (threadIdx.x == 0) is_last = atomicInc(&scratch->started[first_piece], others) == others;
  int from = max(begin, piece * piece_length);
  T part = fold_by_block(in + from, min(end, (piece + 1) * piece_length) - from, op);

  block_slots::Slots<T> slots = {scratch->lines, {}};
  auto slot_of = [=](int i) { return 2 * (first_piece + i) + (i == 0); };
  if (threadIdx.x == 0) slots.publish(slot_of(piece - first_piece), part);
  if (!__syncthreads_or(is_last)) return;
  int each = others / blockDim.x + 1, stop = min(int(threadIdx.x + 1) * each, others + 1);
  T total = op.identity();
#pragma unroll 1
  for (int i = threadIdx.x * each; i < stop; i++) {
    total = op(total, slots.await(slot_of(i)));
    slots.clear(slot_of(i));
  }
  total = fold_warps(warp_fold(total, op), op);
  if (threadIdx.x == 0) *result = total;
}

// On a multiprocessor, in blocks of any size. As a launch bound, this limits the registers.
#if __CUDA_ARCH__ >= 900
constexpr int WIDE_RESIDENT_THREADS = 1024;
#else
constexpr int WIDE_RESIDENT_THREADS = 768;  // Or elements of more than 4 bytes would spill.
#endif

// The first blocks take the pieces, which need longest, and the others the segments.
template <typename T, typename Op>
__global__ void __launch_bounds__(sizeof(T) > 4 ? WIDE_RESIDENT_THREADS : 1024, 1)
    reduce_few_segments(T *out, const T *in, Segments segments, FewPlan plan, Op op,
                        PieceScratch<T> *scratch) {
  int piece = blockIdx.x, block = piece - plan.pieces;
  if (block >= 0 && plan.per_warp) {
    return reduce_own_segments(out, in, segments, block, plan, op);
  }
  const int *offsets = segments.offsets;
  int first = piece * plan.piece_length;
  int last = min(first + plan.piece_length, segments.elements) - 1;
  await_earlier_kernel(NextKernel::WAITS);
  if (plan.next == NextKernel::STARTS_EARLY) let_next_kernel_start();
  if (block >= 0) return reduce_by_block(out, in, offsets, block, plan, op);
  int holders[2];  // The segments that hold the first element and the last.
  search_by_warp(holders, segments.count, [=](int which, int segment) {
    return offsets[segment + 1] <= (which ? last : first);
  });
#pragma unroll 1
  for (int segment = holders[0];; segment = holders[1]) {
    int begin = offsets[segment], end = offsets[segment + 1];
    if (end - begin > plan.most_for_block) {
      reduce_part(out + segment, in, begin, end, piece, plan.piece_length, scratch, op);
    }
    if (segment == holders[1]) return;
  }
}

template <typename T, typename Op>
cudaError_t launch_few(GpuLimits limits, FewPlan plan, T *out, const T *in, Segments segments,
                       Op op, PieceScratch<T> *scratch, cudaStream_t stream) {
  return launch_early(limits, reduce_few_segments<T, Op>, plan.pieces + plan.segment_blocks,
                      32 * plan.warps, 0, stream, out, in, segments, plan, op, scratch);
}

}  // namespace segmented_any

#endif
