// Gives sgemm's launcher the shapes of its sweep.
// Kernels: sgemm.cu
#include "sgemm.h"

#include "pretend_sgemm.h"

const LeastWarps LEAST_WARPS = MATRIX_KERNEL;

cudaError_t launch_one(GpuLimits limits) {
  Sgemm g = pretend_sgemm();
  return sgemm_for(limits, g, pretend_array(0), sgemm_scratch_bytes(g), NULL);
}
