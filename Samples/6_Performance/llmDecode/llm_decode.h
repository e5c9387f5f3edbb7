// One step of a Llama-family language model: from a token to the next one, all on the GPU.
// Weights and the KV cache are bf16, and all arithmetic is float.
//
// No call allocates or waits, so each can be captured in a graph. A shape that breaks a rule of
// llm_broken_rule(), or an array that is not aligned to 16 bytes, gives cudaErrorInvalidValue.
#ifndef LLM_DECODE_H
#define LLM_DECODE_H

#include <cuda_runtime.h>

#include "bf16_type.h"
#include "gpu_limits.h"
#include "llm_shape.h"

// A token and its place in the text. It lives on the GPU, so that one graph serves every step.
typedef struct {
  int token, position;
} LlmCursor;

// What a step chooses if a logit is NaN, or if the persistent kernel gave up waiting.
enum { LLM_NO_TOKEN = -1 };

// All pointers are to GPU memory.
typedef struct {
  LlmShape shape;
  const bf16 *weights[LLM_ARRAYS];
  int capacity;            // The positions that `cache` and `rotations` have room for.
  bf16 *cache;             // A step reads the slots before its position, and fills its own.
  const float *rotations;  // RoPE's cosine and sine, for each position and pair of a head.

  // Values of `in` that are out of range count as the nearest that is in range. `out` gets the
  // chosen token and the next position, and may be the same cursor.
  const LlmCursor *in;
  LlmCursor *out;
  float *logits;      // Gets a score for each token of the vocabulary.
  float temperature;  // 0 chooses the highest score, and of equal ones the first.
  unsigned seed;      // With the position, it fixes the random choice.

  void *scratch;  // llm_scratch_bytes() of it, with any contents.
} LlmStep;

#ifdef __cplusplus
extern "C" {
#endif

size_t llm_scratch_bytes(LlmShape shape);

// The call to copy: one persistent kernel, or llm_decode_fused() on a GPU that has no cooperative
// launch. Gives cudaErrorNotSupported if the longest vector, as floats, exceeds a block's shared
// memory.
cudaError_t llm_decode(const LlmStep *step, cudaStream_t stream);
cudaError_t llm_decode_for(GpuLimits limits, const LlmStep *step, cudaStream_t stream);

// The same code, launched as five kernels for each layer.
cudaError_t llm_decode_fused(GpuLimits limits, const LlmStep *step, cudaStream_t stream);

// A kernel for each operation. Its scratch has a size of its own.
size_t llm_operations_scratch_bytes(LlmShape shape, int capacity);
cudaError_t llm_decode_by_operations(const LlmStep *step, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
