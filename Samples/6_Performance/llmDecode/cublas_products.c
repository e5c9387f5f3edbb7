// Multiplies each of a model's matrices by a random vector.
#include "cublas_products.h"

#include "model.h"
#include "sample.h"

CublasProducts prepare_cublas_products(LlmShape shape, cudaStream_t stream) {
  enum { WORKSPACE_BYTES = 32 << 20 };
  bf16 *in = host_alloc(LLM_MAX_WIDTH, sizeof *in);
  fill_randomly(in, LLM_MAX_WIDTH, 0, 1);
  CublasProducts products = {
      .d_in = UPLOAD(in, LLM_MAX_WIDTH),
      .d_out = device_alloc(3 * LLM_MAX_WIDTH + shape.vocabulary, sizeof(bf16))};
  CHECK_CUBLAS(cublasCreate(&products.handle));
  CHECK_CUBLAS(cublasSetStream(products.handle, stream));
  CHECK_CUBLAS(
      cublasSetWorkspace(products.handle, device_alloc(WORKSPACE_BYTES, 1), WORKSPACE_BYTES));
  return products;
}

static void multiply(CublasProducts products, const LlmStep *step, LlmArray array, int layer) {
  const float one = 1, zero = 0;
  LlmExtent extent = llm_extent(step->shape, array);
  const bf16 *d_matrix = step->weights[array] + llm_layer_start(step->shape, array, layer);
  CHECK_CUBLAS(cublasGemmEx(products.handle, CUBLAS_OP_T, CUBLAS_OP_N, extent.rows, 1, extent.cols,
                            &one, d_matrix, CUDA_R_16BF, extent.cols, products.d_in, CUDA_R_16BF,
                            extent.cols, &zero, products.d_out, CUDA_R_16BF, extent.rows,
                            CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

cudaError_t run_cublas_products(CublasProducts products, const LlmStep *step) {
  static const LlmArray matrices[] = {LLM_QKV, LLM_OUT, LLM_GATE_UP, LLM_DOWN};
  for (int layer = 0; layer < step->shape.layers; layer++) {
    for (size_t i = 0; i < COUNT(matrices); i++) multiply(products, step, matrices[i], layer);
  }
  multiply(products, step, LLM_UNEMBEDDING, 0);
  return cudaSuccess;
}
