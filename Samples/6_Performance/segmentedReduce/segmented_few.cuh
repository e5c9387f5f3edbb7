// The kernel for segments that are few enough for each to get a team: a warp, or for very few a
// block. A team then needs no search, and meets no other. But a long segment would hold up all the
// rest. So the array is also cut into equal pieces, and a team for each piece takes what it holds
// of long segments:
//
//   segments   |a|b b|c c c c c c c c c c c|d|e e e e e e e|     a, b and d have their own teams
//   pieces     |      c|c c c c|c c c c|c c   e|e e e e|e e|     c and e are long
#ifndef SEGMENTED_FEW_CUH
#define SEGMENTED_FEW_CUH

#include "early_launch.cuh"
#include "segmented_reduce.h"
#include "warp_rows.cuh"
#include "warp_search.cuh"

namespace segmented_any {

constexpr int WARP_TEAMS_IN_BLOCK = 4, WIDE_TEAM_WARPS = 8, MAX_PIECES = 4096;

// A long segment is longer than a piece, so at most one begins in each, and one goes on
// into it. Their parts wait here.
template <typename T>
struct PieceScratch {
  unsigned parts_done[MAX_PIECES];  // Of the segment that begins in this piece. 0 between launches.
  T begun[MAX_PIECES], continued[MAX_PIECES];
};

// Lane 0 gets the result. An n under 0 counts as 0.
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

// A team is the threads along x. Its thread 0 gets the result.
template <typename T, typename Op>
__device__ T fold_by_team(const T *array, int n, Op op) {
  constexpr int ROW = WarpRows<T, 4>::PER_ROW;
  __shared__ T of_warp[WIDE_TEAM_WARPS];
  bool is_shared_out = blockDim.x > 32 && n > ROW;
  int warp = threadIdx.x / 32, each = is_shared_out ? ceil_div(n, WIDE_TEAM_WARPS * ROW) * ROW : n;
  T total = fold_by_warp(array + warp * each, min(n - warp * each, each), op);
  if (!is_shared_out) return total;
  if (threadIdx.x % 32 == 0) of_warp[warp] = total;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int i = 1; i < WIDE_TEAM_WARPS; i++) total = op(total, of_warp[i]);
  }
  __syncthreads();
  return total;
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

// The first `pieces` teams take the pieces, and the others the segments.
template <typename T, typename Op>
__global__ void __launch_bounds__(32 * WIDE_TEAM_WARPS)
    reduce_few_segments(T *out, const T *in, Segments segments, int pieces, int piece_length, Op op,
                        PieceScratch<T> *scratch) {
  int team = blockIdx.x * blockDim.y + threadIdx.y;
  const int *offsets = segments.offsets;
  await_earlier_kernel();
  if (int segment = team - pieces; segment >= 0) {
    if (segment >= segments.count) return;
    int begin = offsets[segment], length = offsets[segment + 1] - begin;
    if (length > piece_length) return;
    T total = fold_by_team(in + begin, length, op);
    if (threadIdx.x == 0) out[segment] = total;
    return;
  }

  int first = team * piece_length, last = min(first + piece_length, segments.elements) - 1;
  int holders[2];  // The segments that hold the first element and the last.
  search_by_warp(holders, segments.count, [=](int which, int segment) {
    return offsets[segment + 1] <= (which ? last : first);
  });
#pragma unroll 1
  for (int segment = holders[0];; segment = holders[1]) {
    int begin = offsets[segment], end = offsets[segment + 1];
    if (end - begin > piece_length) {
      int from = max(begin, first);
      T part = fold_by_team(in + from, min(end, last + 1) - from, op);
      if (threadIdx.x < 32) {
        leave_part(out + segment, part, team, begin / piece_length, (end - 1) / piece_length,
                   scratch, op);
      }
    }
    if (segment == holders[1]) return;
  }
}

struct TeamPlan {
  bool pays;  // Beside the merge path.
  int warps, piece_length;
};

template <typename T>
TeamPlan plan_teams(GpuLimits limits, Segments segments) {
  constexpr int AT_ONCE = 2 * WarpRows<T, 4>::ELEMENTS;  // What a warp loads in one trip to memory.
  // For each multiprocessor.
  constexpr int WARPS_TO_FILL = 32, MOST_SEGMENTS = 64, MOST_BYTES = 160 << 10;
  int filling_warps = std::min(WARPS_TO_FILL * limits.multiprocessors, MAX_PIECES);
  int mean_length = segments.elements / segments.count;
  bool blocks_fit = segments.count <= WARPS_TO_FILL / WIDE_TEAM_WARPS * limits.multiprocessors;
  bool is_wide = segments.elements > 2 * AT_ONCE && (blocks_fit || mean_length > 2 * AT_ONCE);
  int warps = is_wide ? WIDE_TEAM_WARPS : 1;
  // Parts take several trips to meet, so a shorter piece would gain nothing.
  int trips = std::max(ceil_div(segments.elements, filling_warps * AT_ONCE), 2);
  int piece_length = trips * warps * AT_ONCE;
  // Teams should make about one wave, on an array so short that uneven work matters little.
  bool pays = segments.count <= MOST_SEGMENTS * limits.multiprocessors &&
              segments.elements * sizeof(T) <= (size_t)MOST_BYTES * limits.multiprocessors &&
              mean_length <= piece_length;
  return {pays, warps, piece_length};
}

template <typename T, typename Op>
cudaError_t launch_teams(GpuLimits limits, TeamPlan plan, T *out, const T *in, Segments segments,
                         Op op, PieceScratch<T> *scratch, cudaStream_t stream) {
  int length = plan.piece_length, teams_in_block = plan.warps > 1 ? 1 : WARP_TEAMS_IN_BLOCK;
  int pieces = segments.elements > length ? ceil_div(segments.elements, length) : 0;
  return launch_early(limits, reduce_few_segments<T, Op>,
                      ceil_div(pieces + segments.count, teams_in_block),
                      dim3(32 * plan.warps, teams_in_block), 0, stream, out, in, segments, pieces,
                      length, op, scratch);
}

}  // namespace segmented_any

#endif
