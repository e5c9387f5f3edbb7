// The kernel for small and thin products, where latency or memory is the limit. It takes rows at
// any alignment as they are, and its warps share a tile's steps along k as well as its area.
//
// cp.async needs addresses that are multiples of 16 bytes. So each row is copied from the multiple
// before its start, and lies in shared memory shifted by as much as it is misaligned:
//
//   row 0   |a a a a a a a a|a a a a a a a a|. . . . . . . .|     a pitch of 8 j + 3 elements
//   row 1   |. . . b b b b b|b b b b b b b b|b b b . . . . .|
//
// ldmatrix cannot read such rows, so lanes then fetch their elements one by one.
#include <algorithm>
#include <iterator>

#include "gemm_epilogue.cuh"
#include "gemm_fragments.cuh"
#include "tile_order.cuh"

namespace gemm_small {
using namespace gemm_parts;

constexpr int WARPS = 8, THREADS = 32 * WARPS, LEAST_STAGES = 2, MOST_STAGES = 4;
constexpr int WARP_K = 32;  // A warp's slice of a step.

// An operand's part of a stage. The extra chunk of each row also puts 8 rows in different banks.
template <int OUTER, int TILE_K>
union alignas(16) OperandTile {
  uint16_t k_major[OUTER][TILE_K + CHUNK], outer_major[TILE_K][OUTER + CHUNK];
};

template <int INDEX>
struct Shape {
  static constexpr int M = SMALL_TILES[INDEX].m, N = SMALL_TILES[INDEX].n, K = SMALL_TILES[INDEX].k;
  // A warp has up to 32 columns, and as many rows as that leaves it.
  static constexpr int SLICES = K / WARP_K, WARP_N = N < 32 ? N : 32, WARPS_N = N / WARP_N;
  static constexpr int WARPS_M = WARPS / SLICES / WARPS_N, WARP_M = M / WARPS_M;
  static_assert(WARP_M % 16 == 0 && WARP_N % 16 == 0, "fragments are 16 x 16");

  struct Stage {
    OperandTile<M, K> a;
    OperandTile<N, K> b;
  };
  using Sums = float[SLICES][M][N + 8];
};

#if __CUDA_ARCH__ >= 750
// By how many elements a row is shifted. It is the same for rows that are 8 apart.
static __device__ int shift_of(const Operand &x, unsigned row) {
  return (unsigned((uintptr_t)x.data / 2) + row * x.ld) % CHUNK;
}

// Copies an operand's tiles to the stages. So few warps cannot hide the latency of address
// arithmetic, so all that does not change from step to step is worked out once.
template <int OUTER, int TILE_K>
struct Copier {
  static constexpr int PASSES = OUTER * TILE_K / CHUNK / THREADS;
  static_assert(PASSES > 0 && OUTER <= THREADS && TILE_K <= THREADS,
                "rows of a pass are a multiple of 8, and each row has a thread");

  // Where a thread copies from, how far that is from the matrix's edges, and where it copies to.
  struct Cursor {
    const uint16_t *from;
    int rows_left, cols_left, to;
  } chunks, extra_chunk;
  bool has_extra_chunk;
  int pass_rows, pass_to, ld, step_rows, step_cols;
  unsigned ragged_chunk;  // The low bits of the chunk's address in whose midst the matrix ends.

  __device__ Copier(const Operand &x, int outer, int k) : ld(x.ld) {
    int cols = x.k_major ? TILE_K : OUTER, rows = x.k_major ? OUTER : TILE_K;
    int top = x.k_major ? outer : k, left = x.k_major ? k : outer;
    auto cursor = [&](int row, int col) {
      int first = left + col - shift_of(x, row);
      return Cursor{x.at(top + row, first), x.rows - top - row, x.cols - first,
                    row * (cols + CHUNK) + col};
    };
    unsigned element = threadIdx.x * CHUNK;
    chunks = cursor(x.k_major ? element / TILE_K : element / OUTER, element & (cols - 1));
    extra_chunk = cursor(threadIdx.x, cols);
    has_extra_chunk = !x.aligned() && threadIdx.x < rows;
    pass_rows = rows / PASSES;
    pass_to = pass_rows * (cols + CHUNK);
    step_rows = x.k_major ? 0 : TILE_K;
    step_cols = TILE_K - step_rows;
    auto end = unsigned((uintptr_t)x.at(x.rows - 1, x.cols));
    ragged_chunk = end % 16 ? end / 16 * 16 : 1;
  }

  // Calls copy(to, from, count) for one of this thread's chunks; pass PASSES is the extra one.
  template <typename Copy>
  __device__ void with_chunk(int pass, void *tile, Copy copy) const {
    Cursor at = pass < PASSES ? chunks : extra_chunk;
    if (pass == PASSES && !has_extra_chunk) return;
    if (pass == PASSES) pass = 0;
    int count = pass * pass_rows < at.rows_left ? max(0, min(at.cols_left, CHUNK)) : 0;
    copy((uint16_t *)tile + at.to + pass * pass_to, at.from + (size_t)(pass * pass_rows) * ld,
         count);
  }

  // cp.async counts as reading a whole chunk, even where it fills a part with zeros.
  __device__ bool needs_elements([[maybe_unused]] const uint16_t *from,
                                 [[maybe_unused]] int count) const {
#if __CUDA_ARCH__ >= 800
    return unsigned((uintptr_t)from) == ragged_chunk;
#else
    return count % CHUNK;
#endif
  }

  // Starts to copy the next tile, with zeros beyond the matrix's edge. Returns whether any chunk is
  // left for finish().
  __device__ bool start(void *tile) const {
    bool any_left = false;
#pragma unroll
    for (int pass = 0; pass <= PASSES; pass++) {
      with_chunk(pass, tile, [&](uint16_t *to, const uint16_t *from, int count) {
        bool left = needs_elements(from, count);
        any_left |= left;
#if __CUDA_ARCH__ >= 800
        cp_async_partial_if(!left, to, from, 2 * count);
#else
        cp_async_or_zero<uint4>(to, from, count == CHUNK);
#endif
      });
    }
    return any_left;
  }

  __device__ void finish(void *tile) const {
#pragma unroll 1
    for (int pass = 0; pass <= PASSES; pass++) {
      with_chunk(pass, tile, [&](uint16_t *to, const uint16_t *from, int count) {
        if (needs_elements(from, count)) *(uint4 *)to = load_elements(from, count);
      });
    }
  }

  __device__ void advance() {
    auto move = [&](Cursor &at) {
      at.from += (size_t)step_rows * ld + step_cols;
      at.rows_left -= step_rows;
      at.cols_left -= step_cols;
    };
    move(chunks);
    move(extra_chunk);
  }
};

// Reads a warp's fragments of an operand from a stage: COUNT of them for each 16 of its slice.
template <bool IS_B, int OUTER, int TILE_K, int COUNT>
struct Reader {
  using Fragments = unsigned[WARP_K / 16][COUNT][4];
  bool k_major, aligned;
  int first, second;  // The lane's row for ldmatrix, or else its first two elements.

  __device__ Reader(const Operand &x, int outer, int k) : k_major(x.k_major), aligned(x.aligned()) {
    auto at = [&](int row, int col) {
      return ((k_major ? outer : k) + row) * ((k_major ? TILE_K : OUTER) + CHUNK) +
             (k_major ? k : outer) + col + shift_of(x, row);
    };
    // Of each 8 x 8, a lane holds two neighbours along k.
    int lane = threadIdx.x % 32, lane_outer = lane / 4, lane_k = lane % 4 * 2;
    int2 own = aligned   ? lane_in_fragment<IS_B>(k_major)
               : k_major ? int2{lane_k, lane_outer}
                         : int2{lane_outer, lane_k};
    first = at(own.y, own.x);
    second = at(own.y + !k_major, own.x + k_major);
  }

  template <bool K_MAJOR, bool ALIGNED>
  __device__ void read_as(Fragments &fragments, const uint16_t *tile) const {
    auto offset = [](int outer, int k) {
      return K_MAJOR ? outer * (TILE_K + CHUNK) + k : k * (OUTER + CHUNK) + outer;
    };
#pragma unroll
    for (int i = 0; i < WARP_K / 16 * COUNT; i++) {
      unsigned *fragment = fragments[i / COUNT][i % COUNT];
      const uint16_t *corner = tile + offset(i % COUNT * 16, i / COUNT * 16);
      if (ALIGNED) load_fragment<K_MAJOR>(fragment, corner + first);
      for (int j = 0; j < 4 && !ALIGNED; j++) {
        const uint16_t *quarter =
            corner + offset(fragment_quarter<IS_B>(j).x, fragment_quarter<IS_B>(j).y);
        fragment[j] = __byte_perm(quarter[first], quarter[second], 0x5410);
      }
    }
  }

  __device__ void read(Fragments &fragments, const void *stage) const {
    auto *tile = (const uint16_t *)stage;
    if (aligned) {
      k_major ? read_as<true, true>(fragments, tile) : read_as<false, true>(fragments, tile);
    } else {
      k_major ? read_as<true, false>(fragments, tile) : read_as<false, false>(fragments, tile);
    }
  }
};

template <typename T, int M, int N>
static __device__ void multiply_slice(float (&acc)[M][2 * N][4],
                                      const unsigned (&a)[WARP_K / 16][M][4],
                                      const unsigned (&b)[WARP_K / 16][N][4]) {
#pragma unroll
  for (int i = 0; i < WARP_K / 16 * M; i++)
    multiply_row<T>(acc[i % M], a[i / M][i % M], b[i / M], i % 2);
}

// All stages but one are on their way: waits for this thread's part of the oldest.
static __device__ void wait_for_oldest_stage(int stages) {
  static_assert(LEAST_STAGES == 2 && MOST_STAGES == 4, "the count must be a constant");
  cp_async_wait<2>();
  if (stages < 4) stages == 3 ? cp_async_wait<1>() : cp_async_wait<0>();
}

// A thread's elements of C, or of the partial sums: ROWS of them in one column, APART rows apart.
template <typename S>
struct Column {
  static constexpr int APART = THREADS / S::N, ROWS = S::M / APART;
  int row, col, rows_inside;  // Within the tile.
  uint16_t *c;
  unsigned old[ROWS] = {};

  __device__ Column(const Job &job, Place place)
      : row(threadIdx.x / S::N), col(threadIdx.x % S::N) {
    int cols = job.partials ? whole_chunks(job.n) : job.n;
    rows_inside = place.left + col < cols ? job.m - place.top - row : 0;
    c = job.c + (size_t)(place.top + row) * job.ldc + place.left + col;
  }

  __device__ void read_old(const Job &job) {
    if (job.beta == 0 || job.partials) return;
#pragma unroll
    for (int i = 0; i < ROWS; i++)
      old[i] = load_if(i * APART < rows_inside, c + (size_t)i * APART * job.ldc);
  }

  __device__ void store(const Job &job, Place place, const typename S::Sums &slices) {
    float sums[ROWS] = {};
    for (int i = 0; i < ROWS; i++) {
      for (int slice = 0; slice < S::SLICES; slice++)
        sums[i] += slices[slice][row + i * APART][col];
    }
    if (job.partials) {
      float *to = job.partial(place.split, place.top + row, place.left + col);
#pragma unroll
      for (int i = 0; i < ROWS; i++)
        store_if(i * APART < rows_inside, to + (size_t)i * APART * whole_chunks(job.n), sums[i]);
      return;
    }
#pragma unroll
    for (int i = 0; i < ROWS; i++)
      store_if(i * APART < rows_inside, c + (size_t)i * APART * job.ldc,
               updated(job, sums[i], old[i]));
  }
};
#endif

#if __CUDA_ARCH__ == 750
#define RESIDENT_BLOCKS 1  // Its shared memory has no room for two.
#else
#define RESIDENT_BLOCKS 2
#endif

template <typename S>
static __global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    small_tiles(const GRID_CONSTANT Job job, int stages) {
#if __CUDA_ARCH__ >= 750
  extern __shared__ uint4 shared[];
  auto *ring = (typename S::Stage *)shared;
  int2 tile = grouped_tile<16>(blockIdx.x, ceil_div(job.m, S::M), ceil_div(job.n, S::N));
  Place place = {tile.y * S::M, tile.x * S::N, (int)blockIdx.y};
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32, slice = warp / (S::WARPS_M * S::WARPS_N);
  int warp_row = warp / S::WARPS_N % S::WARPS_M * S::WARP_M,
      warp_col = warp % S::WARPS_N * S::WARP_N;
  int terms = job.terms(place.split), steps = ceil_div(terms, S::K);

  constexpr int FRAGMENTS_M = S::WARP_M / 16, FRAGMENTS_N = S::WARP_N / 16;
  Copier<S::M, S::K> copier_a(job.a, place.top, place.split * job.split_k);
  Copier<S::N, S::K> copier_b(job.b, place.left, place.split * job.split_k);
  Reader<false, S::M, S::K, FRAGMENTS_M> reader_a(job.a, warp_row, slice * WARP_K);
  Reader<true, S::N, S::K, FRAGMENTS_N> reader_b(job.b, warp_col, slice * WARP_K);
  Column<S> column(job, place);
  auto fetch = [&](int step, typename S::Stage &stage) {
    if (step < steps) {
      bool a_is_left = copier_a.start(&stage.a), b_is_left = copier_b.start(&stage.b);
      if (a_is_left | b_is_left) {
        if (a_is_left) copier_a.finish(&stage.a);
        if (b_is_left) copier_b.finish(&stage.b);
      }
      copier_a.advance();
      copier_b.advance();
    }
    cp_async_commit();
  };

#pragma unroll 1
  for (int step = 0; step < stages - 1; step++) {
    await_and_let_next_start();  // In the loop, so that it stays after all the arithmetic above.
    fetch(step, ring[step]);
  }
  column.read_old(job);

  float acc[FRAGMENTS_M][2 * FRAGMENTS_N][4] = {};
#pragma unroll 1
  for (int step = 0, oldest = 0, newest = stages - 1; step < steps; step++) {
    wait_for_oldest_stage(stages);
    __syncthreads();  // That stage is complete, and all have left the one before.
    fetch(step + stages - 1, ring[newest]);
    if (step * S::K + slice * WARP_K < terms) {
      unsigned a[WARP_K / 16][FRAGMENTS_M][4], b[WARP_K / 16][FRAGMENTS_N][4];
      reader_a.read(a, &ring[oldest].a);
      reader_b.read(b, &ring[oldest].b);
      job.bf16 ? multiply_slice<__nv_bfloat16>(acc, a, b) : multiply_slice<__half>(acc, a, b);
    }
    newest = oldest;
    oldest = oldest + 1 == stages ? 0 : oldest + 1;
  }

  __syncthreads();  // The sums take the place of the stages.
  auto &sums = *(typename S::Sums *)shared;
#pragma unroll
  for (int i = 0; i < 2 * FRAGMENTS_M; i++) {
    for (int j = 0; j < 2 * FRAGMENTS_N; j++) {  // 8 x 8 at a time, as mma_sync.cuh draws them.
      const float *pair = &acc[i / 2][j][i % 2 * 2];
      (float2 &)sums[slice][warp_row + 8 * i + lane / 4][warp_col + 8 * j + lane % 4 * 2] = {
          pair[0], pair[1]};
    }
  }
  __syncthreads();
  column.store(job, place, sums);
#else
  __trap();
#endif
}

template <int INDEX = 0>
static cudaError_t launch_tile(const Job &job, Tile tile, Queue queue) {
  using S = Shape<INDEX>;
  if constexpr (INDEX + 1 < std::size(SMALL_TILES)) {
    if (tile.m != S::M || tile.n != S::N) return launch_tile<INDEX + 1>(job, tile, queue);
  }
  // As many stages as leave room for two blocks. Those that a short k never reaches take none.
  constexpr int STAGE_BYTES = sizeof(typename S::Stage), SUM_BYTES = sizeof(typename S::Sums);
  int room = shared_bytes_for_each_of(2, queue.limits);
  int stages = std::clamp(room / STAGE_BYTES, +LEAST_STAGES, +MOST_STAGES);
  size_t bytes = std::max(std::min(stages, ceil_div(job.split_k, S::K)) * STAGE_BYTES, SUM_BYTES);
  dim3 blocks(ceil_div(job.m, S::M) * ceil_div(job.n, S::N), job.splits);
  return queue.launch(small_tiles<S>, {blocks, THREADS, bytes}, job, stages);
}

}  // namespace gemm_small

cudaError_t gemm_parts::launch_small(const Job &job, Tile tile, Queue queue) {
  return gemm_small::launch_tile(job, tile, queue);
}
