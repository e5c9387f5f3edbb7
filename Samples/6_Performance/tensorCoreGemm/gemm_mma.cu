// The instructions beneath wmma, mma.sync and ldmatrix, fed by a multistage cp.async pipeline. This
// is the launcher's kernel for large products on every GPU but Hopper.

#include "compiled_arch.cuh"
#include "gemm_epilogue.cuh"
#include "gemm_fragments.cuh"
#include "gemm_rungs.h"
#include "tile_order.cuh"

namespace gemm_multistage {
using namespace gemm_parts;

// A block computes TILE_M x TILE_N of C, and each of its warps WARP_TILE x WARP_TILE. While they
// multiply one stage, the others are on their way.
constexpr int TILE_M = MULTISTAGE_TILE.m, TILE_N = MULTISTAGE_TILE.n, TILE_K = MULTISTAGE_TILE.k;
constexpr int WARP_TILE = 64, WARPS_N = TILE_N / WARP_TILE, WARPS = TILE_M / WARP_TILE * WARPS_N;
constexpr int THREADS = 32 * WARPS;

struct Stage {
  uint16_t a[TILE_M * TILE_K], b[TILE_N * TILE_K];
};

// Without cp.async, copies pass through registers, and more than two stages would gain nothing.
__host__ __device__ constexpr int stages_for(int arch) { return arch >= 80 ? 4 : 2; }
static_assert(stages_for(80) * sizeof(Stage) <= 99 << 10,
              "sm_86, sm_89 and sm_120 give a block no more");
static_assert(WARPS * sizeof(PieceBuffers) <= stages_for(75) * sizeof(Stage), "they share memory");

#if __CUDA_ARCH__ >= 750
// Moves an operand's tiles from global memory to the stages, and from there to fragments.
template <bool IS_B, bool K_MAJOR>
struct Feed {
  static constexpr int OUTER = IS_B ? TILE_N : TILE_M;
  static constexpr int ROWS = K_MAJOR ? OUTER : TILE_K, COLS = K_MAJOR ? TILE_K : OUTER;
  static constexpr int PASS_ROWS = CHUNK * THREADS / COLS, PASSES = ROWS / PASS_ROWS;
  static_assert(PASS_ROWS % 8 == 0 && ROWS % PASS_ROWS == 0, "every pass has the same swizzle");

  const uint16_t *from;      // This thread's first chunk of the next tile,
  int rows_left, cols_left;  // and how far that is from the matrix's edges.
  int ld;
  uint4 held[PASSES];  // For sm_75, which has no cp.async.

  static __device__ int own_row() { return CHUNK * threadIdx.x / COLS; }
  static __device__ int own_col() { return CHUNK * threadIdx.x % COLS; }

  // Where a chunk is kept. ldmatrix reads the same columns of 8 rows at once, and the swizzle puts
  // those in different banks. Rows of 64 bytes go two to a line of banks.
  static __device__ int place(int row, int col) {
    return row * COLS + swizzled_col(COLS == 32 ? row % 8 / 2 : row, col);
  }

  __device__ Feed(const Operand &x, int outer, int k) : ld(x.ld) {
    int row = (K_MAJOR ? outer : k) + own_row(), col = (K_MAJOR ? k : outer) + own_col();
    from = x.at(row, col);
    rows_left = x.rows - row;
    cols_left = x.cols - col;
  }

  // Starts to copy some rows of the next tile, with zeros beyond the matrix's edge.
  __device__ void start_copy([[maybe_unused]] uint16_t *tile, int pass) {
    const uint16_t *chunk = from + (size_t)pass * PASS_ROWS * ld;
    bool inside = pass * PASS_ROWS < rows_left && cols_left > 0;
#if __CUDA_ARCH__ >= 800
    cp_async_or_zero<uint4>(tile + pass * PASS_ROWS * COLS + place(own_row(), own_col()), chunk,
                            inside);
#else
    held[pass] = inside ? *(const uint4 *)chunk : uint4{};
#endif
  }

  __device__ void finish_copy([[maybe_unused]] uint16_t *tile) {
#if __CUDA_ARCH__ < 800
    for (int i = 0; i < PASSES; i++) {
      *(uint4 *)(tile + i * PASS_ROWS * COLS + place(own_row(), own_col())) = held[i];
    }
#endif
    from += K_MAJOR ? TILE_K : (size_t)TILE_K * ld;
    (K_MAJOR ? cols_left : rows_left) -= TILE_K;
  }

  static __device__ void load(unsigned *fragment, const uint16_t *tile, int outer, int k) {
    int2 own = lane_in_fragment<IS_B>(K_MAJOR);
    load_fragment<K_MAJOR>(fragment, tile + (K_MAJOR ? outer : k) * COLS +
                                         place(own.y, (K_MAJOR ? k : outer) + own.x));
  }
};

constexpr int STAGES = stages_for(__CUDA_ARCH__ / 10), FRAGMENTS = WARP_TILE / 16,
              SLICES = TILE_K / 16;
using Accumulator = float[FRAGMENTS][2 * FRAGMENTS][4];

template <typename T, bool A_K_MAJOR, bool B_K_MAJOR>
static __device__ void multiply(Accumulator &acc, const Job &job, Place place, int2 warp,
                                Stage *ring) {
  Feed<false, A_K_MAJOR> feed_a(job.a, place.top, place.split * job.split_k);
  Feed<true, B_K_MAJOR> feed_b(job.b, place.left, place.split * job.split_k);
  constexpr int COPIES = feed_a.PASSES + feed_b.PASSES;
  int steps = ceil_div(job.terms(place.split), TILE_K);
  auto start_copy = [&](unsigned step, int copy) {
    Stage &stage = ring[step % STAGES];
    if (copy == 0 && step >= steps) feed_a.rows_left = feed_b.rows_left = 0;
    copy < feed_a.PASSES ? feed_a.start_copy(stage.a, copy)
                         : feed_b.start_copy(stage.b, copy - feed_a.PASSES);
  };
  auto finish_copies = [&](unsigned step) {
    feed_a.finish_copy(ring[step % STAGES].a);
    feed_b.finish_copy(ring[step % STAGES].b);
    cp_async_commit();
  };
#pragma unroll 1
  for (int step = 0; step < STAGES - 1; step++) {
#pragma unroll
    for (int copy = 0; copy < COPIES; copy++) start_copy(step, copy);
    finish_copies(step);
  }

  // The fragments are double-buffered too: those of one slice of k are loaded while those of the
  // slice before are multiplied, even across the barrier. The copies are issued in one run: spread
  // among the ldmatrix, they slow both.
  static_assert(SLICES % 2 == 0, "each step starts in the same buffer of fragments");
  constexpr int COPY_TURN = STAGES == 2 ? 0 : SLICES * FRAGMENTS - 1;
  unsigned a[2][FRAGMENTS][4] = {}, b[2][FRAGMENTS][4] = {};
#pragma unroll 1
  for (unsigned step = 0; step < steps; step++) {
    cp_async_wait<STAGES - 2>();
    __syncthreads();  // This step's stage is complete, and all have left the one before.
    const Stage &stage = ring[step % STAGES];
#pragma unroll
    for (int turn = 0; turn < SLICES * FRAGMENTS; turn++) {
      int slice = turn / FRAGMENTS, i = turn % FRAGMENTS, next = slice % 2;
      feed_a.load(a[next][i], stage.a, warp.y + 16 * i, 16 * slice);
      feed_b.load(b[next][i], stage.b, warp.x + 16 * i, 16 * slice);
#pragma unroll
      for (int copy = 0; copy < COPIES; copy++) {
        if (turn == COPY_TURN) start_copy(step + STAGES - 1, copy);
      }
      multiply_row<T>(acc[i], a[1 - next][i], b[1 - next], i % 2);
    }
    finish_copies(step + STAGES - 1);
  }
#pragma unroll
  for (int i = 0; i < FRAGMENTS; i++) multiply_row<T>(acc[i], a[1][i], b[1], i % 2);
  cp_async_wait<0>();
}
#endif

static __global__ void __launch_bounds__(THREADS, 1) multistage(const GRID_CONSTANT Job job) {
#if __CUDA_ARCH__ >= 750
  extern __shared__ __align__(1024) Stage ring[];
  int2 tile = grouped_tile<16>(blockIdx.x, ceil_div(job.m, TILE_M), ceil_div(job.n, TILE_N));
  Place place = {tile.y * TILE_M, tile.x * TILE_N, (int)blockIdx.y};
  int warp = threadIdx.x / 32;
  int2 corner = {warp % WARPS_N * WARP_TILE, warp / WARPS_N * WARP_TILE};
  Accumulator acc = {};
  await_and_let_next_start();
  with_formats(job, [&](auto element, auto a_k_major, auto b_k_major) {
    multiply<decltype(element), decltype(a_k_major)::value, decltype(b_k_major)::value>(
        acc, job, place, corner, ring);
  });

  __syncthreads();  // The epilogue's buffers take the place of the stages.
  place.top += corner.y;
  place.left += corner.x;
  Epilogue<FRAGMENTS, false> epilogue = {job, ((PieceBuffers *)ring)[warp], place};
  epilogue.begin();
  epilogue.finish(&acc[0][0][0]);
#else
  __trap();
#endif
}

}  // namespace gemm_multistage

using namespace gemm_multistage;

cudaError_t gemm_parts::launch_multistage(const Job &job, Queue queue) {
  cudaFuncAttributes compiled;
  if (cudaError_t error = cudaFuncGetAttributes(&compiled, multistage)) return error;
  size_t bytes = stages_for(compiled.ptxVersion) * sizeof(Stage);
  dim3 blocks(ceil_div(job.m, TILE_M) * ceil_div(job.n, TILE_N), job.splits);
  return queue.launch(multistage, {blocks, THREADS, bytes}, job);
}

cudaError_t gemm_mma(Gemm g, cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  if (cudaError_t error = require_compiled_for(tensor_core_arch(g.type), multistage)) return error;
  Job job = job_of(g);
  if (!job.a.in_whole_chunks() || !job.b.in_whole_chunks()) return cudaErrorNotSupported;
  return launch_multistage(job, Queue{limits, stream}.plain());
}
