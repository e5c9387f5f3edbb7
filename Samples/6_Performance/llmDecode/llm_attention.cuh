// The fused stage of attention: scores, softmax and the weighted mean, in one pass over the cache.
// A head's positions are split among a few blocks. In a block, a group of lanes takes a position,
// and each of its lanes eight elements of the key and of the value.
//
// Each level works out a partial result: sums of values, the top score that their weights are
// relative to, and the total of those weights. A warp merges its groups', a block its warps', and
// the next stage its splits'.
#ifndef LLM_ATTENTION_CUH
#define LLM_ATTENTION_CUH

#include <cfloat>

#include "ceil_div.cuh"
#include "llm_mailbox.cuh"
#include "llm_numbers.cuh"
#include "llm_plan.cuh"

namespace llm {

constexpr int POSITIONS = 2;       // That a group has in flight.
constexpr int SPLITS_AT_ONCE = 4;  // That a thread of the next stage waits for together.
constexpr int MOST_SPLITS = 16;

// In memory the top and the total follow the sums, and padding keeps float4s aligned.
__host__ __device__ constexpr int partial_floats(int head_size) { return head_size + 4; }

// Shared memory holds the new query, the new key and value as bf16, and each warp's partial result.
constexpr int attention_shared_floats(int head_size) {
  return 2 * head_size + WARPS * partial_floats(head_size);
}

// More splits shorten attention, but each SPLITS_AT_ONCE cost the next stage a trip to memory.
__device__ inline int split_count(const Plan &plan, int position) {
  constexpr int POSITIONS_WORTH_A_TRIP = 1024;
  return min(SPLITS_AT_ONCE * (1 + position / POSITIONS_WORTH_A_TRIP), plan.most_splits);
}

// N elements of a partial result, kept as the softmax sample's online rung keeps its sum.
template <int N>
struct Partial {
  float sums[N] = {}, top = -FLT_MAX, total = 0;

  __device__ void raise_top(float new_top) {
    float factor = __expf(top - new_top);
    for (float &sum : sums) sum *= factor;
    total *= factor;
    top = new_top;
  }

  // Adds a value with its score, or another partial result. Its top must not exceed this one's.
  __device__ void add(const float (&values)[N], float their_top, float their_total = 1) {
    float weight = __expf(their_top - top);
    for (int i = 0; i < N; i++) sums[i] += weight * values[i];
    total += weight * their_total;
  }

  // Merges those of all groups in the warp.
  __device__ void merge_groups(int lanes) {
    float highest = top;
#pragma unroll 1
    for (int mask = lanes; mask < 32; mask *= 2) {
      highest = fmaxf(highest, __shfl_xor_sync(~0U, highest, mask));
    }
    raise_top(highest);
#pragma unroll 1
    for (int mask = lanes; mask < 32; mask *= 2) {
      for (float &sum : sums) sum += __shfl_xor_sync(~0U, sum, mask);
      total += __shfl_xor_sync(~0U, total, mask);
    }
  }
};

// A lane's part of the keys and values of POSITIONS positions in a row. Zeros from `end` on.
struct CacheBatch {
  uint4 keys[POSITIONS], values[POSITIONS];

  __device__ void fetch(const Plan &plan, int layer, int element, int first, int end) {
    int to_value = plan.step.shape.kv_heads * plan.step.shape.head_size;
    const bf16 *key = plan.keys(layer) + first * plan.slot + element;
    for (int i = 0; i < POSITIONS; i++, key += plan.slot) {
      keys[i] = values[i] = {};
      if (first + i >= end) continue;
      keys[i] = __ldcg((const uint4 *)key);
      values[i] = __ldcg((const uint4 *)(key + to_value));
      if (plan.prefetch && plan.has_next(layer)) {
        prefetch_to_l2(key + 2 * to_value);
        prefetch_to_l2(key + 3 * to_value);
      }
    }
  }
};

// The new token's part in one head, in shared memory.
struct NewToken {
  float4 *query;
  uint4 *key, *value;

  // Waits for the QKV stage. The key and the value are rounded as they are in the cache.
  __device__ void receive(const Plan &plan, int layer, int head, int kv_head, MailReader &reader) {
    const LlmShape &s = plan.step.shape;
    int quads = s.head_size / 4, i = receiver_index();
    if (i >= 3 * quads) return;
    int part = (i >= quads) + (i >= 2 * quads);  // Query, key or value.
    int from_head = part == 0 ? head : s.heads + (part - 1) * s.kv_heads + kv_head;
    float4 got =
        reader.receive(plan.mail(layer, ATTEND) + from_head * s.head_size + 4 * (i - part * quads));
    if (part == 0) {
      query[i] = got;
    } else {
      __nv_bfloat162 *pairs = (__nv_bfloat162 *)key + 2 * (i - quads);
      pairs[0] = __floats2bfloat162_rn(got.x, got.y);
      pairs[1] = __floats2bfloat162_rn(got.z, got.w);
    }
  }
};

// Merges the first `warps` partial results in shared memory, a thread for each element, and posts
// the block's.
__device__ inline void post_partial(float *outbox, const float *of_warps, int warps, int size) {
  int element = threadIdx.x, stride = partial_floats(size);
  if (element >= size) return;
  Partial<1> all;
#pragma unroll
  for (int w = 0; w < WARPS; w++) {
    if (w < warps) all.top = fmaxf(all.top, of_warps[w * stride + size]);
  }
#pragma unroll 4
  for (int w = 0; w < warps; w++) {
    const float *partial = of_warps + w * stride;
    all.add({partial[element]}, partial[size], partial[size + 1]);
  }
  post(outbox + element, all.sums[0]);
  if (element < 2) post(outbox + size + element, element == 0 ? all.top : all.total);
}

// One head's attention to the positions from `begin` up to `end`.
__device__ inline void attend_to_range(float *outbox, const Plan &plan, int layer, int position,
                                       int head, int begin, int end, float4 *shared,
                                       MailReader &reader) {
  const LlmShape &s = plan.step.shape;
  int size = s.head_size, lanes = 1 << plan.lane_bits, lane_in_group = threadIdx.x & (lanes - 1);
  bool has_elements = 8 * lane_in_group < size;  // A head's size need not be a power of two.
  int eight = has_elements ? lane_in_group : 0, kv_head = head * s.kv_heads / s.heads;
  int per_warp = POSITIONS * 32 >> plan.lane_bits, warp_first = begin + threadIdx.x / 32 * per_warp;
  int first = begin + POSITIONS * (threadIdx.x >> plan.lane_bits), end_cached = min(end, position);

  CacheBatch batch;
  batch.fetch(plan, layer, kv_head * size + 8 * eight, first, end_cached);
  NewToken token = {shared, (uint4 *)shared + size / 4, (uint4 *)shared + size / 4 + size / 8};
  float *of_warps = (float *)shared + 2 * size;
  token.receive(plan, layer, head, kv_head, reader);
  __syncthreads();

  if (warp_first < end) {
    float4 low = token.query[2 * eight], high = token.query[2 * eight + 1];
    float scale = has_elements ? rsqrtf(size) : 0;
    Partial<8> mine;
    while (true) {
      float scores[POSITIONS], top = mine.top;
      for (int i = 0; i < POSITIONS; i++) {
        if (first + i == position) {
          batch.keys[i] = token.key[eight];
          batch.values[i] = token.value[eight];
        }
        scores[i] = first + i < end ? scale * dot8(batch.keys[i], low, high) : -INFINITY;
      }
#pragma unroll 1
      for (int mask = 1; mask < lanes; mask *= 2) {
        for (float &score : scores) score += __shfl_xor_sync(~0U, score, mask);
      }
      for (float score : scores) top = fmaxf(top, score);
      mine.raise_top(top);
      for (int i = 0; i < POSITIONS; i++) {
        uint4 value = batch.values[i];
        float4 a = unpack_bf16(value.x, value.y), b = unpack_bf16(value.z, value.w);
        mine.add({a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w}, scores[i]);
      }
      first += WARPS * per_warp, warp_first += WARPS * per_warp;
      if (warp_first >= end) break;
      batch.fetch(plan, layer, kv_head * size + 8 * eight, first, end_cached);
    }

    mine.merge_groups(lanes);
    float4 *partial = (float4 *)(of_warps + threadIdx.x / 32 * partial_floats(size));
    if (threadIdx.x % 32 < lanes && has_elements) {
      partial[2 * eight] = {mine.sums[0], mine.sums[1], mine.sums[2], mine.sums[3]};
      partial[2 * eight + 1] = {mine.sums[4], mine.sums[5], mine.sums[6], mine.sums[7]};
      if (eight == 0) partial[size / 4] = {mine.top, mine.total, 0, 0};
    }
  }
  int warps = min(ceil_div(max(end - begin, 0) << plan.lane_bits, POSITIONS * 32), WARPS);
  __syncthreads();
  post_partial(outbox, of_warps, warps, size);
}

// Tasks go to the last blocks of the grid, which have the fewest rows of the products.
__device__ inline void attend(const Plan &plan, int layer, int position, float4 *shared,
                              MailReader &reader) {
  const LlmShape &s = plan.step.shape;
  int splits = split_count(plan, position), length = ceil_div(position + 1, splits);
  for (int task = gridDim.x - 1 - blockIdx.x; task < s.heads * splits; task += gridDim.x) {
    int head = task / splits, begin = task % splits * length;
    float *outbox = plan.mail(layer, OUT) + task * partial_floats(s.head_size);
    __syncthreads();  // What came before is done with shared memory.
    attend_to_range(outbox, plan, layer, position, head, begin, min(begin + length, position + 1),
                    shared, reader);
  }
}

// For the next stage: waits for all splits of a head, and gives four elements of attention's
// output, from `element` on.
__device__ inline float4 receive_attention(const Plan &plan, int layer, int position, int element,
                                           MailReader &reader) {
  int size = plan.step.shape.head_size, splits = split_count(plan, position);
  int head = element / size, in_head = element % size, stride = partial_floats(size);
  const float *partials = plan.mail(layer, OUT) + head * splits * stride;
  Partial<4> all;
#pragma unroll 1
  for (int first = 0; first < splits; first += SPLITS_AT_ONCE) {
    float4 sums[SPLITS_AT_ONCE] = {};
    float2 top_and_total[SPLITS_AT_ONCE];
    bool must_wait;
    do {
      must_wait = false;
      for (int i = 0; i < SPLITS_AT_ONCE; i++) {
        const float *partial = partials + min(first + i, splits - 1) * stride;
        sums[i] = peek4(partial + in_head);
        top_and_total[i] = peek2(partial + size);
      }
      for (int i = 0; i < SPLITS_AT_ONCE; i++) {
        must_wait |= any_empty(sums[i]) | any_empty(top_and_total[i]);
      }
    } while (must_wait && reader.may_try_again());

    float top = all.top;
    for (float2 each : top_and_total) top = fmaxf(top, each.x);
    all.raise_top(top);
    for (int i = 0; i < SPLITS_AT_ONCE; i++) {
      float their_top = first + i < splits ? top_and_total[i].x : -INFINITY;
      all.add({sums[i].x, sums[i].y, sums[i].z, sums[i].w}, their_top, top_and_total[i].y);
    }
  }
  float share = __fdividef(1, all.total);
  return {all.sums[0] * share, all.sums[1] * share, all.sums[2] * share, all.sums[3] * share};
}

}  // namespace llm

#endif
