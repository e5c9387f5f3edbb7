// C = A B for square, row-major matrices, in each number format that tensor cores take.
#ifndef WMMA_PRODUCT_H
#define WMMA_PRODUCT_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { BLOCK_TILE = 64 };

// The format of A and B. C is int for INT8, double for FP64, and otherwise float.
// TF32 is stored as float. FP32 does without tensor cores, for comparison.
typedef enum { FP32, FP16, BF16, TF32, INT8, FP64, FORMATS } Format;

// n is a multiple of BLOCK_TILE. cudaErrorNotSupported if the GPU or the build lacks the format.
cudaError_t wmma_product(Format format, void *c, const void *a, const void *b, size_t n,
                         cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
