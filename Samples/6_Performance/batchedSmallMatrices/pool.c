// Batches that repeat a pool of matrices.
#include "pool.h"

#include <math.h>
#include <string.h>

#include "guarded.h"
#include "sample.h"
#include "sweep.h"

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

void *batch_alloc(int count, int each, bool misaligned) {
  return guarded_alloc((size_t)count * each, sizeof(float), misaligned ? sweep_offset() : 0);
}

float *batch_of_pool(const float *pool, int count, int each, bool misaligned) {
  float *d_batch = batch_alloc(count, each, misaligned);
  size_t total = (size_t)count * each, done = (size_t)pool_size(count) * each;
  CHECK(cudaMemcpy(d_batch, pool, done * sizeof *pool, cudaMemcpyHostToDevice));
  for (; done < total; done *= 2) {
    CHECK(cudaMemcpy(d_batch + done, d_batch, least(done, total - done) * sizeof *pool,
                     cudaMemcpyDeviceToDevice));
  }
  CHECK(cudaDeviceSynchronize());
  return d_batch;
}

static void expect_equal_rounds(const char *what, const uint32_t *d_words, size_t total,
                                const uint32_t *wanted, size_t round) {
  enum { WORDS_AT_A_TIME = 1 << 20 };
  size_t part = least(total, WORDS_AT_A_TIME / round * round), unlike = 0;
  uint32_t *words = host_alloc(part, sizeof *words);
  for (size_t done = 0; done < total; done += part) {
    size_t fetched = least(part, total - done);
    CHECK(cudaMemcpy(words, d_words + done, fetched * sizeof *words, cudaMemcpyDeviceToHost));
    for (size_t i = 0; i < fetched; i += round) {
      unlike += memcmp(words + i, wanted, least(round, fetched - i) * sizeof *words) != 0;
    }
  }
  expect_true(unlike == 0, "%s must give equal matrices equal results; %zu rounds of %d differ",
              what, unlike, POOL);
  release(words);
}

void *results_of_pool(const char *what, Origin origin, const void *d_results, int count, int each) {
  size_t total = (size_t)count * each, round = (size_t)pool_size(count) * each;
  const uint32_t *d_words = d_results, *d_last_round = d_words + (total / round - 1) * round;
  uint32_t *results = DOWNLOAD(d_last_round, round);
  if (origin == FROM_OUR_KERNEL) expect_equal_rounds(what, d_words, total, results, round);
  expect_guards_intact(what, d_results, total * sizeof *d_words);
  return results;
}

// Gram-Schmidt on random rows. Doubles leave it far more exact than the floats that it becomes.
Matrix random_orthogonal(int n) {
  Matrix q = {0};
  for (int row = 0; row < n; row++) {
    double *mine = q.at[row], squares = 0;
    for (int k = 0; k < n; k++) mine[k] = random_real(-1, 1);
    for (int earlier = 0; earlier < row; earlier++) {
      double shared = 0;
      for (int k = 0; k < n; k++) shared += mine[k] * q.at[earlier][k];
      for (int k = 0; k < n; k++) mine[k] -= shared * q.at[earlier][k];
    }
    for (int k = 0; k < n; k++) squares += mine[k] * mine[k];
    for (int k = 0; k < n; k++) mine[k] /= sqrt(squares);
  }
  return q;
}

Matrix compose(int n, const Matrix *left, const double *diagonal, const Matrix *right) {
  Matrix product = {0};
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) {
      for (int k = 0; k < n; k++)
        product.at[i][j] += left->at[i][k] * right->at[j][k] * diagonal[k];
    }
  }
  return product;
}

void store_by_columns(float *to, int n, const Matrix *matrix) {
  for (int column = 0; column < n; column++) {
    for (int row = 0; row < n; row++) *to++ = (float)matrix->at[row][column];
  }
}
