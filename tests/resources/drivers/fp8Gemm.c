// Gives fp8Gemm's launcher the shapes of its sweep.
// Kernels: fp8_launcher.cu fp8_simple.cu fp8_mma.cu fp8_wgmma.cu
#include "driver.h"
#include "fp8_gemm.h"
#include "gemm_problem.h"

const LeastWarps LEAST_WARPS = MATRIX_KERNEL;

cudaError_t launch_one(GpuLimits limits) {
  GemmShape s = draw_gemm_shape(sweep_size, sweep_offset, 0x1p37);
  Fp8Gemm g = {.c = pretend_array((size_t)s.c.offset * sizeof(uint16_t)),
               .a = pretend_array((size_t)s.a.offset),
               .b = pretend_array((size_t)s.b.offset),
               .m = (int)s.m,
               .n = (int)s.n,
               .k = (int)s.k,
               .lda = (int)s.k + s.a.padding,
               .ldb = (int)s.k + s.b.padding,
               .ldc = (int)s.n + s.c.padding,
               .a_scales = pretend_array(0),
               .b_scales = pretend_array(0)};
  Fp8GemmResources resources = {.scratch = pretend_array(0),
                                .scratch_bytes = fp8_gemm_scratch_bytes(g)};
  return fp8_gemm_for(limits, g, resources, NULL);
}
