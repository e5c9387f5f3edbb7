// Inputs and references for reductions and scans with the operators of operators.h.
//
// A tolerance wide enough for the rounding in a sum of millions would also hide a lost element. So
// these inputs combine exactly, however they are grouped, and results must be equal. An input is a
// random pattern, repeated with a prime period, so the host needs no array of the full size.
#ifndef COMMON_FOLDS_H
#define COMMON_FOLDS_H

#include <stdbool.h>

#include "operators.h"

// For choice_option(), in the order of AssociativeOperator.
#define OPERATOR_CHOICES "sum-u32|sum-float|sum-double|max-float|affine"
const char *operator_name(AssociativeOperator op);

typedef struct {
  AssociativeOperator op;
  size_t n, period;
  void *pattern;  // On the host: `period` elements.
  void *d_in;     // All n.
} FoldInput;

// d_in is misaligned by `offset` elements.
FoldInput fold_input(AssociativeOperator op, size_t n, size_t offset);
// Floats whose sums do round, for a test that two runs agree. It has no reference.
FoldInput rounding_input(size_t n);

// These check every element of an array from guarded_alloc(), and its guards.
void expect_reduction(const char *what, const void *d_result, const FoldInput *input);
void expect_scan(const char *what, const void *d_out, const FoldInput *input, bool exclusive);

// The total of each segment, from offsets[s] up to offsets[s + 1], in an array from host_alloc().
void *segment_totals(const FoldInput *input, const int *offsets, size_t segments);

#endif
