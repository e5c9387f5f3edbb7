// The parts of Jacobi's method. A rotation of rows p and q, and of those columns, makes a[p][q]
// zero. A sweep does that once for every pair, and a few sweeps leave only the diagonal: the
// eigenvalues. The product of the rotations is the eigenvectors.
#ifndef SMALL_JACOBI_CUH
#define SMALL_JACOBI_CUH

#include <cmath>

#include "small_groups.cuh"

constexpr int MAX_SWEEPS = 30;  // Under 10 are usual.
// In a scaled matrix, an element up to this counts as zero: a quarter of the largest's last place.
constexpr float NEGLIGIBLE = 0x1p-25F;

// A power of two that brings a matrix's largest magnitude near 1, so that no square overflows or
// vanishes. It changes no digit. A matrix that is not finite needs no sweeps, and is refused.
struct Scale {
  float to_unit, back;
  bool is_finite;

  __device__ explicit Scale(int largest_bits) : is_finite(largest_bits < INFINITY_BITS) {
    constexpr int FRACTION_BITS = 23, BIAS = 127;
    int exponent = min(max(largest_bits >> FRACTION_BITS, 1), 2 * BIAS - 1);
    back = __int_as_float(exponent << FRACTION_BITS);
    to_unit = __int_as_float((2 * BIAS - exponent) << FRACTION_BITS);
  }
  __device__ float apply(float element) const { return is_finite ? element * to_unit : 0; }
};

struct Rotation {
  float cosine, sine;

  __device__ void apply(float &p, float &q) const {
    float old_p = p;
    p = cosine * old_p - sine * q;
    q = sine * old_p + cosine * q;
  }
};

// The rotation by at most 45 degrees that removes `pq`. It is applied to the two diagonal elements.
__device__ inline Rotation eliminate(float &pp, float &qq, float pq) {
  float half_gap = 0.5F * (qq - pp), square = half_gap * half_gap + pq * pq;
  float tangent = __fdividef(pq, half_gap + copysignf(square * rsqrtf(square), half_gap));
  if (fabsf(pq) <= NEGLIGIBLE) tangent = 0;
  pp -= tangent * pq;
  qq += tangent * pq;
  // A step of Newton's method after the fast rsqrtf(), or the vectors' lengths would drift.
  float secant_squared = 1 + tangent * tangent, cosine = rsqrtf(secant_squared);
  cosine += 0.5F * cosine * (1 - secant_squared * cosine * cosine);
  return {cosine, tangent * cosine};
}

// For sorting by counting. Equal values keep their order.
__device__ inline bool comes_before(float value, int index, float other, int other_index) {
  return index < other_index ? value <= other : value < other;
}

#endif
