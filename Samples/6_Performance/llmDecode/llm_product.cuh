// The fused stages that multiply a matrix by a vector, with the RMSNorm before the product and with
// RoPE, the gate, the residual sum or a token's bid after it.
#ifndef LLM_PRODUCT_CUH
#define LLM_PRODUCT_CUH

#include "llm_attention.cuh"
#include "warp_reduce.cuh"

namespace llm {

__device__ constexpr bool has_norm(Stage stage) { return stage != OUT && stage != DOWN; }

// A lane's part of two rows: LOADS loads of 16 bytes from each, all in flight together. Columns
// count in eights here.
template <int LOADS>
struct WeightBatch {
  uint4 first[LOADS], second[LOADS];

  // __ldcs() tells the caches that the data will not be read again.
  __device__ void fetch(const Product &p, const bf16 *matrix, int row, int start) {
    const uint4 *a = (const uint4 *)(matrix + (size_t)row * p.cols) + start;
    const uint4 *b = row + p.partner < p.rows ? a + (size_t)p.partner * (p.cols / 8) : a;
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
      bool inside = start + 32 * i < p.cols / 8;
      first[i] = inside ? __ldcs(a + 32 * i) : uint4{};
      second[i] = inside ? __ldcs(b + 32 * i) : uint4{};
    }
  }

  __device__ void accumulate(float2 &sums, const float4 *vector, int eights, int start) const {
#pragma unroll
    for (int i = 0; i < LOADS; i++) {
      int col = min(start + 32 * i, eights - 1);  // Beyond the row, the weights are zeros.
      float4 low = vector[col], high = vector[eights + col];
      sums.x += dot8(first[i], low, high);
      sums.y += dot8(second[i], low, high);
    }
  }
};

// Of a pair of rows.
template <Stage STAGE>
__device__ int first_row(const Product &p, int pair) {
  if (STAGE == QKV) return 2 * pair - (unsigned)pair % p.partner;
  return STAGE == GATE_UP ? pair : 2 * pair;
}

// The even lanes take the first row of the pair, and the odd ones the second.
__device__ inline void prefetch_rows(const Product &p, const bf16 *matrix, int row) {
  constexpr int STEP = 32;  // The elements that one request brings.
  const bf16 *start = matrix + (size_t)(row + threadIdx.x % 2 * p.partner) * p.cols;
#pragma unroll 1
  for (int col = threadIdx.x % 32 / 2 * STEP; col < p.cols; col += 16 * STEP) {
    prefetch_to_l2(start + col);
  }
}

// Waits for the stage's input, and puts it in shared memory times RMSNorm's gain. Returns the sum
// of the squares that this thread has seen. The first and second halves of each eight elements are
// kept apart, which avoids bank conflicts.
template <Stage STAGE>
__device__ float receive_vector(float4 *vector, const Plan &plan, int layer, int position,
                                MailReader &reader) {
  int n = plan.products[STAGE].cols;
  const float *inbox = plan.mail(layer, STAGE == LOGITS ? QKV : STAGE);
  const bf16 *gain = plan.products[STAGE].gain + (STAGE == LOGITS ? 0 : layer * n);
  float squares = 0;
#pragma unroll 1
  for (int i = receiver_index(); i < n / 4; i += THREADS) {
    uint2 packed = {};
    if (has_norm(STAGE)) {
      packed = __ldg((const uint2 *)gain + i);
      if (plan.has_next(layer)) prefetch_to_l2(gain + n + 4 * i);
    }
    float4 x = STAGE == OUT ? receive_attention(plan, layer, position, 4 * i, reader)
                            : reader.receive(inbox + 4 * i);
    if (has_norm(STAGE)) {
      float4 g = unpack_bf16(packed.x, packed.y);
      squares += dot4(x, x);
      x = {x.x * g.x, x.y * g.y, x.z * g.z, x.w * g.w};
    }
    vector[i % 2 * (n / 8) + i / 2] = x;
  }
  return squares;
}

// What finish_row() needs from memory: RoPE's cosine and sine, or the residual. The residual needs
// no wait, since OUT and DOWN give a row to the same thread, which so reads what it wrote itself.
template <Stage STAGE>
__device__ float2 fetch_operand(const Plan &plan, int layer, int position, int pair, int row) {
  const LlmShape &s = plan.step.shape;
  if (STAGE == OUT || STAGE == DOWN) {
    return {((volatile float *)plan.mail(layer, STAGE == OUT ? QKV : GATE_UP))[row], 0};
  }
  if (STAGE != QKV || row >= (s.heads + s.kv_heads) * s.head_size) return {1, 0};
  int half = s.head_size / 2;
  return __ldg((const float2 *)plan.step.rotations + (size_t)position * half +
               (unsigned)pair % half);
}

// Lanes 0 and 1 each finish one row of a pair, given its sum and that of the other row.
template <Stage STAGE>
__device__ void finish_row(const Plan &plan, int layer, int position, int row, float sum,
                           float other, float2 operand, TokenBid &bid) {
  bool is_first = threadIdx.x % 32 == 0;
  if constexpr (STAGE == LOGITS) {
    if (row >= plan.step.shape.vocabulary) return;
    plan.step.logits[row] = sum;
    bid = min(bid, token_bid(plan.step, position, row, sum));
  } else if constexpr (STAGE == QKV) {
    float turned = sum * operand.x + (is_first ? -other : other) * operand.y;
    post(plan.mail(layer, ATTEND) + row, turned);
    int in_cache = row - plan.step.shape.heads * plan.step.shape.head_size;
    if (in_cache >= 0) plan.keys(layer)[position * plan.slot + in_cache] = __float2bfloat16(turned);
  } else if constexpr (STAGE == GATE_UP) {
    if (is_first) post(plan.mail(layer, DOWN) + row, swiglu(sum, other));
  } else {
    post(plan.mail(layer, STAGE + 1) + row, operand.x + sum);
  }
}

// Each block takes a run of pairs of rows, which its warps take in turn. Returns the thread's best
// bid, if the stage is LOGITS.
template <Stage STAGE>
__device__ TokenBid multiply(const Plan &plan, int layer, int position, float4 *vector,
                             float *squares_of_warp, MailReader &reader) {
  constexpr int LOADS = STAGE == DOWN ? 8 : 4;  // DOWN has few rows, and long ones.
  const Product &p = plan.products[STAGE];
  TokenBid bid = NO_TOKEN_BID;
  int pair = blockIdx.x * p.pairs_per_block;
  int end = min(pair + p.pairs_per_block, ceil_div(p.rows, 2));
  if (pair >= end) return bid;
  __syncthreads();  // The stage before is done with shared memory.

  int lane = threadIdx.x % 32, start = lane, to_own_row = lane % 2 * p.partner, row = 0;
  size_t matrix_size = (size_t)p.rows * p.cols;
  const bf16 *matrix = p.weights + (STAGE == LOGITS ? 0 : layer * matrix_size);
  pair += threadIdx.x / 32;

  // The weights do not depend on the input, so they travel while the block waits for it.
  WeightBatch<LOADS> batch = {};
  float2 operand = {}, sums = {};
  if (pair < end) {
    row = first_row<STAGE>(p, pair);
    batch.fetch(p, matrix, row, start);
    if (lane < 2) operand = fetch_operand<STAGE>(plan, layer, position, pair, row + to_own_row);
    if (plan.prefetch && plan.has_next(layer)) prefetch_rows(p, matrix + matrix_size, row);
  }
  float squares = receive_vector<STAGE>(vector, plan, layer, position, reader);
  if (has_norm(STAGE)) {
    squares = warp_reduce_sum(squares);
    if (lane == 0) squares_of_warp[threadIdx.x / 32] = squares;
  }
  __syncthreads();
  if (pair >= end) return bid;

  // All elements share the rest of RMSNorm, so it can come after the product.
  float scale = 1;
  if (has_norm(STAGE)) {
    squares = 0;
    for (int w = 0; w < WARPS; w++) squares += squares_of_warp[w];
    scale = rsqrtf(__fdividef(squares, p.cols) + plan.step.shape.epsilon);
  }

  while (pair < end) {
    batch.accumulate(sums, vector, p.cols / 8, start);
    int own_row = row + to_own_row;
    start += 32 * LOADS;
    bool rows_are_done = start - lane >= p.cols / 8;
    if (rows_are_done) start = lane, pair += WARPS;
    if (pair < end) {
      row = first_row<STAGE>(p, pair);
      batch.fetch(p, matrix, row, start);
    }
    if (!rows_are_done) continue;

    float first = warp_reduce_sum(sums.x) * scale, second = warp_reduce_sum(sums.y) * scale;
    sums = {};
    if (lane < 2) {
      finish_row<STAGE>(plan, layer, position, own_row, lane ? second : first,
                        lane ? first : second, operand, bid);
      if (pair < end) operand = fetch_operand<STAGE>(plan, layer, position, pair, row + to_own_row);
    }
  }
  return bid;
}

}  // namespace llm

#endif
