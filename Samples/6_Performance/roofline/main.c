// Turns up the arithmetic for each byte until it, and no longer memory, limits the speed.
#include <math.h>

#include "chart.h"
#include "multiply_add.h"
#include "peaks.h"
#include "repeats.h"
#include "sample.h"
#include "timing.h"

// The factor is 1 and the addend 1, and inputs are multiples of 2^-12 below 1. So every result is
// exact, and counts its rounds: one multiply-add too few fails.
static Roofline measure(const char *name, size_t size, void *d_out, void *d_in, size_t bytes) {
  phase(name);
  size_t n = bytes / size;
  bool is_double = size == sizeof(double);
  Repeats repeats = repeats_for(n, 1, 0);
  double *in = host_alloc(repeats.host_rows, sizeof *in),
         *expected = host_alloc(repeats.host_rows, sizeof *expected);
  float *floats = host_alloc(repeats.host_rows, sizeof *floats);
  for (size_t i = 0; i < repeats.host_rows; i++) {
    in[i] = floats[i] = (float)random_below(4096) / 4096;
  }
  fill_repeated(d_in, is_double ? (void *)in : floats, size, repeats);

  Roofline line = {.name = name};
  for (int point = 0; point < POINTS; point++) {
    int rounds = (int)(intensity(point) * (double)size);  // 2 operations each, for 2 * size bytes.
    poison(d_out, bytes);
    Timer timer = timer_on(NULL);
    while (timer_next(&timer)) {
      CHECK(is_double ? multiply_add_doubles(d_out, d_in, n, rounds, 1, 1, NULL)
                      : multiply_add_floats(d_out, d_in, n, rounds, 1, 1, NULL));
    }
    for (size_t i = 0; i < repeats.host_rows; i++) expected[i] = in[i] + rounds;
    bool right = is_double ? expect_repeated(name, (double *)d_out, expected, repeats, 0, 0)
                           : expect_repeated(name, (float *)d_out, expected, repeats, 0, 0);
    if (!right) sample_fail("The rate of a wrong result means nothing.");

    double gbs = 2.0 * (double)bytes / timer.seconds / 1e9;
    line.tflops[point] = gbs * intensity(point) / 1e3;
    line.memory_gbs = fmax(line.memory_gbs, gbs);
    line.top_tflops = fmax(line.top_tflops, line.tflops[point]);
  }
  return line;
}

static void print_roof(const char *name, double rate, const char *unit, double peak) {
  printf("  %-6s %9.1f %s", name, rate, unit);
  if (peak > 0) printf(", %.0f%% of the computed peak", 100 * rate / peak);
  printf("\n");
  report_against_peak(name, rate, unit, peak);
}

int main(int argc, char **argv) {
  size_t n = 1 << 25;
  const char *path = NULL;
  sample_begin(argc, argv,
               (Option[]){benchmark_size_option("n", &n, 1 << 26,
                                                "doubles in each array, or pairs of floats"),
                          text_option("svg", &path, "a file to draw the chart in"),
                          {0}});
  while (too_big_for_gpu(2.0 * sizeof(double) * (double)n)) n /= 2;
  size_t bytes = n * sizeof(double);
  void *d_in = device_alloc(bytes, 1), *d_out = device_alloc(bytes, 1);
  printf("Two arrays of %zu bytes\n", bytes);
  if (bytes < 2 * (size_t)gpu_attribute(cudaDevAttrL2CacheSize)) {
    printf("At this size the cache and the launches show, more than memory does.\n");
  }

  Roofline lines[2];
  lines[0] = measure("fp32", sizeof(float), d_out, d_in, bytes);
  lines[1] = measure("fp64", sizeof(double), d_out, d_in, bytes);
  phase("copy");
  Timer copy = timer_on(NULL);
  while (timer_next(&copy))
    CHECK(cudaMemcpyAsync(d_out, d_in, bytes, cudaMemcpyDeviceToDevice, NULL));

  printf("\n  operations/byte   fp32 GB/s   TFLOP/s   fp64 GB/s   TFLOP/s\n");
  for (int i = 0; i < POINTS; i++) {
    printf("  %15g", intensity(i));
    for (int k = 0; k < 2; k++) {
      printf(" %11.1f %9.2f", lines[k].tflops[i] / intensity(i) * 1e3, lines[k].tflops[i]);
    }
    printf("\n");
  }
  double memory_gbs = fmax(lines[0].memory_gbs, lines[1].memory_gbs);
  double copy_gbs = 2.0 * (double)bytes / copy.seconds / 1e9;
  printf("\nroofs\n");
  print_roof("memory", memory_gbs, "GB/s", peak_memory_gbs(sample_device()));
  print_roof("copy", copy_gbs, "GB/s", peak_memory_gbs(sample_device()));
  print_roof("fp32", lines[0].top_tflops, "TFLOP/s", peak_fp32_tflops(sample_device()));
  print_roof("fp64", lines[1].top_tflops, "TFLOP/s", 0);
  if (sample_is_benchmark()) report_metric("best_vs_yardstick", memory_gbs / copy_gbs, "x");

  if (path) {
    struct cudaDeviceProp gpu;
    CHECK(cudaGetDeviceProperties(&gpu, sample_device()));
    const char *trouble = write_chart(path, gpu.name, lines);
    if (trouble) sample_fail("Cannot write %s: %s.", path, trouble);
    printf("Wrote %s\n", path);
  }
  return sample_end();
}
