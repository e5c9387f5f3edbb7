// The tiled kernel. It is buffered twice over, so that no multiply-add waits for a load: tiles come
// from global memory some stages ahead, and fragments from shared memory one k ahead.
#ifndef DEVICE_SGEMM_TILES_CUH
#define DEVICE_SGEMM_TILES_CUH

#include "ceil_div.cuh"
#include "early_launch.cuh"
#include "sgemm_tile_copy.cuh"
#include "tile_order.cuh"

namespace sgemm_detail {

// What follows from a tuning, which gives:
//   TILE_M, TILE_N       the block's tile of the product
//   THREAD_M, THREAD_N   a thread's tile
//   TILE_K, STAGES       how much of k a stage holds, and how many stages shared memory holds
//   SLICES               groups of warps that share out each stage's k, so that a small tile has
//                        work for enough threads (sliced-K)
//   BLOCKS_PER_SM        how many blocks share a multiprocessor's registers
//   WAY_A, WAY_B         how the operands are copied
//   COPY_PARTS           over how many of a stage's k the copies are spread
//   STORE_BATCH          how many elements of C a thread stores at a time
//   GROUP_ROWS           the order of the blocks' tiles
template <class Tuning>
struct Tiling : Tuning {
  static constexpr int THREADS_M = Tiling::TILE_M / Tiling::THREAD_M;
  static constexpr int THREADS_N = Tiling::TILE_N / Tiling::THREAD_N;
  static constexpr int THREADS = THREADS_M * THREADS_N * Tiling::SLICES;
  static constexpr int LANES_M = THREADS_M < 4 ? 2 : 4, LANES_N = 32 / LANES_M;
  static constexpr int WARPS_M = THREADS_M / LANES_M, WARPS_N = THREADS_N / LANES_N;
  static constexpr int SLICE_K = Tiling::TILE_K / Tiling::SLICES;

  // A thread's rows and columns come in runs of 4, with the other threads' in between. A band is
  // the rows of one run of every thread.
  static constexpr int BAND_M = 4 * THREADS_M, BAND_N = 4 * THREADS_N;

  using CopyA = TileCopy<Tiling::TILE_M, Tiling::TILE_K, THREADS, Tiling::WAY_A>;
  using CopyB = TileCopy<Tiling::TILE_N, Tiling::TILE_K, THREADS, Tiling::WAY_B>;
  struct Stage {
    float a[Tiling::TILE_K][CopyA::PITCH], b[Tiling::TILE_K][CopyB::PITCH];
  };

  // A band of results. It is skewed so that it can be written in runs, and read by rows or by
  // columns, all without bank conflicts.
  struct Band {
    float values[BAND_M * (Tiling::TILE_N + 8) + BAND_M / 4];
    // Two places add up to a third, if one of the rows is a multiple of 4.
    __device__ static int place(int i, int j) { return i * (Tiling::TILE_N + 8) + i / 4 + j; }
  };

  union Shared {
    Stage stages[Tiling::STAGES];
    Band bands[Tiling::SLICES];
  };

  static_assert(Tiling::THREAD_M % 4 == 0 && Tiling::THREAD_N % 4 == 0, "fragments are float4s");
  static_assert(THREADS_M % LANES_M == 0 && THREADS_N % LANES_N == 0, "a slice is whole warps");
  static_assert(Tiling::COPY_PARTS <= SLICE_K, "all copies must start before the wait");
  static_assert(SLICE_K % 2 == 0, "every stage starts in the first buffer of fragments");
};

// The largest divisor of `passes` that is at most `most`.
__host__ __device__ constexpr int batch_rows(int most, int passes) {
  return passes % most ? batch_rows(most - 1, passes) : most;
}

// Adds up the slices' bands and stores them, with neighbouring threads along the rows of C.
template <class T, bool TRANSPOSED>
__device__ void store_band(const typename T::Band *bands, const Product &p, int first_i,
                           int first_j) {
  constexpr int ROWS = TRANSPOSED ? T::TILE_N : T::BAND_M,
                COLS = TRANSPOSED ? T::BAND_M : T::TILE_N;
  constexpr int WIDTH = COLS < 32 ? COLS : 32, PASS_ROWS = T::THREADS / WIDTH;
  // A thread stores a batch of elements at a time, so that its loads of the old C overlap.
  constexpr int BATCH_COLS = COLS / WIDTH,
                BATCH_ROWS = batch_rows(T::STORE_BATCH / BATCH_COLS, ROWS / PASS_ROWS);
  static_assert(ROWS % PASS_ROWS == 0 && PASS_ROWS % 4 == 0,
                "passes must be whole, and alike in skew");

  int rows = min(ROWS, TRANSPOSED ? p.b.lines - first_j : p.a.lines - first_i);
  int cols = TRANSPOSED ? p.a.lines - first_i : p.b.lines - first_j;
  int col = threadIdx.x % WIDTH;
  auto place_of = [](int y, int x) {
    return TRANSPOSED ? T::Band::place(x, y) : T::Band::place(y, x);
  };
  float *corner = p.element(first_i, first_j);
#pragma unroll 1
  for (int batch = 0; batch < rows; batch += BATCH_ROWS * PASS_ROWS) {
    int row = batch + threadIdx.x / WIDTH;
    float *first = advanced(corner + col, row, p.c.ld);
    auto for_batch = [&](auto action) {
#pragma unroll
      for (int r = 0; r < BATCH_ROWS; r++) {
        float *to = advanced(first, r * PASS_ROWS, p.c.ld);
#pragma unroll
        for (int c = 0; c < BATCH_COLS; c++) {
          bool inside = r * PASS_ROWS < rows - row && c * WIDTH < cols - col;
          action(r, c, to + c * WIDTH, inside);
        }
      }
    };
    float values[BATCH_ROWS][BATCH_COLS] = {};
    if (p.c.beta != 0) {
      for_batch([&](int r, int c, float *to, bool inside) {
        if (inside) values[r][c] = *to;
      });
      __syncwarp();  // Or the compiler pairs each load with its store, and waits for them in turn.
      for_batch([&](int r, int c, float *, bool) { values[r][c] *= p.c.beta; });
    }
    for_batch([&](int r, int c, float *, bool) {
      int place = place_of(row, col) + place_of(r * PASS_ROWS, c * WIDTH);
      float sum = bands[0].values[place];
      for (int slice = 1; slice < T::SLICES; slice++) sum += bands[slice].values[place];
      values[r][c] += p.c.alpha * sum;
    });
    for_batch([&](int r, int c, float *to, bool inside) {
      if (inside) *to = values[r][c];
    });
  }
}

// Tile number `index` of the product, by the whole block.
template <class T>
__device__ __forceinline__ void multiply_tile(typename T::Shared &shared, const Product &p,
                                              unsigned index) {
  int2 tile = grouped_tile<T::GROUP_ROWS>(index, ceil_div(p.a.lines, T::TILE_M),
                                          ceil_div(p.b.lines, T::TILE_N));
  int block_row = tile.y * T::TILE_M, block_col = tile.x * T::TILE_N;

  // Global to shared memory.
  typename T::CopyA copy_a(p.a, block_row, p.first_k());
  typename T::CopyB copy_b(p.b, block_col, p.first_k());
  auto fetch_stage = [&](int stage, int k_left, int part, int parts) {
    if (T::WAY_A != ANY_WAY || k_left > 0) {  // Where there is no other branch, zeros cost less.
      copy_a.fetch(shared.stages[stage].a[0], p.a.ld, k_left, part, parts);
      copy_b.fetch(shared.stages[stage].b[0], p.b.ld, k_left, part, parts);
    }
    if (part == parts - 1) cp_async_commit();
  };
  auto wait_for_stage = [] {
    cp_async_wait<T::STAGES - 2>();
    __syncthreads();
  };

  // Shared memory to registers. Every four successive lanes form a square, so that they ask for
  // only two different float4s at a time:
  //
  //    0  2  4 ... 14
  //    1  3  5 ... 15
  //   16 18 20 ... 30
  //   17 19 21 ... 31
  unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  int slice = T::SLICES == 1 ? 0 : warp / (T::WARPS_M * T::WARPS_N);
  int warp_m = warp / T::WARPS_N % T::WARPS_M, lane_m = lane % 2 + lane / (2 * T::LANES_N) * 2;
  int warp_n = warp % T::WARPS_N, lane_n = lane / 2 % T::LANES_N;
  int thread_row = 4 * (warp_m * T::LANES_M + lane_m),
      thread_col = 4 * (warp_n * T::LANES_N + lane_n);
  alignas(16) float a[2][T::THREAD_M], b[2][T::THREAD_N];
  const float *next_a, *next_b;
  auto load_fragments = [&](int stage, int k) {  // k counts up from 0 in each stage.
    if (k == 0) {
      next_a = &shared.stages[stage].a[slice * T::SLICE_K][thread_row];
      next_b = &shared.stages[stage].b[slice * T::SLICE_K][thread_col];
    }
    for (int i = 0; i < T::THREAD_M; i += 4) {
      *(float4 *)&a[k % 2][i] = *(const float4 *)&next_a[T::THREADS_M * i];
    }
    for (int j = 0; j < T::THREAD_N; j += 4) {
      *(float4 *)&b[k % 2][j] = *(const float4 *)&next_b[T::THREADS_N * j];
    }
    next_a += T::CopyA::PITCH, next_b += T::CopyB::PITCH;
  };

  // The main loop.
  float acc[T::THREAD_M][T::THREAD_N] = {};
  int k_left = p.k_count();
  await_earlier_kernel();
#pragma unroll 1
  for (int stage = 0; stage < T::STAGES - 1; stage++)
    fetch_stage(stage, k_left - stage * T::TILE_K, 0, 1);
  wait_for_stage();
  load_fragments(0, 0);
#pragma unroll 1
  for (int stage = 0, spent = T::STAGES - 1; k_left > 0; k_left -= T::TILE_K) {
#pragma unroll
    for (int k = 0; k < T::SLICE_K; k++) {
      if (k < T::COPY_PARTS)
        fetch_stage(spent, k_left - (T::STAGES - 1) * T::TILE_K, k, T::COPY_PARTS);
      if (k + 1 == T::SLICE_K) {  // This stage's last fragments are in registers.
        wait_for_stage();
        spent = stage;
        stage = stage + 1 == T::STAGES ? 0 : stage + 1;
      }
      load_fragments(stage, (k + 1) % T::SLICE_K);
      // Serpentine order: each multiply-add shares an operand with the one before, which then comes
      // from the operand reuse cache and spares the register file a read.
#pragma unroll
      for (int i = 0; i < T::THREAD_M; i++) {
        for (int step = 0; step < T::THREAD_N; step++) {
          int j = i % 2 ? T::THREAD_N - 1 - step : step;
          acc[i][j] += a[k % 2][i] * b[k % 2][j];
        }
      }
    }
  }
  cp_async_wait<0>();

  // The epilogue goes through shared memory. Scalar stores on purpose: a float4 store forces four
  // accumulators into adjacent registers, which causes register bank conflicts in the main loop.
#pragma unroll
  for (int band = 0; band < T::THREAD_M / 4; band++) {
    __syncthreads();
    float *to = shared.bands[slice].values + T::Band::place(thread_row, thread_col);
    for (int i = 0; i < 4; i++) {
      for (int j = 0; j < T::THREAD_N; j++) {
        to[T::Band::place(i, j / 4 * T::BAND_N + j % 4)] = acc[4 * band + i][j];
      }
    }
    __syncthreads();
    if (p.c.transposed) {
      store_band<T, true>(shared.bands, p, block_row + band * T::BAND_M, block_col);
    } else {
      store_band<T, false>(shared.bands, p, block_row + band * T::BAND_M, block_col);
    }
  }
}

template <class T>
__global__ void __launch_bounds__(T::THREADS, T::BLOCKS_PER_SM) tiles(Product p) {
  __shared__ __align__(16) typename T::Shared shared;
  multiply_tile<T>(shared, p, blockIdx.x);
}

}  // namespace sgemm_detail
#endif
