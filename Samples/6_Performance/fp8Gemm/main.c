// Multiplies scaled fp8 matrices in five ways and with the launcher, beside cuBLASLt.
#include "check_cublas.h"
#include "driver_function.h"
#include "fp8_problem.h"
#include "fp8_rungs.h"
#include "fp8_yardstick.h"
#include "ladder.h"
#include "one_rung.h"
#include "other_gpus.h"
#include "sample.h"

static const char TITLE[] = "fp8 GEMM", YARDSTICK_ROW[] = "cublasLtMatmul";

typedef struct {
  GpuLimits limits;
  TmaEncoder encode;
  Yardstick yardstick;
} Bench;

static void run_ladder(Bench *bench, Fp8Shape s, Sweep *sweep) {
  phase("inputs");
  const Fp8Problem *problem = fp8_problem(s);
  Fp8Gemm g = problem->g;
  Fp8GemmResources resources = {.scratch_bytes = fp8_gemm_scratch_bytes(g),
                                .encode = bench->encode};
  if (resources.scratch_bytes) resources.scratch = device_alloc(resources.scratch_bytes, 1);
  phase("algorithms");
  // A profiler or a sanitizer that is given one of our rows should see none of the library's
  // kernels.
  yardstick_plan(&bench->yardstick, g,
                 !one_rung_is_wanted() || one_rung_picks(TITLE, YARDSTICK_ROW));

  char name[160];
  GemmShape sides = {
      .m = s.m, .n = s.n, .k = s.k, .transpose_b = true, .a = s.a, .b = s.b, .c = s.c};
  snprintf(name, sizeof name, "%s%s%s", gemm_name(sides).text, s.row_scales ? " row scales" : "",
           s.with_nan ? " NaN" : "");
  if (!sweep) printf("m x n x k: %s\n", name);
  cudaStream_t stream = bench->yardstick.stream;
  Ladder *ladder = ladder_begin(TITLE, flops_done(2.0 * g.m * g.n * g.k), stream);
  ladder_in_sweep(ladder, sweep, "%s", name);
  ladder_output(ladder, g.c, problem->c_length * sizeof *g.c);
  if (resources.scratch) ladder_output(ladder, resources.scratch, resources.scratch_bytes);
  for (bool typical = false; ladder_next(ladder);) {
    if (ladder_is_timing(ladder) && !typical) fp8_use_typical_numbers(problem);
    typical = ladder_is_timing(ladder);
    RUNG(ladder, "ordinary cores", fp8_rung_ordinary_cores(g, stream));
    RUNG(ladder, "mma.sync", fp8_rung_fragments(g, stream));
    RUNG(ladder, "stages", fp8_rung_stages(g, stream));
    RUNG(ladder, "wgmma", fp8_rung_wgmma(g, bench->encode, stream));
    RUNG(ladder, "wide tiles in pairs", fp8_rung_wide(g, bench->encode, stream));
    LAUNCHER(ladder, "fp8_gemm", fp8_gemm_for(bench->limits, g, resources, stream));
    YARDSTICK(ladder, YARDSTICK_ROW, yardstick_run(&bench->yardstick));
    if (ladder_wants_check(ladder)) expect_fp8_product(ladder_rung(ladder), problem);
  }
  yardstick_forget(&bench->yardstick);
}

static size_t large_size(size_t least, size_t most) {
  return sweep_size(least < 256 ? 256 : least, most);
}

// cuBLASLt takes only rows of whole 16-byte chunks, so five shapes in six are rounded up to those.
static Fp8Shape draw_shape(void) {
  GemmShape drawn =
      draw_gemm_shape(random_below(3) ? sweep_size : large_size, sweep_offset, 0x1p37);
  Fp8Shape s = {.m = drawn.m, .n = drawn.n, .k = drawn.k, .a = drawn.a, .b = drawn.b, .c = drawn.c};
  s.row_scales = random_below(3) == 0;
  s.with_nan = random_below(8) == 0;
  if (random_below(6) == 0) return s;
  s.n = (s.n + 7) / 8 * 8;
  s.k = (s.k + 15) / 16 * 16;
  s.a = (GemmLayout){.padding = s.a.padding / 16 * 16};
  s.b = (GemmLayout){.padding = s.b.padding / 16 * 16};
  s.c = (GemmLayout){.padding = s.c.padding / 8 * 8};
  return s;
}

int main(int argc, char **argv) {
  Fp8Shape s = {.m = 2001, .n = 1808, .k = 2000};  // Each ends in a partial tile.
  OtherGpu other = {0};
  bool sweeping = false;
  Option options[] = {
      with_limits(benchmark_size_option("m", &s.m, 8192, "rows of A and C"), 1, 1 << 30),
      with_limits(benchmark_size_option("n", &s.n, 8192, "rows of B, and columns of C"), 1,
                  1 << 30),
      with_limits(benchmark_size_option("k", &s.k, 8192, "terms of each sum"), 1, 1 << 19),
      GEMM_LAYOUT_OPTIONS(&s.a, "a"),
      GEMM_LAYOUT_OPTIONS(&s.b, "b"),
      GEMM_LAYOUT_OPTIONS(&s.c, "c"),
      flag_option("row-scales", &s.row_scales,
                  "a scale for each row of A and B, not for each matrix"),
      flag_option("nan", &s.with_nan, "put a NaN in A and one in B"),
      SWEEP_OPTION(&sweeping),
      OTHER_GPU_OPTIONS(&other),
      {0}};
  sample_begin(argc, argv, options);
  Bench bench = {.limits = chosen_limits(other),
                 .encode = (TmaEncoder)driver_function("cuTensorMapEncodeTiled", 12000),
                 .yardstick.d_workspace = device_alloc(YARDSTICK_WORKSPACE_BYTES, 1)};
  CHECK(cudaStreamCreate(&bench.yardstick.stream));
  CHECK_CUBLAS(cublasLtCreate(&bench.yardstick.library));

  if (sweeping) {
    for (Sweep *sweep = sweep_begin(options); sweep_next(sweep);)
      run_ladder(&bench, draw_shape(), sweep);
  } else {
    // Twice the matrices leaves room for the scratch that holds copies of them.
    while (halve_to_fit(2 * fp8_problem_bytes(s), &s.m, &s.n, &s.k)) continue;
    run_ladder(&bench, s, NULL);
  }
  CHECK_CUBLAS(cublasLtDestroy(bench.yardstick.library));
  CHECK(cudaStreamDestroy(bench.yardstick.stream));
  return sample_end();
}
