// The first rung: a kernel for each operation of the model, twelve for each layer.
#include <algorithm>

#include "ceil_div.cuh"
#include "llm_numbers.cuh"
#include "warp_reduce.cuh"

namespace {

constexpr int THREADS = 256, WARPS = THREADS / 32;

// Gives every thread of the block the sum of all threads' values.
__device__ float block_sum(float value) {
  __shared__ float of_warp[WARPS];
  value = warp_reduce_sum(value);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
  __syncthreads();
  float sum = 0;
  for (float part : of_warp) sum += part;
  return sum;
}

__global__ void embed(float *x, LlmStep step) {
  int i = blockIdx.x * THREADS + threadIdx.x, n = step.shape.hidden;
  const bf16 *row = step.weights[LLM_EMBEDDING] + (size_t)read_cursor(step).token * n;
  if (i < n) x[i] = __bfloat162float(row[i]);
}

// One block.
__global__ void rms_norm(float *out, const float *x, const bf16 *gain, int n, float epsilon) {
  float squares = 0;
  for (int i = threadIdx.x; i < n; i += THREADS) squares += x[i] * x[i];
  float scale = rsqrtf(block_sum(squares) / n + epsilon);
  for (int i = threadIdx.x; i < n; i += THREADS) out[i] = x[i] * scale * __bfloat162float(gain[i]);
}

// A warp for each row.
__global__ void matrix_vector(float *out, const bf16 *matrix, const float *x, int rows, int cols) {
  int row = blockIdx.x * WARPS + threadIdx.x / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  const uint4 *weights = (const uint4 *)(matrix + (size_t)row * cols);
  const float4 *quads = (const float4 *)x;
  float sum = 0;
  for (int i = lane; i < cols / 8; i += 32) sum += dot8(weights[i], quads[2 * i], quads[2 * i + 1]);
  sum = warp_reduce_sum(sum);
  if (lane == 0) out[row] = sum;
}

// A block for each head of the queries, keys and values, and a thread for each pair in it.
__global__ void rotate_and_cache(float *qkv, bf16 *layer_cache, size_t slot, LlmStep step) {
  int head = blockIdx.x, half = blockDim.x, position = read_cursor(step).position;
  int i = head * 2 * half + threadIdx.x, queries = step.shape.heads * 2 * half;
  float a = qkv[i], b = qkv[i + half];
  if (head < step.shape.heads + step.shape.kv_heads) {  // Values are not rotated.
    float2 turn = ((const float2 *)step.rotations)[(size_t)position * half + threadIdx.x];
    qkv[i] = a * turn.x - b * turn.y;
    qkv[i + half] = b * turn.x + a * turn.y;
  }
  if (i >= queries) {
    bf16 *entry = layer_cache + position * slot + (i - queries);
    entry[0] = __float2bfloat16(qkv[i]);
    entry[half] = __float2bfloat16(qkv[i + half]);
  }
}

// A block for each query head, and a thread for each position.
__global__ void score_keys(float *scores, const float *queries, const bf16 *keys, size_t slot,
                           LlmStep step) {
  int head = blockIdx.x, size = step.shape.head_size, last = read_cursor(step).position;
  int kv_head = head / (step.shape.heads / step.shape.kv_heads);
  const float4 *query = (const float4 *)(queries + head * size);
  for (int t = threadIdx.x; t <= last; t += THREADS) {
    const uint4 *key = (const uint4 *)(keys + t * slot + kv_head * size);
    float sum = 0;
    for (int i = 0; i < size / 8; i++) sum += dot8(key[i], query[2 * i], query[2 * i + 1]);
    scores[(size_t)head * step.capacity + t] = sum * rsqrtf(size);
  }
}

// A warp for each element of the output: the mean of that element of the values, weighted by the
// softmax of its head's scores.
__global__ void mix_values(float *out, const float *scores, const bf16 *values, size_t slot,
                           LlmStep step) {
  int i = blockIdx.x * WARPS + threadIdx.x / 32, lane = threadIdx.x % 32;
  int size = step.shape.head_size, head = i / size, last = read_cursor(step).position;
  int kv_head = head / (step.shape.heads / step.shape.kv_heads);
  scores += (size_t)head * step.capacity;
  values += kv_head * size + i % size;

  float top = -INFINITY, total = 0, sum = 0;
  for (int t = lane; t <= last; t += 32) top = fmaxf(top, scores[t]);
  for (int mask = 16; mask > 0; mask /= 2) top = fmaxf(top, __shfl_xor_sync(~0U, top, mask));
  for (int t = lane; t <= last; t += 32) {
    float weight = expf(scores[t] - top);
    total += weight;
    sum += weight * __bfloat162float(values[t * slot]);
  }
  float mean = warp_reduce_sum(sum) / warp_reduce_sum(total);
  if (lane == 0) out[i] = mean;
}

__global__ void add(float *x, const float *change, int n) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  if (i < n) x[i] += change[i];
}

__global__ void apply_gate(float *gate_up, int n) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  if (i < n) gate_up[i] = swiglu(gate_up[i], gate_up[n + i]);
}

// One block.
__global__ void choose_token(LlmStep step) {
  __shared__ TokenBid best;
  if (threadIdx.x == 0) best = NO_TOKEN_BID;
  __syncthreads();
  int position = read_cursor(step).position;
  TokenBid mine = NO_TOKEN_BID;
  for (int token = threadIdx.x; token < step.shape.vocabulary; token += blockDim.x) {
    mine = min(mine, token_bid(step, position, token, step.logits[token]));
  }
  atomicMin(&best, mine);
  __syncthreads();
  if (threadIdx.x == 0) *step.out = {winner(best), position + 1};
}

// The scratch holds this many vectors of the greatest length, and then the scores.
constexpr int VECTORS = 4;

size_t longest_vector(LlmShape s) {
  return std::max(s.hidden, std::max(llm_extent(s, LLM_QKV).rows, llm_extent(s, LLM_GATE_UP).rows));
}

}  // namespace

size_t llm_operations_scratch_bytes(LlmShape shape, int capacity) {
  return (VECTORS * longest_vector(shape) + (size_t)shape.heads * capacity) * sizeof(float);
}

cudaError_t llm_decode_by_operations(const LlmStep *step, cudaStream_t stream) {
  if (!is_valid_llm_step(*step)) return cudaErrorInvalidValue;
  LlmShape s = step->shape;
  size_t length = longest_vector(s), slot = llm_slot_elements(s);
  float *x = (float *)step->scratch, *normed = x + length, *wide = normed + length;
  float *change = wide + length, *scores = change + length;
  int x_blocks = ceil_div(s.hidden, THREADS), kv_width = s.kv_heads * s.head_size;

  auto normalize = [&](LlmArray gain, int layer) {
    rms_norm<<<1, THREADS, 0, stream>>>(
        normed, x, step->weights[gain] + llm_layer_start(s, gain, layer), s.hidden, s.epsilon);
  };
  auto multiply = [&](float *out, LlmArray matrix, int layer, const float *in) {
    LlmExtent extent = llm_extent(s, matrix);
    matrix_vector<<<ceil_div(extent.rows, WARPS), THREADS, 0, stream>>>(
        out, step->weights[matrix] + llm_layer_start(s, matrix, layer), in, extent.rows,
        extent.cols);
  };

  embed<<<x_blocks, THREADS, 0, stream>>>(x, *step);
  for (int layer = 0; layer < s.layers; layer++) {
    bf16 *keys = step->cache + (size_t)layer * 2 * kv_width, *values = keys + kv_width;
    float *attended = normed;
    normalize(LLM_ATTENTION_GAIN, layer);
    multiply(wide, LLM_QKV, layer, normed);
    rotate_and_cache<<<s.heads + 2 * s.kv_heads, s.head_size / 2, 0, stream>>>(wide, keys, slot,
                                                                               *step);
    score_keys<<<s.heads, THREADS, 0, stream>>>(scores, wide, keys, slot, *step);
    mix_values<<<s.heads * s.head_size / WARPS, THREADS, 0, stream>>>(attended, scores, values,
                                                                      slot, *step);
    multiply(change, LLM_OUT, layer, attended);
    add<<<x_blocks, THREADS, 0, stream>>>(x, change, s.hidden);

    normalize(LLM_MLP_GAIN, layer);
    multiply(wide, LLM_GATE_UP, layer, normed);
    apply_gate<<<ceil_div(s.intermediate, THREADS), THREADS, 0, stream>>>(wide, s.intermediate);
    multiply(change, LLM_DOWN, layer, wide);
    add<<<x_blocks, THREADS, 0, stream>>>(x, change, s.hidden);
  }
  normalize(LLM_FINAL_GAIN, 0);
  multiply(step->logits, LLM_UNEMBEDDING, 0, normed);
  choose_token<<<1, 1024, 0, stream>>>(*step);
  return cudaGetLastError();
}
