// A kernel to try a path with: its input may lie on another GPU.
#ifndef ADD_TAG_H
#define ADD_TAG_H

#include <cuda_runtime.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// out[i] = in[i] + tag for i below n.
cudaError_t add_tag(uint32_t *out, const uint32_t *in, uint32_t tag, uint32_t n,
                    cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
