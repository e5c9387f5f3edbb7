// One stencil twice: with every thread moving pixels, and with one thread asking for whole tiles.
#include "laplacian.h"

constexpr int THREADS = 256;
using Box = float[BOX_HEIGHT][BOX_WIDTH];

static __host__ __device__ unsigned tiles(int size, int tile) { return (size + tile - 1) / tile; }

static __device__ int2 tile_corner(int width) {
  unsigned across = tiles(width, TILE_WIDTH);
  return make_int2(blockIdx.x % across * TILE_WIDTH, blockIdx.x / across * TILE_HEIGHT);
}

// For pixel i of the tile.
static __device__ float stencil(const Box &box, int i) {
  int y = i / TILE_WIDTH + 1, x = i % TILE_WIDTH + MARGIN;
  return box[y - 1][x] + box[y + 1][x] + box[y][x - 1] + box[y][x + 1] - 4 * box[y][x];
}

// Each pixel costs an address and a test of the edges, coming in and going out.
static __global__ void by_threads(float *out, const float *in, int width, int height,
                                  size_t pitch) {
  __shared__ Box box;
  int2 corner = tile_corner(width);
#pragma unroll
  for (int first = 0; first < BOX_HEIGHT * BOX_WIDTH; first += THREADS) {
    int i = first + threadIdx.x, row = i / BOX_WIDTH, column = i % BOX_WIDTH;
    int y = corner.y - 1 + row, x = corner.x - MARGIN + column;
    bool inside = y >= 0 && y < height && x >= 0 && x < width;
    if (row < BOX_HEIGHT) box[row][column] = inside ? in[y * pitch + x] : 0;
  }
  __syncthreads();
  for (int i = threadIdx.x; i < TILE_HEIGHT * TILE_WIDTH; i += THREADS) {
    int y = corner.y + i / TILE_WIDTH, x = corner.x + i % TILE_WIDTH;
    if (y < height && x < width) out[y * pitch + x] = stencil(box, i);
  }
}

static __device__ unsigned shared_address(const void *p) { return __cvta_generic_to_shared(p); }

// The barrier completes when this thread has arrived and all the announced bytes have landed.
static __device__ void load_box(Box &box, const CUtensorMap *map, int x, int y, unsigned barrier) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier),
               "n"(sizeof(Box))
               : "memory");
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(box)),
      "l"(map), "r"(x), "r"(y), "r"(barrier)
      : "memory");
}

static __device__ void wait_for_first_phase(unsigned barrier) {
  for (int done = 0; !done;) {
    asm volatile(
        "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], 0; selp.s32 %0, 1, 0, "
        "p; }"
        : "=r"(done)
        : "r"(barrier)
        : "memory");
  }
}

// Returns once the tile has been read, since shared memory goes away with the block.
static __device__ void store_tile(const CUtensorMap *map, int x, int y, const float *tile) {
  asm volatile(
      "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::"l"(map),
      "r"(x), "r"(y), "r"(shared_address(tile))
      : "memory");
  asm volatile("cp.async.bulk.commit_group;");
  asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
}

// The accelerator has its own path to shared memory, and sees a thread's writes only after this.
static __device__ void show_to_accelerator() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// No addresses and no edges: beyond the image, a load gives zeros and a store is dropped.
static __global__ void by_accelerator(const __grid_constant__ CUtensorMap out,
                                      const __grid_constant__ CUtensorMap in, int width) {
  __shared__ __align__(128) Box box;
  __shared__ __align__(128) float tile[TILE_HEIGHT * TILE_WIDTH];
  __shared__ uint64_t barrier_state;
  unsigned barrier = shared_address(&barrier_state);
  int2 corner = tile_corner(width);
  if (threadIdx.x == 0) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(barrier) : "memory");
    show_to_accelerator();
    load_box(box, &in, corner.x - MARGIN, corner.y - 1, barrier);
  }
  __syncthreads();  // Nobody may wait on the barrier before it is set up.
  wait_for_first_phase(barrier);

  for (int i = threadIdx.x; i < TILE_HEIGHT * TILE_WIDTH; i += THREADS) tile[i] = stencil(box, i);
  show_to_accelerator();
  __syncthreads();
  if (threadIdx.x == 0) store_tile(&out, corner.x, corner.y, tile);
}

cudaError_t laplacian_plain(float *out, const float *in, int width, int height, size_t pitch,
                            cudaStream_t stream) {
  unsigned blocks = tiles(width, TILE_WIDTH) * tiles(height, TILE_HEIGHT);
  by_threads<<<blocks, THREADS, 0, stream>>>(out, in, width, height, pitch);
  return cudaGetLastError();
}

cudaError_t laplacian_tma(const CUtensorMap *out, const CUtensorMap *in, int width, int height,
                          cudaStream_t stream) {
  unsigned blocks = tiles(width, TILE_WIDTH) * tiles(height, TILE_HEIGHT);
  by_accelerator<<<blocks, THREADS, 0, stream>>>(*out, *in, width);
  return cudaGetLastError();
}
