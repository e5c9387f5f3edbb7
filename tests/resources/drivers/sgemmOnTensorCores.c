// Gives sgemmOnTensorCores' launcher the shapes of its sweep.
// Kernels: split_launcher.cu split_operands.cu split_tensor.cu split_unfit.cu
#include "driver.h"
#include "gemm_problem.h"
#include "split_sgemm.h"

const LeastWarps LEAST_WARPS = MATRIX_KERNEL;

cudaError_t launch_one(GpuLimits limits) {
  GemmShape s = draw_gemm_shape(sweep_size, sweep_offset, 0x1p37);
  Sgemm g = {.c = pretend_array((size_t)s.c.offset * sizeof(float)),
             .a = pretend_array((size_t)s.a.offset * sizeof(float)),
             .b = pretend_array((size_t)s.b.offset * sizeof(float)),
             .m = (int)s.m,
             .n = (int)s.n,
             .k = (int)s.k,
             .lda = (int)(s.transpose_a ? s.m : s.k) + s.a.padding,
             .ldb = (int)(s.transpose_b ? s.k : s.n) + s.b.padding,
             .ldc = (int)s.n + s.c.padding,
             .transpose_a = s.transpose_a,
             .transpose_b = s.transpose_b,
             .alpha = (float)s.alpha,
             .beta = (float)s.beta};
  SplitSgemmResources resources = {.scratch = pretend_array(0),
                                   .scratch_bytes = split_sgemm_scratch_bytes(g)};
  return split_sgemm_for(limits, g, resources, NULL);
}
