// A correct program, unless --bug plants a mistake of the kind that a test easily misses.
#include "sample.h"
#include "smooth.h"

int main(int argc, char **argv) {
  size_t n = 1000;
  int bug = BUG_NONE;
  sample_begin(
      argc, argv,
      (Option[]){size_option("n", &n, "elements"),
                 choice_option("bug", &bug, "none|overrun|race|uninitialised", "what to plant"),
                 {0}});
  while (too_big_for_gpu(2.0 * sizeof(unsigned) * (double)n)) n /= 2;
  unsigned *in = random_u32s(n);

  // The input lies between two zeros, so that its first and last elements have neighbours too.
  unsigned *d_padded, *d_out = device_alloc(n, sizeof *d_out);
  size_t padded_bytes = (n + 2) * sizeof *d_padded;
  CHECK(cudaMalloc((void **)&d_padded, padded_bytes));
  // Fresh memory is often zero, but nothing promises that.
  if (bug != BUG_UNINITIALISED) CHECK(cudaMemset(d_padded, 0, padded_bytes));
  CHECK(cudaMemcpy(d_padded + 1, in, n * sizeof *in, cudaMemcpyHostToDevice));

  phase("smooth");
  CHECK(smooth(d_out, d_padded, n, (Bug)bug, NULL));
  unsigned *out = DOWNLOAD(d_out, n);
  CHECK(cudaFree(d_padded));

  phase("check");
  unsigned *expected = host_alloc(n, sizeof *expected);
  for (size_t i = 0; i < n; i++) {
    expected[i] = (i > 0 ? in[i - 1] : 0) + in[i] + (i + 1 < n ? in[i + 1] : 0);
  }
  bool right = expect_equal("sums", out, expected, n);

  const char *tools[] = {
      [BUG_OVERRUN] = "memcheck", [BUG_RACE] = "racecheck", [BUG_UNINITIALISED] = "initcheck"};
  if (bug != BUG_NONE) {
    printf("A bug is planted%s. Find it with compute-sanitizer --tool %s.\n",
           right ? ", yet every value is right this time" : "", tools[bug]);
  }
  return sample_end();
}
