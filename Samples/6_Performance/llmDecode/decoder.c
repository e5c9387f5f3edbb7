// Puts a model on the GPU, and compares its steps with the reference's.
#include "decoder.h"

#include <math.h>

#include "guarded.h"
#include "half.h"
#include "sample.h"

// The error allowed to float arithmetic, as a share of the largest value. A sum of thousands of
// terms is off by about 1e-6 of that, and each layer passes on the errors of those before it.
static const double TOLERANCE = 1e-4;
static const double BF16_ROUNDING = 1.0 / 256;

// For every rung.
static size_t scratch_bytes(LlmShape shape, int capacity) {
  size_t fused = llm_scratch_bytes(shape), unfused = llm_operations_scratch_bytes(shape, capacity);
  return fused > unfused ? fused : unfused;
}

Decoder make_decoder(const Model *model, int capacity, float temperature, OtherGpu other) {
  LlmShape s = model->shape;
  size_t cached = llm_slot_elements(s) * capacity, turns = (size_t)s.head_size * capacity;
  size_t scratch = scratch_bytes(s, capacity);
  require_gpu_memory(model_bytes(model) + (double)(2 * cached + 4 * turns + scratch), true);

  Decoder decoder = {.other = other,
                     .reference = make_reference(model, capacity),
                     .known_cache = host_alloc(cached, sizeof(bf16)),
                     .last_checked = {-1, -1}};
  LlmCursor *d_cursor = device_alloc(1, sizeof *d_cursor);
  decoder.step = (LlmStep){.shape = s,
                           .capacity = capacity,
                           .cache = guarded_alloc(cached, sizeof(bf16), 0),
                           .rotations = UPLOAD(decoder.reference.rotations, turns),
                           .in = d_cursor,
                           .out = d_cursor,
                           .logits = guarded_alloc(s.vocabulary, sizeof(float), 0),
                           .temperature = temperature,
                           .seed = (unsigned)sample_seed(),
                           .scratch = guarded_alloc(scratch, 1, 0)};
  for (LlmArray array = 0; array < LLM_ARRAYS; array++) {
    decoder.step.weights[array] = array == LLM_UNEMBEDDING && model->is_tied
                                      ? decoder.step.weights[LLM_EMBEDDING]
                                      : UPLOAD(model->weights[array], llm_elements(s, array));
  }
  CHECK(cudaStreamCreate(&decoder.stream));
  return decoder;
}

void end_decoder(Decoder *decoder) {
  const LlmStep *step = &decoder->step;
  LlmShape s = step->shape;
  expect_guards_intact("cache", step->cache, llm_slot_elements(s) * step->capacity * sizeof(bf16));
  expect_guards_intact("logits", step->logits, s.vocabulary * sizeof(float));
  expect_guards_intact("scratch", step->scratch, scratch_bytes(s, step->capacity));
  CHECK(cudaStreamDestroy(decoder->stream));
}

void send_cursor(const Decoder *decoder, LlmCursor cursor) {
  CHECK(cudaMemcpy(decoder->step.out, &cursor, sizeof cursor, cudaMemcpyHostToDevice));
}

LlmCursor fetch_cursor(const Decoder *decoder) {
  LlmCursor cursor;
  CHECK(cudaMemcpy(&cursor, decoder->step.out, sizeof cursor, cudaMemcpyDeviceToHost));
  return cursor;
}

void make_up_context(Decoder *decoder, int positions) {
  size_t count = llm_slot_elements(decoder->step.shape) * positions;
  fill_randomly(decoder->known_cache, count, 0, 1);
  CHECK(cudaMemcpyAsync(decoder->step.cache, decoder->known_cache, count * sizeof(bf16),
                        cudaMemcpyHostToDevice, decoder->stream));
}

void accept_context(Decoder *decoder, int positions) {
  size_t count = llm_slot_elements(decoder->step.shape) * positions;
  CHECK(cudaMemcpy(decoder->known_cache, decoder->step.cache, count * sizeof(bf16),
                   cudaMemcpyDeviceToHost));
}

cudaError_t decode(const Decoder *decoder) {
  if (decoder->other.model || decoder->other.multiprocessors) {
    return llm_decode_for(chosen_limits(decoder->other), &decoder->step, decoder->stream);
  }
  return llm_decode(&decoder->step, decoder->stream);
}

static const char *part_of(const char *name, const char *part) {
  static char text[128];
  snprintf(text, sizeof text, "%s: %s", name, part);
  return text;
}

// Also runs the reference, unless it has just run on the very same keys and values.
static void check_cache(Decoder *decoder, const char *name, LlmCursor from) {
  size_t slot = llm_slot_elements(decoder->step.shape), earlier = slot * from.position;
  const bf16 *d_earlier = decoder->step.cache, *d_slot = d_earlier + earlier;
  const bf16 *old_slots = DOWNLOAD(d_earlier, earlier), *new_slot = DOWNLOAD(d_slot, slot);
  bf16 *known = decoder->known_cache;
  if (earlier) expect_equal(part_of(name, "earlier keys and values"), old_slots, known, earlier);

  if (memcmp(&from, &decoder->last_checked, sizeof from) != 0 ||
      memcmp(known + earlier, new_slot, slot * sizeof *known) != 0) {
    memcpy(known + earlier, new_slot, slot * sizeof *known);
    reference_step(&decoder->reference, from.token, from.position, known);
    decoder->last_checked = from;
  }
  const float *want = decoder->reference.cache + earlier;
  float *got = host_alloc(slot, sizeof *got), largest = 0;
  for (size_t i = 0; i < slot; i++) {
    got[i] = bf16_to_float(new_slot[i]);
    largest = fmaxf(largest, fabsf(want[i]));
  }
  expect_close(part_of(name, "keys and values"), got, want, slot, TOLERANCE * largest,
               BF16_ROUNDING);
}

LlmCursor check_step(Decoder *decoder, const char *name, LlmCursor from) {
  const LlmStep *step = &decoder->step;
  const Reference *reference = &decoder->reference;
  size_t first_buffer = buffers_made();
  check_cache(decoder, name, from);

  int vocabulary = step->shape.vocabulary;
  double largest = 0;
  for (int i = 0; i < vocabulary; i++) largest = fmax(largest, fabs(reference->logits[i]));
  const float *logits = DOWNLOAD(step->logits, vocabulary);
  expect_close(part_of(name, "logits"), logits, reference->logits, vocabulary, TOLERANCE * largest,
               0);

  // Where two scores are closer than their errors, either token is right.
  LlmCursor got = fetch_cursor(decoder);
  double heat = step->temperature;
  LlmCursor want = {reference_choice(reference, from.position, heat, step->seed),
                    from.position + 1};
  bool is_right = got.position == want.position && got.token >= 0 && got.token < vocabulary &&
                  reference_score(reference, want.token, from.position, heat, step->seed) -
                          reference_score(reference, got.token, from.position, heat, step->seed) <=
                      2 * TOLERANCE * (largest + heat);
  expect_true(is_right, "%s should choose token %d for position %d, not %d for %d", name,
              want.token, want.position, got.token, got.position);
  release_from(first_buffer);
  return is_right ? got : want;
}
