// Advances velocities and positions.
#include "nbody.h"

template <typename Real>
static __global__ void move(System system, Real kick, Real drift) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;  // A thread for each coordinate.
  if (i >= 3 * system.n) return;
  Real &velocity = ((Real *)system.velocities)[i];
  if (kick != 0) velocity += kick * ((const Real *)system.accelerations)[i];
  ((Real *)system.bodies)[i / 3 * 4 + i % 3] += drift * velocity;
}

cudaError_t move_bodies(System system, double kick, double drift, cudaStream_t stream) {
  int blocks = (3 * system.n + 255) / 256;
  if (system.fp64) {
    move<double><<<blocks, 256, 0, stream>>>(system, kick, drift);
  } else {
    move<float><<<blocks, 256, 0, stream>>>(system, (float)kick, (float)drift);
  }
  return cudaGetLastError();
}
