// Horn and Schunck's optical flow. Arrays are in GPU memory, row after row with no padding. Sides
// are from 1 to 32768, and grey levels from 0 to 255.
#ifndef OPTICAL_FLOW_H
#define OPTICAL_FLOW_H

#include <cuda_runtime.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  const float *first, *second;
  int width, height;
} FlowFrames;

typedef struct {
  float smoothness;  // In grey levels, and above 0. More gives a smoother flow.
  int warps;         // At each level of the pyramid.
  int iterations;    // After each warp.
} FlowSettings;

// The one to copy: first(x, y) is found again in `second` at (x, y) + flow(x, y). The scratch is
// aligned to 16 bytes, and may hold anything.
size_t optical_flow_scratch_bytes(int width, int height);
cudaError_t optical_flow(float2 *flow, FlowFrames frames, FlowSettings settings, void *scratch,
                         cudaStream_t stream);

// Its steps. A level of the pyramid has a coarser one while both sides are at least this long.
enum { FLOW_LEAST_SIDE = 16 };
static inline bool flow_has_coarser(int width, int height) {
  return width >= FLOW_LEAST_SIDE && height >= FLOW_LEAST_SIDE;
}
static inline int flow_coarser(int side) { return (side + 1) / 2; }

// In both, width and height are those of the finer level.
cudaError_t flow_shrink(float *coarse, const float *fine, int width, int height,
                        cudaStream_t stream);
cudaError_t flow_enlarge(float2 *fine, const float2 *coarse, int width, int height,
                         cudaStream_t stream);

// Near the present flow, a pixel's brightness asks that x u + y v + z = 0. w is the inverse of
// smoothness^2 + x^2 + y^2.
cudaError_t flow_linearize(float4 *terms, const float2 *flow, FlowFrames frames, float smoothness,
                           cudaStream_t stream);

// Jacobi iterations from `from`, which is left as it is. `spare` is a third array of that size.
typedef struct {
  float2 *to, *spare;
  const float2 *from;
  const float4 *terms;
  int width, height, iterations;
} FlowRelaxation;
cudaError_t flow_relax_by_launches(FlowRelaxation job, cudaStream_t stream);
cudaError_t flow_relax(FlowRelaxation job, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
