// The last two rungs march along z too, and take their planes from a ring in shared memory.
#include <cuda_pipeline_primitives.h>

#include <cstdint>

#include "stencil.h"

constexpr int THREADS_X = 32, THREADS_Y = 12, THREADS = THREADS_X * THREADS_Y;
constexpr int SLOTS = 3, DEEPEST_SLAB = 128;
// A row of a tile, in float4s. The copies are fastest when source and target lie alike in their
// cache lines, so rows are padded by a whole line, which also holds the halos along x.
constexpr int PITCH = THREADS_X + 8;
template <int ROWS>
constexpr int CELLS = (THREADS_Y * ROWS + 2 * RADIUS) * PITCH;
static_assert(RADIUS <= 4, "the halo along x is one float4");

// Asynchronous copies fetch a block's tile, with its halo, some planes ahead, and hold no registers
// while they wait. Before compute capability 8.0 they are ordinary copies.
//
// A thread owns a patch of ROWS float4s. With one, it reads 11 from shared memory for each that it
// writes. Three share their neighbours along y, which leaves fewer than 6, and the taller tile has
// less halo for its size.
template <int ROWS>
static __global__ void __launch_bounds__(THREADS)
    pipelined(float4 *out, const float4 *in, Stencil s, dim3 tiles, int slab) {
  constexpr int BODY = (THREADS_Y * ROWS + 2 * RADIUS) * THREADS_X, SIDES = 2 * THREADS_Y * ROWS;
  constexpr int COPIES = (BODY + SIDES - 1) / THREADS + 1;
  extern __shared__ __align__(128) float4 ring[];
  int width = s.nx / 4, plane = width * s.ny;  // In float4s.
  int left = blockIdx.x % tiles.x * THREADS_X;
  int top = blockIdx.x / tiles.x % tiles.y * THREADS_Y * ROWS;
  int front = blockIdx.x / tiles.x / tiles.y * slab, end = min(front + slab, s.nz) + RADIUS;
  int thread = threadIdx.y * THREADS_X + threadIdx.x;

  // This thread's copies, the same for every plane: first whole rows, then the cells left and right
  // of them. A source of -1 lies outside the grid.
  int sources[COPIES], targets[COPIES];
  for (int k = 0, cell = thread; k < COPIES; k++, cell += THREADS) {
    int col = cell < BODY ? cell % THREADS_X : cell % 2 ? THREADS_X : -1;
    int row = cell < BODY ? cell / THREADS_X : RADIUS + (cell - BODY) / 2;
    int x = left + col, y = top - RADIUS + row;
    sources[k] = x >= 0 && x < width && y >= 0 && y < s.ny ? y * width + x : -1;
    targets[k] = row * PITCH + col;
  }
  auto slot_of = [&](int z) { return ring + (unsigned)(z - front + RADIUS) % SLOTS * CELLS<ROWS>; };
  auto fetch = [&](int z) {
    bool wanted = z >= 0 && z < min(end, s.nz);
    const float4 *from = in + (ptrdiff_t)z * plane;
    for (int k = 0, cell = thread; k < COPIES; k++, cell += THREADS) {
      if (k == COPIES - 1 && cell >= BODY + SIDES) break;
      if (wanted && sources[k] >= 0) {
        __pipeline_memcpy_async(slot_of(z) + targets[k], from + sources[k], sizeof *in);
      } else {
        slot_of(z)[targets[k]] = {};
      }
    }
    __pipeline_commit();
  };
  for (int i = 0; i < SLOTS - 1; i++) fetch(front - RADIUS + i);

  int x = left + threadIdx.x, y = top + threadIdx.y * ROWS;
  out += ((ptrdiff_t)(front - 2 * RADIUS) * s.ny + y) * width + x;
  float sums[ROWS][4][2 * RADIUS + 1] = {};
#pragma unroll 1
  for (int z = front - RADIUS; z < end; z++, out += plane) {
    __pipeline_wait_prior(SLOTS - 2);
    __syncthreads();  // Plane z has arrived for everyone, and the slot before it is free.
    fetch(z + SLOTS - 1);

    const float4 *patch = slot_of(z) + (threadIdx.y * ROWS + RADIUS) * PITCH + threadIdx.x;
    float4 column[ROWS + 2 * RADIUS];
    for (int i = 0; i < ROWS + 2 * RADIUS; i++) column[i] = patch[(i - RADIUS) * PITCH];
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
      float4 line[3] = {patch[row * PITCH - 1], column[RADIUS + row], patch[row * PITCH + 1]};
#pragma unroll
      for (int i = 0; i < 4; i++) {
        const float *along_x = &line[1].x + i, *along_y = &column[RADIUS + row].x + i;
        float *sum = sums[row][i];
        for (int k = 2 * RADIUS; k > 0; k--) {
          sum[k] = sum[k - 1] + s.weights[abs(k - RADIUS)] * *along_x;
        }
        sum[0] = s.weights[RADIUS] * *along_x;
        for (int r = 1; r <= RADIUS; r++) {
          sum[RADIUS] +=
              s.weights[r] * (along_x[-r] + along_x[r] + along_y[-4 * r] + along_y[4 * r]);
        }
      }
      if (z - RADIUS >= front && x < width && y + row < s.ny) {
        auto done = [&](int i) { return sums[row][i][2 * RADIUS]; };
        out[row * width] = make_float4(done(0), done(1), done(2), done(3));
      }
    }
  }
}

// A block marches through a slab and 2 * RADIUS planes more, and the GPU runs `at_once` blocks at a
// time. This finds the depth that ends soonest. It is limited because neighbouring blocks drift
// apart as they go, and then no longer find each other's halos in L2.
static int best_slab(size_t tiles, int nz, int at_once) {
  auto cost = [&](int slab) {
    size_t blocks = tiles * ((nz - 1) / slab + 1);
    return ((blocks - 1) / at_once + 1) * (slab + 2 * RADIUS);
  };
  int best = 1;
  for (int slab = 2; slab <= DEEPEST_SLAB; slab++) best = cost(slab) < cost(best) ? slab : best;
  return best;
}

#define TRY(call) \
  if (cudaError_t error = (call)) return error

template <int ROWS>
static cudaError_t launch(float *out, const float *in, Stencil s, cudaStream_t stream) {
  if (s.nx % 4 || (uintptr_t)out % 16 || (uintptr_t)in % 16) {
    return stencil_marching(out, in, s, stream);
  }
  int bytes = SLOTS * CELLS<ROWS> * sizeof(float4);
  int device = 0, most_bytes = 0, multiprocessors = 0, blocks_each = 0;
  TRY(cudaGetDevice(&device));
  TRY(cudaDeviceGetAttribute(&most_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  if (ROWS > 1 && bytes > most_bytes) return launch<1>(out, in, s, stream);
  TRY(cudaFuncSetAttribute(pipelined<ROWS>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  TRY(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, pipelined<ROWS>, THREADS, bytes));

  dim3 tiles((s.nx / 4 - 1) / THREADS_X + 1, (s.ny - 1) / (THREADS_Y * ROWS) + 1);
  int slab = best_slab(tiles.x * tiles.y, s.nz, multiprocessors * blocks_each);
  tiles.z = (s.nz - 1) / slab + 1;
  pipelined<ROWS><<<tiles.x * tiles.y * tiles.z, dim3(THREADS_X, THREADS_Y), bytes, stream>>>(
      (float4 *)out, (const float4 *)in, s, tiles, slab);
  return cudaGetLastError();
}

cudaError_t stencil_pipelined(float *out, const float *in, Stencil stencil, cudaStream_t stream) {
  return launch<1>(out, in, stencil, stream);
}

cudaError_t stencil_patches(float *out, const float *in, Stencil stencil, cudaStream_t stream) {
  return launch<3>(out, in, stencil, stream);
}
