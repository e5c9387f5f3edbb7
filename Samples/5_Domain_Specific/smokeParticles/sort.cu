// A bitonic sort in which every comparison puts the lesser key first. Keys past the end then act
// as if they were infinite and never move, so n need not be a power of two.
#include "smoke.h"

constexpr int THREADS = 1024, TILE = 2 * THREADS;

// The first step in merging runs of `run` keys compares mirror images; the others, `gap` apart.
static __device__ void compare(SortKey *keys, int n, int pair, int run, int gap) {
  int low = 2 * pair - (pair & (gap - 1)), high = gap == run ? low ^ (2 * run - 1) : low + gap;
  if (high >= n) return;
  SortKey a = keys[low], b = keys[high];
  if (a > b) keys[low] = b, keys[high] = a;
}

static __global__ void wide_step(SortKey *keys, int n, int run, int gap) {
  compare(keys, n, blockIdx.x * THREADS + threadIdx.x, run, gap);
}

// All the steps whose pairs lie within a tile, for the runs from `first` to `last`.
static __global__ void __launch_bounds__(THREADS)
    narrow_steps(SortKey *keys, int n, int first, int last) {
  __shared__ SortKey tile[TILE];
  int start = blockIdx.x * TILE, count = min(n - start, TILE);
  for (int i = threadIdx.x; i < count; i += THREADS) tile[i] = keys[start + i];
  __syncthreads();
  for (int run = first; run <= last; run *= 2) {
    for (int gap = min(run, THREADS); gap > 0; gap /= 2) {
      compare(tile, count, threadIdx.x, run, gap);
      __syncthreads();
    }
  }
  for (int i = threadIdx.x; i < count; i += THREADS) keys[start + i] = tile[i];
}

cudaError_t sort_keys(SortKey *keys, int n, cudaStream_t stream) {
  int tiles = (n + TILE - 1) / TILE;
  narrow_steps<<<tiles, THREADS, 0, stream>>>(keys, n, 1, THREADS);
  for (int run = TILE; run < n; run *= 2) {
    for (int gap = run; gap >= TILE; gap /= 2) {
      int pairs = (n + 2 * gap - 1) / (2 * gap) * gap;
      wide_step<<<pairs / THREADS, THREADS, 0, stream>>>(keys, n, run, gap);
    }
    narrow_steps<<<tiles, THREADS, 0, stream>>>(keys, n, run, run);
  }
  return cudaGetLastError();
}
