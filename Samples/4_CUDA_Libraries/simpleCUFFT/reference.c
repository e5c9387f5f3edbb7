// Bluestein's method. Since 2kt = k^2 + t^2 - (k - t)^2, a transform of any length is a convolution
// with a chirp, and that can be done with transforms whose length is a power of two.
#include "reference.h"

#include <cuComplex.h>
#include <math.h>

#include "buffers.h"

typedef cuDoubleComplex Complex;

static Complex clockwise(size_t steps, size_t steps_in_a_turn) {
  double angle = -2 * acos(-1) * (double)steps / (double)steps_in_a_turn;
  return make_cuDoubleComplex(cos(angle), sin(angle));
}

// Transforms n values that lie `stride` apart, from the transforms of the even and the odd ones.
static void fft(Complex *out, const Complex *in, size_t n, size_t stride, const Complex *roots) {
  if (n == 1) {
    *out = *in;
    return;
  }
  fft(out, in, n / 2, 2 * stride, roots);
  fft(out + n / 2, in + stride, n / 2, 2 * stride, roots);
  for (size_t k = 0; k < n / 2; k++) {
    Complex even = out[k], odd = cuCmul(out[n / 2 + k], roots[k * stride]);
    out[k] = cuCadd(even, odd);
    out[n / 2 + k] = cuCsub(even, odd);
  }
}

double *reference_spectra(const float *signals, size_t parts, size_t n, size_t batch, size_t bins) {
  size_t m = 1;
  while (m < 2 * n) m *= 2;
  Complex *roots = host_alloc(4 * m + n, sizeof *roots), *filter = roots + m;
  Complex *a = filter + m, *b = a + m, *chirp = b + m;
  for (size_t k = 0; k < m / 2; k++) roots[k] = clockwise(k, m);
  for (size_t t = 0; t < n; t++) {
    chirp[t] = clockwise(t * t % (2 * n), 2 * n);
    a[t] = a[(m - t) % m] = cuConj(chirp[t]);
  }
  fft(filter, a, m, 1, roots);

  double *spectra = host_alloc(2 * bins * batch, sizeof *spectra), *next = spectra;
  for (size_t signal = 0; signal < batch; signal++) {
    for (size_t t = 0; t < n; t++, signals += parts) {
      a[t] = cuCmul(make_cuDoubleComplex(signals[0], parts == 2 ? signals[1] : 0), chirp[t]);
    }
    for (size_t t = n; t < m; t++) a[t] = make_cuDoubleComplex(0, 0);
    fft(b, a, m, 1, roots);
    for (size_t k = 0; k < m; k++) b[k] = cuCmul(b[k], filter[k]);
    fft(a, b, m, 1, roots);  // A second forward transform is the inverse, backwards and times m.
    for (size_t k = 0; k < bins; k++) {
      Complex value = cuCmul(a[(m - k) % m], chirp[k]);
      *next++ = value.x / (double)m;
      *next++ = value.y / (double)m;
    }
  }
  release(roots);
  return spectra;
}
