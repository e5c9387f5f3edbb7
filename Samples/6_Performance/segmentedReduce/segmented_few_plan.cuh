// Decides whether segmented_few.cuh's kernel suits an array, and how it shares out the work.
#ifndef SEGMENTED_FEW_PLAN_CUH
#define SEGMENTED_FEW_PLAN_CUH

#include "early_launch.cuh"
#include "segmented_folds.cuh"
#include "segmented_reduce.h"

namespace segmented_any {

constexpr int FEW_WARPS = 8, FEW_THREADS = 32 * FEW_WARPS, MAX_PIECES = 1024;

struct FewPlan {
  bool pays;     // Beside the merge path.
  int per_warp;  // Segments, or 0 if each has a block.
  int warps;     // In a block: a power of two, and FEW_WARPS unless each segment has a block.
  int segment_blocks;
  int most_for_lane, most_for_warp, most_for_block;  // Lengths. The last is at least a piece's.
  int piece_length, pieces;
  NextKernel next = NextKernel::STARTS_EARLY;
};

// The warps of a block that has one segment. All blocks should be resident at once, with room for
// some pieces if that costs no more trips to memory; but no segment should need many.
template <typename T>
int warps_for_segment(int count, int mean_length, int filling) {
  int warp_trips = mean_length / AT_ONCE<T>;
  if (count <= filling / MAX_WARPS && warp_trips >= MAX_WARPS) return MAX_WARPS;
  int warps = FEW_WARPS, least = warp_trips >= 24 ? 8 : warp_trips >= 2 ? 4 : 2;
  for (; warps > least; warps /= 2) {
    int room = 2 * warp_trips < warps ? filling * 3 / 4 : filling;
    if (count <= room / warps) break;
  }
  return warps;
}

// Whole trips, for at least `least_warps` in all. Pieces most often find nothing to do, so they
// should not need a wave of their own.
template <typename T>
int length_of_pieces(FewPlan plan, int elements, int filling, int least_warps) {
  int trip = plan.warps * AT_ONCE<T>, busy = plan.segment_blocks * plan.warps;
  int warps = std::max({filling - busy, least_warps, busy / 8});
  return ceil_div(elements / std::clamp(warps / plan.warps, 1, MAX_PIECES) + 1, trip) * trip;
}

// For an array so short that uneven work matters little.
template <typename T>
FewPlan plan_short_array(Segments segments, int filling, bool is_brief) {
  int count = segments.count, mean_length = segments.elements / count;
  FewPlan plan = {};
  bool has_block_each = (count <= filling / 4 ? segments.elements : mean_length) > AT_ONCE<T>;
  if (has_block_each) {
    plan.warps = warps_for_segment<T>(count, mean_length, filling);
    plan.segment_blocks = count;
    // The next call's blocks would take the places of idle pieces, and so bunch up. With small
    // blocks, that costs all but a brief call more than an early start saves.
    if (!is_brief && plan.warps < MAX_WARPS) plan.next = NextKernel::WAITS;
  } else {
    plan.warps = FEW_WARPS;
    plan.per_warp = std::min(ceil_div(count, filling), 32);
    plan.segment_blocks = ceil_div(count, plan.per_warp * FEW_WARPS);
    plan.most_for_lane = plan.per_warp == 1 ? -1 : mean_length < 12 ? 32 : 64;
    plan.most_for_warp = std::clamp(mean_length, AT_ONCE<T> / 2, 4 * AT_ONCE<T>) * 4;
  }
  plan.piece_length = length_of_pieces<T>(plan, segments.elements, filling, filling / 4);
  // Parts take as long to meet as a block takes for several trips, so a shorter segment would gain
  // nothing from pieces, unless its block has others to do.
  constexpr int MEETING_TRIPS = 5;
  int meeting = has_block_each ? MEETING_TRIPS * plan.warps * AT_ONCE<T> : 0;
  plan.most_for_block = plan.piece_length;
  if (plan.per_warp <= 1) plan.most_for_block += std::max(plan.piece_length, meeting);
  plan.most_for_warp = std::min(plan.most_for_warp, plan.most_for_block);
  return plan;
}

// A block for each segment of an array that comes from DRAM. Here one slow block costs much, so
// there are more pieces, and they take whatever is well above the mean.
template <typename T>
FewPlan plan_long_array(Segments segments, int filling) {
  FewPlan plan = {};
  plan.warps = segments.count <= filling / 2 ? FEW_WARPS : FEW_WARPS / 2;
  plan.segment_blocks = segments.count;
  plan.next = NextKernel::WAITS;
  plan.piece_length = length_of_pieces<T>(plan, segments.elements, filling, filling / 2);
  plan.most_for_block = std::clamp(3 * (segments.elements / segments.count), plan.piece_length,
                                   2 * plan.piece_length);
  return plan;
}

template <typename T>
FewPlan plan_few(GpuLimits limits, Segments segments) {
  // For each multiprocessor. Between SHORT and LONG an array about fills L2, and beyond VERY_LONG
  // the merge path's searches no longer matter.
  constexpr int WARPS_TO_FILL = 32;
  constexpr size_t BRIEF = 32 << 10, SHORT = 320 << 10, LONG = 384 << 10, VERY_LONG = 1536 << 10;
  size_t bytes = ceil_div(segments.elements, limits.multiprocessors) * sizeof(T);
  int filling = WARPS_TO_FILL * limits.multiprocessors, count = segments.count;
  int mean_length = segments.elements / count;
  // Blocks should make few waves. The more segments fit a lane, the more a warp may have.
  int most_per_warp = mean_length <= 8 ? 96 : mean_length <= 18 ? 32 : mean_length < 32 ? 8 : 3;
  if (ceil_div(count, filling) > most_per_warp) return {};

  FewPlan plan;
  if (bytes <= SHORT) {
    plan = plan_short_array<T>(segments, filling, bytes <= BRIEF);
  } else if (bytes > LONG && bytes <= VERY_LONG && count > filling / MAX_WARPS &&
             mean_length > 2 * AT_ONCE<T>) {
    plan = plan_long_array<T>(segments, filling);
  } else {
    return {};
  }
  bool needs_pieces = segments.elements > plan.most_for_block;
  plan.pieces = needs_pieces ? ceil_div(segments.elements, plan.piece_length) : 0;
  plan.pays = mean_length <= plan.most_for_block;  // The merge path is quicker than pieces alone.
  return plan;
}

}  // namespace segmented_any

#endif
