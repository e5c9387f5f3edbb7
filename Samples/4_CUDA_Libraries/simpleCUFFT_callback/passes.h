// The callbacks' work as two kernels, before and after a plain transform of n values.
#ifndef PASSES_H
#define PASSES_H

#include <cuda_runtime.h>

#include "spectra.h"

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t load_pass(float2 *data, size_t n, Spectra spectra, cudaStream_t stream);
cudaError_t store_pass(const float2 *data, size_t n, Spectra spectra, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
