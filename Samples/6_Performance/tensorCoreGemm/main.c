// Multiplies two bf16 matrices in seven ways, beside cuBLAS.
#include "check_cublas.h"
#include "driver_function.h"
#include "gemm.h"
#include "half.h"
#include "ladder.h"
#include "product.h"
#include "sample.h"

// Rounds the values in place too, so that the reference sees what the GPU sees.
static bf16 *upload_as_bf16(float *values, size_t count) {
  bf16 *rounded = host_alloc(count, sizeof *rounded);
  for (size_t i = 0; i < count; i++) {
    rounded[i] = float_to_bf16(values[i]);
    values[i] = bf16_to_float(rounded[i]);
  }
  bf16 *device = UPLOAD(rounded, count);
  release(rounded);
  return device;
}

// cuBLAS is column-major, where our matrices read as their transposes: C^T = B^T A^T.
static cudaError_t gemm_cublas(cublasHandle_t blas, Gemm g) {
  if (gpu_attribute(cudaDevAttrComputeCapabilityMajor) < 8) return cudaErrorNotSupported;
  const float one = 1, zero = 0;
  return CHECK_CUBLAS(cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, g.n, g.m, g.k, &one, g.b,
                                   CUDA_R_16BF, g.n, g.a, CUDA_R_16BF, g.k, &zero, g.c, CUDA_R_16BF,
                                   g.n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

int main(int argc, char **argv) {
  size_t m = 3000, n = 2792, k = 1000;  // Every side ends in a partial tile.
  sample_begin(argc, argv,
               (Option[]){benchmark_size_option("m", &m, 8192, "rows of A and C"),
                          benchmark_size_option("n", &n, 8192, "columns of B and C"),
                          benchmark_size_option("k", &k, 8192, "columns of A and rows of B"),
                          {0}});
  if (m > 1 << 30 || n > 1 << 30 || k > 1 << 30) sample_refuse("m, n and k go up to 2^30.");
  EncodeTiled encode = (EncodeTiled)driver_function("cuTensorMapEncodeTiled", 12000);
  cublasHandle_t blas;
  CHECK_CUBLAS(cublasCreate(&blas));
  // Where cuBLAS splits k, it must keep the partial sums in fp32, as the rungs do.
  CHECK_CUBLAS(cublasSetMathMode(blas, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
  while (too_big_for_gpu(sizeof(bf16) * (double)(m * k + k * n + m * n))) m /= 2;

  phase("inputs");
  float *a = random_floats(m * k, -1, 1), *b = random_floats(k * n, -1, 1);
  bf16 *d_a = upload_as_bf16(a, m * k), *d_b = upload_as_bf16(b, k * n);
  bf16 *d_c = device_alloc(m * n, sizeof *d_c), *rounded = host_alloc(m * n, sizeof *rounded);
  Gemm g = {d_c, d_a, d_b, (int)m, (int)n, (int)k};
  printf("%zu x %zu times %zu x %zu, bf16\n", m, k, k, n);
  if (!rows_are_aligned(g)) puts("n or k is no multiple of 8: the rungs after wmma call wmma.");

  phase("reference");
  Product product = product_reference(a, b, m, n, k);
  release(a);
  release(b);
  float *c = host_alloc(m * n, sizeof *c);
  // Rounding to bf16's 8 bits typically costs 2^-9. Tensor cores cut their fp32 sums short instead
  // of rounding them, so that error grows with each step of 16 along k.
  double error = 0x1p-9 + 0x1p-24 * (double)k / 16;

  Ladder *ladder = ladder_begin("bf16 GEMM", flops_done(2.0 * (double)(m * n) * (double)k), NULL);
  ladder_output(ladder, d_c, m * n * sizeof *d_c);
  while (ladder_next(ladder)) {
    RUNG(ladder, "CUDA cores", gemm_cuda_cores(g, NULL));
    RUNG(ladder, "wmma", gemm_wmma(g, NULL));
    RUNG(ladder, "mma.sync in stages", gemm_mma(g, NULL));
    RUNG(ladder, "wgmma and TMA", gemm_wgmma(g, encode, NULL));
    RUNG(ladder, "producer warp", gemm_producer(g, encode, NULL));
    RUNG(ladder, "persistent blocks", gemm_persistent(g, encode, NULL));
    RUNG(ladder, "cluster multicast", gemm_multicast(g, encode, NULL));
    YARDSTICK(ladder, "cublasGemmEx", gemm_cublas(blas, g));
    if (ladder_wants_check(ladder)) {
      CHECK(cudaMemcpy(rounded, d_c, m * n * sizeof *d_c, cudaMemcpyDeviceToHost));
      for (size_t i = 0; i < m * n; i++) c[i] = bf16_to_float(rounded[i]);
      expect_product(ladder_rung(ladder), c, &product, error);
    }
  }
  CHECK_CUBLAS(cublasDestroy(blas));
  return sample_end();
}
