// Computes the same dot products in five ways, and prints each one's speed beside its error.
#include <math.h>

#include "dot.h"
#include "sample.h"
#include "timing.h"

typedef struct {
  const char *name;
  int bytes;
  int bits, least_exponent;  // Significant bits; below 2^least_exponent, fewer are left.
  int sum_bits;
} Precision;

static const Precision precisions[FORMATS] = {
    [FP32] = {"fp32", 4, 24, -126, 24},
    [FP16] = {"fp16", 2, 11, -14, 24},
    [BF16] = {"bf16", 2, 8, -126, 24},
    [FP8] = {"fp8 e4m3", 1, 4, -6, 24},
    [FP16_ARITHMETIC] = {"fp16, sums too", 2, 11, -14, 11}};

// The GPU gets these pairs over and over: enough data to time memory, and little for the CPU to do.
enum { DISTINCT = 61, PAIR = 2 * LENGTH };

static double rounded(float value, Precision precision) {
  double step = ldexp(1, (int)fmax(logbf(value), precision.least_exponent) + 1 - precision.bits);
  return rint(value / step) * step;
}

// The product of a pair as the format stores it, and the error that adding up may bring.
static double reference(const float *pair, Precision precision, double *bound) {
  double sum = 0, squares = 0;
  for (int k = 0; k < LENGTH; k++) {
    double term = rounded(pair[k], precision) * rounded(pair[LENGTH + k], precision);
    sum += term;
    squares += term * term;
  }
  // Each running sum takes 16 terms. Its roundings add up like a random walk, to at most about
  // 2 * 2^-bits * sqrt(squares) in all; 8 such deviations are beyond chance.
  *bound = 16 * ldexp(sqrt(squares), -precision.sum_bits);
  return sum;
}

// Checks against the rounded inputs, and returns the relative error against the original ones.
static double check(const float *out, size_t count, const float *source, Precision precision) {
  double *expected = host_alloc(count, sizeof *expected),
         *bounds = host_alloc(count, sizeof *bounds);
  double errors = 0, sizes = 0;
  for (size_t i = 0; i < count && i < DISTINCT; i++) {
    const float *pair = source + i * PAIR;
    double exact = 0;
    for (int k = 0; k < LENGTH; k++) exact += (double)pair[k] * pair[LENGTH + k];
    errors += (out[i] - exact) * (out[i] - exact);
    sizes += exact * exact;
    expected[i] = reference(pair, precision, &bounds[i]);
  }
  for (size_t i = DISTINCT; i < count; i++) {
    expected[i] = expected[i - DISTINCT];
    bounds[i] = bounds[i - DISTINCT];
  }
  expect_within(precision.name, out, expected, count, bounds);
  return sqrt(errors / sizes);
}

int main(int argc, char **argv) {
  size_t count = 65537;
  sample_begin(argc, argv, (Option[]){size_option("n", &count, "pairs of vectors"), {0}});
  while (too_big_for_gpu((PAIR + 1.0) * sizeof(float) * (double)count)) count /= 2;

  float *source = random_floats(DISTINCT * PAIR, -1, 1),
        *d_source = UPLOAD(source, DISTINCT * PAIR);
  void *d_stored = device_alloc(count * PAIR, sizeof(float));
  printf("%zu products of %d values\n\n", count, LENGTH);
  printf("  %-14s %9s %9s %8s %9s\n", "format", "ms", "GB/s", "speed", "error");

  double fp32_seconds = 0;
  for (Format format = FP32; format < FORMATS; format++) {
    Precision precision = precisions[format];
    phase(precision.name);
    float *d_out = device_alloc(count, sizeof *d_out);
    CHECK(convert(d_stored, format, count * PAIR, d_source, DISTINCT * PAIR, NULL));
    Timer timer = timer_on(NULL);
    while (timer_next(&timer)) CHECK(dot_products(d_out, d_stored, format, count, NULL));
    double error = check(DOWNLOAD(d_out, count), count, source, precision);

    if (format == FP32) fp32_seconds = timer.seconds;
    double gbs = (double)count * PAIR * precision.bytes / timer.seconds / 1e9;
    printf("  %-14s %9.4f %9.1f %7.2fx %9.1e\n", precision.name, timer.seconds * 1e3, gbs,
           fp32_seconds / timer.seconds, error);
    report_metric(precision.name, gbs, "GB/s");
  }
  return sample_end();
}
