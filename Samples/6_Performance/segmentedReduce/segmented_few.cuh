// The kernel for segments that are few enough for each to get a warp, which then needs no search
// and meets no other warp. A long segment would hold up all the rest. So the array is also cut into
// equal pieces, and a warp for each piece takes what it holds of long segments:
//
//   segments   |a|b b|c c c c c c c c c c c|d|e e e e e e e|     a, b and d have their own warps
//   pieces     |      c|c c c c|c c c c|c c   e|e e e e|e e|     c and e are long
#ifndef SEGMENTED_FEW_CUH
#define SEGMENTED_FEW_CUH

#include "early_launch.cuh"
#include "segmented_reduce.h"
#include "warp_rows.cuh"
#include "warp_search.cuh"

namespace segmented_any {

constexpr int FEW_WARPS = 4, MAX_PIECES = 4096;

// A long segment is longer than a piece, so at most one begins in each, and one goes on
// into it. Their parts wait here.
template <typename T>
struct PieceScratch {
  unsigned parts_done[MAX_PIECES];  // Of the segment that begins in this piece. 0 between launches.
  T begun[MAX_PIECES], continued[MAX_PIECES];
};

// Lane 0 gets the result.
template <typename T, typename Op>
__device__ T fold_by_warp(const T *array, int n, Op op) {
  if (n <= 32) {
    int lane = threadIdx.x % 32;
    return warp_fold(lane < n ? array[lane] : op.identity(), op);
  }
  using Rows = WarpRows<T, 4>;
  T total = op.identity();
#pragma unroll 1
  for (int first = -Rows::lead(array); first < n; first += 2 * Rows::ELEMENTS) {
    Rows earlier, later;
    bool has_later = first + Rows::ELEMENTS < n;
    earlier.load(array, n, first, op.identity());
    if (has_later) later.load(array, n, first + Rows::ELEMENTS, op.identity());
    total = earlier.accumulate(total, op);
    if (has_later) total = later.accumulate(total, op);
  }
  return Rows::finish_total(total, op);
}

// Leaves the total of one piece's part of a long segment. The warp that leaves the last part
// combines them all, in their order.
template <typename T, typename Op>
__device__ void leave_part(T *result, T part, int piece, int first_piece, int last_piece,
                           PieceScratch<T> *scratch, Op op) {
  unsigned others = last_piece - first_piece, done = 0;
  if (threadIdx.x % 32 == 0) {
    (piece == first_piece ? scratch->begun : scratch->continued)[piece] = part;
    __threadfence();
    done = atomicInc(&scratch->parts_done[first_piece], others);  // It wraps to 0 at the last.
  }
  if (from_lane(done, 0) != others) return;
  __syncwarp();
  __threadfence();
  T begun = scratch->begun[first_piece];
  T rest = fold_by_warp(scratch->continued + first_piece + 1, others, op);
  if (threadIdx.x % 32 == 0) *result = op(begun, rest);
}

// The first `pieces` warps take the pieces, and the others the segments.
template <typename T, typename Op>
__global__ void __launch_bounds__(32 * FEW_WARPS)
    reduce_few_segments(T *out, const T *in, Segments segments, int pieces, int piece_length, Op op,
                        PieceScratch<T> *scratch) {
  int warp = blockIdx.x * FEW_WARPS + threadIdx.x / 32;
  const int *offsets = segments.offsets;
  await_earlier_kernel();
  if (int segment = warp - pieces; segment >= 0) {
    if (segment >= segments.count) return;
    int begin = offsets[segment], length = offsets[segment + 1] - begin;
    if (length > piece_length) return;
    T total = fold_by_warp(in + begin, length, op);
    if (threadIdx.x % 32 == 0) out[segment] = total;
    return;
  }

  int first = warp * piece_length, last = min(first + piece_length, segments.elements) - 1;
  int holders[2];  // The segments that hold the first element and the last.
  search_by_warp(holders, segments.count, [=](int which, int segment) {
    return offsets[segment + 1] <= (which ? last : first);
  });
#pragma unroll 1
  for (int segment = holders[0];; segment = holders[1]) {
    int begin = offsets[segment], end = offsets[segment + 1];
    if (end - begin > piece_length) {
      int from = max(begin, first);
      T part = fold_by_warp(in + from, min(end, last + 1) - from, op);
      leave_part(out + segment, part, warp, begin / piece_length, (end - 1) / piece_length, scratch,
                 op);
    }
    if (segment == holders[1]) return;
  }
}

template <typename T, typename Op>
cudaError_t launch_few(GpuLimits limits, T *out, const T *in, Segments segments, Op op,
                       PieceScratch<T> *scratch, cudaStream_t stream) {
  // A warp reads this much in about the time that parts take to meet.
  constexpr int LEAST_PIECE = 2 * WarpRows<T, 4>::ELEMENTS, WARPS_TO_FILL = 16;
  int most_pieces = std::min(WARPS_TO_FILL * limits.multiprocessors, MAX_PIECES);
  int piece_length =
      LEAST_PIECE * std::max(ceil_div(segments.elements, most_pieces * LEAST_PIECE), 1);
  if (segments.elements <= 4 * LEAST_PIECE) piece_length = 4 * LEAST_PIECE;
  int pieces = segments.elements > piece_length ? ceil_div(segments.elements, piece_length) : 0;
  return launch_early(limits, reduce_few_segments<T, Op>,
                      ceil_div(pieces + segments.count, FEW_WARPS), 32 * FEW_WARPS, 0, stream, out,
                      in, segments, pieces, piece_length, op, scratch);
}

}  // namespace segmented_any

#endif
