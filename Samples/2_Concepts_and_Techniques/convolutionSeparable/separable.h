// The launchers, of which convolve_separable() is the one to copy. Each filters a row-major image
// of floats, which counts as 0 beyond its edges:
//
//   out[y][x] = sum over i and j of down[i] * across[j] * in[y + i - radius][x + j - radius]
//
// Width and height may each be from 1 to 2^30; `out` and `in` must not overlap.
#ifndef SEPARABLE_H
#define SEPARABLE_H

#include <cuda_runtime.h>
#include <stdbool.h>

#include "gpu_limits.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { SEPARABLE_RADIUS = 8, SEPARABLE_TAPS = 2 * SEPARABLE_RADIUS + 1 };

// Passed by value: a kernel's parameters lie in constant memory, and cost it no load instructions.
typedef struct {
  float across[SEPARABLE_TAPS], down[SEPARABLE_TAPS];
} SeparableFilter;

// Takes any size and alignment, with no scratch memory. It is in convolve_separable.cu, and needs
// separable_sliding.cu too.
cudaError_t convolve_separable(float *out, const float *in, int width, int height,
                               SeparableFilter filter, cudaStream_t stream);
// The same, choosing its tiles as for a GPU with these limits.
cudaError_t convolve_separable_for(GpuLimits limits, float *out, const float *in, int width,
                                   int height, SeparableFilter filter, cudaStream_t stream);

// The teaching rungs. `scratch` is GPU memory of the image's size.
cudaError_t convolve_two_passes(float *out, const float *in, float *scratch, int width, int height,
                                SeparableFilter filter, cudaStream_t stream);
cudaError_t convolve_fused(float *out, const float *in, int width, int height,
                           SeparableFilter filter, cudaStream_t stream);

// These two return cudaErrorNotSupported unless the width is a multiple of 4 and both pointers are
// aligned to 16 bytes.
cudaError_t convolve_sliding(float *out, const float *in, int width, int height,
                             SeparableFilter filter, cudaStream_t stream);
cudaError_t convolve_prefetched(float *out, const float *in, int width, int height,
                                SeparableFilter filter, cudaStream_t stream);
// For convolve_separable() to choose by: whether an aligned image suits convolve_prefetched().
bool prefetched_rows_pay(GpuLimits limits, int width, int height);

#ifdef __cplusplus
}
#endif
#endif
