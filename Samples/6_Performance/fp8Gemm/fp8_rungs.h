// The steps that lead to fp8_gemm(). Each returns cudaErrorNotSupported for what it cannot take.
#ifndef FP8_RUNGS_H
#define FP8_RUNGS_H

#include "fp8_gemm.h"

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t fp8_rung_ordinary_cores(Fp8Gemm g, cudaStream_t stream);
cudaError_t fp8_rung_fragments(Fp8Gemm g, cudaStream_t stream);
cudaError_t fp8_rung_stages(Fp8Gemm g, cudaStream_t stream);
cudaError_t fp8_rung_wgmma(Fp8Gemm g, TmaEncoder encode, cudaStream_t stream);
cudaError_t fp8_rung_wide(Fp8Gemm g, TmaEncoder encode, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
