// Inputs and references for reductions and scans.
#include "folds.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "buffers.h"
#include "check.h"
#include "expect.h"
#include "guarded.h"
#include "inputs.h"

enum { PERIOD = 250007 };

const char *operator_name(AssociativeOperator op) {
  static const char *const names[OPERATOR_COUNT] = {"sum-u32", "sum-float", "sum-double",
                                                    "max-float", "affine"};
  return names[op];
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static double whole_number(uint64_t most) {
  return (double)(1 + random_below(most)) * (random_below(2) ? 1 : -1);
}

// Sums are of whole numbers, none of them 0. A pattern's second half undoes its first, so that the
// sums of any length stay where the type is exact; those of doubles are too long for a float.
// Maxima stay negative and keep rising. Odd factors lose nothing of what came before.
static void *exact_pattern(AssociativeOperator op, size_t count) {
  void *pattern = host_alloc(count, operator_value_bytes(op));
  float *floats = pattern;
  double *doubles = pattern;
  AffineMap *maps = pattern;
  random_fill(pattern, count * operator_value_bytes(op));
  for (size_t i = 0, half = PERIOD / 2 + 1; i < count; i++) {
    if (op == OPERATOR_SUM_FLOAT) floats[i] = i < half ? (float)whole_number(3) : -floats[i - half];
    if (op == OPERATOR_SUM_DOUBLE)
      doubles[i] = i < half ? whole_number(1 << 30) : -doubles[i - half];
    if (op == OPERATOR_MAX_FLOAT) floats[i] = (float)((double)i - random_real(PERIOD, PERIOD + 99));
    if (op == OPERATOR_AFFINE) maps[i].factor |= 1;
  }
  return pattern;
}

static FoldInput repeat(AssociativeOperator op, size_t n, size_t offset, void *pattern) {
  size_t size = operator_value_bytes(op), period = least(n, PERIOD);
  char *d_in = guarded_alloc(n, size, offset);
  CHECK(cudaMemcpy(d_in, pattern, period * size, cudaMemcpyHostToDevice));
  for (size_t done = period; done < n; done *= 2) {
    CHECK(cudaMemcpy(d_in + done * size, d_in, least(done, n - done) * size,
                     cudaMemcpyDeviceToDevice));
  }
  CHECK(cudaDeviceSynchronize());
  return (FoldInput){op, n, period, pattern, d_in};
}

FoldInput fold_input(AssociativeOperator op, size_t n, size_t offset) {
  return repeat(op, n, offset, exact_pattern(op, least(n, PERIOD)));
}

FoldInput rounding_input(size_t n) {
  return repeat(OPERATOR_SUM_FLOAT, n, 0, random_floats(least(n, PERIOD), -1, 1));
}

// Room for a period's running totals, after the total of all before it: at first, the identity.
static char *new_totals(const FoldInput *input) {
  void *totals = host_alloc(input->period + 1, operator_value_bytes(input->op));
  if (input->op == OPERATOR_MAX_FLOAT) *(float *)totals = -INFINITY;
  if (input->op == OPERATOR_AFFINE) *(AffineMap *)totals = (AffineMap){1, 0};
  return totals;
}

// From totals[0], sets totals[1..count], one element after another.
static void run_totals(void *totals, const FoldInput *input, size_t count) {
#define RUN(OP, Type, ...)                             \
  if (input->op == (OP)) {                             \
    Type total = *(Type *)totals;                      \
    for (size_t i = 0; i < count; i++) {               \
      Type next = ((const Type *)input->pattern)[i];   \
      ((Type *)totals)[i + 1] = total = (__VA_ARGS__); \
    }                                                  \
  }
  RUN(OPERATOR_SUM_U32, uint32_t, total + next)
  RUN(OPERATOR_SUM_FLOAT, float, total + next)
  RUN(OPERATOR_SUM_DOUBLE, double, total + next)
  RUN(OPERATOR_MAX_FLOAT, float, next > total ? next : total)
  RUN(OPERATOR_AFFINE, AffineMap,
      (AffineMap){total.factor * next.factor, total.addend * next.factor + next.addend})
#undef RUN
}

// By their bits, since a maximum's identity is infinite.
static bool expect_same_bits(const char *what, const void *got, const void *want, size_t count,
                             size_t size) {
  return expect_values_equal(what, ((Values){got, size, VALUE_UNSIGNED}),
                             ((Values){want, size, VALUE_UNSIGNED}), count);
}

void expect_reduction(const char *what, const void *d_result, const FoldInput *input) {
  size_t size = operator_value_bytes(input->op);
  char *totals = new_totals(input);
  for (size_t first = 0; first < input->n; first += input->period) {
    size_t count = least(input->period, input->n - first);
    run_totals(totals, input, count);
    memcpy(totals, totals + count * size, size);
  }
  expect_same_bits(what, download((const uint32_t *)d_result, 1, size), totals, 1, size);
  expect_guards_intact(what, d_result, size);
  release(totals);
}

void expect_scan(const char *what, const void *d_out, const FoldInput *input, bool exclusive) {
  size_t size = operator_value_bytes(input->op);
  char *totals = new_totals(input);
  uint32_t *got;
  CHECK(cudaMallocHost((void **)&got, input->period * size));
  CHECK(cudaDeviceSynchronize());
  for (size_t first = 0; first < input->n; first += input->period) {
    size_t count = least(input->period, input->n - first);
    run_totals(totals, input, count);
    CHECK(
        cudaMemcpy(got, (const char *)d_out + first * size, count * size, cudaMemcpyDeviceToHost));
    char label[128];
    snprintf(label, sizeof label, "%s, bits from element %zu on", what, first);
    if (!expect_same_bits(label, got, exclusive ? totals : totals + size, count, size)) break;
    memcpy(totals, totals + count * size, size);
  }
  expect_guards_intact(what, d_out, input->n * size);
  CHECK(cudaFreeHost(got));
  release(totals);
}

// Sums of floats are exact, so each is the difference of two running totals, whatever its length.
static void segment_sums(float *sums, const FoldInput *input, const int *offsets, size_t segments) {
  float *totals = (float *)new_totals(input);
  run_totals(totals, input, input->period);
  for (size_t s = 0, place = 0; s < segments; s++) {
    float sum = 0 - totals[place];
    place += (size_t)(offsets[s + 1] - offsets[s]);
    for (; place > input->period; place -= input->period) sum += totals[input->period];
    sums[s] = sum + totals[place];
  }
  release(totals);
}

void *segment_totals(const FoldInput *input, const int *offsets, size_t segments) {
  size_t size = operator_value_bytes(input->op);
  char *results = host_alloc(segments, size);
  if (input->op == OPERATOR_SUM_FLOAT) {
    segment_sums((float *)results, input, offsets, segments);
    return results;
  }
  char *totals = new_totals(input), identity[sizeof(double)];
  memcpy(identity, totals, size);
  for (size_t s = 0; s < segments; s++) {
    memcpy(totals, identity, size);
    for (size_t next = (size_t)offsets[s], end = (size_t)offsets[s + 1]; next < end;) {
      size_t place = next % input->period, count = least(input->period - place, end - next);
      FoldInput piece = {.op = input->op, .pattern = (char *)input->pattern + place * size};
      run_totals(totals, &piece, count);
      memcpy(totals, totals + count * size, size);
      next += count;
    }
    memcpy(results + s * size, totals, size);
  }
  release(totals);
  return results;
}
