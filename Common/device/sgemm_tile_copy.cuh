// Copies an operand's tiles from global to shared memory, in whichever layout and alignment it is.
// A tile always arrives as [k][line], so one main loop serves all transposes.
#ifndef DEVICE_SGEMM_TILE_COPY_CUH
#define DEVICE_SGEMM_TILE_COPY_CUH

#include "alignment.cuh"
#include "async_copy.cuh"
#include "ceil_div.cuh"
#include "sgemm_product.cuh"

namespace sgemm_detail {

__host__ __device__ constexpr int clamped(int value, int least, int most) {
  return value > most || least > most ? most : value < least ? least : value;
}

// How an operand is copied. ANY_WAY leaves the choice to each block.
enum Way { TRANSPOSING, FLOAT4S, FLOATS, ANY_WAY };

__host__ __device__ inline Way way_for(Operand x, int lines) {
  if (x.along_k) return TRANSPOSING;
  return aligned_to_16(x.data) && (x.ld | lines) % 4 == 0 ? FLOAT4S : FLOATS;
}

// One thread's share of the copies, for a block whose tile starts at `first_line`.
template <int LINES, int TILE_K, int THREADS, Way WAY>
class TileCopy {
 public:
  // The padding spreads transposing copies over the banks.
  static constexpr int PITCH = WAY == TRANSPOSING || WAY == ANY_WAY ? LINES + 4 : LINES;

  __device__ TileCopy(Operand x, int first_line, int first_k) {
    int lines = min(LINES, x.lines - first_line), line;
    unsigned thread = threadIdx.x;
    way = WAY == ANY_WAY ? way_for(x, lines) : WAY;
    if (way == TRANSPOSING) {
      line = thread / TRANSPOSING_WIDTH, k = thread % TRANSPOSING_WIDTH;
    } else if (way == FLOAT4S) {
      k = thread / FLOAT4_WIDTH, line = thread % FLOAT4_WIDTH * 4;
    } else {
      k = thread / FLOAT_WIDTH, line = thread % FLOAT_WIDTH;
    }
    from = x.data + (way == TRANSPOSING ? (size_t)(first_line + line) * x.ld + (first_k + k)
                                        : (size_t)(first_k + k) * x.ld + (first_line + line));
    place = k * PITCH + line;
    lines_left = lines - line;
  }

  // Starts to copy one of the `parts` of the next tile. What lies outside the matrix, or past
  // `k_left`, becomes zero.
  __device__ void fetch(float *tile, int ld, int k_left, int part, int parts) {
    // Keeps the compiler from working out every copy's bounds before the main loop, and holding
    // them in registers that the accumulators need.
    asm volatile("" : "+r"(lines_left), "+r"(ld));
    if (way == TRANSPOSING) {
      copy<float, TRANSPOSING_WIDTH, LINES, TILE_K, 1, PITCH>(tile, ld, lines_left, k_left - k,
                                                              part, parts);
      if (part == parts - 1) from += TILE_K;
      return;
    }
    if (way == FLOAT4S) {
      copy<float4, FLOAT4_WIDTH, TILE_K, LINES, PITCH, 1>(tile, ld, k_left - k, lines_left, part,
                                                          parts);
    } else {
      copy<float, FLOAT_WIDTH, TILE_K, LINES, PITCH, 1>(tile, ld, k_left - k, lines_left, part,
                                                        parts);
    }
    if (part == parts - 1) from = advanced(from, TILE_K, ld);
  }

 private:
  // How many threads lie side by side along a row in global memory.
  static constexpr int TRANSPOSING_WIDTH = clamped(THREADS / LINES, 8, TILE_K);
  static constexpr int FLOAT4_WIDTH = clamped(THREADS / TILE_K, 8, LINES / 4);
  static constexpr int FLOAT_WIDTH = clamped(THREADS / TILE_K, 32, LINES);

  // The tile is ROWS x COLS in global memory. In shared memory its rows and columns are ROW_STEP
  // and COL_STEP floats apart.
  template <class T, int WIDTH, int ROWS, int COLS, int ROW_STEP, int COL_STEP>
  __device__ void copy(float *tile, int ld, int rows_left, int cols_left, int part,
                       int parts) const {
    constexpr int PASS_ROWS = THREADS / WIDTH, PASS_COLS = WIDTH * sizeof(T) / 4;
    constexpr int PASSES = ceil_div(ROWS, PASS_ROWS) * (COLS / PASS_COLS);
    static_assert(COLS % PASS_COLS == 0 && (ROWS % PASS_ROWS == 0 || PASS_ROWS > ROWS),
                  "whole passes must cover a tile");
    if (PASS_ROWS > ROWS && threadIdx.x >= ROWS * WIDTH) return;
#pragma unroll
    for (int row = 0; row < ROWS; row += PASS_ROWS) {
      const float *row_start = row ? advanced(from, row, ld) : from;
#pragma unroll
      for (int col = 0; col < COLS; col += PASS_COLS) {
        int pass = row / PASS_ROWS * (COLS / PASS_COLS) + col / PASS_COLS;
        if (pass * parts / PASSES != part) continue;
        cp_async_or_zero<T>(tile + place + row * ROW_STEP + col * COL_STEP, row_start + col,
                            row < rows_left && col < cols_left);
      }
    }
  }

  Way way;  // The same for the whole block.
  const float *from;
  int k, place, lines_left;  // Of this thread's first element in a tile.
};

}  // namespace sgemm_detail
#endif
