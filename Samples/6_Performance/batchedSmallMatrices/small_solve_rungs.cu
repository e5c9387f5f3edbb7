// The rungs for linear systems.
#include "small_solve.cuh"

// The textbook's loops, with a thread for each matrix. The array is indexed at run time, so the
// compiler puts it in local memory.
static __global__ void solve_in_local_memory(SmallSystems systems) {
  size_t matrix = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (matrix >= systems.count) return;
  int n = systems.n, info = 0;
  float a[SMALL_MAX_N][SMALL_MAX_N + 1];  // With b as column n.
  for (int row = 0; row < n; row++) {
    for (int column = 0; column < n; column++) {
      a[row][column] = systems.a[(matrix * n + column) * n + row];
    }
    a[row][n] = systems.b[matrix * n + row];
  }
  for (int step = 0; step < n; step++) {
    int best = step;
    for (int row = step + 1; row < n; row++) {
      if (magnitude_bits(a[row][step]) > magnitude_bits(a[best][step])) best = row;
    }
    for (int column = step; column <= n; column++) {
      float displaced = a[step][column];
      a[step][column] = a[best][column];
      a[best][column] = displaced;
    }
    if (!info && !is_usable_pivot(a[step][step])) info = step + 1;
    for (int row = step + 1; row < n; row++) {
      float multiplier = a[row][step] / a[step][step];
      for (int column = step + 1; column <= n; column++) {
        a[row][column] -= multiplier * a[step][column];
      }
    }
  }
  for (int step = n - 1; step >= 0; step--) {
    float unknown = a[step][n] / a[step][step];
    systems.x[matrix * n + step] = info ? NAN : unknown;
    for (int row = 0; row < step; row++) a[row][n] -= a[row][step] * unknown;
  }
  systems.info[matrix] = info;
}

cudaError_t small_solve_in_local_memory(SmallSystems systems, cudaStream_t stream) {
  unsigned blocks = ceil_div((unsigned)systems.count, SMALL_THREADS);
  solve_in_local_memory<<<blocks, SMALL_THREADS, 0, stream>>>(systems);
  return cudaGetLastError();
}

cudaError_t small_solve_in_registers(GpuLimits limits, SmallSystems systems, cudaStream_t stream) {
  return with_constant<4, 8>(systems.n, [&](auto n) {
    return launch_solve<decltype(n)::value, 1>(limits, systems, stream);
  });
}

cudaError_t small_solve_lane_per_row(GpuLimits limits, SmallSystems systems, cudaStream_t stream) {
  return with_constant<4, 8, 16>(systems.n, [&](auto n) {
    constexpr int N = decltype(n)::value;
    return launch_solve<N, N>(limits, systems, stream);
  });
}
