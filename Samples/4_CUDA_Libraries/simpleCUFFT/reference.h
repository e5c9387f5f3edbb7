// The discrete Fourier transform on the CPU, in double precision, for any length.
#ifndef REFERENCE_H
#define REFERENCE_H

#include <stddef.h>

// Transforms `batch` signals of n values, each value `parts` floats: 1 if real, 2 if complex.
// Returns the first `bins` values of each spectrum, as real and imaginary parts by turns.
double *reference_spectra(const float *signals, size_t parts, size_t n, size_t batch, size_t bins);

#endif
