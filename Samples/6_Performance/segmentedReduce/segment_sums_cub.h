// CUB's two ways to sum segments. With a null `scratch`, each only sets *scratch_bytes.
#ifndef SEGMENT_SUMS_CUB_H
#define SEGMENT_SUMS_CUB_H

#include "segmented_reduce.h"

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t segment_sums_cub(float *out, const float *in, Segments segments, void *scratch,
                             size_t *scratch_bytes, cudaStream_t stream);

// Sums each run of equal keys, so an empty segment has no result. Keys of one byte cost the least
// to read.
typedef struct {
  const uint8_t *of_elements;
  uint8_t *of_runs;
  int *run_count;
} RunKeys;
cudaError_t segment_sums_cub_by_key(float *out, const float *in, int elements, RunKeys keys,
                                    void *scratch, size_t *scratch_bytes, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
