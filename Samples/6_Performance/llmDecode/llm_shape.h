// The sizes of a Llama-family model, and of the arrays that hold its weights. For C and CUDA.
#ifndef LLM_SHAPE_H
#define LLM_SHAPE_H

#include <stddef.h>

typedef struct {
  int layers;
  int hidden;        // The length of the vector that passes from layer to layer.
  int intermediate;  // The length of the vector inside a layer's MLP.
  int heads;         // Of queries.
  int kv_heads;      // Of keys and values. Each serves heads / kv_heads query heads.
  int head_size;
  int vocabulary;
  float epsilon;  // RMSNorm's.
} LlmShape;

// Each is a row-major matrix of bf16, with a row for each output, or a stack of one for each layer.
typedef enum {
  LLM_EMBEDDING,
  LLM_ATTENTION_GAIN,
  LLM_QKV,  // The rows of the queries, then of the keys, then of the values.
  LLM_OUT,
  LLM_MLP_GAIN,
  LLM_GATE_UP,  // The rows of gate, then of up.
  LLM_DOWN,
  LLM_FINAL_GAIN,
  LLM_UNEMBEDDING,  // In a model with tied embeddings, the same array as LLM_EMBEDDING.
  LLM_ARRAYS
} LlmArray;

typedef struct {
  int layers, rows, cols;
} LlmExtent;

enum {
  LLM_MAX_LAYERS = 1024,
  LLM_MAX_WIDTH = 1 << 16,
  LLM_MAX_VOCABULARY = 1 << 22,
  LLM_MAX_CAPACITY = 1 << 24,  // Positions in the cache.
};

// The rule that a shape breaks, or NULL.
static inline const char *llm_broken_rule(LlmShape s) {
  if (s.layers < 1 || s.layers > LLM_MAX_LAYERS) return "there must be 1 to 1024 layers";
  if (s.vocabulary < 1 || s.vocabulary > LLM_MAX_VOCABULARY) {
    return "the vocabulary must have 1 to 4194304 tokens";
  }
  if (s.hidden < 8 || s.hidden > LLM_MAX_WIDTH || s.hidden % 8 || s.intermediate < 8 ||
      s.intermediate > LLM_MAX_WIDTH || s.intermediate % 8) {
    return "the hidden and intermediate sizes must be multiples of 8, up to 65536";
  }
  if (s.head_size < 8 || s.head_size > 256 || s.head_size % 8) {
    return "the head size must be a multiple of 8, up to 256";
  }
  if (s.heads < 1 || s.heads > 256 || s.kv_heads < 1 || s.heads % s.kv_heads) {
    return "the heads must be a multiple of the key-value heads, up to 256";
  }
  return NULL;
}

static inline LlmExtent llm_extent(LlmShape s, LlmArray array) {
  const LlmExtent extents[LLM_ARRAYS] = {
      {1, s.vocabulary, s.hidden},
      {s.layers, 1, s.hidden},
      {s.layers, (s.heads + 2 * s.kv_heads) * s.head_size, s.hidden},
      {s.layers, s.hidden, s.heads * s.head_size},
      {s.layers, 1, s.hidden},
      {s.layers, 2 * s.intermediate, s.hidden},
      {s.layers, s.hidden, s.intermediate},
      {1, 1, s.hidden},
      {1, s.vocabulary, s.hidden}};
  return extents[array];
}

// The elements of an array that come before this layer's.
static inline size_t llm_layer_start(LlmShape s, LlmArray array, int layer) {
  LlmExtent extent = llm_extent(s, array);
  return (size_t)layer * (size_t)extent.rows * (size_t)extent.cols;
}

static inline size_t llm_elements(LlmShape s, LlmArray array) {
  return llm_layer_start(s, array, llm_extent(s, array).layers);
}

// The KV cache has a slot for each position. A slot holds each layer's keys and then its values.
static inline size_t llm_slot_elements(LlmShape s) {
  return (size_t)s.layers * 2 * (size_t)s.kv_heads * (size_t)s.head_size;
}

#endif
