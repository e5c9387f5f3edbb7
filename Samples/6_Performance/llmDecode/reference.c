// A Llama-family model, written as plainly as it can be.
#include "reference.h"

#include <math.h>

#include "buffers.h"
#include "half.h"

Reference make_reference(const Model *model, int capacity) {
  LlmShape s = model->shape;
  size_t widest = (size_t)llm_extent(s, LLM_QKV).rows + llm_extent(s, LLM_GATE_UP).rows + s.hidden;
  return (Reference){.model = model,
                     .rotations = make_rotations(model, capacity),
                     .cache = host_alloc(llm_slot_elements(s) * capacity, sizeof(float)),
                     .logits = host_alloc(s.vocabulary, sizeof(double)),
                     .x = host_alloc(s.hidden, sizeof(double)),
                     .normed = host_alloc(widest, sizeof(double)),
                     .wide = host_alloc(widest, sizeof(double)),
                     .change = host_alloc(s.hidden, sizeof(double)),
                     .scores = host_alloc(capacity, sizeof(double))};
}

static const bf16 *weights_of(const Model *model, LlmArray array, int layer) {
  return model->weights[array] + llm_layer_start(model->shape, array, layer);
}

static void rms_norm(double *out, const Model *model, LlmArray array, int layer, const double *x) {
  const bf16 *gain = weights_of(model, array, layer);
  int n = model->shape.hidden;
  double squares = 0;
  for (int i = 0; i < n; i++) squares += x[i] * x[i];
  double scale = 1 / sqrt(squares / n + model->shape.epsilon);
  for (int i = 0; i < n; i++) out[i] = x[i] * scale * bf16_to_float(gain[i]);
}

static void multiply(double *out, const Model *model, LlmArray array, int layer, const double *x) {
  LlmExtent extent = llm_extent(model->shape, array);
  const bf16 *row = weights_of(model, array, layer);
  for (int r = 0; r < extent.rows; r++, row += extent.cols) {
    double sums[8] = {0};  // Eight sums let the compiler use vector instructions.
    for (int c = 0; c < extent.cols; c += 8) {
      for (int i = 0; i < 8; i++) sums[i] += bf16_to_float(row[c + i]) * x[c + i];
    }
    out[r] = 0;
    for (int i = 0; i < 8; i++) out[r] += sums[i];
  }
}

static void rotate(double *head, int head_size, const float *turn) {
  for (int i = 0, half = head_size / 2; i < half; i++, turn += 2) {
    double a = head[i], b = head[i + half];
    head[i] = a * turn[0] - b * turn[1];
    head[i + half] = b * turn[0] + a * turn[1];
  }
}

static double cached(const Reference *r, const bf16 *gpu_cache, size_t i) {
  return gpu_cache ? bf16_to_float(gpu_cache[i]) : r->cache[i];
}

// One head. Its key for position 0 is at `key` in the cache.
static void attend(double *out, Reference *r, const double *query, size_t key, int position,
                   const bf16 *gpu_cache) {
  LlmShape s = r->model->shape;
  size_t slot = llm_slot_elements(s), value = key + (size_t)s.kv_heads * s.head_size;
  double top = -INFINITY, total = 0;
  for (int t = 0; t <= position; t++) {
    double sum = 0;
    for (int i = 0; i < s.head_size; i++)
      sum += query[i] * cached(r, gpu_cache, t * slot + key + i);
    r->scores[t] = sum / sqrt(s.head_size);
    top = fmax(top, r->scores[t]);
  }
  for (int t = 0; t <= position; t++) total += r->scores[t] = exp(r->scores[t] - top);
  memset(out, 0, s.head_size * sizeof *out);
  for (int t = 0; t <= position; t++) {
    double weight = r->scores[t] / total;
    for (int i = 0; i < s.head_size; i++) {
      out[i] += weight * cached(r, gpu_cache, t * slot + value + i);
    }
  }
}

static void add_attention(Reference *r, int layer, int position, const bf16 *gpu_cache) {
  LlmShape s = r->model->shape;
  size_t size = s.head_size, kv_width = 2 * size * s.kv_heads, keys = layer * kv_width;
  rms_norm(r->normed, r->model, LLM_ATTENTION_GAIN, layer, r->x);
  multiply(r->wide, r->model, LLM_QKV, layer, r->normed);
  for (int head = 0; head < s.heads + s.kv_heads; head++) {
    rotate(r->wide + head * size, s.head_size, r->rotations + position * size);
  }
  float *entry = r->cache + position * llm_slot_elements(s) + keys;
  for (size_t i = 0; i < kv_width; i++) entry[i] = (float)r->wide[s.heads * size + i];

  double *attended = r->normed;
  for (int head = 0; head < s.heads; head++) {
    int kv_head = head / (s.heads / s.kv_heads);
    attend(attended + head * size, r, r->wide + head * size, keys + kv_head * size, position,
           gpu_cache);
  }
  multiply(r->change, r->model, LLM_OUT, layer, attended);
  for (int i = 0; i < s.hidden; i++) r->x[i] += r->change[i];
}

static void add_mlp(Reference *r, int layer) {
  LlmShape s = r->model->shape;
  double *gate = r->wide, *up = gate + s.intermediate;
  rms_norm(r->normed, r->model, LLM_MLP_GAIN, layer, r->x);
  multiply(gate, r->model, LLM_GATE_UP, layer, r->normed);
  for (int i = 0; i < s.intermediate; i++) up[i] *= gate[i] / (1 + exp(-gate[i]));
  multiply(r->change, r->model, LLM_DOWN, layer, up);
  for (int i = 0; i < s.hidden; i++) r->x[i] += r->change[i];
}

void reference_step(Reference *reference, int token, int position, const bf16 *gpu_cache) {
  const Model *model = reference->model;
  const bf16 *row = model->weights[LLM_EMBEDDING] + (size_t)token * model->shape.hidden;
  for (int i = 0; i < model->shape.hidden; i++) reference->x[i] = bf16_to_float(row[i]);
  for (int layer = 0; layer < model->shape.layers; layer++) {
    add_attention(reference, layer, position, gpu_cache);
    add_mlp(reference, layer);
  }
  rms_norm(reference->normed, model, LLM_FINAL_GAIN, 0, reference->x);
  multiply(reference->logits, model, LLM_UNEMBEDDING, 0, reference->normed);
}

// The noise must be the kernels' own, so the hash is that of gumbel_noise().
double reference_score(const Reference *reference, int token, int position, double temperature,
                       unsigned seed) {
  uint64_t hash = seed + 0x9E3779B97F4A7C15 * (((uint64_t)position << 32) + token + 1);
  hash = (hash ^ hash >> 30) * 0xBF58476D1CE4E5B9;
  hash = (hash ^ hash >> 27) * 0x94D049BB133111EB;
  return reference->logits[token] - temperature * log(-log(ldexp((double)(hash >> 41) + 0.5, -23)));
}

int reference_choice(const Reference *reference, int position, double temperature, unsigned seed) {
  int best = 0;
  double top = -INFINITY;
  for (int token = 0; token < reference->model->shape.vocabulary; token++) {
    double score = reference_score(reference, token, position, temperature, seed);
    if (score > top) top = score, best = token;
  }
  return best;
}
