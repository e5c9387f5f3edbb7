// A small rasteriser: finds the nearest triangle at 2 x 2 points in each pixel, then shades those.
#include <string.h>

#include <vector>

#include "shape.cuh"

typedef unsigned long long Hit;  // The bits of a depth above a triangle's number: less is nearer.
constexpr Hit NOTHING = ~0ULL;

SHARED_CODE float3 cross(float3 a, float3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Twice the area of (a, b, point). Swapping a and b negates it exactly, so that no point falls
// between two triangles: the products are exact in double.
SHARED_CODE float side(float3 a, float3 b, int x, int y) {
  return (float)((double)(a.y - y) * (b.x - x) - (double)(a.x - x) * (b.y - y));
}

SHARED_CODE void rasterise(Hit *nearest, const Scene &scene, int triangle) {
  const Lens &lens = scene.lens;
  float3 v[3];  // On the grid of points, and 1 / depth.
  for (int i = 0; i < 3; i++) {
    float3 p = scene.vertices[3 * triangle + i] - lens.eye;
    float depth = dot(p, lens.forward), scale = 2 * lens.focal / depth;
    if (!(depth > 0.05F)) return;
    v[i] = {lens.width - 0.5F + scale * dot(p, lens.right),
            lens.height - 0.5F - scale * dot(p, lens.up), 1 / depth};
  }
  int left = (int)fmaxf(ceilf(fminf(v[0].x, fminf(v[1].x, v[2].x))), 0);
  int top = (int)fmaxf(ceilf(fminf(v[0].y, fminf(v[1].y, v[2].y))), 0);
  float right = fminf(fmaxf(v[0].x, fmaxf(v[1].x, v[2].x)), 2 * lens.width - 1);
  float bottom = fminf(fmaxf(v[0].y, fmaxf(v[1].y, v[2].y)), 2 * lens.height - 1);
  for (int y = top; y <= bottom; y++) {
    for (int x = left; x <= right; x++) {
      float a = side(v[1], v[2], x, y), b = side(v[2], v[0], x, y), c = side(v[0], v[1], x, y);
      if (a < 0 || b < 0 || c < 0 || a + b + c == 0) continue;  // Back faces fail here too.
      float depth = (a + b + c) / (a * v[0].z + b * v[1].z + c * v[2].z);
      unsigned bits;
      memcpy(&bits, &depth, sizeof bits);
      Hit hit = Hit(bits) << 32 | triangle, *place = nearest + y * 2 * lens.width + x;
#ifdef __CUDA_ARCH__
      atomicMin(place, hit);
#else
      if (hit < *place) *place = hit;
#endif
    }
  }
}

// How much light comes from a direction: the field says how near the way there passes the shape.
SHARED_CODE float openness(Shape shape, float3 p, float3 towards) {
  float open = 1, t = 0.02F;
  for (int i = 0; i < 28 && open > 0 && t < 1.2F; i++) {
    float room = field_at(shape, p + t * towards);
    open = fminf(open, clamp01(0.4F + 5 * room / t));
    t += 0.012F + 0.6F * fabsf(room);
  }
  return open * open * (3 - 2 * open);
}

SHARED_CODE float3 trace(const Scene &scene, Hit hit, int x, int y) {
  const Lens &lens = scene.lens;
  float3 ray = lens.forward +
               0.5F / lens.focal *
                   ((x + 0.5F - lens.width) * lens.right - (y + 0.5F - lens.height) * lens.up);
  if (hit == NOTHING) return expf(-4 * (dot(ray, ray) - 1)) * float3{0.028F, 0.036F, 0.058F};
  unsigned bits = unsigned(hit >> 32);
  float depth;
  memcpy(&depth, &bits, sizeof depth);
  float3 p = lens.eye + depth * ray;

  auto slope = [&](float3 e) {
    return field_at(scene.shape, p + e) - field_at(scene.shape, p - e);
  };
  const float3 *v = scene.vertices + 3 * (hit & 0xFFFFFFFF);
  float3 normal = unit(
      scene.faceted ? cross(v[1] - v[0], v[2] - v[0])
                    : float3{slope({0.002F, 0, 0}), slope({0, 0.002F, 0}), slope({0, 0, 0.002F})});
  // Each of the two mazes has its own glaze, and the rim between them is ivory.
  float radius = sqrtf(dot(p, p));
  float3 paint = mix({0.01F, 0.3F, 0.4F}, {0.85F, 0.17F, 0.025F},
                     clamp01(0.5F + 40 * gyroid(p, scene.shape.time)));
  paint = mix(paint, {0.85F, 0.76F, 0.6F}, clamp01(120 * (radius - 0.933F)));

  float3 lamp = unit(0.8F * lens.up - 0.65F * lens.right - 0.7F * lens.forward), view = unit(ray);
  float sun = clamp01(dot(normal, lamp)) * openness(scene.shape, p + 0.01F * normal, lamp);
  float ambient = radius * radius * radius * radius * (0.2F + 0.1F * normal.y);
  float edge = 1 - clamp01(-dot(normal, view)), rim = 0.9F * ambient * edge * edge * edge;
  float gloss = 1.2F * sun * expf(160 * (dot(normal, unit(lamp - view)) - 1));
  return (ambient + 0.85F * sun) * paint +
         float3{gloss + 0.6F * rim, gloss + 0.8F * rim, gloss + rim};
}

SHARED_CODE uchar4 shade(int2 at, const Hit *nearest, const Scene &scene) {
  float3 sum = {};
  for (int i = 0; i < 4; i++) {
    int x = 2 * at.x + i % 2, y = 2 * at.y + i / 2;
    sum = sum + trace(scene, nearest[y * 2 * scene.lens.width + x], x, y);
  }
  return to_pixel(0.25F * sum);
}

// The triangles are a few pixels each, so one thread draws a whole one.
static __global__ void draw_triangles(Hit *nearest, Scene scene) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < scene.triangles) rasterise(nearest, scene, i);
}

static __global__ void draw_pixels(uchar4 *pixels, const Hit *nearest, Scene scene) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= scene.lens.width || y >= scene.lens.height) return;
  pixels[y * scene.lens.width + x] = shade({x, y}, nearest, scene);
}

cudaError_t draw(uchar4 *pixels, Hit *nearest, Scene scene, cudaStream_t stream) {
  int width = scene.lens.width, height = scene.lens.height;
  cudaError_t error = cudaMemsetAsync(nearest, 0xFF, 4 * sizeof(Hit) * width * height, stream);
  if (error != cudaSuccess) return error;
  draw_triangles<<<scene.triangles / 128 + 1, 128, 0, stream>>>(nearest, scene);
  dim3 grid((width + 15) / 16, (height + 7) / 8);
  draw_pixels<<<grid, dim3(16, 8), 0, stream>>>(pixels, nearest, scene);
  return cudaGetLastError();
}

void draw_on_cpu(uchar4 *pixels, const int2 *at, int count, Scene scene) {
  std::vector<Hit> nearest(4 * (size_t)scene.lens.width * scene.lens.height, NOTHING);
  for (int i = 0; i < scene.triangles; i++) rasterise(nearest.data(), scene, i);
  for (int i = 0; i < count; i++) pixels[i] = shade(at[i], nearest.data(), scene);
}
