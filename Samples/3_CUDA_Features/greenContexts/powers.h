// Raises numbers to a power, slowly, and notes on which multiprocessor each was done.
#ifndef POWERS_H
#define POWERS_H

#include <cuda_runtime.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// out[i] = in[i] to the power of `exponent`, mod 2^32, and places[i] is the multiprocessor's
// number. All the work is dealt round `blocks` blocks of 256 threads.
cudaError_t powers(uint32_t *out, uint16_t *places, const uint32_t *in, size_t n, unsigned exponent,
                   unsigned blocks, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
