// Softmax, layer norm and RMSNorm along every row of a row-major rows x cols matrix:
//
//   softmax      out = exp(x - max) / sum of exp(x - max)
//   layer norm   out = (x - mean) / sqrt(variance + epsilon) * gain + bias
//   RMSNorm      out = x / sqrt(mean of x^2 + epsilon) * gain
//
// - rows and cols go from 1 to INT_MAX. Arrays need only the alignment of their element type.
// - `out` may be `in`, but may not overlap it otherwise. `gain` and `bias` have cols elements.
// - The arithmetic is in float. A call gives the same bits each time that it is repeated.
// - In softmax an x of -infinity gives 0, even where the whole row is masked so. NaN or +infinity
//   makes the row NaN.
// - A size under 1 or a missing array gives cudaErrorInvalidValue.
// - The norms need a row's sum of squares to fit a float: any |x| up to 1e14 is safe.
// - `scratch` is row_scratch_bytes() of GPU memory, aligned to 16 bytes, and zeroed once, before
//   its first use. It then serves one call at a time, of any shape that it is large enough for.
#ifndef SOFTMAX_H
#define SOFTMAX_H

#include <cuda_runtime.h>
#include <stdbool.h>

#include "bf16_type.h"
#include "gpu_limits.h"

#ifdef __cplusplus
extern "C" {
#endif

// 512 KiB and at most 1% of the matrix. It is 0 for rows of under 8192 values, and `scratch` may
// then be NULL.
size_t row_scratch_bytes(int rows, int cols);

// The launchers to copy.
cudaError_t softmax(float *out, const float *in, int rows, int cols, void *scratch,
                    cudaStream_t stream);
cudaError_t softmax_bf16(bf16 *out, const bf16 *in, int rows, int cols, void *scratch,
                         cudaStream_t stream);
cudaError_t layer_norm(float *out, const float *in, const float *gain, const float *bias,
                       float epsilon, int rows, int cols, void *scratch, cudaStream_t stream);
cudaError_t layer_norm_bf16(bf16 *out, const bf16 *in, const bf16 *gain, const bf16 *bias,
                            float epsilon, int rows, int cols, void *scratch, cudaStream_t stream);
cudaError_t rms_norm(float *out, const float *in, const float *gain, float epsilon, int rows,
                     int cols, void *scratch, cudaStream_t stream);
cudaError_t rms_norm_bf16(bf16 *out, const bf16 *in, const bf16 *gain, float epsilon, int rows,
                          int cols, void *scratch, cudaStream_t stream);

// Any of those six calls. Fields that the operation does not use are ignored.
typedef enum { ROW_SOFTMAX, ROW_LAYER_NORM, ROW_RMS_NORM } RowOperation;
typedef struct {
  RowOperation operation;
  bool is_bf16;
  void *out;
  const void *in, *gain, *bias;
  float epsilon;
  int rows, cols;
  void *scratch;
} RowJob;

// What the six call, with the limits of the current GPU.
cudaError_t normalize_rows_for(GpuLimits limits, RowJob job, cudaStream_t stream);

// The teaching rungs, which need no scratch. The first three return cudaErrorNotSupported for bf16,
// and the last does for rows that one block cannot hold.
cudaError_t normalize_rows_by_thread(RowJob job, cudaStream_t stream);
cudaError_t normalize_rows_by_block(RowJob job, cudaStream_t stream);
cudaError_t normalize_rows_online(RowJob job, cudaStream_t stream);
cudaError_t normalize_rows_in_registers(RowJob job, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
