// Counts 16-bit values with atomics in global memory, and in clusters of three sizes.
#include "ladder.h"
#include "sample.h"
#include "wide_histogram.h"

static void compare(const char *title, const uint16_t *values, size_t n) {
  unsigned *expected = host_alloc(BINS, sizeof *expected);
  for (size_t i = 0; i < n; i++) expected[values[i]]++;
  uint16_t *d_values = UPLOAD(values, n);
  unsigned *d_bins = device_alloc(BINS, sizeof *d_bins);

  Ladder *ladder = ladder_begin(title, (Work){(double)n / 1e9, "Gvalues/s"}, NULL);
  ladder_output(ladder, d_bins, BINS * sizeof *d_bins);
  while (ladder_next(ladder)) {
    YARDSTICK(ladder, "global memory", histogram_global(d_bins, d_values, n, NULL));
    RUNG(ladder, "clusters of 2", histogram_cluster(d_bins, d_values, n, 2, NULL));
    RUNG(ladder, "clusters of 4", histogram_cluster(d_bins, d_values, n, 4, NULL));
    RUNG(ladder, "clusters of 8", histogram_cluster(d_bins, d_values, n, 8, NULL));
    if (ladder_wants_check(ladder)) {
      unsigned *bins = DOWNLOAD(d_bins, BINS);
      expect_equal(ladder_rung(ladder), bins, expected, BINS);
    }
  }
  release(d_values);
}

int main(int argc, char **argv) {
  size_t n = 8000009;
  sample_begin(argc, argv, (Option[]){benchmark_size_option("n", &n, 128 << 20, "values"), {0}});
  if (n > UINT32_MAX) sample_refuse("--n must be below 4G, since a bin has 32 bits");
  if (!gpu_attribute(cudaDevAttrClusterLaunch)) sample_waive("this GPU does not launch clusters");
  while (too_big_for_gpu(sizeof(uint16_t) * (double)n)) n /= 2;

  uint16_t *values = host_alloc(n, sizeof *values);
  random_fill(values, n * sizeof *values);
  compare("even values", values, n);

  // As in a dark photograph: the whole range occurs, but most values are small.
  for (size_t i = 0; i < n; i++) values[i] >>= i % 8;
  compare("crowded values", values, n);
  return sample_end();
}
