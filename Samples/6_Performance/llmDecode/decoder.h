// A model on the GPU, with the arrays that its steps need, and the check of one step.
#ifndef DECODER_H
#define DECODER_H

#include "llm_decode.h"
#include "other_gpus.h"
#include "reference.h"

typedef struct {
  LlmStep step;    // Its cursor `in` is `out` too, until a caller says otherwise.
  OtherGpu other;  // As which decode() runs.
  cudaStream_t stream;
  Reference reference;
  bf16 *known_cache;  // What the GPU's cache held at the last check, or was given since.
  LlmCursor last_checked;
} Decoder;

// Refuses a model that does not fit the GPU.
Decoder make_decoder(const Model *model, int capacity, float temperature, OtherGpu other);
void end_decoder(Decoder *decoder);  // Checks the guards around its arrays.

// The cursor `out`. Both wait for the steps that have been launched.
void send_cursor(const Decoder *decoder, LlmCursor cursor);
LlmCursor fetch_cursor(const Decoder *decoder);

// Fills the first slots of the cache with random keys and values, as a text of that length would.
void make_up_context(Decoder *decoder, int positions);
// Takes the first slots of the GPU's cache as they are, for the next check.
void accept_context(Decoder *decoder, int positions);

cudaError_t decode(const Decoder *decoder);  // One step, by the launcher.

// Checks the step that has just run from `from`: its logits, its slot of the cache, that it left
// the earlier slots alone, and its choice. Returns the new cursor, which is in range.
LlmCursor check_step(Decoder *decoder, const char *name, LlmCursor from);

#endif
