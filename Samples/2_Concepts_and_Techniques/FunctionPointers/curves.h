// Tone curves, which map a brightness from 0 to 1 to another, and a kernel that chains them.
#ifndef CURVES_H
#define CURVES_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { INVERT, DARKEN, BRIGHTEN, POSTERIZE, CURVES } CurveName;
enum { MAX_STEPS = 16 };

// The address of a function on the GPU. The host may keep it and pass it on, but not call it.
typedef float (*Curve)(float);

typedef struct {
  Curve steps[MAX_STEPS];
  int count;
} Chain;

// Fetches the curves' addresses on the current GPU, in the order of CurveName.
cudaError_t get_curves(Curve curves[CURVES]);

// Clamps each of n pixels to the range 0 to 1, and passes it through the chain.
cudaError_t apply_curves(float *out, const float *in, size_t n, Chain chain, cudaStream_t stream);

#ifdef __CUDACC__
__device__ float clamp_brightness(float x);  // Defined in one file, and called from the other.
#endif

#ifdef __cplusplus
}
#endif
#endif
