// The launcher of a moving sum that can be given a bug.
#ifndef SMOOTH_H
#define SMOOTH_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { BUG_NONE, BUG_OVERRUN, BUG_RACE, BUG_UNINITIALISED } Bug;

// out[i] = padded[i] + padded[i + 1] + padded[i + 2] for i below n. `padded` has n + 2 elements.
cudaError_t smooth(unsigned *out, const unsigned *padded, size_t n, Bug bug, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
