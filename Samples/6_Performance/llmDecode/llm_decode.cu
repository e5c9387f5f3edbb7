// The fused decoder's stages as kernels: one for each, which is the fused rung, and one for all,
// which is the persistent kernel.
#include <algorithm>

#include "compiled_arch.cuh"
#include "llm_attention.cuh"
#include "llm_product.cuh"
#include "resident_blocks.cuh"

namespace llm {

extern __shared__ float4 shared[];

namespace {

// Empties all mailboxes but the first layer's input, which gets the token's embedding.
__global__ void begin_step(LlmStep step, int mailboxes) {
  int i = blockIdx.x * THREADS + threadIdx.x, hidden = step.shape.hidden;
  if (i >= mailboxes) return;
  float value = __uint_as_float(EMPTY_MAILBOX);
  if (i < hidden) {
    const bf16 *row = step.weights[LLM_EMBEDDING] + (size_t)read_cursor(step).token * hidden;
    value = __bfloat162float(row[i]);
  }
  ((float *)step.scratch)[i] = value;
}

// The least of all threads' bids, in thread 0.
__device__ TokenBid least_in_block(TokenBid bid) {
  __shared__ TokenBid of_warp[WARPS];
  for (int mask = 16; mask > 0; mask /= 2) bid = min(bid, __shfl_xor_sync(~0U, bid, mask));
  __syncthreads();
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = bid;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (TokenBid other : of_warp) bid = min(bid, other);
  }
  return bid;
}

__device__ void post_bid(const Plan &plan, TokenBid bid) {
  bid = least_in_block(bid);
  if (threadIdx.x > 0) return;
  post(plan.bids + 2 * blockIdx.x, __uint_as_float(bid));
  post(plan.bids + 2 * blockIdx.x + 1, __uint_as_float(bid >> 32));
}

// One block waits for the bids of all, and moves the cursor on.
__device__ void choose_token(const Plan &plan, int position, MailReader &reader) {
  TokenBid bid = NO_TOKEN_BID;
  if (threadIdx.x < plan.blocks) {
    float2 got;
    do {
      got = peek2(plan.bids + 2 * threadIdx.x);
    } while (any_empty(got) && reader.may_try_again());
    bid = any_empty(got) ? FAILED_BID
                         : (TokenBid)__float_as_uint(got.y) << 32 | __float_as_uint(got.x);
  }
  bid = least_in_block(bid);
  if (threadIdx.x == 0) *plan.step.out = {winner(bid), position + 1};
}

template <Stage STAGE>
__device__ void run_stage(const Plan &plan, int layer, int position, MailReader &reader) {
  float4 *vector = shared + WARPS / 4;  // After a float for each warp.
  if constexpr (STAGE == ATTEND) {
    attend(plan, layer, position, shared, reader);
  } else if constexpr (STAGE == CHOOSE) {
    if (blockIdx.x == 0) choose_token(plan, position, reader);
  } else {
    TokenBid bid = multiply<STAGE>(plan, layer, position, vector, (float *)shared, reader);
    if (STAGE == LOGITS) post_bid(plan, bid);
  }
}

template <Stage STAGE>
__global__ void __launch_bounds__(THREADS, 1) one_stage(const GRID_CONSTANT Plan plan, int layer) {
  MailReader reader;
  run_stage<STAGE>(plan, layer, read_cursor(plan.step).position, reader);
}

__global__ void __launch_bounds__(THREADS, 1) all_stages(const GRID_CONSTANT Plan plan) {
  int position = read_cursor(plan.step).position, layers = plan.step.shape.layers;
  MailReader reader;
  for (int layer = 0; layer < layers; layer++) {
    run_stage<QKV>(plan, layer, position, reader);
    run_stage<ATTEND>(plan, layer, position, reader);
    run_stage<OUT>(plan, layer, position, reader);
    run_stage<GATE_UP>(plan, layer, position, reader);
    run_stage<DOWN>(plan, layer, position, reader);
  }
  run_stage<LOGITS>(plan, layers, position, reader);
  run_stage<CHOOSE>(plan, layers, position, reader);
}

int most_splits(LlmShape s, int blocks) {
  return std::min(std::max(blocks / s.heads, 1), MOST_SPLITS);
}

// Where the mailboxes lie in the scratch, in floats.
struct Layout {
  int inbox[LAYER_STAGES + 1], bids, end;
};

Layout lay_out(LlmShape s, int blocks) {
  int partials = s.heads * most_splits(s, blocks) * partial_floats(s.head_size);
  const int inputs[LAYER_STAGES] = {s.hidden, llm_extent(s, LLM_QKV).rows, partials, s.hidden,
                                    s.intermediate};
  Layout at = {};
  for (int i = 0; i < LAYER_STAGES; i++)
    at.inbox[i + 1] = at.inbox[i] + 32 * ceil_div(inputs[i], 32);
  at.bids = s.layers * at.inbox[LAYER_STAGES] + s.hidden;
  at.end = at.bids + 2 * blocks;
  return at;
}

Plan make_plan(GpuLimits limits, const LlmStep &step) {
  LlmShape s = step.shape;
  int blocks = std::min(limits.multiprocessors, MOST_BLOCKS);
  auto product = [&](LlmArray matrix, const bf16 *gain, int partner) {
    LlmExtent extent = llm_extent(s, matrix);
    return Product{step.weights[matrix], gain,    extent.rows,
                   extent.cols,          partner, ceil_div(extent.rows, 2 * blocks)};
  };
  Plan plan = {};
  plan.step = step;
  plan.products[QKV] = product(LLM_QKV, step.weights[LLM_ATTENTION_GAIN], s.head_size / 2);
  plan.products[OUT] = product(LLM_OUT, nullptr, 1);
  plan.products[GATE_UP] = product(LLM_GATE_UP, step.weights[LLM_MLP_GAIN], s.intermediate);
  plan.products[DOWN] = product(LLM_DOWN, nullptr, 1);
  plan.products[LOGITS] = product(LLM_UNEMBEDDING, step.weights[LLM_FINAL_GAIN], 1);
  plan.slot = llm_slot_elements(s);

  Layout at = lay_out(s, blocks);
  plan.mailboxes = (float *)step.scratch;
  for (int i = 0; i <= LAYER_STAGES; i++) plan.inbox[i] = at.inbox[i];
  plan.bids = plan.mailboxes + at.bids;

  plan.blocks = blocks;
  while (8 << plan.lane_bits < s.head_size) plan.lane_bits++;
  plan.most_splits = most_splits(s, blocks);
  size_t layer_bytes = 0;
  for (int i = 0; i < LAYER_STAGES; i++) {
    layer_bytes += sizeof(bf16) * plan.products[i].rows * plan.products[i].cols;
  }
  plan.prefetch = 4 * layer_bytes <= (size_t)limits.l2_bytes;
  return plan;
}

int shared_bytes(LlmShape s) {
  int longest = std::max(std::max(s.hidden, s.intermediate), s.heads * s.head_size);
  return sizeof(float) * std::max(WARPS + longest, attention_shared_floats(s.head_size));
}

// Checks the step, lets `kernels` have their shared memory, and launches begin_step().
template <typename... Kernel>
cudaError_t begin(GpuLimits limits, const Plan &plan, cudaStream_t stream, Kernel... kernels) {
  constexpr int STATIC_SHARED_BYTES = WARPS * sizeof(TokenBid);
  int room = limits.shared_bytes_per_block - STATIC_SHARED_BYTES;
  int bytes = shared_bytes(plan.step.shape);
  if (bytes > room) return cudaErrorNotSupported;
  if (bytes + STATIC_SHARED_BYTES > 48 << 10) {
    for (auto kernel : {kernels...}) {
      cudaError_t error =
          cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, room);
      if (error) return error;
    }
  }
  int mailboxes = lay_out(plan.step.shape, plan.blocks).end;
  begin_step<<<ceil_div(mailboxes, THREADS), THREADS, 0, stream>>>(plan.step, mailboxes);
  return cudaGetLastError();
}

cudaError_t launch_fused(GpuLimits limits, const Plan &plan, cudaStream_t stream) {
  cudaError_t error = begin(limits, plan, stream, one_stage<QKV>, one_stage<OUT>,
                            one_stage<GATE_UP>, one_stage<DOWN>, one_stage<LOGITS>);
  if (error) return error;
  int blocks = plan.blocks, bytes = shared_bytes(plan.step.shape), layers = plan.step.shape.layers;
  int attention_bytes = sizeof(float) * attention_shared_floats(plan.step.shape.head_size);
  for (int layer = 0; layer < layers; layer++) {
    one_stage<QKV><<<blocks, THREADS, bytes, stream>>>(plan, layer);
    one_stage<ATTEND><<<blocks, THREADS, attention_bytes, stream>>>(plan, layer);
    one_stage<OUT><<<blocks, THREADS, bytes, stream>>>(plan, layer);
    one_stage<GATE_UP><<<blocks, THREADS, bytes, stream>>>(plan, layer);
    one_stage<DOWN><<<blocks, THREADS, bytes, stream>>>(plan, layer);
  }
  one_stage<LOGITS><<<blocks, THREADS, bytes, stream>>>(plan, layers);
  one_stage<CHOOSE><<<1, THREADS, 0, stream>>>(plan, layers);
  return cudaGetLastError();
}

// A cooperative launch starts all blocks together or fails, so none waits for an absent one.
cudaError_t launch_persistent(GpuLimits limits, Plan plan, cudaStream_t stream) {
  if (cudaError_t error = begin(limits, plan, stream, all_stages)) return error;
  void *arguments[] = {&plan};
  return cudaLaunchCooperativeKernel((void *)all_stages, plan.blocks, THREADS, arguments,
                                     shared_bytes(plan.step.shape), stream);
}

}  // namespace
}  // namespace llm

size_t llm_scratch_bytes(LlmShape shape) {
  return llm::lay_out(shape, llm::MOST_BLOCKS).end * sizeof(float);
}

cudaError_t llm_decode_fused(GpuLimits limits, const LlmStep *step, cudaStream_t stream) {
  if (!is_valid_llm_step(*step)) return cudaErrorInvalidValue;
  return llm::launch_fused(limits, llm::make_plan(limits, *step), stream);
}

cudaError_t llm_decode_for(GpuLimits limits, const LlmStep *step, cudaStream_t stream) {
  if (!is_valid_llm_step(*step)) return cudaErrorInvalidValue;
  int cooperative = 0;
  if (cudaError_t error = current_gpu_attribute(&cooperative, cudaDevAttrCooperativeLaunch)) {
    return error;
  }
  if (!cooperative) return llm_decode_fused(limits, step, stream);
  return llm::launch_persistent(limits, llm::make_plan(limits, *step), stream);
}

cudaError_t llm_decode(const LlmStep *step, cudaStream_t stream) {
  GpuLimits limits;
  cudaError_t error = current_gpu_limits(&limits);
  return error ? error : llm_decode_for(limits, step, stream);
}
