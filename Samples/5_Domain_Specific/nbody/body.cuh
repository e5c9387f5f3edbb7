// What the kernels share: a body, and the pull of one on another.
#ifndef BODY_CUH
#define BODY_CUH

#include "nbody.h"

template <typename Real>
struct alignas(16) Body {
  Real x, y, z, mass;
};

// rsqrtf() spends three more instructions on denormal arguments, which softening rules out.
__device__ inline float inverse_root(float x) {
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
__device__ inline double inverse_root(double x) { return rsqrt(x); }

// Thirteen instructions in fp32, which by custom count as 20 flops.
template <typename Real>
__device__ void pull(Real (&sum)[3], Body<Real> me, Body<Real> other) {
  Real dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
  Real inverse = inverse_root(Real(SOFTENING * SOFTENING) + dx * dx + dy * dy + dz * dz);
  Real strength = (inverse * inverse) * (inverse * other.mass);
  sum[0] += strength * dx;
  sum[1] += strength * dy;
  sum[2] += strength * dz;
}

#endif
