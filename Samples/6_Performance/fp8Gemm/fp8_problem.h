// A product of fp8 matrices, set up on the GPU with a known answer.
//
// How tensor cores round sums of fp8 products is not documented, and any tolerance for it would
// hide mistakes. So the terms are small multiples of one unit, and 128 of them add up exactly in 13
// bits. The numbers still use every bit of their format. Whole sums need more bits, so a kernel
// that does not promote them fails from a k of about 1000 on. What pads A and B is NaN.
#ifndef FP8_PROBLEM_H
#define FP8_PROBLEM_H

#include "fp8_gemm.h"
#include "gemm_problem.h"

typedef struct {
  size_t m, n, k;
  GemmLayout a, b, c;
  bool row_scales;
  bool with_nan;  // In one row of A and one of B.
} Fp8Shape;

// The rows of each matrix are dealt from this many.
enum { FP8_DISTINCT = 48 };

typedef struct {
  Fp8Gemm g;
  size_t c_length;  // From C's first element to its last.
  float *a_scales, *b_scales;
  uint8_t *a_picks, *b_picks;
  double sums[FP8_DISTINCT + 1][FP8_DISTINCT + 1];  // The last of each is a row with a NaN.
} Fp8Problem;

double fp8_problem_bytes(Fp8Shape shape);
Fp8Problem *fp8_problem(Fp8Shape shape);

// Checks every element of C, which was poisoned, and that nothing around its rows was written.
bool expect_fp8_product(const char *what, const Fp8Problem *problem);

// Replaces A and B by normally distributed numbers, as in a neural network. A GPU's power, and so
// its speed, depends on the data, so these are the ones to time.
void fp8_use_typical_numbers(const Fp8Problem *problem);

#endif
