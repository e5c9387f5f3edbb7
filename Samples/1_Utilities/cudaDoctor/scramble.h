// The kernel that shows that a GPU computes.
#ifndef SCRAMBLE_H
#define SCRAMBLE_H

#include <cuda_runtime.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SCRAMBLE_FACTOR 2654435761U

// out[i] = in[i] * SCRAMBLE_FACTOR + i, modulo 2^32, for i below n.
cudaError_t scramble(uint32_t *out, const uint32_t *in, uint32_t n, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
