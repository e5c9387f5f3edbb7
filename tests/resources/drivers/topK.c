// Rows of every length and alignment, for top_k_for().
// Kernels: top_k.cu
#include "driver.h"
#include "top_k.h"

const LeastWarps LEAST_WARPS = MEMORY_BOUND;

cudaError_t launch_one(GpuLimits limits) {
  size_t cols = sweep_size(1, 1 << 28), rows = sweep_size(1, (1 << 28) / cols);
  int k = (int)sweep_size(1, cols < TOP_K_MAX_K ? cols : TOP_K_MAX_K);
  return top_k_for(limits, pretend_array(0), pretend_array(0),
                   pretend_array(sweep_offset() * sizeof(float)), rows, cols, k, pretend_array(0),
                   NULL);
}
