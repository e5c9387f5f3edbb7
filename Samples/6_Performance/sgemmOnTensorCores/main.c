// Multiplies fp32 matrices on tensor cores, as sums of fp16 products, beside cublasSgemm.
#include <math.h>
#include <string.h>

#include "check_cublas.h"
#include "driver_function.h"
#include "hard_product.h"
#include "ladder.h"
#include "other_gpus.h"
#include "sample.h"
#include "sgemm_cublas.h"
#include "split_rungs.h"

static const size_t CUBLAS_WORKSPACE_BYTES = 32 << 20;  // What its manual asks for on Hopper.
static const char LAUNCHER_NAME[] = "split_sgemm";

typedef struct {
  GpuLimits limits;
  TmaEncoder encode;
  cublasHandle_t blas;
  cudaStream_t stream;
  size_t extremes;
  double worst_error_ratio;  // Of the launcher to cuBLAS, where it used tensor cores.
} Bench;

// Either of the two.
typedef struct {
  const HardProduct *hard;
  GemmProblem uniform;
} Problem;

// A call changes the C that the next one would read, so each that is checked starts afresh.
static void reset_c(const Problem *problem, const Ladder *ladder) {
  if (ladder_is_timing(ladder)) return;
  problem->hard ? hard_product_reset(problem->hard) : gemm_reset_c(&problem->uniform);
}
#define FRESH(call) (reset_c(&problem, ladder), call)

// The norm of C's error against fp64, over the norm of C, after expect_gemm() has fetched it. The
// first rows are all the distinct ones.
static double relative_error(const GemmProblem *p) {
  ptrdiff_t first = (const float *)p->d_c - (const float *)p->d_c_array;
  const float *c = (const float *)p->c_array + first, *start = (const float *)p->c_start + first;
  const RandomProduct *product = &p->product;
  double errors = 0, squares = 0;
  for (size_t i = 0; i < p->shape.m && i < PRODUCT_DISTINCT; i++) {
    const double *sums = product->elements + (size_t)product->row_picks[i] * PRODUCT_DISTINCT;
    for (size_t j = 0, at = i * (size_t)p->ldc; j < p->shape.n; j++, at++) {
      double wanted = p->shape.alpha * sums[product->col_picks[j]];
      if (p->shape.beta != 0) wanted += p->shape.beta * start[at];
      errors += (c[at] - wanted) * (c[at] - wanted);
      squares += wanted * wanted;
    }
  }
  return errors > 0 ? sqrt(errors / squares) : 0;
}

static void run_ladder(Bench *bench, GemmShape shape, bool hard, Sweep *sweep) {
  phase("inputs");
  Problem problem = {.hard = hard ? hard_product(shape, bench->extremes) : NULL};
  if (!hard) problem.uniform = gemm_problem(shape, INPUTS_FP32);
  Sgemm g = hard ? problem.hard->g : gemm_as_sgemm(&problem.uniform);
  SplitSgemmResources resources = {.scratch_bytes = split_sgemm_scratch_bytes(g),
                                   .encode = bench->encode};
  if (resources.scratch_bytes) resources.scratch = device_alloc(resources.scratch_bytes, 1);
  bool splits = split_sgemm_would_split(bench->limits, g, resources);
  const char *cores = splits ? "tensor" : "plain", *data = hard ? "hard data" : "uniform data";
  if (!sweep)
    printf("\n%s, %s: the launcher takes the %s path\n", gemm_name(shape).text, data, cores);

  cudaStream_t stream = bench->stream;
  Ladder *ladder = ladder_begin(sweep ? "sgemm" : data, flops_done(2.0 * g.m * g.n * g.k), stream);
  ladder_in_sweep(ladder, sweep, "%s%s, %s", gemm_name(shape).text, hard ? " hard" : "", cores);
  if (resources.scratch) ladder_output(ladder, resources.scratch, resources.scratch_bytes);
  double our_error = 0, cublas_error = 0;
  while (ladder_next(ladder)) {
    RUNG(ladder, "ordinary cores", FRESH(split_rung_plain(g, stream)));
    if (!hard) RUNG(ladder, "split in registers", FRESH(split_rung_in_registers(g, stream)));
    RUNG(ladder, "scale and split once", FRESH(split_rung_mma(g, resources, stream)));
    RUNG(ladder, "wgmma", FRESH(split_rung_wgmma(g, resources, stream)));
    LAUNCHER(ladder, LAUNCHER_NAME, FRESH(split_sgemm_for(bench->limits, g, resources, stream)));
    YARDSTICK(ladder, "cublasSgemm", FRESH(sgemm_cublas(bench->blas, g)));
    if (!ladder_wants_check(ladder)) continue;
    const char *rung = ladder_rung(ladder);
    if (hard) {
      expect_hard_product(rung, problem.hard);
    } else if (expect_gemm(rung, &problem.uniform)) {
      double error = relative_error(&problem.uniform);
      if (!sweep) printf("  error against fp64: %.2e  %s\n", error, rung);
      if (strcmp(rung, LAUNCHER_NAME) == 0) our_error = error;
      if (ladder_rung_is_yardstick(ladder)) cublas_error = error;
    }
  }
  if (splits && cublas_error > 0) {
    bench->worst_error_ratio = fmax(bench->worst_error_ratio, our_error / cublas_error);
  }
}

enum { DATA_AUTO, DATA_UNIFORM, DATA_HARD };

static size_t large_size(size_t least, size_t most) {
  return sweep_size(least < 256 ? 256 : least, most);
}

static void run_sweep(Bench *bench, const Option *options, int data) {
  for (Sweep *sweep = sweep_begin(options); sweep_next(sweep);) {
    GemmShape shape = draw_gemm_shape(sweep_size, sweep_offset, 0x1p37);
    // Few such shapes are worth splitting, so a third are drawn from the larger ones.
    if (random_below(3) == 0) shape = draw_gemm_shape(large_size, sweep_offset, 0x1p37);
    bool hard = data == DATA_AUTO ? random_below(6) == 0 : data == DATA_HARD;
    if (hard) shape.a.padding = shape.b.padding = shape.c.padding = 0;
    run_ladder(bench, shape, hard, sweep);
  }
}

int main(int argc, char **argv) {
  GemmShape shape = {.m = 2000, .n = 1901, .k = 1001, .alpha = 1};  // Each ends in a partial tile.
  OtherGpu other = {0};
  int data = DATA_AUTO, extremes = 1;
  bool sweeping = false;
  Option options[] = {GEMM_OPTIONS(&shape, 8192),
                      SWEEP_OPTION(&sweeping),
                      choice_option("data", &data, "auto|uniform|hard",
                                    "hard has wide exponents, infinities and NaN, and no alpha or "
                                    "padding; auto is both, but uniform in a benchmark"),
                      int_option("extremes", &extremes, 0, 1 << 20,
                                 "hard data's rows and columns of each extreme kind"),
                      OTHER_GPU_OPTIONS(&other),
                      {0}};
  sample_parse(argc, argv, options);
  if (shape.k > SPLIT_SGEMM_MOST_K) sample_refuse("--k must be at most %d", SPLIT_SGEMM_MOST_K);
  sample_use_gpu(sample_device());
  Bench bench = {.limits = chosen_limits(other),
                 .extremes = (size_t)extremes,
                 .encode = (TmaEncoder)driver_function("cuTensorMapEncodeTiled", 12000)};
  CHECK(cudaStreamCreate(&bench.stream));
  CHECK_CUBLAS(cublasCreate(&bench.blas));
  CHECK_CUBLAS(cublasSetStream(bench.blas, bench.stream));
  CHECK_CUBLAS(cublasSetWorkspace(bench.blas, device_alloc(CUBLAS_WORKSPACE_BYTES, 1),
                                  CUBLAS_WORKSPACE_BYTES));

  if (sweeping) {
    run_sweep(&bench, options, data);
  } else {
    // Twice the matrices leaves room for the scratch that holds their split form.
    while (halve_to_fit(2 * gemm_bytes(shape, INPUTS_FP32), &shape.m, &shape.n, &shape.k)) continue;
    size_t first_buffer = buffers_made();
    if (data != DATA_HARD) run_ladder(&bench, shape, false, NULL);
    release_from(first_buffer);
    if (data == DATA_HARD || (data == DATA_AUTO && !sample_is_benchmark()))
      run_ladder(&bench, shape, true, NULL);
  }
  if (bench.worst_error_ratio > 0) {
    printf("\nOn tensor cores, the launcher's error was at most %.2f of cuBLAS's.\n",
           bench.worst_error_ratio);
    report_metric("error_vs_yardstick", bench.worst_error_ratio, "x");
  }
  CHECK_CUBLAS(cublasDestroy(bench.blas));
  CHECK(cudaStreamDestroy(bench.stream));
  return sample_end();
}
