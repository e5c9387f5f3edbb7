// The loop that feeds a model its prompt, and then its own choices.
#include "reply.h"

#include "decoder.h"
#include "draft.h"
#include "platform.h"
#include "sample.h"

static int *read_tokens(Words words, int vocabulary) {
  int *tokens = host_alloc(words.count, sizeof *tokens);
  for (size_t i = 0; i < words.count; i++) {
    char *end = NULL;
    long token = strtol(words.items[i], &end, 10);
    if (*end || end == words.items[i] || token < 0 || token >= vocabulary) {
      sample_refuse("'%s' is no token of this model, whose numbers run from 0 to %d",
                    words.items[i], vocabulary - 1);
    }
    tokens[i] = (int)token;
  }
  return tokens;
}

static bool is_among(int token, const int *tokens, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (tokens[i] == token) return true;
  }
  return false;
}

// Both return the chosen token, and fill `logits` unless it is NULL.
static int step_on_cpu(Reference *reference, LlmCursor at, double temperature, float *logits) {
  reference_step(reference, at.token, at.position, NULL);
  for (int i = 0; logits && i < reference->model->shape.vocabulary; i++) {
    logits[i] = (float)reference->logits[i];
  }
  return reference_choice(reference, at.position, temperature, (unsigned)sample_seed());
}

// The model's own choice is in the GPU's cursor already, and only a prompt's token is sent there.
static int step_on_gpu(const Decoder *decoder, const LlmCursor *from_prompt, float *logits) {
  const LlmStep *step = &decoder->step;
  if (from_prompt) send_cursor(decoder, *from_prompt);
  CHECK_OR_WAIVE(decode(decoder), "this model's vectors do not fit this GPU's shared memory");
  LlmCursor next = fetch_cursor(decoder);
  if (logits) {
    CHECK(cudaMemcpy(logits, step->logits, step->shape.vocabulary * sizeof *logits,
                     cudaMemcpyDeviceToHost));
  }
  if (next.token < 0 || next.token >= step->shape.vocabulary) {
    sample_fail("No token was chosen: a logit is NaN, or the kernel gave up waiting.");
  }
  return next.token;
}

void reply(const Model *model, const Request *request, OtherGpu other) {
  int vocabulary = model->shape.vocabulary, given = (int)request->prompt.count;
  const int *prompt = read_tokens(request->prompt, vocabulary);
  const int *stops = read_tokens(request->stops, vocabulary);
  int room = model->most_positions - given;
  if (room < 1) {
    sample_refuse("The prompt has %d tokens, which leaves none of the model's %d for a reply",
                  given, model->most_positions);
  }
  int capacity = given + (request->most_tokens < room ? request->most_tokens : room);

  Decoder decoder = {0};
  if (request->on_cpu) {
    decoder.reference = make_reference(model, capacity);
  } else {
    sample_use_gpu(sample_device());
    decoder = make_decoder(model, capacity, (float)request->temperature, other);
  }
  const char *path = request->logits_path;
  Draft draft = {0};
  if (path) refuse_if_unwritable(path, draft_open(&draft, path));
  float *logits = path ? host_alloc(vocabulary, sizeof *logits) : NULL;

  double start = wall_seconds();
  LlmCursor at = {prompt[0], 0};
  for (bool stopped = false; !stopped && at.position + 1 < capacity;) {
    int chosen = request->on_cpu ? step_on_cpu(&decoder.reference, at, request->temperature, logits)
                                 : step_on_gpu(&decoder, at.position < given ? &at : NULL, logits);
    if (logits) fwrite(logits, sizeof *logits, vocabulary, draft.file);
    at.position++;
    at.token = at.position < given ? prompt[at.position] : chosen;
    if (at.position < given) continue;
    printf("token %d\n", chosen);
    fflush(stdout);
    stopped = is_among(chosen, stops, request->stops.count);
  }
  printf("%d steps, %.0f a second\n", at.position, at.position / (wall_seconds() - start));
  if (path) refuse_if_unwritable(path, draft_finish(&draft, true));
  if (request->on_cpu) sample_waive("--cpu runs only the reference, and checks no GPU");

  // Checking every step would slow the reply to the CPU's pace, so one more step stands for all.
  accept_context(&decoder, at.position);
  CHECK(decode(&decoder));
  check_step(&decoder, "the step after the reply", at);
  end_decoder(&decoder);
}
