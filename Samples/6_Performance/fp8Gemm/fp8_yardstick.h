// The same product through cuBLASLt, with the fastest of the algorithms that it suggests.
#ifndef FP8_YARDSTICK_H
#define FP8_YARDSTICK_H

#include <cublasLt.h>

#include "fp8_gemm.h"

enum { YARDSTICK_WORKSPACE_BYTES = 32 << 20 };  // What its manual asks for on Hopper.

typedef struct {
  cublasLtHandle_t library;
  void *d_workspace;
  cudaStream_t stream;

  // From yardstick_plan() to yardstick_forget().
  Fp8Gemm g;
  cublasLtMatmulDesc_t operation;
  cublasLtMatrixLayout_t a, b, c;
  cublasLtMatmulAlgo_t algorithm;
  bool has_algorithm;
} Yardstick;

// With `compares`, it times the candidates, and so writes C. Without, it takes the first.
void yardstick_plan(Yardstick *yardstick, Fp8Gemm g, bool compares);
// cudaErrorNotSupported if the library has nothing for this GPU, alignment or kind of scale.
cudaError_t yardstick_run(const Yardstick *yardstick);
void yardstick_forget(Yardstick *yardstick);

#endif
