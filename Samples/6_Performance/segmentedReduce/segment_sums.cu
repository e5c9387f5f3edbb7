// The rungs: three ways to deal out the work.
#include "ceil_div.cuh"
#include "merge_path.cuh"
#include "segmented_reduce.h"
#include "warp_reduce.cuh"

constexpr int THREADS = 256;

static __global__ void by_thread(float *out, const float *in, Segments segments) {
  int segment = blockIdx.x * THREADS + threadIdx.x;
  if (segment >= segments.count) return;
  float sum = 0;
  for (int i = segments.offsets[segment]; i < segments.offsets[segment + 1]; i++) sum += in[i];
  out[segment] = sum;
}

static __global__ void by_warp(float *out, const float *in, Segments segments) {
  int segment = blockIdx.x * (THREADS / 32) + threadIdx.x / 32, lane = threadIdx.x % 32;
  if (segment >= segments.count) return;
  float sum = 0;
  for (int i = segments.offsets[segment] + lane; i < segments.offsets[segment + 1]; i += 32) {
    sum += in[i];
  }
  sum = warp_reduce_sum(sum);
  if (lane == 0) out[segment] = sum;
}

constexpr int STEPS = 32;  // Of the merge path, for each thread.

// Each step takes an element or a mark. Other threads may hold parts of the same segment, so sums
// are added atomically, in an order that differs from run to run.
static __global__ void by_merge_path(float *out, const float *in, Segments segments) {
  int place = (blockIdx.x * THREADS + threadIdx.x) * STEPS;
  int steps = min(STEPS, segments.count + segments.elements - place);
  if (steps <= 0) return;
  auto [segment, element] = merge_path_cut(segments.offsets, segments.count, place);
  float sum = 0;
  for (int step = 0; step < steps; step++) {
    if (element < segments.offsets[segment + 1]) {
      sum += in[element++];
    } else {
      atomicAdd(&out[segment++], sum);
      sum = 0;
    }
  }
  if (segment < segments.count) atomicAdd(&out[segment], sum);
}

cudaError_t segment_sums_by_thread(float *out, const float *in, Segments segments,
                                   cudaStream_t stream) {
  by_thread<<<ceil_div(segments.count, THREADS), THREADS, 0, stream>>>(out, in, segments);
  return cudaGetLastError();
}

cudaError_t segment_sums_by_warp(float *out, const float *in, Segments segments,
                                 cudaStream_t stream) {
  by_warp<<<ceil_div(segments.count, THREADS / 32), THREADS, 0, stream>>>(out, in, segments);
  return cudaGetLastError();
}

cudaError_t segment_sums_by_merge_path(float *out, const float *in, Segments segments,
                                       cudaStream_t stream) {
  if (cudaError_t error = cudaMemsetAsync(out, 0, segments.count * sizeof *out, stream)) {
    return error;
  }
  int blocks = ceil_div(segments.count + segments.elements, THREADS * STEPS);
  by_merge_path<<<blocks, THREADS, 0, stream>>>(out, in, segments);
  return cudaGetLastError();
}
