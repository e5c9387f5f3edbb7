// The launcher for linear systems.
#include "small_solve.cuh"

// A shuffle serves all the rows that a lane holds, but each further row costs a select for every
// element of the pivot row, and its registers.
constexpr int lanes_for(int n) { return n <= 3 ? 1 : n <= 6 ? 2 : n <= 12 ? 4 : 8; }

cudaError_t small_solve_for(GpuLimits limits, SmallSystems systems, cudaStream_t stream) {
  if (!is_small_batch(systems.n, systems.count)) return cudaErrorInvalidValue;
  if (systems.count == 0) return cudaSuccess;
  return with_constant<2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16>(systems.n, [&](auto n) {
    constexpr int N = decltype(n)::value;
    return launch_solve<N, lanes_for(N)>(limits, systems, stream);
  });
}

cudaError_t small_solve(SmallSystems systems, cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  return small_solve_for(limits, systems, stream);
}
