// The last rung: every access, global or shared, moves 16 bytes.
#include <cstdint>

#include "transpose.h"

constexpr int QUADS = 16;  // A tile is 16 x 16 patches of 4 x 4 floats, one patch a thread.

// Each thread loads a 4 x 4 patch and turns it in its registers; shared memory then only has to
// move whole float4s. Padding would break their alignment, so columns are swizzled instead: XOR
// with the patch's row sends the float4s of a column to different banks.
// Sizes are counted in float4s.
static __global__ void __launch_bounds__(QUADS *QUADS)
    wide(float4 *out, const float4 *in, size_t row_quads, size_t col_quads, unsigned tiles_down) {
  __shared__ float4 tile[4 * QUADS][QUADS];
  // Neighbouring blocks go down the input, so that together they write whole rows of the output.
  size_t top = (size_t)(blockIdx.x % tiles_down) * QUADS;
  size_t left = (size_t)(blockIdx.x / tiles_down) * QUADS;
  unsigned x = threadIdx.x, y = threadIdx.y;

  if (top + y < row_quads && left + x < col_quads) {
    const float4 *patch = in + 4 * (top + y) * col_quads + left + x;
    float4 a = patch[0], b = patch[col_quads], c = patch[2 * col_quads], d = patch[3 * col_quads];
    tile[4 * x + 0][y ^ x] = {a.x, b.x, c.x, d.x};
    tile[4 * x + 1][y ^ x] = {a.y, b.y, c.y, d.y};
    tile[4 * x + 2][y ^ x] = {a.z, b.z, c.z, d.z};
    tile[4 * x + 3][y ^ x] = {a.w, b.w, c.w, d.w};
  }
  __syncthreads();
  if (left + y < col_quads && top + x < row_quads) {
    float4 *patch = out + 4 * (left + y) * row_quads + top + x;
    for (int i = 0; i < 4; i++) patch[i * row_quads] = tile[4 * y + i][x ^ y];
  }
}

cudaError_t transpose_wide(float *out, const float *in, size_t rows, size_t cols,
                           cudaStream_t stream) {
  if (rows % 4 || cols % 4 || (uintptr_t)out % 16 || (uintptr_t)in % 16) {
    return transpose_padded(out, in, rows, cols, stream);
  }
  size_t across = (cols / 4 + QUADS - 1) / QUADS, down = (rows / 4 + QUADS - 1) / QUADS;
  wide<<<across * down, dim3(QUADS, QUADS), 0, stream>>>((float4 *)out, (const float4 *)in,
                                                         rows / 4, cols / 4, down);
  return cudaGetLastError();
}
