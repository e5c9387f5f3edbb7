// The first two rungs: a thread for each body. Both add up in parts, since a far body's pull
// alone can be too small to change a large sum at all.
#include "body.cuh"

constexpr int THREADS = 256;

// The formula as it is written, with a square root and a division.
template <typename Real>
static __global__ void naive(System system, int first, int end) {
  auto *bodies = (const Body<Real> *)system.bodies;
  int i = first + blockIdx.x * THREADS + threadIdx.x;
  if (i >= end) return;
  Body<Real> me = bodies[i];
  Real sum[3] = {};
  for (int start = 0; start < system.n; start += THREADS) {
    Real part[3] = {};
    for (int j = start; j < min(start + THREADS, system.n); j++) {
      Body<Real> other = bodies[j];
      Real d[3] = {other.x - me.x, other.y - me.y, other.z - me.z};
      Real square = Real(SOFTENING * SOFTENING) + d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
      Real strength = other.mass / (square * sqrt(square));
      for (int c = 0; c < 3; c++) part[c] += strength * d[c];
    }
    for (int c = 0; c < 3; c++) sum[c] += part[c];
  }
  for (int c = 0; c < 3; c++) ((Real *)system.accelerations)[3 * i + c] = sum[c];
}

// The block fetches a tile of bodies at a time. Massless ones fill up the last tile, so that the
// inner loop has a fixed length and unrolls.
template <typename Real>
static __global__ void tiled(System system, int first, int end) {
  __shared__ Body<Real> tile[THREADS];
  auto *bodies = (const Body<Real> *)system.bodies;
  int i = first + blockIdx.x * THREADS + threadIdx.x;
  Body<Real> me = bodies[min(i, end - 1)];
  Real sum[3] = {};
  for (int start = 0; start < system.n; start += THREADS) {
    int mine = start + threadIdx.x;
    tile[threadIdx.x] = mine < system.n ? bodies[mine] : Body<Real>{};
    __syncthreads();
    Real part[3] = {};
#pragma unroll 8
    for (int j = 0; j < THREADS; j++) pull(part, me, tile[j]);
    for (int c = 0; c < 3; c++) sum[c] += part[c];
    __syncthreads();
  }
  if (i >= end) return;
  for (int c = 0; c < 3; c++) ((Real *)system.accelerations)[3 * i + c] = sum[c];
}

cudaError_t forces_naive(System system, int first, int end, cudaStream_t stream) {
  auto kernel = system.fp64 ? naive<double> : naive<float>;
  kernel<<<(end - first + THREADS - 1) / THREADS, THREADS, 0, stream>>>(system, first, end);
  return cudaGetLastError();
}

cudaError_t forces_tiled(System system, int first, int end, cudaStream_t stream) {
  auto kernel = system.fp64 ? tiled<double> : tiled<float>;
  kernel<<<(end - first + THREADS - 1) / THREADS, THREADS, 0, stream>>>(system, first, end);
  return cudaGetLastError();
}
