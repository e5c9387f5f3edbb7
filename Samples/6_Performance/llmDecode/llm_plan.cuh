// The fused decoder's stages, and what the host works out for them ahead of the launch.
#ifndef LLM_PLAN_CUH
#define LLM_PLAN_CUH

#include "llm_decode.h"
#include "prefetch.cuh"

namespace llm {

constexpr int THREADS = 512, WARPS = THREADS / 32;
constexpr int MOST_BLOCKS = 256;  // The scratch has mailboxes for so many.
static_assert(MOST_BLOCKS <= THREADS, "CHOOSE gives each block's bid a thread");

// A layer has the first five. The last two come once, after all layers.
enum Stage { QKV, ATTEND, OUT, GATE_UP, DOWN, LOGITS, CHOOSE };
constexpr int LAYER_STAGES = LOGITS;

// A stage that multiplies a matrix by a vector. A warp takes two rows at a time, `partner` rows
// apart: the two whose results the stage combines.
struct Product {
  const bf16 *weights;
  const bf16 *gain;  // Of the RMSNorm that comes first, if one does.
  int rows, cols, partner;
  int pairs_per_block;
};

struct Plan {
  LlmStep step;
  Product products[LOGITS + 1];
  size_t slot;  // llm_slot_elements().

  // Every layer has mailboxes of its own. Stage s reads those from inbox[s] on, and writes those
  // from inbox[s + 1] on. DOWN writes the next layer's first.
  float *mailboxes;
  int inbox[LAYER_STAGES + 1];
  float *bids;  // Two mailboxes for each block.

  int blocks;
  int lane_bits;    // Attention gives each position 2^lane_bits lanes.
  int most_splits;  // Of one head's attention.
  bool prefetch;    // Whether the L2 cache has room for the next layer's weights.

  __device__ float *mail(int layer, int stage) const {
    return mailboxes + (layer * inbox[LAYER_STAGES] + inbox[stage]);
  }
  // The layer's keys in the first slot of the cache. Its values follow them.
  __device__ bf16 *keys(int layer) const {
    return step.cache + layer * 2 * step.shape.kv_heads * step.shape.head_size;
  }
  __device__ bool has_next(int layer) const { return layer + 1 < step.shape.layers; }
};

// Work goes to a block's first warps. So its last threads are free to wait for the input, and they
// count from the end.
__device__ inline int receiver_index() { return THREADS - 1 - threadIdx.x; }

}  // namespace llm

#endif
