// The launchers. Each computes C = A B, where A is m x k and B is k x n in bf16, and C is m x n in
// fp32. All are row-major, and any size from 1 works. C must not overlap A or B.
#ifndef TILE_MATMUL_H
#define TILE_MATMUL_H

#include <cuda_runtime.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t tile_matmul_plain(float *c, const uint16_t *a, const uint16_t *b, size_t m, size_t n,
                              size_t k, cudaStream_t stream);

// These two are faster when n and k are multiples of 8 and the pointers are aligned to 16 bytes;
// otherwise they call the first. The last is the one to copy.
cudaError_t tile_matmul_aligned(float *c, const uint16_t *a, const uint16_t *b, size_t m, size_t n,
                                size_t k, cudaStream_t stream);
cudaError_t tile_matmul_wide(float *c, const uint16_t *a, const uint16_t *b, size_t m, size_t n,
                             size_t k, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
