// Sums a sliding window, with four ways of bringing the input into shared memory.
#ifndef WINDOW_SUM_H
#define WINDOW_SUM_H

#include <cuda_runtime.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { WINDOW = 5, TILE = 2048 };

typedef enum { PLAIN_LOADS, CP_ASYNC, PIPELINE, PRODUCER_WARP } Staging;

// The input is read in whole tiles, so it must be this long.
static inline size_t window_input_size(size_t n) {
  return (n + TILE - 1) / TILE * TILE + WINDOW - 1;
}

// out[i] = in[i] + ... + in[i + WINDOW - 1] for i below n. `in` is aligned to 16 bytes.
// The tiles are dealt round `blocks` blocks.
cudaError_t window_sum(Staging staging, uint32_t *out, const uint32_t *in, size_t n,
                       unsigned blocks, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
