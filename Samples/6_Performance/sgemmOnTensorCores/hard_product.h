// A product whose numbers test the limits of splitting, set up on the GPU with a known answer.
//
// The rows of op(A) and the columns of op(B) have sizes from 2^-135, which is subnormal, to 2^80.
// A few of each are special: all 0, with one number that dwarfs the rest, or with an infinity or a
// NaN. The terms of an element have one sign, so none is near 0, where rounding could hide an
// error.
#ifndef HARD_PRODUCT_H
#define HARD_PRODUCT_H

#include "gemm_problem.h"
#include "split_sgemm.h"

enum { HARD_KINDS = 32 };

typedef struct {
  Sgemm g;
  uint8_t *row_kinds, *col_kinds;
  double sums[HARD_KINDS][HARD_KINDS];
  float *d_c_start;  // If beta is not 0.
} HardProduct;

// It follows the shape's sides, transposes and offsets, and whether beta is 0.
// Each operand gets up to `each` vectors of every extreme kind.
HardProduct *hard_product(GemmShape shape, size_t each);

// Gives C its first contents. It must come before each call that is to be checked.
void hard_product_reset(const HardProduct *product);

// Each element must be within fp32's rounding, or be the same infinity, or a NaN where one is due.
bool expect_hard_product(const char *what, const HardProduct *product);

#endif
