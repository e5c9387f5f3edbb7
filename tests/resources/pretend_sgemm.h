// For the two drivers of fp32 products.
#ifndef TESTS_RESOURCES_PRETEND_SGEMM_H
#define TESTS_RESOURCES_PRETEND_SGEMM_H

#include "driver.h"
#include "gemm_problem.h"
#include "sgemm_call.h"

// Draws a product, as their sweeps do.
static inline Sgemm pretend_sgemm(void) {
  GemmShape s = draw_gemm_shape(sweep_size, sweep_offset, 0x1p37);
  return (Sgemm){.c = pretend_array((size_t)s.c.offset * sizeof(float)),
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
}

#endif
