// Batches of linear systems, easy and hard, and the check of their solutions.
#ifndef SMALL_SYSTEMS_H
#define SMALL_SYSTEMS_H

#include <stdbool.h>

#include "pool.h"
#include "small_matrices.h"

typedef enum {
  SYSTEM_DENSE,     // With a condition number of 4 at most.
  SYSTEM_PERMUTED,  // One large element in each row and column: any other pivot loses all digits.
  SYSTEM_SCALED,    // Dense, times 1e-30 to 1e30.
  SYSTEM_TIMED_KINDS,
  SYSTEM_ILL_CONDITIONED = SYSTEM_TIMED_KINDS,
  SYSTEM_ZERO_COLUMN,
  SYSTEM_ZERO_ROW,
  SYSTEM_NAN,
  SYSTEM_INFINITY,
  SYSTEM_ALL_KINDS  // Each in turn.
} SystemKind;
const char *system_kind_name(SystemKind kind);  // Of a timed one.

typedef struct {
  SmallSystems on_gpu;
  float *a, *b;  // The pool, on the host.
  int *info;     // As it must come out.
} Systems;

Systems make_systems(SystemKind kind, int n, int count, bool misaligned);

// Checks on_gpu.x and on_gpu.info. Returns the largest backward error, in units of FLT_EPSILON.
double expect_solutions(const char *what, Origin origin, const Systems *systems);

#endif
