// Continues a prompt, and prints each new token as soon as it is chosen.
#ifndef REPLY_H
#define REPLY_H

#include "model.h"
#include "options.h"
#include "other_gpus.h"

typedef struct {
  Words prompt, stops;  // Tokens' numbers.
  int most_tokens;
  double temperature;
  const char *logits_path;  // A file to get every position's logits, or NULL.
  bool on_cpu;
} Request;

// Refuses a request that the model cannot take before it starts the GPU.
void reply(const Model *model, const Request *request, OtherGpu other);

#endif
