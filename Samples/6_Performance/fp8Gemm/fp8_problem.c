// Deals an fp8 product from a few distinct rows, and checks it element by element.
#include "fp8_problem.h"

#include <math.h>
#include <string.h>

#include "guarded.h"
#include "half.h"
#include "sample.h"

enum { NAN_ROW = FP8_DISTINCT, E4M3_NAN = 0x7F, E4M3_SIGN = 0x80, E4M3_MOST = 448 };

// A term is a whole number up to WIDE times one up to NARROW, each with an exponent in this range.
enum { WIDE = 15, NARROW = 4, LEAST_EXPONENT = -9, MOST_EXPONENT = 4 };
enum { UNIT_EXPONENT = LEAST_EXPONENT + MOST_EXPONENT };
_Static_assert(128 * WIDE * NARROW < 1 << 13, "a step's sum is exact");

// e4m3 has a sign, four bits of exponent with a bias of 7, and three of fraction.
static uint8_t to_e4m3(double value) {
  double size = fmin(fabs(value), E4M3_MOST);
  int exponent = size < 0x1p-6 ? -6 : ilogb(size);
  // The leading 1 adds one to the exponent field, and so does a carry out of the fraction.
  int bits = ((exponent + 6) << 3) + (int)rint(ldexp(size, 3 - exponent));
  return (uint8_t)(value < 0 ? bits | E4M3_SIGN : bits);
}

typedef struct {
  int16_t *wholes;  // FP8_DISTINCT x k
  uint8_t *codes;   // The same in e4m3, and then the row with a NaN.
} Rows;

// The exponents of a term's two factors add up to UNIT_EXPONENT. Row 0 is positive, so that its sum
// with the other matrix's row 0 grows as fast as any can.
static Rows make_rows(size_t k, const uint8_t *draws, bool is_b) {
  enum { EXPONENTS = MOST_EXPONENT - LEAST_EXPONENT + 1 };
  uint8_t table[EXPONENTS][WIDE + 1];
  for (int e = 0; e < EXPONENTS; e++) {
    for (int i = 0; i <= WIDE; i++)
      table[e][i] = to_e4m3(ldexp(i, is_b ? MOST_EXPONENT - e : LEAST_EXPONENT + e));
  }
  Rows rows = {host_alloc(FP8_DISTINCT * k, sizeof(int16_t)), random_bytes((FP8_DISTINCT + 1) * k)};
  for (size_t row = 0, i = 0; row < FP8_DISTINCT; row++) {
    for (size_t p = 0; p < k; p++, i++) {
      int bits = rows.codes[i], sign = row > 0 ? bits & E4M3_SIGN : 0;
      int size = draws[p] % 2 == is_b ? 1 + bits % WIDE : 1 + bits % NARROW;
      rows.wholes[i] = (int16_t)(sign ? -size : size);
      rows.codes[i] = (uint8_t)(sign | table[draws[p] / 2 % EXPONENTS][size]);
    }
  }
  memcpy(rows.codes + NAN_ROW * k, rows.codes, k);
  rows.codes[NAN_ROW * k + random_below(k)] = E4M3_NAN;
  return rows;
}

static double dot(const int16_t *a, const int16_t *b, size_t k) {
  int64_t sum = 0;
  for (size_t p = 0; p < k; p++) sum += (int64_t)(a[p] * b[p]);
  return ldexp((double)sum, UNIT_EXPONENT);
}

static uint8_t *deal(size_t count, bool with_nan) {
  uint8_t *picks = host_alloc(count, 1);
  for (size_t i = 0; i < count; i++) picks[i] = (uint8_t)random_below(FP8_DISTINCT);
  picks[random_below(count)] = 0;
  if (with_nan) picks[random_below(count)] = NAN_ROW;
  return picks;
}

// The last row has no padding, so that compute-sanitizer sees a read past its end.
static size_t length_of(size_t rows, size_t cols, size_t ld) { return (rows - 1) * ld + cols; }

// Row i is the k bytes of `pool` from picks[i] * spacing on.
static void fill_matrix(const uint8_t *d_matrix, size_t rows, size_t k, size_t ld,
                        const uint8_t *pool, const uint8_t *picks, size_t spacing) {
  size_t length = length_of(rows, k, ld);
  uint8_t *matrix = host_alloc(length, 1);
  for (size_t i = 0; i < rows; i++) {
    memcpy(matrix + i * ld, pool + picks[i] * spacing, k);
    if (i + 1 < rows) memset(matrix + i * ld + k, POISON, ld - k);
  }
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaMemcpy((void *)d_matrix, matrix, length, cudaMemcpyHostToDevice));
  CHECK(cudaDeviceSynchronize());
  release(matrix);
}

static const uint8_t *make_matrix(size_t rows, size_t k, GemmLayout layout, Rows distinct,
                                  const uint8_t *picks) {
  size_t ld = k + (size_t)layout.padding, offset = (size_t)layout.offset;
  const uint8_t *d_matrix = (uint8_t *)device_alloc(offset + length_of(rows, k, ld), 1) + offset;
  fill_matrix(d_matrix, rows, k, ld, distinct.codes, picks, k);
  return d_matrix;
}

double fp8_problem_bytes(Fp8Shape s) {
  double m = (double)s.m, n = (double)s.n, k = (double)s.k;
  return m * (k + s.a.padding) + n * (k + s.b.padding) + 2 * m * (n + s.c.padding) + 4 * (m + n);
}

Fp8Problem *fp8_problem(Fp8Shape s) {
  Fp8Problem *p = host_alloc(1, sizeof *p);
  const uint8_t *draws = random_bytes(s.k);
  Rows a = make_rows(s.k, draws, false), b = make_rows(s.k, draws, true);
  for (size_t i = 0; i <= NAN_ROW; i++) {
    for (size_t j = 0; j <= NAN_ROW; j++) {
      p->sums[i][j] =
          i == NAN_ROW || j == NAN_ROW ? NAN : dot(a.wholes + i * s.k, b.wholes + j * s.k, s.k);
    }
  }
  p->a_picks = deal(s.m, s.with_nan);
  p->b_picks = deal(s.n, s.with_nan);
  size_t a_count = s.row_scales ? s.m : 1, b_count = s.row_scales ? s.n : 1;
  p->a_scales = random_floats(a_count, 0.01F, 2);
  p->b_scales = random_floats(b_count, 0.01F, 2);
  p->c_length = length_of(s.m, s.n, s.n + (size_t)s.c.padding);
  p->g = (Fp8Gemm){.c = guarded_alloc(p->c_length, sizeof(uint16_t), (size_t)s.c.offset),
                   .a = make_matrix(s.m, s.k, s.a, a, p->a_picks),
                   .b = make_matrix(s.n, s.k, s.b, b, p->b_picks),
                   .m = (int)s.m,
                   .n = (int)s.n,
                   .k = (int)s.k,
                   .lda = (int)s.k + s.a.padding,
                   .ldb = (int)s.k + s.b.padding,
                   .ldc = (int)s.n + s.c.padding,
                   .a_scales = UPLOAD(p->a_scales, a_count),
                   .b_scales = UPLOAD(p->b_scales, b_count),
                   .row_scales = s.row_scales};
  return p;
}

static bool expect_row(const char *what, const Fp8Problem *p, size_t i, const uint16_t *row) {
  // Rounding to bf16 moves a number by up to 2^-8 of its size, and scaling rounds twice in fp32.
  const double rounding = 0x1p-8 + 0x1p-23;
  size_t step = p->g.row_scales, n = (size_t)p->g.n;
  const double *sums = p->sums[p->a_picks[i]], a_scale = p->a_scales[i * step];
  for (size_t j = 0; j < n; j++) {
    double got = bf16_to_float(row[j]),
           wanted = sums[p->b_picks[j]] * a_scale * p->b_scales[j * step];
    if (fabs(got - wanted) <= rounding * fabs(wanted)) continue;
    if (isnan(wanted) && isnan(got) && row[j] != UINT16_MAX) continue;  // That one is the poison.
    return expect_true(false, "%s: row %zu, column %zu is %.6g, not %.6g", what, i, j, got, wanted);
  }
  for (size_t j = n; j < (size_t)p->g.ldc && i + 1 < (size_t)p->g.m; j++) {
    if (row[j] != UINT16_MAX)
      return expect_true(false, "%s: wrote past the end of row %zu", what, i);
  }
  return true;
}

bool expect_fp8_product(const char *what, const Fp8Problem *p) {
  const uint16_t *d_c = p->g.c;
  uint16_t *c = DOWNLOAD(d_c, p->c_length);
  bool right = true;
  for (size_t i = 0; i < (size_t)p->g.m && right; i++)
    right = expect_row(what, p, i, c + i * (size_t)p->g.ldc);
  release(c);
  return expect_guards_intact(what, d_c, p->c_length * sizeof *d_c) && right;
}

void fp8_use_typical_numbers(const Fp8Problem *p) {
  enum { STARTS = 256, SPACING = 17 };
  const double deviation = E4M3_MOST / 5.0;  // As if scaled by the greatest of a few million.
  size_t k = (size_t)p->g.k, length = k + (size_t)STARTS * SPACING;
  uint8_t *pool = host_alloc(length, 1);
  for (size_t i = 0; i < length; i++) {
    double normal = random_real(-1, 1) + random_real(-1, 1) + random_real(-1, 1);  // Nearly so.
    pool[i] = to_e4m3(deviation * normal);
  }
  size_t m = (size_t)p->g.m, n = (size_t)p->g.n;
  fill_matrix(p->g.a, m, k, (size_t)p->g.lda, pool, random_bytes(m), SPACING);
  fill_matrix(p->g.b, n, k, (size_t)p->g.ldb, pool, random_bytes(n), SPACING);
}
