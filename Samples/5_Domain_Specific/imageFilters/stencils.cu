// Filters in which a thread makes one pixel from its neighbours. The threads of a block read
// nearly the same pixels, and the L1 cache serves them without any code of ours.
#include "filters.h"

// A thread's pixel, and its way to the neighbours.
struct Here {
  int x, y, width, height;
  __device__ Here(int w, int h)
      : x(blockIdx.x * blockDim.x + threadIdx.x),
        y(blockIdx.y * blockDim.y + threadIdx.y),
        width(w),
        height(h) {}
  __device__ bool outside() const { return x >= width || y >= height; }
  __device__ int at(int dx = 0, int dy = 0) const {
    return min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1);
  }
};

struct Sum {
  float r = 0, g = 0, b = 0;
  template <typename Pixel>
  __device__ void add(Pixel p, float weight = 1) {
    r += weight * p.x, g += weight * p.y, b += weight * p.z;
  }
  __device__ uchar4 over(float total, unsigned char alpha) const {
    auto byte = [=](float value) { return fminf(value / total + 0.5f, 255); };
    return make_uchar4(byte(r), byte(g), byte(b), alpha);
  }
};

// A box is separable: sums along rows, then sums of those, read 2n pixels in place of n * n.
__global__ void box_rows(ushort4 *sums, const uchar4 *in, int width, int height, int radius) {
  Here here(width, height);
  if (here.outside()) return;
  Sum sum;
  for (int dx = -radius; dx <= radius; dx++) sum.add(in[here.at(dx, 0)]);
  sums[here.at()] = make_ushort4(sum.r, sum.g, sum.b, in[here.at()].w);
}

__global__ void box_columns(uchar4 *out, const ushort4 *sums, int width, int height, int radius) {
  Here here(width, height);
  if (here.outside()) return;
  Sum sum;
  for (int dy = -radius; dy <= radius; dy++) sum.add(sums[here.at(0, dy)]);
  out[here.at()] = sum.over((2 * radius + 1) * (2 * radius + 1), sums[here.at()].w);
}

// Each derivative is a difference along its axis, smoothed by 1 2 1 across it.
__global__ void sobel(uchar4 *out, const uchar4 *in, int width, int height) {
  Here here(width, height);
  if (here.outside()) return;
  Sum x, y;
  for (int dy = -1; dy <= 1; dy++) {
    for (int dx = -1; dx <= 1; dx++) {
      uchar4 p = in[here.at(dx, dy)];
      x.add(p, dx * (2 - abs(dy)));
      y.add(p, dy * (2 - abs(dx)));
    }
  }
  Sum length{hypotf(x.r, y.r), hypotf(x.g, y.g), hypotf(x.b, y.b)};
  out[here.at()] = length.over(1, in[here.at()].w);
}

// The weights depend on the pixels, so this one is not separable. The two Gaussians share one exp.
__global__ void bilateral(uchar4 *out, const uchar4 *in, int width, int height, int radius,
                          float range) {
  Here here(width, height);
  if (here.outside()) return;
  uchar4 centre = in[here.at()];
  float by_place = -2.0f / (radius * radius), by_colour = -0.5f / (range * range), total = 0;
  Sum sum;
  for (int dy = -radius; dy <= radius; dy++) {
    for (int dx = -radius; dx <= radius; dx++) {
      uchar4 p = in[here.at(dx, dy)];
      int r = p.x - centre.x, g = p.y - centre.y, b = p.z - centre.z;
      float weight = __expf(by_place * (dx * dx + dy * dy) + by_colour * (r * r + g * g + b * b));
      sum.add(p, weight);
      total += weight;
    }
  }
  out[here.at()] = sum.over(total, centre.w);
}

static const dim3 BLOCK(32, 8);
static dim3 grid(int width, int height) { return dim3((width + 31) / 32, (height + 7) / 8); }

cudaError_t box_filter(uchar4 *out, const uchar4 *in, ushort4 *scratch, int width, int height,
                       int radius, cudaStream_t stream) {
  box_rows<<<grid(width, height), BLOCK, 0, stream>>>(scratch, in, width, height, radius);
  box_columns<<<grid(width, height), BLOCK, 0, stream>>>(out, scratch, width, height, radius);
  return cudaGetLastError();
}

cudaError_t sobel_filter(uchar4 *out, const uchar4 *in, int width, int height,
                         cudaStream_t stream) {
  sobel<<<grid(width, height), BLOCK, 0, stream>>>(out, in, width, height);
  return cudaGetLastError();
}

cudaError_t bilateral_filter(uchar4 *out, const uchar4 *in, int width, int height, int radius,
                             float range, cudaStream_t stream) {
  bilateral<<<grid(width, height), BLOCK, 0, stream>>>(out, in, width, height, radius, range);
  return cudaGetLastError();
}
