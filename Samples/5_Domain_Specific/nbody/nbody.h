// The launchers. Arrays hold floats, or doubles where `fp64` is set.
#ifndef NBODY_H
#define NBODY_H

#include <cuda_runtime.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Gravity goes as 1 / (r^2 + SOFTENING^2), so that close bodies, and a body and itself, are safe.
#define SOFTENING 0.04

typedef struct {
  void *bodies;                      // x, y, z and mass of each.
  void *velocities, *accelerations;  // x, y and z of each.
  int n;                             // At most MAX_BODIES.
  bool fp64;
} System;
enum { MAX_BODIES = 1 << 24 };

// Each writes the accelerations of the bodies from `first` to before `end`, which is above `first`.
typedef cudaError_t Forces(System system, int first, int end, cudaStream_t stream);
Forces forces_naive, forces_tiled, forces_blocked, forces_factored;

// Changes the velocities by `kick` x acceleration, and then the positions by `drift` x velocity.
cudaError_t move_bodies(System system, double kick, double drift, cudaStream_t stream);

// The camera: its place, its unit axes, and its focal length and frame in pixels.
typedef struct {
  float3 eye, right, up, forward;
  float focal;
  int width, height;
} Lens;

// `colours` has the light of each body. `film` is scratch space: three floats a pixel.
cudaError_t draw(uchar4 *pixels, float *film, System system, const float3 *colours, Lens lens,
                 cudaStream_t stream);
void draw_on_cpu(uchar4 *pixels, const int2 *at, int count, const double *bodies, int n,
                 const float3 *colours, Lens lens);

#ifdef __cplusplus
}
#endif
#endif
