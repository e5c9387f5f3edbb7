// The launcher to copy, and its kernel: columns are filtered first, straight from global memory,
// and rows second, from shared memory.
#include <algorithm>
#include <cmath>
#include <cstdint>

#include "alignment.cuh"
#include "ceil_div.cuh"
#include "dynamic_shared.cuh"
#include "early_launch.cuh"
#include "pinned_values.cuh"
#include "predicated.cuh"
#include "row_ends.cuh"
#include "separable.h"
#include "strided.cuh"

constexpr int RADIUS = SEPARABLE_RADIUS, TAPS = SEPARABLE_TAPS;
constexpr int HALO = ceil_div(RADIUS, 4);  // In quads: four pixels that make an aligned float4.
constexpr int MOST_THREADS = 384;
constexpr int ENOUGH_WARPS = 16;  // On a multiprocessor, to hide the latency of memory.
constexpr int NARROWEST_QUADS = 32, TALLEST_STRIP = 64;
static_assert(2 * HALO + 1 < NARROWEST_QUADS, "the narrowest tile is wider than its halos");

// The warps that a multiprocessor has registers for. Before sm_90, 64 a thread would spill.
constexpr int resident_warps(int arch) { return arch >= 90 ? 32 : 24; }
#ifdef __CUDA_ARCH__
constexpr int COMPILED_WARPS = resident_warps(__CUDA_ARCH__ / 10);
#else
constexpr int COMPILED_WARPS = resident_warps(0);
#endif

// Shared memory is made of cells: a quad in each row of two stages, and padding that spreads
// neighbouring cells over the banks.
template <int STEP>
constexpr int CELL_BYTES = sizeof(float4) * (2 * STEP + 1);

namespace {

// A block is blockDim.z strips, one above the other, of `rows` rows and blockDim.x quads. Of those,
// `quads` are outputs, after a left halo of `margin`. A strip that spans the image has no halos.
struct Tiling {
  int rows, margin, quads, shared_bytes;
  bool has_room_for_next;  // For the blocks of the next launch beside this one's.
};

}  // namespace

// `pixels` is a ring, in which the sum starts at `first`.
template <int COUNT>
static __device__ float weighted_sum(const float (&weights)[TAPS], const float *pixels, int first) {
  float sum = weights[0] * pixels[first % COUNT];
#pragma unroll
  for (int i = 1; i < TAPS; i++) sum += weights[i] * pixels[(first + i) % COUNT];
  return sum;
}

static __device__ float4 filter_quad(const float (&weights)[TAPS], int from, int cell_bytes) {
  float4 line[2 * HALO + 1], sums;
  for (int i = -HALO; i <= HALO; i++) line[HALO + i] = shared_at<float4>(from + i * cell_bytes);
#pragma unroll
  for (int i = 0; i < 4; i++) {
    (&sums.x)[i] = weighted_sum<4 * (2 * HALO + 1)>(weights, &line[0].x, 4 * HALO - RADIUS + i);
  }
  return sums;
}

// A strip is filtered STEP rows at a time. In the first pass a thread has one column. Its loads are
// scalar, so any alignment coalesces, and the halo above and below costs loads but no arithmetic.
// In the second it has one quad of every fourth row, while the next rows load. Rows go to shared
// memory shifted by their misalignment in `out`, which makes each quad an aligned float4 in both
// places.
template <int STEP>
static __global__ void __launch_bounds__(16 * COMPILED_WARPS, 2)
    columns_first(float *out, const float *in, int width, int height, Tiling t,
                  SeparableFilter filter) {
  constexpr int CELL = CELL_BYTES<STEP>, RING = ceil_div(2 * RADIUS, STEP) * STEP + STEP;
  int left = 4 * ((int)blockIdx.x * t.quads - t.margin);
  int top = ((blockIdx.z * gridDim.y + blockIdx.y) * blockDim.z + threadIdx.z) * t.rows;
  int strip = dynamic_shared_start() + (threadIdx.z * (blockDim.x + HALO) + HALO) * CELL;
  auto shift = [&](unsigned row) { return ((unsigned)((uintptr_t)out / 4) + row * width) % 4; };

  int column = threadIdx.y * blockDim.x + threadIdx.x;
  bool has_column = (unsigned)(left + column) < width;
  int readable = has_column ? RADIUS + min(t.rows + RADIUS, height - top) : 0;
  in += (ptrdiff_t)top * width + (left + column);
  int to[4];  // Rows that are four apart have the same shift.
  for (int row = 0; row < 4; row++) {
    unsigned place = column + shift(row);
    to[row] = strip + place / 4 * CELL + 16 * row + place % 4 * 4;
  }

  int quad = t.margin + threadIdx.x, from = strip + quad * CELL + 16 * threadIdx.y;
  int x = left + 4 * quad - shift(threadIdx.y), y = top + threadIdx.y;
  int inside = threadIdx.x < t.quads ? floats_in_row(x, width) : 0;
  int rows = inside ? min(t.rows, height - y) : 0;
  int whole_rows = inside == WHOLE_FLOAT4 ? rows : 0, cut_rows = rows - whole_rows;
  out += (ptrdiff_t)y * width + x;

  pin(in, readable, to[0], to[1], to[2], to[3], from, inside, whole_rows, cut_rows, out);
  if (t.margin == 0) {  // Then the cells between the strips are their halos.
    clear_dynamic_shared(t.shared_bytes, threadIdx.z * 4 * blockDim.x + column,
                         4 * blockDim.x * blockDim.z);
  }
  await_earlier_kernel();
  if (t.has_room_for_next) let_next_kernel_start();

  float pixels[RING];
  load_strided<RING, RADIUS>(pixels, in, -RADIUS, width, readable, RADIUS - top);
#pragma unroll 1
  for (int done = 0, stage = 0;;) {
    // One turn of the ring is unrolled, so that no pixel ever moves to another register.
#pragma unroll
    for (int first = 0; first < RING; first += STEP, done += STEP, stage ^= 16 * STEP) {
#pragma unroll
      for (int row = 0; row < STEP; row++) {
        if (row > 0 && row % 4 == 0 && done + row >= t.rows) break;
        shared_at<float>(to[row % 4] + stage + row / 4 * 64) =
            weighted_sum<RING>(filter.down, pixels, first + row);
      }
      load_strided<STEP>(pixels + first, in, first + RING - RADIUS, width, readable - RING - done);
      bool is_last = done + STEP >= t.rows;
      if (is_last) let_next_kernel_start();
      __syncthreads();  // This stage is whole, and nobody still reads the other.
#pragma unroll
      for (int row = 0; row < STEP; row += 4) {
        if (row > 0 && done + row >= t.rows) return;
        float4 sums = filter_quad(filter.across, from + stage + 16 * row, CELL);
        float *target = strided_unrolled(out, first + row, width);
        store_if(done + row < whole_rows, (float4 *)target, sums);
        if (done + row < cut_rows) {
          pin(inside);
          store_floats(inside, target, sums);
        }
      }
      if (is_last) return;
    }
    in = strided(in, RING, width);
    out = strided(out, RING, width);
  }
}

namespace {

struct Plan {
  Tiling tiling;
  dim3 threads;
  int across, down;  // Blocks.
  decltype(&columns_first<8>) kernel;
  double time;
};

}  // namespace

// Cuts the image evenly into tiles of at most `widest` quads and `most_threads` threads, and so
// tall that they take about `fill` of the warps that the GPU has room for. `shifted` says whether
// any row of the output is misaligned.
template <int STEP>
static Plan plan_for(GpuLimits limits, int width, int height, bool shifted, int widest,
                     int most_threads, double fill, int tallest = TALLEST_STRIP) {
  int image_quads = ceil_div(width + (shifted ? 3 : 0), 4);
  int margin = image_quads <= widest ? 0 : HALO + shifted, halos = margin ? margin + HALO : 0;
  int across = ceil_div(image_quads, widest - halos), quads = ceil_div(image_quads, across);
  int columns = 4 * (quads + halos), strips = std::min(most_threads / columns, 64);
  int wanted =
      std::max((int)(fill * resident_warps(limits.arch)) / ceil_div(columns * strips, 32), 1);
  int down = std::max(wanted * limits.multiprocessors / across, 1);
  int rows = 4 * ceil_div(height, 4 * down * strips);
  if (rows > tallest) rows = tallest;
  down = ceil_div(height, rows * strips);
  strips = ceil_div(height, rows * down);

  // Idle threads read up to a halo and a margin past the last strip.
  int bytes = CELL_BYTES<STEP> * (strips * (quads + halos + HALO) + 2 * HALO + 1);
  int warps = ceil_div(columns * strips, 32);
  int resident = std::min(resident_warps(limits.arch) / warps, blocks_with_shared(limits, bytes));
  // The time of the multiprocessor that gets the most blocks, in nanoseconds on an H200. Its four
  // schedulers issue the warps' setup and steps. A wave of blocks also takes a latency for each
  // row, so short strips end sooner on a small image.
  double blocks = std::ceil((double)across * down / limits.multiprocessors);
  double issued = 4 * std::ceil(blocks * warps / 4), waves = std::ceil(blocks / resident);
  double time =
      issued * (30 + (7 + STEP) * ceil_div(rows, STEP)) + rows * (4 * blocks * warps + 38 * waves);
  if (resident * warps < ENOUGH_WARPS) time *= 2;
  Tiling tiling = {rows, margin, quads, bytes, 2 * blocks <= resident};
  return {tiling,
          dim3(quads + halos, 4, strips),
          across,
          down,
          columns_first<STEP>,
          resident ? time : INFINITY};
}

static cudaError_t launch(GpuLimits limits, const Plan &plan, float *out, const float *in,
                          int width, int height, const SeparableFilter &filter,
                          cudaStream_t stream) {
  int bytes = plan.tiling.shared_bytes;
  if (cudaError_t error = allow_dynamic_shared(limits, plan.kernel, bytes)) return error;
  int layers = ceil_div(plan.down, 65535);  // A grid's y ends there.
  dim3 blocks(plan.across, ceil_div(plan.down, layers), layers);
  return launch_early(limits, plan.kernel, blocks, plan.threads, bytes, stream, out, in, width,
                      height, plan.tiling, filter);
}

// The shapes to try: the most quads across, and the most threads.
constexpr int2 BLOCKS[] = {
    {NARROWEST_QUADS, 128}, {NARROWEST_QUADS, 256}, {48, 192}, {64, 256}, {96, MOST_THREADS}};

cudaError_t convolve_separable_for(GpuLimits limits, float *out, const float *in, int width,
                                   int height, SeparableFilter filter, cudaStream_t stream) {
  if (width < 1 || height < 1 || width > 1 << 30 || height > 1 << 30) return cudaErrorInvalidValue;
  bool shifted = width % 4 || !aligned_to_16(out);
  if (aligned_to_16(in) && !shifted && prefetched_rows_pay(limits, width, height)) {
    return convolve_prefetched(out, in, width, height, filter, stream);
  }
  Plan best = {{}, {}, 0, 0, nullptr, INFINITY};
  auto consider = [&](const Plan &plan) {
    if (plan.time < best.time) best = plan;
  };
  for (auto [widest, threads] : BLOCKS) {
    for (double fill : {0.25, 0.5, 0.75, 1.0}) {
      consider(plan_for<8>(limits, width, height, shifted, widest, threads, fill));
      // Short steps need half the shared memory, of which a narrow image takes the most.
      if (threads == 128)
        consider(plan_for<4>(limits, width, height, shifted, widest, threads, fill));
    }
  }
  return launch(limits, best, out, in, width, height, filter, stream);
}

cudaError_t convolve_separable(float *out, const float *in, int width, int height,
                               SeparableFilter filter, cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  return convolve_separable_for(limits, out, in, width, height, filter, stream);
}
