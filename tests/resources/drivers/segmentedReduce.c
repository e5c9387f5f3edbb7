// Gives segmentedReduce's launcher every operator, on the sizes in its sweep.
// Kernels: segmented_reduce.cu
#include "driver.h"
#include "segmented_reduce.h"

const LeastWarps LEAST_WARPS = MEMORY_BOUND;

cudaError_t launch_one(GpuLimits limits) {
  int elements = (int)sweep_size(16, 1 << 26);
  Segments segments = {(int)sweep_size(1, elements), elements, pretend_array(0)};
  AssociativeOperator op = random_below(OPERATOR_COUNT);
  const void *in = pretend_array(sweep_offset() * operator_value_bytes(op));
  return segmented_reduce_for(limits, pretend_array(0), in, segments, op, pretend_array(0), NULL);
}
