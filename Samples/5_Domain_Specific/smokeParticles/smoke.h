// The launchers.
#ifndef SMOKE_H
#define SMOKE_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

// Particles push each other apart when nearer than a cell's width, so each need only look into the
// 27 cells round it. The grid stands on the floor; its outer cells take in all that lies beyond.
#define CELL (1.0F / 32)
enum { GRID_X = 224, GRID_Y = 128, GRID_Z = 128, CELLS = GRID_X * GRID_Y * GRID_Z };

#define DT (1.0F / 60)
#define DRAG 0.08F    // The share of the wind's velocity that a particle takes on in a step.
enum { LIFE = 300 };  // Steps. Then a particle starts again at its nozzle.

typedef struct {
  float3 position;
  int age;  // Negative while it waits to be born.
  float3 velocity;
} Particle;

typedef struct {
  int n;
  Particle *particles;
  int *first, *next;  // A list for each cell: its first particle, and each one's next, or -1.
  int *counts;        // Of each cell.
  float3 *pushes;     // The acceleration that each particle gets from its neighbours.
} Smoke;

cudaError_t build_grid(Smoke smoke, cudaStream_t stream);
// The push between two particles is stiffness x (CELL - distance), along the line between them.
cudaError_t collide(Smoke smoke, float stiffness, cudaStream_t stream);
cudaError_t advance(Smoke smoke, float time, cudaStream_t stream);
float3 wind_on_cpu(float3 position, float time);

// Sorts any number of keys in place, least first.
typedef unsigned long long SortKey;
cudaError_t sort_keys(SortKey *keys, int n, cudaStream_t stream);

// The camera: its place, its unit axes, and its focal length and frame in pixels.
typedef struct {
  float3 eye, right, up, forward;
  float focal;
  int width, height;
} Lens;

typedef struct {
  Smoke smoke;
  SortKey *order;  // After draw(): the bits of each depth above the particle's number, sorted.
  float4 *discs;   // Scratch space: two for each particle.
  Lens lens;
} Scene;

// The grid must be up to date, since its counts cast the shadows.
cudaError_t draw(uchar4 *pixels, Scene scene, cudaStream_t stream);
void draw_on_cpu(uchar4 *pixels, const int2 *at, int count, Scene scene);

#ifdef __cplusplus
}
#endif
#endif
