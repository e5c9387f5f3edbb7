// Draws the particles as soft discs, nearest first, in the shadows that they cast on each other.
#include <vector>

#include "smoke.h"
#include "vec3.cuh"

constexpr int SIDE = 32, THREADS = SIDE * SIDE;  // A block draws a square of pixels.

// Particles a cell, blended between the eight nearest cells.
SHARED_CODE float density(const int *counts, float3 p) {
  p = 1 / CELL * p + float3{GRID_X / 2 - 0.5F, -0.5F, GRID_Z / 2 - 0.5F};
  if (!(p.x > 1 && p.x < GRID_X - 2 && p.y > 0 && p.y < GRID_Y - 2 && p.z > 1 && p.z < GRID_Z - 2))
    return 0;
  int x = (int)p.x, y = (int)p.y, z = (int)p.z;
  float sum = 0;
  for (int c = 0; c < 4; c++) {
    const int *pair = counts + ((z + c / 2) * GRID_Y + y + c % 2) * GRID_X + x;
    float weight = (1 - fabsf(p.y - y - c % 2)) * (1 - fabsf(p.z - z - c / 2));
    sum += weight * (pair[0] + (p.x - x) * (pair[1] - pair[0]));
  }
  return sum;
}

// How much smoke lies between a point and the lamp.
SHARED_CODE float shadow(const Smoke &smoke, float3 p) {
  float sum = 0;
  for (int i = 1; i <= 64; i++)
    sum += density(smoke.counts, p + 1.3F * CELL * i * float3{-0.62F, 0.72F, 0.31F});
  return sum * 11000 / smoke.n;
}

// x, y and 1 / radius in pixels, and opacity. A particle swells and fades as it ages.
SHARED_CODE float4 disc_of(const Scene &scene, int i) {
  const Lens &lens = scene.lens;
  Particle p = scene.smoke.particles[i];
  float3 from_eye = p.position - lens.eye;
  float depth = dot(from_eye, lens.forward), scale = lens.focal / depth, old = (float)p.age / LIFE;
  if (p.age < 0 || !(depth > 0.1F)) return {-9, -9, 1, 0};
  float radius = 0.014F + 0.03F * old;
  float opacity = clamp01(4 / (radius * radius * scene.smoke.n)) * clamp01(2.5F * (1 - old));
  return {0.5F * lens.width + scale * dot(from_eye, lens.right),
          0.5F * lens.height - scale * dot(from_eye, lens.up), 1 / (scale * radius), opacity};
}

SHARED_CODE float4 colour_of(const Scene &scene, int i) {
  float3 dye = i % 3 == 0   ? float3{0.01F, 0.35F, 0.7F}
               : i % 3 == 1 ? float3{0.8F, 0.03F, 0.2F}
                            : float3{1, 0.3F, 0.02F};
  float smoke = shadow(scene.smoke, scene.smoke.particles[i].position), direct = expf(-smoke);
  // Light that has bounced about goes deeper, and takes on more of the dye.
  float3 c =
      (0.02F + 0.16F * expf(-0.25F * smoke)) * dye + 1.1F * direct * mix(dye, {1, 1, 1}, 0.07F);
  return {c.x, c.y, c.z, 0};
}

SHARED_CODE float cover(float4 disc, int2 at) {
  float dx = (at.x + 0.5F - disc.x) * disc.z, dy = (at.y + 0.5F - disc.y) * disc.z;
  float hill = fmaxf(1 - dx * dx - dy * dy, 0);
  return disc.w * hill * hill;
}

// A pixel holds its light so far, and in w how much still shows through.
SHARED_CODE void blend(float4 &pixel, float4 colour, float opacity) {
  float w = pixel.w * opacity;
  pixel = {pixel.x + w * colour.x, pixel.y + w * colour.y, pixel.z + w * colour.z, pixel.w - w};
}

// Behind the smoke is a pool of light on the floor.
SHARED_CODE uchar4 finish(float4 pixel, int2 at, const Scene &scene) {
  const Lens &lens = scene.lens;
  float3 ray = lens.focal * lens.forward + (at.x + 0.5F - 0.5F * lens.width) * lens.right -
               (at.y + 0.5F - 0.5F * lens.height) * lens.up;
  float3 behind = {0.007F, 0.008F, 0.014F};
  if (ray.y * lens.eye.y < 0) {
    float3 p = lens.eye - lens.eye.y / ray.y * ray;
    float pool = expf(-0.16F * dot(p, p));
    if (pool > 1e-4F)
      behind = behind +
               pool * (0.2F + expf(-0.6F * shadow(scene.smoke, p))) * float3{0.06F, 0.06F, 0.075F};
  }
  return to_pixel(float3{pixel.x, pixel.y, pixel.z} + pixel.w * behind);
}

// Floats that are not negative sort as their bits do.
static __global__ void make_keys(Scene scene) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= scene.smoke.n) return;
  float depth = dot(scene.smoke.particles[i].position - scene.lens.eye, scene.lens.forward);
  scene.order[i] = SortKey(__float_as_uint(fmaxf(depth, 0))) << 32 | i;
}

static __global__ void make_discs(Scene scene) {
  int rank = blockIdx.x * blockDim.x + threadIdx.x;
  if (rank >= scene.smoke.n) return;
  int i = (int)(scene.order[rank] & 0xFFFFFFFF);
  float4 disc = scene.discs[rank] = disc_of(scene, i);
  if (disc.w > 0) scene.discs[scene.smoke.n + rank] = colour_of(scene, i);
}

// The threads change jobs in turn. Each tests one disc against the block's square, and ballots
// record the hits in order; then each blends those hits into its own pixel.
static __global__ void __launch_bounds__(THREADS) draw_squares(uchar4 *pixels, Scene scene) {
  __shared__ float4 discs[THREADS], colours[THREADS];
  __shared__ unsigned hits[THREADS / 32];
  int me = threadIdx.x, n = scene.smoke.n, left = blockIdx.x * SIDE, top = blockIdx.y * SIDE;
  int2 at = {left + me % SIDE, top + me / SIDE};
  float4 pixel = {0, 0, 0, 1};
  for (int start = 0; start < n; start += THREADS) {
    float4 disc = start + me < n ? scene.discs[start + me] : float4{};
    float apart = fmaxf(fabsf(disc.x - left - SIDE / 2), fabsf(disc.y - top - SIDE / 2));
    bool hit = disc.w > 0 && (apart - SIDE / 2) * disc.z < 1;
    if (hit) discs[me] = disc, colours[me] = scene.discs[n + start + me];
    unsigned ballot = __ballot_sync(~0U, hit);
    if (me % 32 == 0) hits[me / 32] = ballot;
    if (!__syncthreads_or(hit)) continue;
    for (int word = 0; word < THREADS / 32; word++) {
      for (unsigned bits = hits[word]; bits; bits &= bits - 1) {
        int j = 32 * word + __ffs(bits) - 1;
        blend(pixel, colours[j], cover(discs[j], at));
      }
    }
    if (!__syncthreads_or(pixel.w > 1e-4F)) break;  // All the rest is hidden.
  }
  if (at.x >= scene.lens.width || at.y >= scene.lens.height) return;
  pixels[at.y * scene.lens.width + at.x] = finish(pixel, at, scene);
}

cudaError_t draw(uchar4 *pixels, Scene scene, cudaStream_t stream) {
  int blocks = (scene.smoke.n + 255) / 256;
  make_keys<<<blocks, 256, 0, stream>>>(scene);
  cudaError_t error = sort_keys(scene.order, scene.smoke.n, stream);
  if (error != cudaSuccess) return error;
  make_discs<<<blocks, 256, 0, stream>>>(scene);
  dim3 grid((scene.lens.width + SIDE - 1) / SIDE, (scene.lens.height + SIDE - 1) / SIDE);
  draw_squares<<<grid, THREADS, 0, stream>>>(pixels, scene);
  return cudaGetLastError();
}

void draw_on_cpu(uchar4 *pixels, const int2 *at, int count, Scene scene) {
  std::vector<float4> sums(count, {0, 0, 0, 1});
  for (int rank = 0; rank < scene.smoke.n; rank++) {
    int i = (int)(scene.order[rank] & 0xFFFFFFFF);
    float4 disc = disc_of(scene, i);
    for (int p = 0; p < count && disc.w > 0; p++) {
      if (fabsf(at[p].x + 0.5F - disc.x) * disc.z >= 1) continue;
      float opacity = cover(disc, at[p]);
      if (opacity > 0) blend(sums[p], colour_of(scene, i), opacity);
    }
  }
  for (int p = 0; p < count; p++) pixels[p] = finish(sums[p], at[p], scene);
}
