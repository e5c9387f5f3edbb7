// The pyramid, the warp, and the order of the steps.
#include <utility>

#include "ceil_div.cuh"
#include "optical_flow.h"

template <typename T>
struct Plane {
  const T *data;
  int width, height;

  // The edges repeat.
  __device__ T at(int x, int y) const {
    return data[min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1)];
  }
};

static __device__ float mix(float a, float b, float share) { return a + share * (b - a); }
static __device__ float2 mix(float2 a, float2 b, float share) {
  return {mix(a.x, b.x, share), mix(a.y, b.y, share)};
}

// At (x, y) + offset. Adding the two as floats would lose the offset's low bits in a large picture.
template <typename T>
static __device__ T between(Plane<T> plane, int x, int y, float2 offset) {
  float2 whole = {floorf(offset.x), floorf(offset.y)};
  x += (int)whole.x, y += (int)whole.y;
  auto along = [&](int row) {
    return mix(plane.at(x, row), plane.at(x + 1, row), offset.x - whole.x);
  };
  return mix(along(y), along(y + 1), offset.y - whole.y);
}

template <typename Pixel>
static __global__ void for_each_pixel(int width, int height, Pixel pixel) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) pixel(x, y, y * width + x);
}

template <typename Pixel>
static cudaError_t launch(int width, int height, cudaStream_t stream, Pixel pixel) {
  dim3 threads(32, 8), blocks(ceil_div(width, 32), ceil_div(height, 8));
  for_each_pixel<<<blocks, threads, 0, stream>>>(width, height, pixel);
  return cudaGetLastError();
}

// Weights of 1 3 3 1 along each axis remove the detail that half as many pixels cannot hold.
struct Shrink {
  float *coarse;
  Plane<float> fine;

  __device__ void operator()(int x, int y, int i) const {
    const float weights[] = {1, 3, 3, 1};
    float sum = 0;
    for (int k = 0; k < 16; k++) {
      sum += weights[k % 4] * weights[k / 4] * fine.at(2 * x - 1 + k % 4, 2 * y - 1 + k / 4);
    }
    coarse[i] = sum / 64;
  }
};

struct Enlarge {
  float2 *fine;
  Plane<float2> coarse;

  __device__ void operator()(int x, int y, int i) const {
    float2 flow = between(coarse, x / 2, y / 2, {x % 2 ? 0.25F : -0.25F, y % 2 ? 0.25F : -0.25F});
    fine[i] = {2 * flow.x, 2 * flow.y};
  }
};

struct Linearize {
  float4 *terms;
  const float2 *flow;
  Plane<float> first, second;
  float smoothness;

  __device__ void operator()(int x, int y, int i) const {
    float2 move = flow[i];
    float4 term = {};  // A pixel that has left the picture asks nothing.
    if (move.x >= -x && move.x <= first.width - 1 - x && move.y >= -y &&
        move.y <= first.height - 1 - y) {
      auto both = [&](int x, int y) { return first.at(x, y) + between(second, x, y, move); };
      term.x = (both(x + 1, y) - both(x - 1, y)) / 4;
      term.y = (both(x, y + 1) - both(x, y - 1)) / 4;
      term.z = between(second, x, y, move) - first.at(x, y) - term.x * move.x - term.y * move.y;
    }
    term.w = 1 / (smoothness * smoothness + term.x * term.x + term.y * term.y);
    terms[i] = term;
  }
};

cudaError_t flow_shrink(float *coarse, const float *fine, int width, int height,
                        cudaStream_t stream) {
  return launch(flow_coarser(width), flow_coarser(height), stream,
                Shrink{coarse, {fine, width, height}});
}

cudaError_t flow_enlarge(float2 *fine, const float2 *coarse, int width, int height,
                         cudaStream_t stream) {
  return launch(width, height, stream,
                Enlarge{fine, {coarse, flow_coarser(width), flow_coarser(height)}});
}

cudaError_t flow_linearize(float4 *terms, const float2 *flow, FlowFrames frames, float smoothness,
                           cudaStream_t stream) {
  auto [first, second, width, height] = frames;
  return launch(
      width, height, stream,
      Linearize{terms, flow, {first, width, height}, {second, width, height}, smoothness});
}

namespace {

// All levels use these in turn. Each step reads `now` and writes `next`.
struct Work {
  float2 *now, *next, *spare;
  float4 *terms;
};

}  // namespace

// Leaves the flow in work.now. The coarser levels' pictures go to `pyramid`.
static cudaError_t solve_level(Work &work, FlowFrames frames, FlowSettings settings, float *pyramid,
                               cudaStream_t stream) {
  auto [first, second, width, height] = frames;
  cudaError_t error = cudaSuccess;
  if (flow_has_coarser(width, height)) {
    size_t pixels = (size_t)flow_coarser(width) * flow_coarser(height);
    FlowFrames coarse = {pyramid, pyramid + pixels, flow_coarser(width), flow_coarser(height)};
    error = flow_shrink(pyramid, first, width, height, stream);
    if (!error) error = flow_shrink(pyramid + pixels, second, width, height, stream);
    if (!error) error = solve_level(work, coarse, settings, pyramid + 2 * pixels, stream);
    if (!error) error = flow_enlarge(work.next, work.now, width, height, stream);
    std::swap(work.now, work.next);
  } else {
    error = cudaMemsetAsync(work.now, 0, sizeof *work.now * width * height, stream);
  }
  for (int warp = 0; warp < settings.warps && !error; warp++) {
    FlowRelaxation job = {work.next, work.spare, work.now,           work.terms,
                          width,     height,     settings.iterations};
    error = flow_linearize(work.terms, work.now, frames, settings.smoothness, stream);
    if (!error) error = flow_relax(job, stream);
    std::swap(work.now, work.next);
  }
  return error;
}

// Each coarser level has under a third of the pixels, so both pyramids fit one full picture.
size_t optical_flow_scratch_bytes(int width, int height) {
  return (sizeof(float4) + 2 * sizeof(float2) + sizeof(float)) * width * height;
}

cudaError_t optical_flow(float2 *flow, FlowFrames frames, FlowSettings settings, void *scratch,
                         cudaStream_t stream) {
  size_t pixels = (size_t)frames.width * frames.height;
  auto *terms = (float4 *)scratch;
  auto *flows = (float2 *)(terms + pixels);
  Work work = {flow, flows, flows + pixels, terms};
  cudaError_t error = solve_level(work, frames, settings, (float *)(flows + 2 * pixels), stream);
  if (error || work.now == flow) return error;
  return cudaMemcpyAsync(flow, work.now, pixels * sizeof *flow, cudaMemcpyDeviceToDevice, stream);
}
