// One dot product a warp, for any format. Values go in twos, as the hardware handles them.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "dot.h"

// Widening loses nothing: every value of the small formats is also a float.
static __device__ float2 widen(float2 two) { return two; }
static __device__ float2 widen(__half2 two) { return __half22float2(two); }
static __device__ float2 widen(__nv_bfloat162 two) { return {__low2float(two), __high2float(two)}; }
static __device__ float2 widen(__nv_fp8x2_e4m3 two) { return float2(two); }

static __device__ void narrow(float2 *to, float2 two) { *to = two; }
static __device__ void narrow(__half2 *to, float2 two) { *to = __float22half2_rn(two); }
static __device__ void narrow(__nv_bfloat162 *to, float2 two) {
  *to = __floats2bfloat162_rn(two.x, two.y);
}
static __device__ void narrow(__nv_fp8x2_e4m3 *to, float2 two) { *to = __nv_fp8x2_e4m3(two); }

// The usual choice: store small, and add up in fp32.
template <typename Two>
static __device__ float2 multiply_add(Two a, Two b, float2 sum) {
  return {fmaf(widen(a).x, widen(b).x, sum.x), fmaf(widen(a).y, widen(b).y, sum.y)};
}

// One instruction for both, and no conversions; but the running sum is rounded to fp16 each time.
static __device__ __half2 multiply_add(__half2 a, __half2 b, __half2 sum) {
  return __hfma2(a, b, sum);
}

// Loads of 16 bytes keep memory busy, whatever the size of a value.
template <typename Two>
struct alignas(16) Pack {
  Two twos[16 / sizeof(Two)];
};

template <typename Two, typename Sum>
static __global__ void dot(float *out, const void *stored, size_t count) {
  constexpr unsigned PACKS = LENGTH / 2 * sizeof(Two) / sizeof(Pack<Two>);
  size_t i = (size_t)blockIdx.x * blockDim.y + threadIdx.y;
  if (i >= count) return;  // The whole warp leaves together.
  const Pack<Two> *packs = static_cast<const Pack<Two> *>(stored) + 2 * i * PACKS + threadIdx.x;

  Sum sum;
  narrow(&sum, {0, 0});
#pragma unroll
  for (unsigned p = 0; p < PACKS; p += 32) {
    Pack<Two> a = packs[p], b = packs[PACKS + p];
#pragma unroll
    for (unsigned k = 0; k < 16 / sizeof(Two); k++) sum = multiply_add(a.twos[k], b.twos[k], sum);
  }
  float total = widen(sum).x + widen(sum).y;
  for (int distance = 16; distance > 0; distance /= 2)
    total += __shfl_down_sync(~0U, total, distance);
  if (threadIdx.x == 0) out[i] = total;
}

template <typename Two>
static __global__ void fill(void *stored, size_t n, const float *source, size_t period) {
  size_t i = 2 * ((size_t)blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n)
    narrow(static_cast<Two *>(stored) + i / 2, {source[i % period], source[i % period + 1]});
}

cudaError_t convert(void *stored, Format format, size_t n, const float *source, size_t period,
                    cudaStream_t stream) {
  decltype(&fill<float2>) kernels[FORMATS] = {fill<float2>, fill<__half2>, fill<__nv_bfloat162>,
                                              fill<__nv_fp8x2_e4m3>, fill<__half2>};
  kernels[format]<<<(n / 2 + 255) / 256, 256, 0, stream>>>(stored, n, source, period);
  return cudaGetLastError();
}

cudaError_t dot_products(float *out, const void *stored, Format format, size_t count,
                         cudaStream_t stream) {
  decltype(&dot<float2, float2>) kernels[FORMATS] = {
      dot<float2, float2>, dot<__half2, float2>, dot<__nv_bfloat162, float2>,
      dot<__nv_fp8x2_e4m3, float2>, dot<__half2, __half2>};
  kernels[format]<<<(count + 7) / 8, dim3(32, 8), 0, stream>>>(out, stored, count);
  return cudaGetLastError();
}
