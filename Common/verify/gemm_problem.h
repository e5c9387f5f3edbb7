// A general matrix product, C = alpha op(A) op(B) + beta C, set up on the GPU with a known answer.
//
//   GemmProblem problem = gemm_problem(shape, INPUTS_FP32);
//   gemm_reset_c(&problem);
//   ... compute problem.d_c from problem.d_a and problem.d_b ...
//   expect_gemm("C", &problem);
//
// Matrices are row-major, and op(A) and op(B) are those of random_product.h. What pads A and B is
// NaN, and so is C where beta is 0: a kernel that lets any of it into a result fails.
#ifndef COMMON_GEMM_PROBLEM_H
#define COMMON_GEMM_PROBLEM_H

#include "options.h"
#include "random_product.h"
#include "sgemm_call.h"

// In elements.
typedef struct {
  int padding;  // After each row: the leading dimension less the row's length.
  int offset;   // Of the first element from a well-aligned address.
} GemmLayout;

typedef struct {
  size_t m, n, k;                 // op(A) is m x k, and op(B) is k x n.
  bool transpose_a, transpose_b;  // A is then stored as k x m, and B as n x k.
  double alpha, beta;
  GemmLayout a, b, c;
} GemmShape;

// Entries for a table of options. `benchmark` is the length of each side under --benchmark.
#define GEMM_OPTIONS(shape, benchmark)                                                             \
  with_limits(benchmark_size_option("m", &(shape)->m, benchmark, "rows of C"), 1, 1 << 30),        \
      with_limits(benchmark_size_option("n", &(shape)->n, benchmark, "columns of C"), 1, 1 << 30), \
      with_limits(benchmark_size_option("k", &(shape)->k, benchmark, "terms of each sum"), 1,      \
                  1 << 30),                                                                        \
      flag_option("transpose-a", &(shape)->transpose_a, "A is stored as k x m"),                   \
      flag_option("transpose-b", &(shape)->transpose_b, "B is stored as n x k"),                   \
      real_option("alpha", &(shape)->alpha, -16, 16, "the factor of the product"),                 \
      real_option("beta", &(shape)->beta, -16, 16, "the factor of the C that was there before"),   \
      GEMM_LAYOUT_OPTIONS(&(shape)->a, "a"), GEMM_LAYOUT_OPTIONS(&(shape)->b, "b"),                \
      GEMM_LAYOUT_OPTIONS(&(shape)->c, "c")
#define GEMM_LAYOUT_OPTIONS(layout, name)                                                    \
  int_option("pad-" name, &(layout)->padding, 0, 1 << 20, "unused elements after each row"), \
      int_option("offset-" name, &(layout)->offset, 0, 255, "elements to misalign it by")

// A shape for a sweep, from sweep_size() and sweep_offset(): m and n up to 8192 and k up to 32768,
// with at most `most_terms` multiply-adds and 2^27 elements. Each operand is transposed one time in
// two; a third of the shapes have an alpha and a beta, and a quarter of the matrices padding.
GemmShape draw_gemm_shape(size_t (*size)(size_t, size_t), size_t (*offset)(void),
                          double most_terms);

// Such as "300x7x4096 TN beta pad 0,5,0 off 0,0,1".
typedef struct {
  char text[128];
} GemmName;
GemmName gemm_name(GemmShape shape);

// The GPU memory that gemm_problem() takes.
double gemm_bytes(GemmShape shape, ProductInputs inputs);

typedef struct {
  GemmShape shape;
  void *d_a, *d_b, *d_c;  // The first elements.
  int lda, ldb, ldc;

  ProductInputs inputs;
  RandomProduct product;
  void *d_c_array, *d_c_start;  // C with what surrounds it, and how that is before a call.
  void *c_array, *c_start;      // The same on the host.
} GemmProblem;

// All three matrices hold fp16 or bf16 where the inputs are such, and floats otherwise.
GemmProblem gemm_problem(GemmShape shape, ProductInputs inputs);

// The call that computes a problem of floats.
Sgemm gemm_as_sgemm(const GemmProblem *problem);

// Gives C its first contents, and waits. It must come before each call that is to be checked, and
// takes the place of ladder_output().
void gemm_reset_c(const GemmProblem *problem);

// Checks every element of C after one call, and that nothing around its rows was written.
bool expect_gemm(const char *what, const GemmProblem *problem);

#endif
