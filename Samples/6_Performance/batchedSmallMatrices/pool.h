// A batch repeats a pool of different matrices, so that one of any size is cheap to make and to
// check. The pool's size is prime, so a matrix comes round at every place in a warp.
#ifndef SMALL_POOL_H
#define SMALL_POOL_H

#include <stdbool.h>
#include <stddef.h>

#include "small_matrices.h"

enum { POOL = 251 };

static inline int pool_size(int count) { return count < POOL ? count : POOL; }

// A guarded array on the GPU, with `each` floats or ints for each of `count` matrices.
void *batch_alloc(int count, int each, bool misaligned);
// The same, filled with the pool over and over.
float *batch_of_pool(const float *pool, int count, int each, bool misaligned);
// Our kernels promise that a matrix's results do not depend on its place. A library does not.
typedef enum { FROM_OUR_KERNEL, FROM_LIBRARY } Origin;

// Returns the results for the pool's last whole round, in an array from host_alloc(). It checks
// that the guards are intact, and that all rounds of our own kernel have the very same bits.
void *results_of_pool(const char *what, Origin origin, const void *d_results, int count, int each);

// For making the pool's matrices.
typedef struct {
  double at[SMALL_MAX_N][SMALL_MAX_N];  // Row, then column.
} Matrix;

Matrix random_orthogonal(int n);
// left * diag(diagonal) * transpose(right)
Matrix compose(int n, const Matrix *left, const double *diagonal, const Matrix *right);
void store_by_columns(float *to, int n, const Matrix *matrix);

#endif
