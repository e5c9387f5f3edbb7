// The launchers. Each writes the cols x rows transpose of a row-major rows x cols matrix.
// Any size from 1 x 1 works; `out` and `in` must not overlap.
#ifndef TRANSPOSE_H
#define TRANSPOSE_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t transpose_naive(float *out, const float *in, size_t rows, size_t cols,
                            cudaStream_t stream);
cudaError_t transpose_tiled(float *out, const float *in, size_t rows, size_t cols,
                            cudaStream_t stream);
cudaError_t transpose_padded(float *out, const float *in, size_t rows, size_t cols,
                             cudaStream_t stream);

// The one to copy. It is fastest when rows and cols are multiples of 4 and both pointers are
// aligned to 16 bytes; otherwise it calls transpose_padded().
cudaError_t transpose_wide(float *out, const float *in, size_t rows, size_t cols,
                           cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
