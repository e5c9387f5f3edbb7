// Computes attention in five ways, beside the rate of a large matrix product in cuBLAS.
#include "attention.h"
#include "check_cublas.h"
#include "driver_function.h"
#include "ladder.h"
#include "reference.h"
#include "sample.h"

// `matrices` holds A and B, one after the other.
static cudaError_t square_product(cublasHandle_t blas, bf16 *c, const bf16 *matrices, int n) {
  if (gpu_attribute(cudaDevAttrComputeCapabilityMajor) < 8) return cudaErrorNotSupported;
  const float one = 1, zero = 0;
  return CHECK_CUBLAS(cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, matrices,
                                   CUDA_R_16BF, n, matrices + (size_t)n * n, CUDA_R_16BF, n, &zero,
                                   c, CUDA_R_16BF, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

int main(int argc, char **argv) {
  size_t batch = 2, heads = 16, length = 2000;  // The length ends in a partial tile.
  size_t side = 4096;
  bool causal = false;
  sample_begin(
      argc, argv,
      (Option[]){benchmark_size_option("batch", &batch, 4, "sequences"),
                 size_option("heads", &heads, "heads of 128 numbers for each token"),
                 benchmark_size_option("length", &length, 4096, "tokens in a sequence"),
                 flag_option("causal", &causal, "hide later tokens from each query"),
                 benchmark_size_option("gemm", &side, 8192, "side of the yardstick's matrices"),
                 {0}});
  if ((double)batch * (double)heads * (double)length > 1 << 30) {
    sample_refuse("batch x heads x length goes up to 2^30.");
  }
  if (side > 1 << 20) sample_refuse("gemm goes up to 2^20.");
  EncodeTiled encode = (EncodeTiled)driver_function("cuTensorMapEncodeTiled", 12000);
  cublasHandle_t blas;
  CHECK_CUBLAS(cublasCreate(&blas));
  size_t square = side * side;
  while (too_big_for_gpu(sizeof(bf16) *
                         (double)(4 * batch * heads * length * HEAD_SIZE + 3 * square))) {
    length /= 2;
  }

  phase("reference");
  Reference reference = attention_reference(batch * heads, length, causal);
  printf("batch %zu, %zu heads, %zu x %d, bf16%s; %zu different queries in a head\n", batch, heads,
         length, HEAD_SIZE, causal ? ", causal" : "", reference.distinct);

  phase("inputs");
  size_t count = reference.rows * HEAD_SIZE;
  bf16 *out = host_alloc(count, sizeof *out), *d_out = device_alloc(count, sizeof *d_out);
  Attention a = {.out = d_out,
                 .q = UPLOAD(reference.q, count),
                 .k = UPLOAD(reference.k, count),
                 .v = UPLOAD(reference.v, count),
                 .heads = (int)(batch * heads),
                 .length = (int)length,
                 .causal = causal};
  bf16 *matrices = random_bf16s(2 * square, 1), *d_matrices = UPLOAD(matrices, 2 * square);
  bf16 *d_product = device_alloc(square, sizeof *d_product);

  // Two products, each with two operations for every key that a query sees.
  double keys = causal ? ((double)length + 1) / 2 : (double)length;
  Ladder *ladder = ladder_begin("attention", flops_done(4 * (double)count * keys), NULL);
  ladder_output(ladder, d_out, count * sizeof *d_out);
  while (ladder_next(ladder)) {
    RUNG(ladder, "online softmax", attention_online(a, NULL));
    RUNG(ladder, "mma.sync", attention_mma(a, NULL));
    RUNG(ladder, "wgmma and TMA", attention_wgmma(a, encode, NULL));
    RUNG(ladder, "overlapped softmax", attention_overlapped(a, encode, NULL));
    RUNG(ladder, "persistent blocks", attention_persistent(a, encode, NULL));
    BASELINE(ladder, "cuBLAS bf16 GEMM", flops_done(2.0 * (double)(square * side)),
             square_product(blas, d_product, d_matrices, (int)side));
    if (ladder_wants_check(ladder)) {
      CHECK(cudaMemcpy(out, d_out, count * sizeof *out, cudaMemcpyDeviceToHost));
      expect_attention(ladder_rung(ladder), out, &reference);
    }
  }
  CHECK_CUBLAS(cublasDestroy(blas));
  return sample_end();
}
