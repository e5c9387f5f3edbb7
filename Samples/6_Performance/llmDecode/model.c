// Sizes, random weights and RoPE's table for a model.
#include "model.h"

#include <math.h>

#include "buffers.h"
#include "half.h"
#include "inputs.h"

static LlmArray arrays_of_its_own(const Model *model) {
  return model->is_tied ? LLM_UNEMBEDDING : LLM_ARRAYS;
}

static double bytes_between(LlmShape shape, LlmArray first, LlmArray end) {
  double elements = 0;
  for (LlmArray array = first; array < end; array++) elements += (double)llm_elements(shape, array);
  return elements * sizeof(bf16);
}

double model_bytes(const Model *model) {
  return bytes_between(model->shape, LLM_EMBEDDING, arrays_of_its_own(model));
}

double bytes_read_by_step(const Model *model, int context) {
  return bytes_between(model->shape, LLM_EMBEDDING + 1, LLM_ARRAYS) +
         (double)llm_slot_elements(model->shape) * context * sizeof(bf16);
}

void allocate_weights(Model *model) {
  for (LlmArray array = 0; array < arrays_of_its_own(model); array++) {
    model->weights[array] = host_alloc(llm_elements(model->shape, array), sizeof(bf16));
  }
  if (model->is_tied) model->weights[LLM_UNEMBEDDING] = model->weights[LLM_EMBEDDING];
}

// Drawing a billion numbers would take seconds, so they repeat. With a prime for a period, no two
// rows of a matrix are alike unless they are that many rows apart.
void fill_randomly(bf16 *array, size_t count, double mean, double deviation) {
  enum { PERIOD = 1048573 };
  double reach = sqrt(3) * deviation;
  for (size_t i = 0; i < count && i < PERIOD; i++) {
    array[i] = float_to_bf16((float)random_real(mean - reach, mean + reach));
  }
  for (size_t i = PERIOD; i < count; i += PERIOD) {
    memcpy(array + i, array, (count - i < PERIOD ? count - i : PERIOD) * sizeof *array);
  }
}

// Every product keeps the size of its input, so that each operation has its say in the logits.
void generate_weights(Model *model) {
  allocate_weights(model);
  for (LlmArray array = 0; array < arrays_of_its_own(model); array++) {
    bool is_gain = array == LLM_ATTENTION_GAIN || array == LLM_MLP_GAIN || array == LLM_FINAL_GAIN;
    fill_randomly(model->weights[array], llm_elements(model->shape, array), is_gain,
                  is_gain ? 0.25 : 1 / sqrt(llm_extent(model->shape, array).cols));
  }
}

static double radians_per_position(Rope rope, int pair, int pairs) {
  double speed = pow(rope.theta, -(double)pair / pairs), share_kept = 0;
  if (rope.original_positions > 0) {
    double turns = rope.original_positions * speed / (2 * acos(-1));
    share_kept = fmin(fmax((turns - rope.few_turns) / (rope.many_turns - rope.few_turns), 0), 1);
  }
  return share_kept * speed + (1 - share_kept) * speed / rope.factor;
}

float *make_rotations(const Model *model, int positions) {
  int pairs = model->shape.head_size / 2;
  float *table = host_alloc((size_t)positions * pairs, 2 * sizeof *table);
  for (int pair = 0; pair < pairs; pair++) {
    double speed = radians_per_position(model->rope, pair, pairs);
    for (int position = 0; position < positions; position++) {
      float *entry = table + 2 * ((size_t)position * pairs + pair);
      entry[0] = (float)cos(speed * position);
      entry[1] = (float)sin(speed * position);
    }
  }
  return table;
}
