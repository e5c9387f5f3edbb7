// A model in the host's memory, and the making of one with random weights.
#ifndef MODEL_H
#define MODEL_H

#include <stdbool.h>

#include "bf16_type.h"
#include "llm_shape.h"

// RoPE turns pair i of a head by theta^(-2i / head size) radians for each position. A model that
// was stretched to longer texts turns `factor` times more slowly: all pairs, or, with Llama 3's
// scaling, those that turn few times within the length that it was first trained on.
typedef struct {
  double theta, factor;
  double original_positions;  // 0 without Llama 3's scaling.
  double few_turns, many_turns;
} Rope;

typedef struct {
  LlmShape shape;
  Rope rope;
  int most_positions;
  bool is_tied;  // The embedding also serves as the unembedding.
  bf16 *weights[LLM_ARRAYS];
} Model;

// All weights' bytes, and those that one step reads with `context` tokens before it.
double model_bytes(const Model *model);
double bytes_read_by_step(const Model *model, int context);

// Both are for a model that has all but its weights. The first leaves them zero.
void allocate_weights(Model *model);
void generate_weights(Model *model);

// Fills an array with random values around `mean`.
void fill_randomly(bf16 *array, size_t count, double mean, double deviation);

// The cosine and sine for each of so many positions, and each pair of a head.
float *make_rotations(const Model *model, int positions);

#endif
