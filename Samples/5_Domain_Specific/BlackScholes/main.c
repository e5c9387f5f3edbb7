// Prices put options in three ways, each of which must match the formula within its own error.
#include <float.h>
#include <math.h>

#include "pricing.h"
#include "sample.h"
#include "timing.h"

static double normal_cdf(double x) { return erfc(-x / sqrt(2)) / 2; }

// The mean of the discounted payoff, which is the price, and its standard deviation.
static double exact_price(Put put, double *deviation) {
  double s = put.volatility * sqrt(put.years), k = put.strike * exp(-put.rate * put.years);
  double z = log(k / put.spot) / s + s / 2;  // The put pays where the normal variable is below z.
  double m0 = normal_cdf(z), m1 = put.spot * normal_cdf(z - s);
  double m2 = put.spot * put.spot * exp(s * s) * normal_cdf(z - 2 * s), mean = k * m0 - m1;
  *deviation = sqrt(k * k * m0 - 2 * k * m1 + m2 - mean * mean);
  return mean;
}

int main(int argc, char **argv) {
  size_t n = 2003;
  int steps = 1000;
  sample_begin(argc, argv,
               (Option[]){size_option("n", &n, "options"),
                          int_option("steps", &steps, 16, MAX_STEPS, "levels of the tree"),
                          {0}});
  if (n > 1 << 24) sample_refuse("--n must be at most 16M");
  while (too_big_for_gpu((sizeof(Put) + sizeof(double)) * (double)n)) n /= 2;

  Put *options = host_alloc(n, sizeof *options);
  double *exact = host_alloc(n, sizeof *exact), *bounds[3];
  for (int i = 0; i < 3; i++) bounds[i] = host_alloc(n, sizeof(double));
  for (size_t i = 0; i < n; i++) {
    options[i].spot = random_real(80, 120);
    options[i].strike = random_real(90, 110);
    options[i].years = random_real(0.5, 2);
    options[i].rate = random_real(0, 0.05);
    options[i].volatility = random_real(0.2, 0.5);
    double deviation, spread = options[i].strike * options[i].volatility * sqrt(options[i].years);
    exact[i] = exact_price(options[i], &deviation);
    bounds[0][i] = 32 * DBL_EPSILON * options[i].strike;  // Some roundings in terms of this size.
    bounds[1][i] = spread / (4 * steps);         // The kink at the strike falls between two leaves.
    bounds[2][i] = 7 * deviation / sqrt(PATHS);  // Chance does not reach 7 standard errors.
  }
  Put *d_options = UPLOAD(options, n);
  double *d_prices = device_alloc(n, sizeof *d_prices);
  uint64_t seed = random_u64();
  printf("%zu options, %d steps, %d paths\n\n%-12s %12s %14s %14s\n", n, steps, PATHS, "method",
         "first price", "largest error", "options/s");

  static const char *const names[] = {"formula", "tree", "Monte Carlo"};
  for (int method = 0; method < 3; method++) {
    phase(names[method]);
    poison(d_prices, n * sizeof *d_prices);
    Timer timer = timer_on(NULL);
    while (timer_next(&timer)) {
      if (method == 0) CHECK(price_by_formula(d_prices, d_options, (int)n, NULL));
      if (method == 1) CHECK(price_by_tree(d_prices, d_options, (int)n, steps, NULL));
      if (method == 2) CHECK(price_by_paths(d_prices, d_options, (int)n, seed, NULL));
    }
    double *prices = DOWNLOAD(d_prices, n), largest = 0, bias = 0;
    for (size_t i = 0; i < n; i++) {
      largest = fmax(largest, fabs(prices[i] - exact[i]));
      bias += (prices[i] - exact[i]) / bounds[method][i];
    }
    printf("%-12s %12.6f %14.1e %14.3g\n", names[method], prices[0], largest,
           (double)n / timer.seconds);
    expect_within(names[method], prices, exact, n, bounds[method]);
    // Independent errors grow only as sqrt(n), which exposes a bias too small to see in one price.
    if (method == 2) expect_near("the sum of the sampling errors", bias, 0, sqrt((double)n));
  }
  return sample_end();
}
