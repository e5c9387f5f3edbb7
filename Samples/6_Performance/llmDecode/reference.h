// The model on the CPU, in double: what the kernels are checked against.
#ifndef REFERENCE_H
#define REFERENCE_H

#include "model.h"

typedef struct {
  const Model *model;
  const float *rotations;
  float *cache;  // Laid out as the GPU's, but not rounded to bf16.
  double *logits;
  double *x, *normed, *wide, *change, *scores;
} Reference;

Reference make_reference(const Model *model, int capacity);

// Works out the logits that follow `token`, and the cache's slot for `position`.
//
// Two right programs can round a key to different bf16, and then their logits differ too. So to
// check the GPU closely, pass a copy of its cache, that slot included: attention then reads the
// copy. With NULL it reads the reference's own.
void reference_step(Reference *reference, int token, int position, const bf16 *gpu_cache);

// After a step: a token's logit plus its noise, and the first token for which that is highest.
double reference_score(const Reference *reference, int token, int position, double temperature,
                       unsigned seed);
int reference_choice(const Reference *reference, int position, double temperature, unsigned seed);

#endif
