// Draws each body as a sharp point in a soft glow. Light adds up, so the order does not matter.
#include <math.h>

#include <vector>

#include "nbody.h"

struct Star {
  float x, y, radius;  // In pixels. The radius is 0 if there is nothing to draw.
  float flux;
};

template <typename Real>
static __host__ __device__ Star project(const Real *body, float3 colour, Lens lens) {
  float3 p = {float(body[0]) - lens.eye.x, float(body[1]) - lens.eye.y,
              float(body[2]) - lens.eye.z};
  auto along = [p](float3 axis) { return p.x * axis.x + p.y * axis.y + p.z * axis.z; };
  float depth = along(lens.forward), scale = lens.focal / depth;
  if (!(depth > 0.05F) || colour.x == 0) return {};
  return {0.5F * lens.width + scale * along(lens.right),
          0.5F * lens.height - scale * along(lens.up), fminf(fmaxf(0.09F * scale, 2), 32),
          scale * scale};
}

// A smooth hill, whose volume is the same for any radius.
static __host__ __device__ float hill(float square, float radius) {
  float h = fmaxf(1 - square / (radius * radius), 0);
  return h * h * h / (radius * radius);
}

static __host__ __device__ float light_at(Star star, int x, int y) {
  float dx = x + 0.5F - star.x, dy = y + 0.5F - star.y, square = dx * dx + dy * dy;
  return star.flux * (0.62F * hill(square, star.radius) + 0.38F * hill(square, 1.5F));
}

// A logarithm keeps both the cores and the faint tails in view, as in astronomers' pictures.
static __host__ __device__ uchar4 develop(float r, float g, float b) {
  float sum = r + g + b + 1e-6F, gain = 0.7F * log1pf(sum) / sum;
  float glare = 0.12F * log1pf(sum * sum / 400);  // The brightest places turn white.
  auto to_byte = [glare](float c) { return (unsigned char)(255 * tanhf(c + glare) + 0.5F); };
  return {to_byte(gain * r + 0.01F), to_byte(gain * g + 0.012F), to_byte(gain * b + 0.03F), 255};
}

// A warp for each body, with its lanes along a row of pixels.
template <typename Real>
static __global__ void expose(float *film, System system, const float3 *colours, Lens lens) {
  int i = blockIdx.x * blockDim.y + threadIdx.y, plane = lens.width * lens.height;
  if (i >= system.n) return;
  float3 colour = colours[i];
  Star star = project((const Real *)system.bodies + 4 * i, colour, lens);
  float left = fmaxf(star.x - star.radius, 0), right = fminf(star.x + star.radius, lens.width);
  float top = fmaxf(star.y - star.radius, 0), bottom = fminf(star.y + star.radius, lens.height);
  if (left >= right || top >= bottom) return;
  for (int y = (int)top; y < bottom; y++) {
    for (int x = (int)left + threadIdx.x; x < right; x += blockDim.x) {
      float light = light_at(star, x, y), *pixel = film + y * lens.width + x;
      if (light == 0) continue;
      atomicAdd(pixel, light * colour.x);
      atomicAdd(pixel + plane, light * colour.y);
      atomicAdd(pixel + 2 * plane, light * colour.z);
    }
  }
}

static __global__ void develop_film(uchar4 *pixels, const float *film, int plane) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < plane) pixels[i] = develop(film[i], film[i + plane], film[i + 2 * plane]);
}

cudaError_t draw(uchar4 *pixels, float *film, System system, const float3 *colours, Lens lens,
                 cudaStream_t stream) {
  int plane = lens.width * lens.height;
  cudaError_t error = cudaMemsetAsync(film, 0, 3 * sizeof *film * plane, stream);
  if (error != cudaSuccess) return error;
  auto kernel = system.fp64 ? expose<double> : expose<float>;
  kernel<<<(system.n + 7) / 8, dim3(32, 8), 0, stream>>>(film, system, colours, lens);
  develop_film<<<(plane + 255) / 256, 256, 0, stream>>>(pixels, film, plane);
  return cudaGetLastError();
}

// The GPU scatters each star over its pixels; the CPU gathers each pixel from all the stars.
void draw_on_cpu(uchar4 *pixels, const int2 *at, int count, const double *bodies, int n,
                 const float3 *colours, Lens lens) {
  std::vector<Star> stars(n);
  for (int i = 0; i < n; i++) stars[i] = project(bodies + 4 * i, colours[i], lens);
  for (int p = 0; p < count; p++) {
    float3 sum = {};
    for (int i = 0; i < n; i++) {
      float apart = fabsf(at[p].x + 0.5F - stars[i].x) + fabsf(at[p].y + 0.5F - stars[i].y);
      if (apart >= 2 * stars[i].radius) continue;
      float light = light_at(stars[i], at[p].x, at[p].y);
      sum = {sum.x + light * colours[i].x, sum.y + light * colours[i].y,
             sum.z + light * colours[i].z};
    }
    pixels[p] = develop(sum.x, sum.y, sum.z);
  }
}
