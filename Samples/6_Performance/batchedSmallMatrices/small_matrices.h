// The launchers. Each takes `count` matrices of n x n floats, one after another, each stored by
// columns as in cuBLAS and LAPACK. All pointers are to GPU memory and need no special alignment.
// Inputs are left as they are, and outputs must not overlap them.
#ifndef SMALL_MATRICES_H
#define SMALL_MATRICES_H

#include <cuda_runtime.h>

#include "gpu_limits.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { SMALL_MIN_N = 2, SMALL_MAX_N = 16 };

// A x = b for each matrix, by Gaussian elimination with partial pivoting.
typedef struct {
  int n, count;
  const float *a, *b;  // b and x have n floats for each matrix.
  float *x;
  // For each matrix 0, or the first step, from 1, whose pivot was 0, subnormal, infinite or NaN.
  // Then x is all NaN. As with LAPACK, rounding may leave a singular matrix a tiny pivot instead.
  int *info;
} SmallSystems;

// A v = w v for each symmetric matrix, by Jacobi rotations. Only the lower triangle is read.
typedef struct {
  int n, count;
  const float *a;
  float *values;   // n for each matrix, rising.
  float *vectors;  // An orthogonal matrix for each: column j belongs to value j.
  // For each matrix 0, or 1 if it holds an infinity or NaN or did not converge. Then its values and
  // vectors are all NaN.
  int *info;
} SmallEigenproblems;

// The ones to copy. A matrix's results do not depend on the others, or on its place among them.
cudaError_t small_solve(SmallSystems systems, cudaStream_t stream);
cudaError_t small_eigen(SmallEigenproblems problems, cudaStream_t stream);
// The same, choosing as for a GPU with these limits.
cudaError_t small_solve_for(GpuLimits limits, SmallSystems systems, cudaStream_t stream);
cudaError_t small_eigen_for(GpuLimits limits, SmallEigenproblems problems, cudaStream_t stream);

// The rungs, for a count of at least 1. For an n that it lacks, one returns cudaErrorNotSupported.
cudaError_t small_solve_in_local_memory(SmallSystems systems, cudaStream_t stream);
cudaError_t small_solve_in_registers(GpuLimits limits, SmallSystems systems, cudaStream_t stream);
cudaError_t small_solve_lane_per_row(GpuLimits limits, SmallSystems systems, cudaStream_t stream);
cudaError_t small_eigen_in_local_memory(SmallEigenproblems problems, cudaStream_t stream);
cudaError_t small_eigen_in_registers(GpuLimits limits, SmallEigenproblems problems,
                                     cudaStream_t stream);
cudaError_t small_eigen_across_lanes(GpuLimits limits, SmallEigenproblems problems,
                                     cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
