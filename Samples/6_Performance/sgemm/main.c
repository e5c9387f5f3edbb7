// Multiplies fp32 matrices, from the naive kernel to a launcher for any shape, beside cuBLAS.
#include <math.h>

#include "check_cublas.h"
#include "gemm_problem.h"
#include "ladder.h"
#include "other_gpus.h"
#include "sample.h"
#include "sgemm.h"
#include "sgemm_cublas.h"

// At a large size the slow rungs would run for seconds on a small GPU, and a display's watchdog
// would end them. So they get some rows of C at a time, about 2^35 multiply-adds' worth.
static cudaError_t in_short_launches(cudaError_t (*launcher)(Sgemm, cudaStream_t), Sgemm g,
                                     cudaStream_t stream) {
  int rows = 32 * (int)fmin(ceil(0x1p35 / 32 / g.n / g.k), 1 << 24);
  cudaError_t error = cudaSuccess;
  for (int first = 0; first < g.m && !error; first += rows) {
    Sgemm part = g;
    part.c += (size_t)first * g.n;
    part.a += (size_t)first * g.k;
    part.m = g.m - first < rows ? g.m - first : rows;
    error = launcher(part, stream);
  }
  return error;
}

// A call changes the C that the next one would read, so each that is checked starts afresh.
#define FRESH(call) (ladder_is_timing(ladder) ? (void)0 : gemm_reset_c(&problem), call)

static void run_ladder(GemmShape shape, OtherGpu other, Sweep *sweep, cublasHandle_t blas,
                       cudaStream_t stream) {
  phase("inputs");
  GemmProblem problem = gemm_problem(shape, INPUTS_FP32);
  Sgemm g = gemm_as_sgemm(&problem);
  size_t scratch_bytes = sgemm_scratch_bytes(g);
  void *d_scratch = device_alloc(scratch_bytes, 1);

  Ladder *ladder = ladder_begin("sgemm", flops_done(2.0 * g.m * g.n * g.k), stream);
  ladder_in_sweep(ladder, sweep, "%s", gemm_name(shape).text);
  ladder_output(ladder, d_scratch, scratch_bytes);
  while (ladder_next(ladder)) {
    RUNG(ladder, "naive", FRESH(in_short_launches(sgemm_naive, g, stream)));
    RUNG(ladder, "shared tiles", FRESH(in_short_launches(sgemm_tiled, g, stream)));
    RUNG(ladder, "thread tiles", FRESH(sgemm_thread_tiles(g, stream)));
    RUNG(ladder, "double buffering", FRESH(sgemm_pipeline(g, stream)));
    RUNG(ladder, "wider thread tiles", FRESH(sgemm_wide(g, stream)));
    LAUNCHER(ladder, "sgemm",
             FRESH(sgemm_for(chosen_limits(other), g, d_scratch, scratch_bytes, stream)));
    YARDSTICK(ladder, "cublasSgemm", FRESH(sgemm_cublas(blas, g)));
    if (ladder_wants_check(ladder)) expect_gemm(ladder_rung(ladder), &problem);
  }
}

int main(int argc, char **argv) {
  GemmShape shape = {.m = 3000, .n = 3068, .k = 1001, .alpha = 1};  // Each ends in a partial tile.
  OtherGpu other = {0};
  bool sweeping = false;
  Option options[] = {
      GEMM_OPTIONS(&shape, 8192), SWEEP_OPTION(&sweeping), OTHER_GPU_OPTIONS(&other), {0}};
  sample_begin(argc, argv, options);

  cudaStream_t stream;
  CHECK(cudaStreamCreate(&stream));
  cublasHandle_t blas;
  const size_t workspace_bytes = 32 << 20;  // What cuBLAS asks for on its largest GPUs.
  CHECK_CUBLAS(cublasCreate(&blas));
  CHECK_CUBLAS(cublasSetStream(blas, stream));
  CHECK_CUBLAS(cublasSetWorkspace(blas, device_alloc(workspace_bytes, 1), workspace_bytes));

  if (sweeping) {
    for (Sweep *sweep = sweep_begin(options); sweep_next(sweep);) {
      run_ladder(draw_gemm_shape(sweep_size, sweep_offset, 0x1p37), other, sweep, blas, stream);
    }
  } else {
    while (halve_to_fit(gemm_bytes(shape, INPUTS_FP32), &shape.m, &shape.n, &shape.k)) continue;
    printf("m x n x k: %s, fp32\n", gemm_name(shape).text);
    run_ladder(shape, other, NULL, blas, stream);
  }
  CHECK_CUBLAS(cublasDestroy(blas));
  CHECK(cudaStreamDestroy(stream));
  return sample_end();
}
