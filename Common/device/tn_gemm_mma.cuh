// tn_gemm.cuh's kernel for any GPU: a ring of stages that cp.async fills, and warps that load their
// fragments with ldmatrix. Its Product has this member, which adds one step of 16 rows of A and
// 8 rows of B to an accumulator. Each 32 bytes of the step are four registers of `a`, two of `b`:
//
//   static void add_step(float *acc, const unsigned (&a)[4][4], const unsigned (&b)[8]);
#ifndef DEVICE_TN_GEMM_MMA_CUH
#define DEVICE_TN_GEMM_MMA_CUH

#include "async_copy.cuh"
#include "early_launch.cuh"
#include "mma_sync.cuh"
#include "tn_gemm.cuh"

// Eight warps, in two rows of four, share a square tile.
template <int SIDE>
struct TnMmaTile {
  static constexpr int THREADS = 256, WARPS_ACROSS = 4, WARP_M = SIDE / 2, WARP_N = SIDE / 4;
  static constexpr int CHUNKS = TN_STEP_BYTES / TN_CHUNK_BYTES;
  static_assert(WARP_M % TN_WARP_ROWS == 0, "a warp has whole fragments");

  // One step of one operand, with the 128-byte swizzle.
  struct Box {
    uint4 chunks[SIDE][CHUNKS];

    __device__ uint4 *at(int row, int chunk) { return &chunks[row][chunk ^ row % CHUNKS]; }

    __device__ void load(TnOperand from, int first_row, int step, int row_bytes) {
      int chunk = threadIdx.x % CHUNKS, byte = step * TN_STEP_BYTES + chunk * TN_CHUNK_BYTES;
      int bytes = min(max(row_bytes - byte, 0), TN_CHUNK_BYTES);
#pragma unroll
      for (int i = 0; i < SIDE; i += THREADS / CHUNKS) {
        int row = i + threadIdx.x / CHUNKS;
        if (first_row + row >= from.rows) break;  // What is left there reaches no result.
        const uint8_t *source = from.data + (first_row + row) * from.pitch + (bytes ? byte : 0);
#if __CUDA_ARCH__ >= 800
        cp_async_partial(at(row, chunk), source, bytes);
#else
        cp_async_or_zero<uint4>(at(row, chunk), source, bytes == TN_CHUNK_BYTES);
#pragma unroll 1
        for (int j = 0; j < bytes % TN_CHUNK_BYTES; j++) ((uint8_t *)at(row, chunk))[j] = source[j];
#endif
      }
    }
  };
  struct Stage {
    Box a, b;
  };
};

template <typename Product, int SIDE, typename Output>
__global__ void __launch_bounds__(TnMmaTile<SIDE>::THREADS, SIDE <= 64 ? 2 : 0)
    tn_gemm_mma(TnProblem problem, TnTiles tiles, int stages, const GRID_CONSTANT Output output) {
  using Tile = TnMmaTile<SIDE>;
  constexpr int FRAGMENTS_DOWN = Tile::WARP_M / TN_WARP_ROWS, FRAGMENTS_ACROSS = Tile::WARP_N / 8;
  extern __shared__ uint4 tn_mma_shared[];
  auto *ring = (typename Tile::Stage *)tn_mma_shared;
  TnPlace place = tiles.place(blockIdx.x);
  int steps = tiles.steps_of(place), lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int warp_top = warp / Tile::WARPS_ACROSS * Tile::WARP_M;
  int warp_left = warp % Tile::WARPS_ACROSS * Tile::WARP_N;
  auto load = [&](int step, int stage) {
    if (step < steps) {
      ring[stage].a.load(problem.a, place.top, tiles.first_step(place) + step, problem.row_bytes);
      ring[stage].b.load(problem.b, place.left, tiles.first_step(place) + step, problem.row_bytes);
    }
    cp_async_commit();
  };

  await_earlier_kernel(NextKernel::WAITS);
  float acc[FRAGMENTS_DOWN][4 * FRAGMENTS_ACROSS] = {};
#pragma unroll 1
  for (int step = 0; step < stages - 1; step++) load(step, step);
  TnStart start = output.start();
  if (start.is_cancelled) return cp_async_wait<0>();
  await_earlier_kernel(start.next);  // The wait is over, but the next kernel may now start.
#pragma unroll 1
  for (int step = 0, stage = 0, previous = stages - 1; step < steps; step++) {
    stages == 2 ? cp_async_wait<0>() : cp_async_wait<1>();
    __syncthreads();
    load(step + stages - 1, previous);
    unsigned a[4][4], b[FRAGMENTS_ACROSS][8];
#pragma unroll
    for (int j = 0; j < FRAGMENTS_ACROSS; j++) {
      int row = warp_left + 8 * j + lane % 8;
      ldmatrix_x4(b[j], ring[stage].b.at(row, lane / 8));
      ldmatrix_x4(b[j] + 4, ring[stage].b.at(row, 4 + lane / 8));
    }
#pragma unroll
    for (int i = 0; i < FRAGMENTS_DOWN; i++) {
      int row = warp_top + TN_WARP_ROWS * i + lane % 16;
#pragma unroll
      for (int part = 0; part < 4; part++) {
        ldmatrix_x4(a[part], ring[stage].a.at(row, 2 * part + lane / 16));
      }
#pragma unroll
      for (int j = 0; j < FRAGMENTS_ACROSS; j++) Product::add_step(&acc[i][4 * j], a, b[j]);
    }
    previous = stage;
    stage = stage + 1 == stages ? 0 : stage + 1;
  }
#pragma unroll
  for (int i = 0; i < FRAGMENTS_DOWN; i++) {
    output.store({place.top + warp_top + TN_WARP_ROWS * i, place.left + warp_left, place.split},
                 acc[i]);
  }
}

template <typename Product, int SIDE, typename Output>
cudaError_t launch_tn_gemm_mma(GpuLimits limits, const TnProblem &problem, const Output &output,
                               cudaStream_t stream) {
  using Tile = TnMmaTile<SIDE>;
  constexpr size_t STAGE_BYTES = sizeof(typename Tile::Stage);
  int stages = limits.arch >= 80 ? 3 : 2;  // Plain copies gain nothing from a third.
  TnTiles tiles(problem, SIDE, SIDE);
  return launch_early(limits, tn_gemm_mma<Product, SIDE, Output>,
                      LaunchShape{tiles.count, Tile::THREADS, stages * STAGE_BYTES}, stream,
                      problem, tiles, stages, output);
}

#endif
