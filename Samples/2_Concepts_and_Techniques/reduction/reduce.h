// The launchers. Each writes the sum of in[0..n) to *sum, in GPU memory; n is at least 1.
#ifndef REDUCE_H
#define REDUCE_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t reduce_shared_tree(float *sum, const float *in, size_t n, cudaStream_t stream);
cudaError_t reduce_shuffle(float *sum, const float *in, size_t n, cudaStream_t stream);
cudaError_t reduce_wide(float *sum, const float *in, size_t n, cudaStream_t stream);

enum { REDUCE_MAX_BLOCKS = 2048 };
typedef struct {
  unsigned blocks_done;
  float block_sums[REDUCE_MAX_BLOCKS];
} ReduceScratch;

// The one to copy: a single launch, and the same bits on every run. `scratch` is GPU memory that
// is zeroed once, before its first use, and serves one call at a time. `in` may have any alignment.
cudaError_t reduce_last_block(float *sum, const float *in, size_t n, ReduceScratch *scratch,
                              cudaStream_t stream);

// The yardstick. With a null `scratch`, it only sets *scratch_bytes.
cudaError_t reduce_cub(float *sum, const float *in, size_t n, void *scratch, size_t *scratch_bytes,
                       cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
