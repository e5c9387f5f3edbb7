// Keys of every number, for sort64_for().
// Kernels: sort64.cu
#include "sort64.h"

#include "driver.h"

const LeastWarps LEAST_WARPS = MEMORY_BOUND;

cudaError_t launch_one(GpuLimits limits) {
  return sort64_for(limits, pretend_array(0), pretend_array(0), sweep_size(1, SORT64_MAX_N),
                    random_below(3), pretend_array(0), NULL);
}
