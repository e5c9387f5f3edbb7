// Gives batchedSmallMatrices' two launchers batches of every size of matrix.
// Kernels: small_solve.cu small_eigen.cu small_eigen_in_thread.cu
#include "driver.h"
#include "small_matrices.h"

const LeastWarps LEAST_WARPS = MATRIX_KERNEL;

cudaError_t launch_one(GpuLimits limits) {
  int n = SMALL_MIN_N + (int)random_below(SMALL_MAX_N - SMALL_MIN_N + 1);
  int count = (int)sweep_size(1, 1 << 20);
  void *a = pretend_array(0), *info = pretend_array(0);
  SmallSystems systems = {n, count, a, pretend_array(0), pretend_array(0), info};
  SmallEigenproblems problems = {n, count, a, pretend_array(0), pretend_array(0), info};
  cudaError_t error = small_solve_for(limits, systems, NULL);
  return error ? error : small_eigen_for(limits, problems, NULL);
}
