// For the check only: makes rows and judges results where they are, far sooner than the CPU could.
#ifndef TOP_K_DATA_H
#define TOP_K_DATA_H

#include <cuda_runtime.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TOP_K_PATTERN_CHOICES "normal|uniform|ties|equal|rising|falling|masked|edges"
typedef enum {
  ROWS_NORMAL,   // Bell-shaped about 0, as a model's scores are.
  ROWS_UNIFORM,  // Between 0 and 1.
  ROWS_TIES,     // The whole numbers from -15 to 0, with zeros of both signs.
  ROWS_EQUAL,    // All the same.
  ROWS_RISING,
  ROWS_FALLING,
  ROWS_MASKED,  // -infinity, but for about k elements of a row.
  ROWS_EDGES,   // Negative, but for about k infinities, NaNs, zeros and denormals, of both signs.
  ROWS_PATTERNS
} RowsPattern;

typedef struct {
  size_t rows, cols;
  int k, pattern;
  int offset;  // Every array starts this many elements past an aligned address.
} TopKShape;

cudaError_t make_top_k_input(float *in, TopKShape shape, uint64_t seed, cudaStream_t stream);

// Sets *right, in GPU memory, to the number of rows whose results are proved right: each is an
// element of the row, each precedes the next, and only k - 1 elements precede the last. `counts` is
// scratch, with a word for each row.
cudaError_t count_right_rows(unsigned *right, unsigned *counts, const float *values,
                             const int32_t *indices, const float *in, TopKShape shape,
                             cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
