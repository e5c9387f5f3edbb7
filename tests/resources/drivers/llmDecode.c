// Gives the language model's launcher a step of a model of any shape that fits every GPU.
// Kernels: llm_decode.cu
#include "driver.h"
#include "llm_decode.h"

const LeastWarps LEAST_WARPS = MEMORY_BOUND;

cudaError_t launch_one(GpuLimits limits) {
  int kv_heads = (int)sweep_size(1, 8);
  LlmStep step = {.shape = {.layers = (int)sweep_size(1, 80),
                            .hidden = 8 * (int)sweep_size(1, 1024),
                            .intermediate = 8 * (int)sweep_size(1, 1792),
                            .heads = kv_heads * (int)sweep_size(1, 4),
                            .kv_heads = kv_heads,
                            .head_size = 8 * (int)sweep_size(1, 32),
                            .vocabulary = (int)sweep_size(1, 1 << 18)},
                  .capacity = 1};
  return llm_decode_for(limits, &step, NULL);
}
