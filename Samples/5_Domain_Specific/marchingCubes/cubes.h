// The launchers. A grid of n points a side, x fastest, spans the cube from -1 to 1.
#ifndef CUBES_H
#define CUBES_H

#include <cuda_runtime.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The triangles for one of the 256 ways in which a cube's corners can be inside or outside.
// Bits 0, 1 and 2 of a corner are its x, y and z. An edge is its lower corner plus 8 x its axis.
typedef struct {
  uint8_t triangles, edges[15];
} Case;
void make_cases(Case cases[256]);

typedef enum { SHAPE_GYROID, SHAPE_TORUS } ShapeKind;
typedef struct {
  ShapeKind kind;
  float time;
} Shape;
#define TORUS_RING 0.62
#define TORUS_TUBE 0.27

// A count of cubes that hold triangles in the high half, and of triangles in the low half, so that
// one scan adds up both.
typedef unsigned long long Tally;

// Replaces each of `count` values by the sum of those before it. `scratch` has count / 128 + 4.
cudaError_t scan(Tally *values, int count, Tally *scratch, cudaStream_t stream);

typedef struct {
  int n;
  const Case *cases;
  float *field;    // n^3 values, negative inside.
  Tally *tallies;  // n^3 + 1. After the scan, the last is the total.
  int *active;     // Up to n^3: the cubes that hold triangles.
} Grid;

// Samples the shape, and writes each cube's tally.
cudaError_t classify(Grid grid, Shape shape, cudaStream_t stream);
// After the scan: writes three vertices a triangle, anticlockwise from outside.
cudaError_t emit(float3 *vertices, Grid grid, int active_cubes, cudaStream_t stream);

// The camera: its place, its unit axes, and its focal length and frame in pixels.
typedef struct {
  float3 eye, right, up, forward;
  float focal;
  int width, height;
} Lens;

typedef struct {
  const float3 *vertices;
  int triangles;
  Shape shape;
  int faceted;  // Shade with each triangle's own normal.
  Lens lens;
} Scene;

// `nearest` is scratch space: four values a pixel.
cudaError_t draw(uchar4 *pixels, unsigned long long *nearest, Scene scene, cudaStream_t stream);
void draw_on_cpu(uchar4 *pixels, const int2 *at, int count, Scene scene);

#ifdef __cplusplus
}
#endif
#endif
