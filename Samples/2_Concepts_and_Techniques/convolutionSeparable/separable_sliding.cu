// The third and fourth rungs: a thread walks down four columns, and keeps their accumulators in
// registers: one for each output row that is under way.
#include <cuda_pipeline_primitives.h>

#include "alignment.cuh"
#include "ceil_div.cuh"
#include "resident_blocks.cuh"
#include "separable.h"

constexpr int RADIUS = SEPARABLE_RADIUS, TAPS = SEPARABLE_TAPS;
constexpr int THREADS = 128, STAGES = 8;  // A stage holds one row of a block's columns.
constexpr int SHORTEST_STRIP = 16, LONGEST_STRIP = 256, ENOUGH_BLOCKS_PER_SM = 8;
constexpr int HALO = ceil_div(RADIUS, 4);  // In float4s, as are all widths here.
static_assert(STAGES >= 2, "one stage is read while others fill");
static_assert(2 * HALO <= THREADS, "a thread fetches one float4 of the halo at most");

namespace {

// Each input row adds its share to the TAPS output rows that it touches, and completes the oldest.
// A multiply-add may write to another register than it reads, so the accumulators move along for
// free.
struct Window {
  float acc[TAPS][4] = {};

  // `row` is the thread's float4 with its halo. Returns the output RADIUS rows above it.
  __device__ float4 slide(const float4 (&row)[2 * HALO + 1], const SeparableFilter &filter) {
    const float *pixels = &row[HALO].x - RADIUS;
#pragma unroll
    for (int x = 0; x < 4; x++) {
      float row_sum = filter.across[0] * pixels[x];
#pragma unroll
      for (int i = 1; i < TAPS; i++) row_sum += filter.across[i] * pixels[x + i];
#pragma unroll
      for (int i = TAPS - 1; i > 0; i--) acc[i][x] = acc[i - 1][x] + filter.down[i] * row_sum;
      acc[0][x] = filter.down[0] * row_sum;
    }
    return {acc[TAPS - 1][0], acc[TAPS - 1][1], acc[TAPS - 1][2], acc[TAPS - 1][3]};
  }
};

}  // namespace

// Five loads now feed 136 multiply-adds. But the accumulators take so many registers that few
// threads fit, and each asks for one row at a time: too little to keep memory busy.
static __global__ void __launch_bounds__(THREADS)
    sliding(float4 *out, const float4 *in, int width, int height, SeparableFilter filter,
            unsigned blocks_across, int strip) {
  int x = blockIdx.x % blocks_across * THREADS + threadIdx.x,
      top = blockIdx.x / blocks_across * strip;
  if (x >= width) return;
  Window window;
  for (int y = top - RADIUS; y < min(top + strip, height) + RADIUS; y++) {
    float4 row[2 * HALO + 1] = {};
    for (int i = -HALO; i <= HALO; i++) {
      bool inside = y >= 0 && y < height && x + i >= 0 && x + i < width;
      if (inside) row[HALO + i] = __ldg(in + (size_t)y * width + x + i);
    }
    float4 finished = window.slide(row, filter);
    if (y - RADIUS >= top) out[(size_t)(y - RADIUS) * width + x] = finished;
  }
}

// Asynchronous copies fill a ring of stages in shared memory several rows ahead, and hold no
// registers while they wait. Before compute capability 8.0 they are ordinary copies.
static __global__ void __launch_bounds__(THREADS)
    prefetched(float4 *out, const float4 *in, int width, int height, SeparableFilter filter,
               unsigned blocks_across, int strip) {
  __shared__ float4 ring[STAGES][THREADS + 2 * HALO];
  int x = blockIdx.x % blocks_across * THREADS + threadIdx.x,
      top = blockIdx.x / blocks_across * strip;
  int end = min(top + strip, height) + RADIUS, input_end = min(end, height);

  // A thread fetches its own float4, and the first few fetch the halo too.
  int halo_offset = threadIdx.x < HALO ? -HALO : THREADS - HALO;
  bool halo_inside = x + halo_offset >= 0 && x + halo_offset < width;
  const float4 *from = in + (ptrdiff_t)(top - RADIUS) * width + x;
  auto fetch = [&](int y) {
    float4 *to = &ring[(unsigned)(y - top + RADIUS) % STAGES][HALO + threadIdx.x];
    auto copy = [&](int offset, bool inside) {
      if (inside && y >= 0 && y < input_end) {
        __pipeline_memcpy_async(to + offset, from + offset, sizeof *to);
      } else {
        to[offset] = {};
      }
    };
    copy(0, x < width);
    if (threadIdx.x < 2 * HALO) copy(halo_offset, halo_inside);
    __pipeline_commit();
    from += width;
  };
  for (int i = 0; i < STAGES - 1; i++) fetch(top - RADIUS + i);

  Window window;
  out += (ptrdiff_t)(top - 2 * RADIUS) * width + x;
#pragma unroll 2
  for (int y = top - RADIUS; y < end; y++, out += width) {
    __pipeline_wait_prior(STAGES - 2);
    __syncthreads();  // Row y has arrived for everyone, and nobody still reads the stage before it.
    fetch(y + STAGES - 1);
    const float4 *stage = &ring[(unsigned)(y - top + RADIUS) % STAGES][threadIdx.x];
    float4 row[2 * HALO + 1];
    for (int i = 0; i <= 2 * HALO; i++) row[i] = stage[i];
    float4 finished = window.slide(row, filter);
    if (y - RADIUS >= top && x < width) *out = finished;
  }
}

static cudaError_t launch(decltype(sliding) kernel, float *out, const float *in, int width,
                          int height, SeparableFilter filter, cudaStream_t stream) {
  if (width % 4 || !aligned_to_16(out, in)) return cudaErrorNotSupported;
  int sms = 0;
  if (cudaError_t error = current_gpu_attribute(&sms, cudaDevAttrMultiProcessorCount)) return error;

  // A block walks down a strip and 2 * RADIUS rows more. So strips are long, unless that would
  // leave too few blocks to fill the GPU.
  int across = ceil_div(width / 4, THREADS), strip = LONGEST_STRIP;
  while (strip > SHORTEST_STRIP && across * (height / strip) < ENOUGH_BLOCKS_PER_SM * sms)
    strip /= 2;
  int down = ceil_div(height, strip);
  kernel<<<across * down, THREADS, 0, stream>>>((float4 *)out, (const float4 *)in, width / 4,
                                                height, filter, across, strip);
  return cudaGetLastError();
}

cudaError_t convolve_sliding(float *out, const float *in, int width, int height,
                             SeparableFilter filter, cudaStream_t stream) {
  return launch(sliding, out, in, width, height, filter, stream);
}

cudaError_t convolve_prefetched(float *out, const float *in, int width, int height,
                                SeparableFilter filter, cudaStream_t stream) {
  return launch(prefetched, out, in, width, height, filter, stream);
}

// It has the least halo for its outputs only where its strips are at their longest and few threads
// fall beyond the right edge. Without asynchronous copies it fetches nothing ahead.
bool prefetched_rows_pay(GpuLimits limits, int width, int height) {
  size_t across = ceil_div(width / 4, THREADS);
  return limits.arch >= 80 && width / 4 >= 0.97 * THREADS * across &&
         across * (height / LONGEST_STRIP) >= ENOUGH_BLOCKS_PER_SM * (size_t)limits.multiprocessors;
}
