// A step's matrix-vector products alone, by cuBLAS: the least that a decoder built on it must do.
#ifndef CUBLAS_PRODUCTS_H
#define CUBLAS_PRODUCTS_H

#include "check_cublas.h"
#include "llm_decode.h"

typedef struct {
  cublasHandle_t handle;
  const bf16 *d_in;
  bf16 *d_out;
} CublasProducts;

CublasProducts prepare_cublas_products(LlmShape shape, cudaStream_t stream);
cudaError_t run_cublas_products(CublasProducts products, const LlmStep *step);

#endif
