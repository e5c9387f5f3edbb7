// Kernels: convolve_separable.cu separable_sliding.cu
#include "driver.h"
#include "separable.h"

const LeastWarps LEAST_WARPS = MEMORY_BOUND;

cudaError_t launch_one(GpuLimits limits) {
  int width = (int)sweep_size(8, 16384), height = (int)sweep_size(8, 16384);
  float *out = pretend_array(sweep_offset() * sizeof *out);
  const float *in = pretend_array(sweep_offset() * sizeof *in);
  return convolve_separable_for(limits, out, in, width, height, (SeparableFilter){0}, NULL);
}
