// The launcher.
#ifndef COMPACT_H
#define COMPACT_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { COMPACT_CHUNK = 1024 };

// Copies the values below `limit` to the start of `out`, in order, and their number to *count.
// n is from 1 to 2^31. `offsets` is scratch space: an element for every COMPACT_CHUNK, rounded up.
cudaError_t keep_below(float *out, unsigned *count, const float *in, unsigned n, float limit,
                       unsigned *offsets, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
