// Multiplies two fp32 matrices in five ways, beside cuBLAS.
#include "check_cublas.h"
#include "ladder.h"
#include "product.h"
#include "sample.h"
#include "sgemm.h"

// cuBLAS is column-major, where our matrices read as their transposes: C^T = B^T A^T. Its default
// mode keeps to fp32, and the check would notice tf32.
static cudaError_t sgemm_cublas(cublasHandle_t blas, Sgemm g) {
  const float one = 1, zero = 0;
  return CHECK_CUBLAS(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, g.n, g.m, g.k, &one, g.b, g.n,
                                  g.a, g.k, &zero, g.c, g.n));
}

int main(int argc, char **argv) {
  size_t m = 3000, n = 3068, k = 1001;  // Every side ends in a partial tile.
  sample_begin(argc, argv,
               (Option[]){benchmark_size_option("m", &m, 8192, "rows of A and C"),
                          benchmark_size_option("n", &n, 8192, "columns of B and C"),
                          benchmark_size_option("k", &k, 8192, "columns of A and rows of B"),
                          {0}});
  if (m > 1 << 30 || n > 1 << 30 || k > 1 << 30) sample_refuse("m, n and k go up to 2^30.");
  cublasHandle_t blas;
  CHECK_CUBLAS(cublasCreate(&blas));
  while (too_big_for_gpu(sizeof(float) * (double)(m * k + k * n + m * n))) m /= 2;

  phase("inputs");
  float *a = random_floats(m * k, -1, 1), *b = random_floats(k * n, -1, 1);
  float *d_c = device_alloc(m * n, sizeof *d_c);
  Sgemm g = {d_c, UPLOAD(a, m * k), UPLOAD(b, k * n), (int)m, (int)n, (int)k};
  printf("%zu x %zu times %zu x %zu, fp32\n", m, k, k, n);

  phase("reference");
  Product product = product_reference(a, b, m, n, k);
  release(a);
  release(b);
  float *c = host_alloc(m * n, sizeof *c);

  Ladder *ladder = ladder_begin("sgemm", flops_done(2.0 * (double)(m * n) * (double)k), NULL);
  ladder_output(ladder, d_c, m * n * sizeof *d_c);
  while (ladder_next(ladder)) {
    RUNG(ladder, "naive", sgemm_naive(g, NULL));
    RUNG(ladder, "shared tiles", sgemm_tiled(g, NULL));
    RUNG(ladder, "register patches", sgemm_patches(g, NULL));
    RUNG(ladder, "loads ahead", sgemm_pipeline(g, NULL));
    RUNG(ladder, "wider patches", sgemm_wide(g, NULL));
    YARDSTICK(ladder, "cublasSgemm", sgemm_cublas(blas, g));
    if (ladder_wants_check(ladder)) {
      CHECK(cudaMemcpy(c, d_c, m * n * sizeof *c, cudaMemcpyDeviceToHost));
      expect_product(ladder_rung(ladder), c, &product, fp32_sum_error(k));
    }
  }
  CHECK_CUBLAS(cublasDestroy(blas));
  return sample_end();
}
