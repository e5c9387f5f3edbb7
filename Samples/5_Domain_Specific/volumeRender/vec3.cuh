// Arithmetic on float3, for points and colours, on the GPU and the CPU alike.
#ifndef VEC3_CUH
#define VEC3_CUH

#include <cuda_runtime.h>
#include <math.h>

#define SHARED_CODE __host__ __device__ inline

SHARED_CODE float3 operator+(float3 a, float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
SHARED_CODE float3 operator-(float3 a, float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
SHARED_CODE float3 operator*(float s, float3 a) { return {s * a.x, s * a.y, s * a.z}; }
SHARED_CODE float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
SHARED_CODE float3 unit(float3 a) { return 1 / sqrtf(dot(a, a) + 1e-30F) * a; }
SHARED_CODE float3 mix(float3 a, float3 b, float t) { return a + t * (b - a); }
SHARED_CODE float clamp01(float x) { return fminf(fmaxf(x, 0), 1); }

// Squeezes light of any strength into a byte, with a film's S-curve and a display's gamma.
SHARED_CODE unsigned char to_byte(float light) {
  float film = light * (2.5F * light + 0.03F) / (light * (2.4F * light + 0.6F) + 0.14F);
  return (unsigned char)(255 * powf(clamp01(film), 1 / 2.2F) + 0.5F);
}
SHARED_CODE uchar4 to_pixel(float3 c) { return {to_byte(c.x), to_byte(c.y), to_byte(c.z), 255}; }

#endif
