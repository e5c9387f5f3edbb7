// An exclusive prefix sum of any length: scan each block, scan the blocks' totals, add those back.
#include "cubes.h"

constexpr int THREADS = 256;

static __global__ void scan_blocks(Tally *values, int count, Tally *totals) {
  __shared__ Tally warp_totals[THREADS / 32];
  int i = blockIdx.x * THREADS + threadIdx.x, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  Tally mine = i < count ? values[i] : 0, sum = mine;
  for (int reach = 1; reach < 32; reach *= 2) {
    Tally before = __shfl_up_sync(~0U, sum, reach);
    if (lane >= reach) sum += before;
  }
  if (lane == 31) warp_totals[warp] = sum;
  __syncthreads();
  for (int w = 0; w < warp; w++) sum += warp_totals[w];
  if (i < count) values[i] = sum - mine;
  if (threadIdx.x == THREADS - 1) totals[blockIdx.x] = sum;
}

static __global__ void add_totals(Tally *values, int count, const Tally *totals) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  if (i < count) values[i] += totals[blockIdx.x];
}

cudaError_t scan(Tally *values, int count, Tally *scratch, cudaStream_t stream) {
  int blocks = (count + THREADS - 1) / THREADS;
  scan_blocks<<<blocks, THREADS, 0, stream>>>(values, count, scratch);
  if (blocks > 1) {
    cudaError_t error = scan(scratch, blocks, scratch + blocks, stream);
    if (error != cudaSuccess) return error;
    add_totals<<<blocks, THREADS, 0, stream>>>(values, count, scratch);
  }
  return cudaGetLastError();
}
