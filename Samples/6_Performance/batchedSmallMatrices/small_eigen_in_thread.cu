// The launchers of Jacobi's method with a thread for each matrix.
#include "small_eigen_in_thread.cuh"

static __global__ void eigen_in_local_memory(SmallEigenproblems problems) {
  size_t matrix = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (matrix >= problems.count) return;
  int n = problems.n;
  Eigensystem<SMALL_MAX_N, 1> system;
  system.find(problems.a + matrix * n * n, n);
  system.store(problems.values + matrix * n, problems.vectors + matrix * n * n, n);
  problems.info[matrix] = system.failed;
}

cudaError_t small_eigen_in_local_memory(SmallEigenproblems problems, cudaStream_t stream) {
  unsigned blocks = ceil_div((unsigned)problems.count, SMALL_THREADS);
  eigen_in_local_memory<<<blocks, SMALL_THREADS, 0, stream>>>(problems);
  return cudaGetLastError();
}

cudaError_t small_eigen_in_registers(GpuLimits limits, SmallEigenproblems problems,
                                     cudaStream_t stream) {
  return with_constant<2, 3, 4, 5, 6, 7, 8>(problems.n, [&](auto n) {
    return LaneGroup<1>::launch(limits, eigen_in_registers<decltype(n)::value>, problems, stream);
  });
}
