// The launcher of the pipeline's kernel.
#ifndef DIFFERENCES_H
#define DIFFERENCES_H

#include <cuda_runtime.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// out[i] = in[i] - in[i - 1], modulo 2^32, and out[0] = in[0]. n is at least 1.
cudaError_t differences(uint32_t *out, const uint32_t *in, size_t n, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
