// The epilogue: from fp32 sums to C = alpha sums + beta C, or to the partial sums of split-K.
#ifndef GEMM_EPILOGUE_CUH
#define GEMM_EPILOGUE_CUH

#include "async_copy.cuh"
#include "gemm_job.cuh"
#include "mma_sync.cuh"
#include "predicated.cuh"
#include "special_registers.cuh"
#include "strided.cuh"

namespace gemm_parts {

// Two elements in a word, the first in its low half.
__device__ inline unsigned round_pair(float first, float second, bool bf16) {
  unsigned pair;
  if (bf16) {
    *(__nv_bfloat162 *)&pair = __floats2bfloat162_rn(first, second);
  } else {
    *(__half2 *)&pair = __floats2half2_rn(first, second);
  }
  return pair;
}

__device__ inline float to_float(unsigned bits, bool bf16) {
  return bf16 ? __uint_as_float(bits << 16) : __half2float(__ushort_as_half(bits));
}

// What replaces the pair `old` in C. Where beta is 0, `old` must be 0 too.
__device__ inline unsigned updated_pair(const Job &job, float first, float second, unsigned old,
                                        bool bf16) {
  return round_pair(job.alpha * first + job.beta * to_float(old, bf16),
                    job.alpha * second + job.beta * to_float(old >> 16, bf16), bf16);
}

__device__ inline uint16_t updated(const Job &job, float sum, unsigned old) {
  return updated_pair(job, sum, 0, old, job.bf16);
}

// Where some sums go: their corner in C, and the split that they are of.
struct Place {
  int top, left, split;
};

// The rest is for the large tiles. A warp stores its accumulator in pieces, each through shared
// memory: an accumulator scatters a row over the lanes, and global memory wants them side by side.
constexpr int PIECE_ROWS = 16, PIECE_COLS = 64, PIECE_SUMS = PIECE_ROWS * PIECE_COLS / 32;
using Piece = uint16_t[PIECE_ROWS][PIECE_COLS];  // Swizzled.
struct alignas(1024) PieceBuffers {
  Piece pieces[2];
};

// With this, an epilogue's addresses are not worked out before the main loop.
__device__ inline int lane_here() { return thread_here() % 32; }

// Copies a piece to C, or starts to copy it from there: in chunks if C allows, or else by elements.
// A lane then moves COLUMNS of them at a time.
template <bool TO_C, int COLUMNS = 1>
__device__ void copy_piece(const Job &job, Piece &piece, int top, int left) {
  int lane = lane_here(), rows = job.m - top, cols = min(job.n - left, PIECE_COLS);
  if (aligned_to_16(job.c) && (job.ldc | cols) % CHUNK == 0) {
    int row = lane / 8, col = lane % 8 * CHUNK;
    uint16_t *c = job.c + (size_t)(top + row) * job.ldc + left + col;
#pragma unroll
    for (int i = 0; i < PIECE_ROWS / 4; i++, row += 4, c += (size_t)4 * job.ldc) {
      auto *chunk = (uint4 *)&piece[row][swizzled_col(row, col)];
      bool inside = row < rows && col < cols;
      if (!TO_C) cp_async_or_zero<uint4>(chunk, c, inside);
      if (TO_C) store_if(inside, (uint4 *)c, *chunk);
    }
    return;
  }
#pragma unroll 1
  for (int first = lane; first < cols; first += 32 * COLUMNS) {
    uint16_t *c = job.c + (size_t)top * job.ldc + left + first;
    unsigned elements[COLUMNS * PIECE_ROWS];
#pragma unroll
    for (int i = 0; i < COLUMNS * PIECE_ROWS; i++) {
      int row = i / COLUMNS, step = i % COLUMNS * 32;
      elements[i] =
          TO_C ? piece[row][swizzled_col(row, first + step)]
               : load_if(row < rows && first + step < cols, advanced(c, row, job.ldc) + step);
    }
#pragma unroll
    for (int i = 0; i < COLUMNS * PIECE_ROWS; i++) {
      int row = i / COLUMNS, step = i % COLUMNS * 32;
      if (TO_C)
        store_if(row < rows && first + step < cols, advanced(c, row, job.ldc) + step,
                 uint16_t(elements[i]));
      if (!TO_C) piece[row][swizzled_col(row, first + step)] = elements[i];
    }
  }
}

// A warp's epilogue, for PIECES pieces that lie side by side in C, or one below the other.
template <int PIECES, bool SIDE_BY_SIDE>
struct Epilogue {
  const Job &job;
  PieceBuffers &buffers;
  Place place;

  __device__ int top(int piece) const {
    return place.top + (SIDE_BY_SIDE ? 0 : piece * PIECE_ROWS);
  }
  __device__ int left(int piece) const {
    return place.left + (SIDE_BY_SIDE ? piece * PIECE_COLS : 0);
  }
  __device__ bool has(int piece) const {
    return piece < PIECES && top(piece) < job.m && left(piece) < job.n;
  }

  __device__ void fetch_old(int piece) {
    // A narrow tile leaves registers for all of a piece's loads at once.
    if (has(piece))
      copy_piece<false, PIECES <= 2 ? 2 : 1>(job, buffers.pieces[piece % 2], top(piece),
                                             left(piece));
    cp_async_commit();
  }

  // Starts to read C, if that is needed. This may come before the main loop, to hide the latency.
  __device__ void begin() {
#pragma unroll 1
    for (int piece = 0; piece < 2 && job.beta != 0 && !job.partials; piece++) fetch_old(piece);
  }

  // `acc` has the pieces in turn, each laid out as mma_sync.cuh draws it. It is used up.
  __device__ void finish(float *acc) {
    if (job.partials) return store_partials(acc);
#pragma unroll 1
    for (int piece = 0; has(piece); piece++) {
      Piece &buffer = buffers.pieces[piece % 2];
      cp_async_wait<1>();
      __syncwarp();
      job.bf16 ? update<true>(buffer, acc) : update<false>(buffer, acc);
      __syncwarp();
      copy_piece<true>(job, buffer, top(piece), left(piece));
      __syncwarp();
      if (job.beta != 0) fetch_old(piece + 2);
        // Registers cannot be indexed, so the next piece moves to the front.
#pragma unroll
      for (int i = 0; i < (PIECES - 1) * PIECE_SUMS; i++) acc[i] = acc[i + PIECE_SUMS];
    }
  }

  template <bool BF16>
  __device__ void update(Piece &buffer, const float *sums) {
    int lane = lane_here();
#pragma unroll
    for (int i = 0; i < PIECE_SUMS; i += 2) {
      int row = i % 4 * 4 + lane / 4, col = i / 4 * 8 + lane % 4 * 2;
      auto &pair = (unsigned &)buffer[row][swizzled_col(lane / 4, col)];
      pair = updated_pair(job, sums[i], sums[i + 1], job.beta != 0 ? pair : 0, BF16);
    }
  }

  // Four lanes have 32 bytes of a row, which is a whole sector: these need no shared memory.
  __device__ void store_partials(const float *acc) {
    int lane = lane_here();
#pragma unroll
    for (int half = 0; half < 2 * PIECES; half++) {
      int piece = half / 2, row = top(piece) + half % 2 * 8 + lane / 4;
      int cols = row < job.m ? job.n - left(piece) : 0;
      float *to = job.partial(place.split, row, left(piece) + lane % 4 * 2);
#pragma unroll
      for (int col = 0; col < PIECE_COLS; col += 8) {
        const float *pair = acc + piece * PIECE_SUMS + col / 2 + half % 2 * 2;
        store_if(col < cols, (float2 *)(to + col), float2{pair[0], pair[1]});
      }
    }
  }
};

}  // namespace gemm_parts

#endif
