// The row-major product of sgemm_call.h, by cuBLAS.
#ifndef COMMON_SGEMM_CUBLAS_H
#define COMMON_SGEMM_CUBLAS_H

#include "check_cublas.h"
#include "sgemm_call.h"

// cuBLAS is column-major, where our matrices read as their transposes: C^T = op(B)^T op(A)^T. Its
// default mode keeps to fp32.
static inline cudaError_t sgemm_cublas(cublasHandle_t blas, Sgemm g) {
  return CHECK_CUBLAS(cublasSgemm(blas, g.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N,
                                  g.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N, g.n, g.m, g.k,
                                  &g.alpha, g.b, g.ldb, g.a, g.lda, &g.beta, g.c, g.ldc));
}

#endif
