// Finds the k largest floats of each row, with their places. top_k() is the call to copy.
#ifndef TOP_K_H
#define TOP_K_H

#include <cuda_runtime.h>
#include <stdint.h>

#include "gpu_limits.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TOP_K_MAX_K = 4096 };      // A block sorts the results in its shared memory.
#define TOP_K_MAX_SIZE INT32_MAX  // Of rows, and of cols.

// `in` has rows x cols floats. For each row, `values` gets the k largest in falling order, and
// `indices` their columns. NaN is larger than any number. Equal values, among them all NaNs and the
// two zeros, go by rising column: every input has one right answer. Values keep their bits.
//
// k is at most cols and TOP_K_MAX_K; if it or `rows` is 0, nothing is done. All arrays are in GPU
// memory, row after row without padding, aligned to 4 bytes. `scratch` has top_k_scratch() bytes,
// aligned to 16. It needs no preparation, and serves one call at a time.
cudaError_t top_k(float *values, int32_t *indices, const float *in, size_t rows, size_t cols, int k,
                  void *scratch, cudaStream_t stream);
// The same, choosing its kernels by `limits`, which must not exceed the current GPU's.
cudaError_t top_k_for(GpuLimits limits, float *values, int32_t *indices, const float *in,
                      size_t rows, size_t cols, int k, void *scratch, cudaStream_t stream);
// About a seventh of the input's size, at most.
size_t top_k_scratch(size_t rows, size_t cols);

// The rungs, with the same rules. One that would take seconds returns cudaErrorNotSupported.
typedef enum { TOP_K_PASSES, TOP_K_RADIX_SELECT, TOP_K_THREAD_MAXIMA, TOP_K_GROUP_MAXIMA } TopKRung;
cudaError_t top_k_rung(TopKRung rung, float *values, int32_t *indices, const float *in, size_t rows,
                       size_t cols, int k, void *scratch, cudaStream_t stream);

// The yardstick, cub::DeviceTopK, for one row. It leaves the results in no order, and breaks ties
// in any way. With a null `scratch`, it only sets *scratch_bytes. It returns cudaErrorNotSupported
// if this toolkit's CUB lacks it.
cudaError_t top_k_cub(float *values, int32_t *indices, const float *in, size_t cols, int k,
                      void *scratch, size_t *scratch_bytes, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
