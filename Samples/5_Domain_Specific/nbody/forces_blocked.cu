// The last two rungs. A multiprocessor issues only so many instructions, so each one counts.
#include "body.cuh"

constexpr int THREADS = 128, EACH = 12, SLICE = 1024;

static __device__ void add(float *total, float x) { atomicAdd(total, x); }
static __device__ void add(double *total, double x) {
#if __CUDA_ARCH__ >= 600
  atomicAdd(total, x);
#else  // Older GPUs have no atomicAdd for double.
  unsigned long long *bits = (unsigned long long *)total, seen = *bits, before;
  do {
    before = seen;
    seen = atomicCAS(bits, before, __double_as_longlong(__longlong_as_double(before) + x));
  } while (seen != before);
#endif
}

// Registers lie in two banks, odd and even, and an instruction is slower if it reads two from one.
// A 16-byte load fills four in a row, so with this order other.x and me.x land in different banks.
template <typename Real>
struct alignas(16) Turned {
  Real mass, x, y, z;
};

template <bool WEIGH, typename Real>
__device__ void sweep(Real (&sum)[EACH][3], const Body<Real> (&me)[EACH],
                      const Turned<Real> *tile) {
#pragma unroll 1
  for (int j = 0; j < SLICE; j++) {
    Turned<Real> other = tile[j];
#pragma unroll
    for (int b = 0; b < EACH; b++)
      pull(sum[b], me[b], {other.x, other.y, other.z, WEIGH ? other.mass : 1});
  }
}

// A thread keeps several bodies in registers, so one load from the tile serves them all. That
// leaves too few blocks to fill a GPU, so each takes only one slice of the bodies that pull.
//
// Simulations have few kinds of body. With FACTOR, a slice of equal masses is summed as if they
// were 1 and multiplied once at the end, which saves one instruction of thirteen.
template <typename Real, bool FACTOR>
static __global__ void __launch_bounds__(THREADS, 1) blocked(System system, int first, int end) {
  __shared__ Turned<Real> tile[SLICE];
  auto *bodies = (const Body<Real> *)system.bodies;
  int i = first + blockIdx.x * THREADS * EACH + threadIdx.x, start = blockIdx.y * SLICE;
  Body<Real> me[EACH];
#pragma unroll
  for (int b = 0; b < EACH; b++) me[b] = bodies[min(i + b * THREADS, end - 1)];

  Real mass = bodies[start].mass;
  bool alike = FACTOR;
  for (int j = threadIdx.x; j < SLICE; j += THREADS) {
    Body<Real> body = start + j < system.n ? bodies[start + j] : Body<Real>{};
    tile[j] = {body.mass, body.x, body.y, body.z};
    alike &= body.mass == mass;
  }
  Real sum[EACH][3] = {};
  if (__syncthreads_and(alike) && FACTOR) {
    sweep<false>(sum, me, tile);
  } else {
    sweep<true>(sum, me, tile);
    mass = 1;
  }

#pragma unroll
  for (int b = 0; b < EACH; b++) {
    if (i + b * THREADS >= end) break;
    Real *total = (Real *)system.accelerations + 3 * (i + b * THREADS);
    for (int c = 0; c < 3; c++) add(total + c, mass * sum[b][c]);
  }
}

template <bool FACTOR>
static cudaError_t launch(System system, int first, int end, cudaStream_t stream) {
  size_t size = 3 * (system.fp64 ? sizeof(double) : sizeof(float));
  cudaError_t error =
      cudaMemsetAsync((char *)system.accelerations + first * size, 0, (end - first) * size, stream);
  if (error != cudaSuccess) return error;
  dim3 grid((end - first - 1) / (THREADS * EACH) + 1, (system.n - 1) / SLICE + 1);
  auto kernel = system.fp64 ? blocked<double, FACTOR> : blocked<float, FACTOR>;
  kernel<<<grid, THREADS, 0, stream>>>(system, first, end);
  return cudaGetLastError();
}

cudaError_t forces_blocked(System system, int first, int end, cudaStream_t stream) {
  return launch<false>(system, first, end, stream);
}

cudaError_t forces_factored(System system, int first, int end, cudaStream_t stream) {
  return launch<true>(system, first, end, stream);
}
