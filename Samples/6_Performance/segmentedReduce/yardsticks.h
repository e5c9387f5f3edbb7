// Three ways to sum segments with NVIDIA's libraries. What they need beyond the offsets is made
// beforehand, and is not timed: scratch, a key for each element, and cuSPARSE's preprocessing.
#ifndef SEGMENT_YARDSTICKS_H
#define SEGMENT_YARDSTICKS_H

#include <cusparse.h>

#include "segmented_reduce.h"

typedef struct Yardsticks Yardsticks;

// `segments` has its offsets on the host, and `d_segments` on the GPU.
Yardsticks *yardsticks_begin(float *d_out, const float *d_in, Segments segments,
                             Segments d_segments, cusparseHandle_t sparse, cudaStream_t stream);
void yardsticks_end(Yardsticks *yardsticks);

cudaError_t sum_with_segmented_reduce(Yardsticks *yardsticks);
// Its results leave out the empty segments.
cudaError_t sum_with_reduce_by_key(Yardsticks *yardsticks);
// A matrix with a row for each segment, times a vector of ones.
cudaError_t sum_with_spmv(Yardsticks *yardsticks, cusparseSpMVAlg_t algorithm);

#endif
