// Deals a hard product from a few kinds of vectors, and checks it.
#include "hard_product.h"

#include <math.h>

#include "guarded.h"
#include "product.h"
#include "sample.h"

// The kinds after these are ordinary.
enum { ZEROS, WIDE, TOO_WIDE, PLUS_INFINITY, MINUS_INFINITY, NOT_A_NUMBER, FIRST_ORDINARY };

static const float BETA = 0.5F;

// HARD_KINDS x k. All vectors have the signs `signs`, or all the opposite ones.
static float *make_kinds(size_t k, const float *signs, int least_exponent, int most_exponent) {
  float *kinds = host_alloc(HARD_KINDS * k, sizeof *kinds);
  for (int kind = ZEROS + 1; kind < HARD_KINDS; kind++) {
    float *terms = kinds + kind * k;
    int exponent =
        least_exponent + (most_exponent - least_exponent) * (kind - 1) / (HARD_KINDS - 2);
    double size = ldexp(random_below(2) ? 1 : -1, exponent);
    for (size_t p = 0; p < k; p++) terms[p] = (float)(size * signs[p] * random_real(0x1p-6, 1));
    // Where a huge number meets a 0, the element rests on the small ones alone.
    size_t peak = k / 2;
    if (kind == WIDE) terms[peak] *= 0x1p20F;
    if (kind == TOO_WIDE) terms[peak] *= 0x1p45F;
    if (kind >= FIRST_ORDINARY && kind % 2) terms[peak] = 0;
    if (kind == PLUS_INFINITY) terms[peak] = INFINITY;
    if (kind == MINUS_INFINITY) terms[k - 1] = -INFINITY;
    if (kind == NOT_A_NUMBER) terms[random_below(k)] = NAN;
  }
  return kinds;
}

static uint8_t *deal_kinds(size_t count, size_t each) {
  uint8_t *kinds = host_alloc(count, 1);
  for (size_t i = 0; i < count; i++) {
    kinds[i] = (uint8_t)(FIRST_ORDINARY + random_below(HARD_KINDS - FIRST_ORDINARY));
  }
  for (size_t i = 0; i < FIRST_ORDINARY * each; i++) {
    kinds[random_below(count)] = (uint8_t)(i % FIRST_ORDINARY);
  }
  return kinds;
}

static float *upload_vectors(const float *kinds, const uint8_t *dealt, size_t count, size_t k,
                             bool in_rows, GemmLayout layout) {
  size_t offset = (size_t)layout.offset, rows = in_rows ? count : k, cols = in_rows ? k : count;
  float *array = host_alloc(offset + count * k, sizeof *array), *next = array + offset;
  for (size_t i = 0; i < rows; i++) {
    for (size_t j = 0; j < cols; j++)
      *next++ = in_rows ? kinds[dealt[i] * k + j] : kinds[dealt[j] * k + i];
  }
  float *d_array = UPLOAD(array, offset + count * k);
  release(array);
  return d_array + offset;
}

static double sum_at(const HardProduct *p, size_t row, size_t col) {
  return p->sums[p->row_kinds[row]][p->col_kinds[col]];
}

// Of the same size as the product, and finite, so that it cannot supply a missing infinity.
static float first_c(double sum) { return isfinite(sum) ? (float)sum : 1; }

HardProduct *hard_product(GemmShape s, size_t each) {
  HardProduct *p = host_alloc(1, sizeof *p);
  float *signs = host_alloc(s.k, sizeof *signs);
  for (size_t i = 0; i < s.k; i++) signs[i] = random_below(2) ? 1 : -1;
  // Huge numbers meet tiny ones, so that the products stay within fp32's range.
  float *huge = make_kinds(s.k, signs, 40, 80), *tiny = make_kinds(s.k, signs, -135, -60);
  const float *a = random_below(2) ? huge : tiny, *b = a == huge ? tiny : huge;
  for (size_t i = 0; i < HARD_KINDS; i++) {
    for (size_t j = 0; j < HARD_KINDS; j++) {
      double sum = 0;
      for (size_t term = 0; term < s.k; term++)
        sum += (double)a[i * s.k + term] * b[j * s.k + term];
      p->sums[i][j] = sum;
    }
  }
  p->row_kinds = deal_kinds(s.m, each);
  p->col_kinds = deal_kinds(s.n, each);
  p->g = (Sgemm){.c = guarded_alloc(s.m * s.n, sizeof(float), (size_t)s.c.offset),
                 .a = upload_vectors(a, p->row_kinds, s.m, s.k, !s.transpose_a, s.a),
                 .b = upload_vectors(b, p->col_kinds, s.n, s.k, s.transpose_b, s.b),
                 .m = (int)s.m,
                 .n = (int)s.n,
                 .k = (int)s.k,
                 .lda = (int)(s.transpose_a ? s.m : s.k),
                 .ldb = (int)(s.transpose_b ? s.k : s.n),
                 .ldc = (int)s.n,
                 .transpose_a = s.transpose_a,
                 .transpose_b = s.transpose_b,
                 .alpha = 1,
                 .beta = s.beta == 0 ? 0 : BETA};
  if (s.beta == 0) return p;
  float *c = host_alloc(s.m * s.n, sizeof *c);
  for (size_t i = 0; i < s.m; i++) {
    for (size_t j = 0; j < s.n; j++) c[i * s.n + j] = first_c(sum_at(p, i, j));
  }
  p->d_c_start = UPLOAD(c, s.m * s.n);
  release(c);
  return p;
}

static size_t c_bytes(const HardProduct *p) {
  return sizeof(float) * (size_t)p->g.m * (size_t)p->g.n;
}

void hard_product_reset(const HardProduct *p) {
  poison(p->g.c, c_bytes(p));
  if (!p->d_c_start) return;
  CHECK(cudaMemcpy(p->g.c, p->d_c_start, c_bytes(p), cudaMemcpyDeviceToDevice));
  CHECK(cudaDeviceSynchronize());
}

static bool is_right(float got, double wanted, double tolerance) {
  if (isinf(wanted)) return got == wanted;
  if (!isnan(wanted)) return fabs(got - wanted) <= tolerance * fabs(wanted);
  return isnan(got) && !signbit(got);  // The GPU's own NaN, and not the poison, which has a sign.
}

bool expect_hard_product(const char *what, const HardProduct *p) {
  size_t m = (size_t)p->g.m, n = (size_t)p->g.n;
  // As in random_product.h, eight times the typical rounding error; and beta rounds once more.
  double tolerance = 8 * fp32_sum_error((size_t)p->g.k) + 0x1p-24;
  const float *d_c = p->g.c;
  float *c = DOWNLOAD(d_c, m * n);
  bool right = true;
  for (size_t i = 0; i < m && right; i++) {
    for (size_t j = 0; j < n && right; j++) {
      double sum = sum_at(p, i, j), wanted = sum + (double)p->g.beta * first_c(sum);
      if (is_right(c[i * n + j], wanted, tolerance)) continue;
      right = expect_true(false, "%s: row %zu, column %zu is %.9g, not %.9g", what, i, j,
                          c[i * n + j], wanted);
    }
  }
  release(c);
  return expect_guards_intact(what, p->g.c, c_bytes(p)) && right;
}
