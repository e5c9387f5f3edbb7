// Gives sgemmOnTensorCores' launcher the shapes of its sweep.
// Kernels: split_launcher.cu split_operands.cu split_tensor.cu split_unfit.cu
#include "pretend_sgemm.h"
#include "split_sgemm.h"

const LeastWarps LEAST_WARPS = MATRIX_KERNEL;

cudaError_t launch_one(GpuLimits limits) {
  Sgemm g = pretend_sgemm();
  SplitSgemmResources resources = {.scratch = pretend_array(0),
                                   .scratch_bytes = split_sgemm_scratch_bytes(g)};
  return split_sgemm_for(limits, g, resources, NULL);
}
