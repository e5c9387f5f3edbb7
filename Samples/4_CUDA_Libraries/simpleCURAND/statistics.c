// One test serves three purposes: each maps its values to what should be uniform between 0 and 1.
#include "statistics.h"

#include <math.h>

#include "expect.h"

enum { BINS = 1024 };

// Kolmogorov and Smirnov's gap, taken at the edges of the bins. By the Dvoretzky-Kiefer-Wolfowitz
// inequality it exceeds g with a chance of 2 exp(-2 n g^2) at most, for any n.
static double expect_flat(const char *what, double (*map)(const float *, size_t),
                          const float *values, size_t n) {
  size_t counts[BINS] = {0}, below = 0;
  for (size_t i = 0; i < n; i++) {
    double mapped = map(values, i);
    if (mapped >= 0 && mapped <= 1) counts[mapped < 1 ? (int)(mapped * BINS) : BINS - 1]++;
  }
  double gap = 0, limit = sqrt(log(2 / 1e-9) / (2 * (double)n));
  for (int bin = 0; bin < BINS; bin++) {
    below += counts[bin];
    gap = fmax(gap, fabs((double)below / (double)n - (bin + 1.0) / BINS));
  }
  expect_true(below == n && gap <= limit,
              "%s: %zu out of range; a gap of %.3g against %.3g allowed", what, n - below, gap,
              limit);
  return gap;
}

static double itself(const float *values, size_t i) { return values[i]; }

// Two independent values are both below x with a chance of x^2.
static double larger_squared(const float *values, size_t i) {
  double larger = fmaxf(values[2 * i], values[2 * i + 1]);
  return larger * larger;
}

static double normal_share_below(const float *values, size_t i) {
  return erfc(-values[i] / sqrt(2)) / 2;
}

double expect_uniform(const float *values, size_t n) {
  return expect_flat("uniform values", itself, values, n);
}

double expect_independent_pairs(const float *values, size_t n) {
  return expect_flat("pairs of values", larger_squared, values, n / 2);
}

double expect_normal(const float *values, size_t n) {
  return expect_flat("normal values", normal_share_below, values, n);
}
