// Multiplies two matrices with and without shared memory, and times both.
#include "ladder.h"
#include "multiply.h"
#include "product.h"
#include "sample.h"

int main(int argc, char **argv) {
  size_t m = 1000, n = 1016, k = 504;  // No multiples of the tile, so the edges are exercised.
  sample_begin(argc, argv,
               (Option[]){benchmark_size_option("m", &m, 4096, "rows of A and C"),
                          benchmark_size_option("n", &n, 4096, "columns of B and C"),
                          benchmark_size_option("k", &k, 4096, "columns of A, and rows of B"),
                          {0}});
  while (too_big_for_gpu(sizeof(float) * ((double)m * (double)(k + n) + (double)k * (double)n))) {
    m /= 2, n /= 2, k /= 2;
  }

  float *a = random_floats(m * k, -1, 1), *b = random_floats(k * n, -1, 1);
  float *d_a = UPLOAD(a, m * k), *d_b = UPLOAD(b, k * n), *d_c = device_alloc(m * n, sizeof *d_c);
  printf("%zu x %zu times %zu x %zu\n", m, k, k, n);

  phase("reference");
  Product expected = product_reference(a, b, m, n, k);

  Ladder *ladder = ladder_begin("matrixMul", flops_done(2.0 * (double)(m * n) * (double)k), NULL);
  ladder_output(ladder, d_c, m * n * sizeof *d_c);
  while (ladder_next(ladder)) {
    RUNG(ladder, "direct", multiply_direct(d_c, d_a, d_b, m, n, k, NULL));
    RUNG(ladder, "shared tiles", multiply_tiled(d_c, d_a, d_b, m, n, k, NULL));
    if (ladder_wants_check(ladder)) {
      float *c = DOWNLOAD(d_c, m * n);
      expect_product(ladder_rung(ladder), c, &expected, fp32_sum_error(k));
      release(c);
    }
  }
  return sample_end();
}
