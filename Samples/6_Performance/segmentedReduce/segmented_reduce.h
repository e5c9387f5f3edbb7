// The launchers. Each writes one result for each segment. All pointers are to GPU memory.
#ifndef SEGMENTED_REDUCE_H
#define SEGMENTED_REDUCE_H

#include <cuda_runtime.h>

#include "gpu_limits.h"
#include "operators.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { SEGMENTS_MAX_SIZE = 0x7F000000 };  // Segments and elements together.

// Segment s has the elements from offsets[s] up to offsets[s + 1], and may be empty. The offsets
// begin with 0, never fall, and end with `elements`.
typedef struct {
  int count, elements;
  const int *offsets;
} Segments;

// The one to copy: out[s] is the elements of segment s, combined in their order, or the identity if
// it has none. `out` and `in` point to the operator's type, and need only its alignment.
// segmented_reduce_any.cuh takes other operators.
//
// Floating-point results have the same bits on every run, given the same offsets, the same address
// of `in` modulo 128, and the same GPU.
//
// `scratch` is aligned to 16 bytes and zeroed once, before its first use. It then serves one call
// at a time, with any segments and any operator that it is large enough for.
size_t segmented_reduce_scratch_bytes(AssociativeOperator op);
cudaError_t segmented_reduce(void *out, const void *in, Segments segments, AssociativeOperator op,
                             void *scratch, cudaStream_t stream);
// The same, choosing its grid as for a GPU with these limits.
cudaError_t segmented_reduce_for(GpuLimits limits, void *out, const void *in, Segments segments,
                                 AssociativeOperator op, void *scratch, cudaStream_t stream);

// The rungs, which sum floats. There is at least one segment.
cudaError_t segment_sums_by_thread(float *out, const float *in, Segments segments,
                                   cudaStream_t stream);
cudaError_t segment_sums_by_warp(float *out, const float *in, Segments segments,
                                 cudaStream_t stream);
cudaError_t segment_sums_by_merge_path(float *out, const float *in, Segments segments,
                                       cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
