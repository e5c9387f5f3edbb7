// The launchers. Each writes the cols x rows transpose of a row-major rows x cols matrix.
// Any size from 1 x 1 works; `out` and `in` must not overlap.
#ifndef TILE_TRANSPOSE_H
#define TILE_TRANSPOSE_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t tile_transpose(float *out, const float *in, size_t rows, size_t cols,
                           cudaStream_t stream);

// The same, but where rows and cols are multiples of 4 and both pointers are aligned to 16 bytes,
// it runs a kernel that has been told so.
cudaError_t tile_transpose_aligned(float *out, const float *in, size_t rows, size_t cols,
                                   cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
