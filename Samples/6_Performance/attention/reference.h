// Random inputs for attention, and every output that they must give, in double precision.
//
// Each query costs a pass over all keys, which is too slow for large sizes. There, the queries of
// a head are dealt at random from a smaller set, and one pass serves all rows with that query.
// Keys and values never repeat.
#ifndef REFERENCE_H
#define REFERENCE_H

#include "attention.h"

typedef struct {
  size_t rows, distinct;  // In all, and different queries in a head.
  bf16 *q, *k, *v;
  float *out;
  float *noise;  // For each row: the root of the sum of its squared weights.
} Reference;

bf16 *random_bf16s(size_t count, double limit);  // Uniform between -limit and limit.

Reference attention_reference(size_t heads, size_t length, bool causal);
void expect_attention(const char *what, const bf16 *out, const Reference *reference);

#endif
