// Batches of symmetric matrices that are made from known eigenvalues, and the check of what a
// solver finds.
#ifndef SMALL_SPECTRA_H
#define SMALL_SPECTRA_H

#include <stdbool.h>

#include "pool.h"
#include "small_matrices.h"

typedef enum {
  SPECTRUM_RANDOM,
  SPECTRUM_REPEATED,  // Only two different eigenvalues.
  SPECTRUM_GRADED,    // From 1 down to 1e-8.
  SPECTRUM_SINGULAR,  // Half are 0.
  SPECTRUM_TIMED_KINDS,
  SPECTRUM_SCALED = SPECTRUM_TIMED_KINDS,  // Random, times 1e-36 to 1e38.
  SPECTRUM_CLUSTERED,                      // All within 1e-6 of 1.
  SPECTRUM_DIAGONAL,
  SPECTRUM_ZERO,
  SPECTRUM_NAN,
  SPECTRUM_INFINITY,
  SPECTRUM_ALL_KINDS  // Each in turn, with NaN above the diagonal, which must not be read.
} SpectrumKind;
const char *spectrum_kind_name(SpectrumKind kind);  // Of a timed one.

typedef struct {
  SmallEigenproblems on_gpu;
  float *a;        // The pool, on the host.
  double *values;  // As they must come out, and so must `info`.
  int *info;
} Spectra;

Spectra make_spectra(SpectrumKind kind, int n, int count, bool misaligned);

// cusolverDnXsyevBatched now and then gives the eigenvalue 0 vectors that are not orthonormal.
// Where that is a result's only error, they are still independent, and a second call gives the same
// bits, the GPU is not to blame.
typedef struct {
  cudaError_t (*call)(const void *argument);
  const void *argument;
} SecondCall;

// Checks on_gpu's values, vectors and info. Returns the largest error, in units of FLT_EPSILON.
// `again` is NULL for any other solver.
double expect_eigenpairs(const char *what, Origin origin, const Spectra *spectra,
                         const SecondCall *again);

#endif
