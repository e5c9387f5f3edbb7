// Adds up the pieces of a row that lies in several tiles, within the same kernel.
#ifndef SPMV_PIECES_CUH
#define SPMV_PIECES_CUH

#include "warp_reduce.cuh"

namespace spmv_pieces {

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

// The pieces of a split row form groups, and each group's sum is a piece of a group on the next
// level. So the order of the additions is fixed. Below, `cuts` begins at the row's first piece.
constexpr int GROUP_BITS = 6, GROUP = 1 << GROUP_BITS, NOT_ARRIVED = -1;

struct Group {
  int first, members;

  __device__ Group(int piece, int pieces, int level)
      : first(piece & ~((GROUP << level) - 1)),
        members(min(((pieces - 1 - first) >> level) + 1, GROUP)) {}

  // For one lane. Returns how many members have yet to arrive. The last one resets the count.
  __device__ int arrive(Cut *cuts, int level) const {
    if (members == 1) return 0;
    return members - 1 - atomicInc(&cuts[first + (1 << level)].arrivals, members - 1);
  }
};

// A warp hands in one piece. The last to arrive in a group knows that the others are running, so it
// may wait for their sums. `absent` is what arrive() gave on the first level, or NOT_ARRIVED.
__device__ inline void join_pieces(float *y, float sum, Cut *cuts, int piece, int pieces,
                                   int absent) {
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
#pragma unroll 1
  for (int level = 0; pieces > 1 << level; level += GROUP_BITS) {
    Group group(piece, pieces, level);
    unsigned long long tag = level + 1, own = tag << 32 | __float_as_uint(sum);
    if (lane == 0 && (level > 0 || absent == NOT_ARRIVED)) absent = group.arrive(cuts, level);
    if (__shfl_sync(~0U, absent, 0) > 0) {
      if (lane == 0) *mailbox(piece) = own;
      return;
    }
    unsigned long long mail[GROUP / 32];
    auto member = [&](int i) { return group.first + ((32 * i + lane) << level); };
    auto is_awaited = [&](int i) { return 32 * i + lane < group.members && member(i) != piece; };
    for (bool all_here = false; !all_here;) {
      for (int i = 0; i < GROUP / 32; i++) {
        mail[i] = is_awaited(i) ? *mailbox(member(i)) : member(i) == piece ? own : tag << 32;
      }
      all_here = true;
      for (auto letter : mail) all_here &= letter >> 32 == tag;
    }
    sum = 0;
    for (int i = 0; i < GROUP / 32; i++) {
      if (is_awaited(i)) *mailbox(member(i)) = 0;
      sum += __uint_as_float((unsigned)mail[i]);
    }
    sum = warp_reduce_sum(sum);
    piece = group.first;
  }
  if (lane == 0) *y = sum;
}

}  // namespace spmv_pieces

#endif
