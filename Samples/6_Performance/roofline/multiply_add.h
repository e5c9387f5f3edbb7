// The launchers. Each reads n values, does x = x * factor + addend `rounds` times to each, and
// writes them.
#ifndef MULTIPLY_ADD_H
#define MULTIPLY_ADD_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t multiply_add_floats(float *out, const float *in, size_t n, int rounds, float factor,
                                float addend, cudaStream_t stream);
cudaError_t multiply_add_doubles(double *out, const double *in, size_t n, int rounds, double factor,
                                 double addend, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
