// The launcher.
#ifndef GLOW_H
#define GLOW_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  GLOW_RADIUS = 24,     // A pixel d away on an axis has the weight GLOW_RADIUS - |d| on that axis.
  GLOW_THRESHOLD = 160  // Only what a channel has above this glows.
};

// out = in + strength * the blur of in's bright part, up to 255. Both surfaces hold uchar4.
// The strength is 0 to 50.
cudaError_t add_glow(cudaSurfaceObject_t out, cudaSurfaceObject_t in, int width, int height,
                     int strength, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
