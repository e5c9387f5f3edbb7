// C = alpha op(A) op(B) + beta C, for row-major matrices of floats.
//
// op(A) is m x k and op(B) is k x n, each side from 0 to 2^30. Pointers need only a float's
// alignment, and C must not overlap A or B. As in BLAS, C is not read if beta is 0, and A and B are
// not if alpha is. For column-major matrices, swap A with B and m with n.
#ifndef DEVICE_SGEMM_CALL_H
#define DEVICE_SGEMM_CALL_H

#include <stdbool.h>

typedef struct {
  float *c;
  const float *a, *b;
  int m, n, k;
  int lda, ldb, ldc;              // Floats from one stored row to the next.
  bool transpose_a, transpose_b;  // A is then stored as k x m, and B as n x k.
  float alpha, beta;
} Sgemm;

#endif
