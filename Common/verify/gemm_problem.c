// Lays out a random product as a general GEMM problem, and checks its result.
#include "gemm_problem.h"

#include <math.h>
#include <string.h>

#include "buffers.h"
#include "check.h"
#include "expect.h"
#include "half.h"
#include "inputs.h"

enum {
  GUARD = 256,       // Elements before and after C.
  GUARD_BYTE = 0x5A  // Around C. A finite number in every format, so that any arithmetic shows.
};

static GemmLayout draw_layout(size_t row_length, size_t (*offset)(void)) {
  GemmLayout layout = {.offset = (int)offset()};
  if (random_below(4)) return layout;
  // Rows are padded to align them, or are part of a wider matrix.
  layout.padding = (int)(random_below(2) ? 8 - row_length % 8 : 1 + random_below(64));
  return layout;
}

GemmShape draw_gemm_shape(size_t (*size)(size_t, size_t), size_t (*offset)(void),
                          double most_terms) {
  GemmShape s = {.alpha = 1};
  do {
    s.m = size(1, 8192);
    s.n = size(1, 8192);
    s.k = size(1, 32768);
  } while ((double)(s.m * s.n * s.k) > most_terms || (s.m + s.n) * s.k + s.m * s.n > 1 << 27);
  s.transpose_a = random_below(2);
  s.transpose_b = random_below(2);
  if (random_below(3) == 0) {
    s.alpha = random_real(0.5, 2);
    s.beta = random_real(-1, 1);
  }
  s.a = draw_layout(s.transpose_a ? s.m : s.k, offset);
  s.b = draw_layout(s.transpose_b ? s.k : s.n, offset);
  s.c = draw_layout(s.n, offset);
  return s;
}

GemmName gemm_name(GemmShape s) {
  char padding[32] = "", offsets[24] = "";
  if (s.a.padding || s.b.padding || s.c.padding) {
    snprintf(padding, sizeof padding, " pad %d,%d,%d", s.a.padding, s.b.padding, s.c.padding);
  }
  if (s.a.offset || s.b.offset || s.c.offset) {
    snprintf(offsets, sizeof offsets, " off %d,%d,%d", s.a.offset, s.b.offset, s.c.offset);
  }
  GemmName name;
  snprintf(name.text, sizeof name.text, "%dx%dx%d %c%c%s%s%s", (int)s.m, (int)s.n, (int)s.k,
           s.transpose_a ? 'T' : 'N', s.transpose_b ? 'T' : 'N', s.beta != 0 ? " beta" : "",
           padding, offsets);
  return name;
}

static size_t element_size(ProductInputs inputs) {
  return inputs == INPUTS_FP16 || inputs == INPUTS_BF16 ? sizeof(uint16_t) : sizeof(float);
}

static void store(void *array, size_t i, float value, ProductInputs inputs) {
  if (element_size(inputs) == sizeof(float)) {
    ((float *)array)[i] = value;
  } else {
    ((uint16_t *)array)[i] = inputs == INPUTS_BF16 ? float_to_bf16(value) : float_to_fp16(value);
  }
}

static float load(const void *array, size_t i, ProductInputs inputs) {
  if (element_size(inputs) == sizeof(float)) return ((const float *)array)[i];
  uint16_t bits = ((const uint16_t *)array)[i];
  return inputs == INPUTS_BF16 ? bf16_to_float(bits) : fp16_to_float(bits);
}

static size_t pitch(size_t rows, size_t cols, bool transposed, GemmLayout layout) {
  return (transposed ? rows : cols) + (size_t)layout.padding;
}

// The last row has no padding, so that compute-sanitizer sees a read past its end.
static size_t array_length(size_t rows, size_t cols, bool transposed, GemmLayout layout) {
  return (size_t)layout.offset + rows * cols +
         ((transposed ? cols : rows) - 1) * (size_t)layout.padding;
}

static size_t c_length(GemmShape s) { return GUARD + array_length(s.m, s.n, false, s.c) + GUARD; }

static size_t c_row(GemmShape s, size_t row) {
  return GUARD + (size_t)s.c.offset + row * pitch(s.m, s.n, false, s.c);
}

double gemm_bytes(GemmShape s, ProductInputs inputs) {
  return (double)element_size(inputs) *
         ((double)array_length(s.m, s.k, s.transpose_a, s.a) +
          (double)array_length(s.k, s.n, s.transpose_b, s.b) + 2 * (double)c_length(s));
}

// An operand of `count` vectors, which are stored as its rows or else as its columns. It takes over
// `distinct`, and returns the first element on the GPU.
static void *upload_operand(float *distinct, const uint8_t *picks, size_t count, size_t k,
                            bool in_rows, GemmLayout layout, ProductInputs inputs) {
  size_t size = element_size(inputs), length = array_length(count, k, !in_rows, layout);
  void *rounded = host_alloc(k * distinct_of(count), size);
  for (size_t i = 0; i < k * distinct_of(count); i++) store(rounded, i, distinct[i], inputs);
  release(distinct);

  char *array = memset(host_alloc(length, size), POISON, length * size);
  size_t ld = pitch(count, k, !in_rows, layout), start = (size_t)layout.offset * size;
  deal_vectors((DealtMatrix){array + start, count, k, ld, size, in_rows}, rounded, picks);
  char *device = upload(array, length, size);
  release(array);
  release(rounded);
  return device + start;
}

// Each element gets the size of the product's, and the sign with which the two add up: so the
// result stays as clear of 0 as the product is.
static void *first_c(GemmShape s, const RandomProduct *product, ProductInputs inputs) {
  size_t size = element_size(inputs);
  char *array = memset(host_alloc(c_length(s), size), GUARD_BYTE, c_length(s) * size);
  double sign = s.alpha * s.beta < 0 ? -1 : 1;
  for (size_t i = 0; i < s.m; i++) {
    size_t row = c_row(s, i);
    const double *elements = product->elements + (size_t)product->row_picks[i] * PRODUCT_DISTINCT;
    memset(array + row * size, POISON, s.n * size);
    for (size_t j = 0; j < s.n && s.beta != 0; j++) {
      double value = sign * random_real(0.5, 1.5) * elements[product->col_picks[j]];
      store(array, row + j, (float)value, inputs);
    }
  }
  return array;
}

GemmProblem gemm_problem(GemmShape s, ProductInputs inputs) {
  s.alpha = (float)s.alpha;  // As a kernel gets them.
  s.beta = (float)s.beta;
  RandomProduct product = random_product_picks(s.m, s.n, s.k, inputs);
  GemmProblem p = {.shape = s, .inputs = inputs, .product = product};
  p.d_a = upload_operand(product.rows, product.row_picks, s.m, s.k, !s.transpose_a, s.a, inputs);
  p.d_b = upload_operand(product.cols, product.col_picks, s.n, s.k, s.transpose_b, s.b, inputs);
  p.lda = (int)pitch(s.m, s.k, s.transpose_a, s.a);
  p.ldb = (int)pitch(s.k, s.n, s.transpose_b, s.b);
  p.ldc = (int)pitch(s.m, s.n, false, s.c);

  size_t size = element_size(inputs);
  p.c_start = first_c(s, &p.product, inputs);
  p.c_array = host_alloc(c_length(s), size);
  p.d_c_start = upload(p.c_start, c_length(s), size);
  p.d_c_array = device_alloc(c_length(s), size);
  p.d_c = (char *)p.d_c_array + c_row(s, 0) * size;
  return p;
}

Sgemm gemm_as_sgemm(const GemmProblem *problem) {
  GemmShape shape = problem->shape;
  return (Sgemm){.c = problem->d_c,
                 .a = problem->d_a,
                 .b = problem->d_b,
                 .m = (int)shape.m,
                 .n = (int)shape.n,
                 .k = (int)shape.k,
                 .lda = problem->lda,
                 .ldb = problem->ldb,
                 .ldc = problem->ldc,
                 .transpose_a = shape.transpose_a,
                 .transpose_b = shape.transpose_b,
                 .alpha = (float)shape.alpha,
                 .beta = (float)shape.beta};
}

void gemm_reset_c(const GemmProblem *p) {
  size_t bytes = c_length(p->shape) * element_size(p->inputs);
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaMemcpy(p->d_c_array, p->d_c_start, bytes, cudaMemcpyDeviceToDevice));
  CHECK(cudaDeviceSynchronize());
}

static void fetch_c(const GemmProblem *p) {
  size_t bytes = c_length(p->shape) * element_size(p->inputs);
  CHECK(cudaDeviceSynchronize());
  if (element_size(p->inputs) == sizeof(float)) {
    const float *d_floats = p->d_c_array;
    CHECK(cudaMemcpy(p->c_array, d_floats, bytes, cudaMemcpyDeviceToHost));
  } else {
    const uint16_t *d_halves = p->d_c_array;
    CHECK(cudaMemcpy(p->c_array, d_halves, bytes, cudaMemcpyDeviceToHost));
  }
}

// Whether all is as it was between the row before `row` and that row, which may be m.
static bool gap_is_untouched(const GemmProblem *p, size_t row) {
  GemmShape s = p->shape;
  size_t first = row ? c_row(s, row - 1) + s.n : 0, end = row < s.m ? c_row(s, row) : c_length(s);
  size_t size = element_size(p->inputs);
  return memcmp((char *)p->c_array + first * size, (char *)p->c_start + first * size,
                (end - first) * size) == 0;
}

bool expect_gemm(const char *what, const GemmProblem *p) {
  GemmShape s = p->shape;
  ProductInputs inputs = p->inputs;
  // Scaling and adding round up to three times in fp32, and a 16-bit result once more. Results
  // below the normal numbers are off by up to half the least one.
  double rounding =
      (s.alpha == 1 && s.beta == 0 ? 0 : 3 * 0x1p-24) + (inputs == INPUTS_BF16   ? 0x1p-8
                                                         : inputs == INPUTS_FP16 ? 0x1p-11
                                                                                 : 0);
  double underflow = inputs == INPUTS_FP16 ? 0x1p-25 : 0x1p-133;
  fetch_c(p);
  for (size_t i = 0; i <= s.m; i++) {
    if (gap_is_untouched(p, i)) continue;
    return expect_true(false, "%s: wrote outside C, before row %zu", what, i);
  }
  for (size_t i = 0; i < s.m; i++) {
    size_t row = c_row(s, i), cells = (size_t)p->product.row_picks[i] * PRODUCT_DISTINCT;
    for (size_t j = 0; j < s.n; j++) {
      size_t cell = cells + p->product.col_picks[j];
      double got = load(p->c_array, row + j, inputs), wanted = s.alpha * p->product.elements[cell];
      if (s.beta != 0) wanted += s.beta * load(p->c_start, row + j, inputs);
      double tolerance =
          fabs(s.alpha) * p->product.tolerances[cell] + rounding * fabs(wanted) + underflow;
      if (fabs(got - wanted) <= tolerance) continue;
      return expect_true(false, "%s: row %zu, column %zu is %.9g, not %.9g within %.3g", what, i, j,
                         got, wanted, tolerance);
    }
  }
  return expect_true(true, "%s", what);
}
