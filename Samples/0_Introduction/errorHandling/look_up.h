// The launcher of a table look-up, which a bad index or a bad block size can break.
#ifndef LOOK_UP_H
#define LOOK_UP_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

// out[i] = table[indices[i]] for i below n, in blocks of `threads`. The kernel asserts that
// each index is below `table_size`.
cudaError_t look_up(float *out, const float *table, size_t table_size, const size_t *indices,
                    size_t n, unsigned threads, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
