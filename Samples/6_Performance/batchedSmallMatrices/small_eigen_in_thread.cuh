// Jacobi's method with a thread for each matrix. With a constant size and unrolled loops its arrays
// are registers; otherwise they are in local memory.
#ifndef SMALL_EIGEN_IN_THREAD_CUH
#define SMALL_EIGEN_IN_THREAD_CUH

#include "small_jacobi.cuh"

// UNROLL is ROOM where n is that constant, and otherwise 1.
template <int ROOM, int UNROLL>
struct Eigensystem {
  float a[ROOM][ROOM];        // The lower triangle alone is used.
  float vectors[ROOM][ROOM];  // By rows.
  float values[ROOM];
  int ranks[ROOM];  // Each value's place in rising order.
  bool failed;

  template <typename Visit>
  __device__ static void for_each(int begin, int end, Visit visit) {
#pragma unroll UNROLL
    for (int i = 0; i < (UNROLL > 1 ? ROOM : end); i++) {
      if (i >= begin && i < end) visit(i);
    }
  }

  __device__ float &at(int i, int j) { return i > j ? a[i][j] : a[j][i]; }

  __device__ bool is_diagonal(int n) {
    float largest = 0;
    for_each(0, n, [&](int i) {
      for_each(0, i, [&](int j) { largest = fmaxf(largest, fabsf(a[i][j])); });
    });
    return largest <= NEGLIGIBLE;
  }

  __device__ void rotate(int n, int p, int q) {
    Rotation rotation = eliminate(a[p][p], a[q][q], a[q][p]);
    a[q][p] = 0;
    for_each(0, n, [&](int i) {
      if (i != p && i != q) rotation.apply(at(i, p), at(i, q));
      rotation.apply(vectors[i][p], vectors[i][q]);
    });
  }

  __device__ void find(const float *matrix, int n) {
    int largest = 0;
    for_each(0, n, [&](int i) {
      for_each(0, n, [&](int j) { vectors[i][j] = i == j; });
      for_each(0, i + 1, [&](int j) {
        a[i][j] = matrix[j * n + i];
        largest = max(largest, magnitude_bits(a[i][j]));
      });
    });
    const Scale scale(largest);
    for_each(0, n,
             [&](int i) { for_each(0, i + 1, [&](int j) { a[i][j] = scale.apply(a[i][j]); }); });

    int sweeps = 0;
#pragma unroll 1
    for (; sweeps < MAX_SWEEPS && !is_diagonal(n); sweeps++) {
      for_each(0, n, [&](int p) { for_each(p + 1, n, [&](int q) { rotate(n, p, q); }); });
    }

    failed = !scale.is_finite || sweeps == MAX_SWEEPS;
    for_each(0, n, [&](int j) {
      values[j] = a[j][j] * scale.back;
      ranks[j] = 0;
      for_each(0, n, [&](int i) { ranks[j] += comes_before(a[i][i], i, a[j][j], j); });
    });
  }

  __device__ void store(float *to_values, float *to_vectors, int n) const {
    for_each(0, n, [&](int j) {
      to_values[ranks[j]] = failed ? NAN : values[j];
      for_each(0, n, [&](int i) { to_vectors[ranks[j] * n + i] = failed ? NAN : vectors[i][j]; });
    });
  }
};

// The results pass through shared memory, so that a warp's stores are coalesced.
template <int N>
__global__ void __launch_bounds__(SMALL_THREADS) eigen_in_registers(SmallEigenproblems problems) {
  constexpr int PITCH = (N + N * N) | 1;  // Odd, so that the lanes start in different banks.
  __shared__ float results[SMALL_THREADS][PITCH];
  const LaneGroup<1> thread(problems.count);
  await_earlier_kernel();
  Eigensystem<N, N> system;
  system.find(problems.a + thread.matrix * N * N, N);
  system.store(results[threadIdx.x], results[threadIdx.x] + N, N);
  if (thread.stores) problems.info[thread.matrix] = system.failed;
  __syncwarp();

  unsigned lane = threadIdx.x % 32, first_thread = threadIdx.x - lane;
  size_t first = blockIdx.x * SMALL_THREADS + first_thread;
  unsigned matrices = __popc(__ballot_sync(~0U, thread.stores));
  for (unsigned i = lane; i < matrices * N; i += 32) {
    problems.values[first * N + i] = results[first_thread + i / N][i % N];
  }
  for (unsigned i = lane; i < matrices * N * N; i += 32) {
    problems.vectors[first * N * N + i] = results[first_thread + i / (N * N)][N + i % (N * N)];
  }
}

#endif
