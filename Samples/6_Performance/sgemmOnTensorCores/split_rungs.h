// The steps that lead to split_sgemm(). Each returns cudaErrorNotSupported for what it cannot take.
#ifndef SPLIT_RUNGS_H
#define SPLIT_RUNGS_H

#include "split_sgemm.h"

#ifdef __cplusplus
extern "C" {
#endif

// Below this k, fp32's own roundings are so few that splitting would be the less accurate.
enum { SPLIT_LEAST_K = 128 };

cudaError_t split_rung_plain(Sgemm g, cudaStream_t stream);
// It scales nothing, so it is accurate only for numbers that fp16 can hold.
cudaError_t split_rung_in_registers(Sgemm g, cudaStream_t stream);
cudaError_t split_rung_mma(Sgemm g, SplitSgemmResources resources, cudaStream_t stream);
cudaError_t split_rung_wgmma(Sgemm g, SplitSgemmResources resources, cudaStream_t stream);

// Whether split_sgemm_for() would use tensor cores.
bool split_sgemm_would_split(GpuLimits limits, Sgemm g, SplitSgemmResources resources);

#ifdef __cplusplus
}
#endif
#endif
