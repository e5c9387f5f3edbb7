// The last rung reads each row once, and keeps it in the block's registers.
#include <cstdint>

#include "row_steps.h"

constexpr int MAX_THREADS = 1024, MAX_COLS = 4 * 8 * MAX_THREADS;

// A thread holds QUADS float4s, whose loads are all under way before it needs the first. The loops
// have a fixed length and are unrolled, since an array stays in registers only if every index is a
// constant.
template <int QUADS, class Op>
static __global__ void __launch_bounds__(MAX_THREADS)
    in_registers(float4 *out, const float4 *in, int rows, int cols, Op op) {
  size_t row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= rows) return;
  unsigned quads = cols / 4;
  in += row * quads, out += row * quads;

  float4 held[QUADS];
#pragma unroll
  for (unsigned k = 0, i = threadIdx.x; k < QUADS; k++, i += blockDim.x) {
    held[k] = {Op::NOTHING, Op::NOTHING, Op::NOTHING, Op::NOTHING};
    if (i < quads) held[k] = in[i];
  }
  float gathered = Op::NOTHING, total = 0;
#pragma unroll
  for (float4 v : held) {
    gathered = Op::gather(gathered, Op::gather(Op::gather(v.x, v.y), Op::gather(v.z, v.w)));
  }
  float center = row_center<Op>(gathered, cols);

#pragma unroll
  for (unsigned k = 0, i = threadIdx.x; k < QUADS; k++, i += blockDim.x) {
    float4 &v = held[k];
    v = {Op::shift(v.x, center), Op::shift(v.y, center), Op::shift(v.z, center),
         Op::shift(v.w, center)};
    if (i < quads) total += Op::term(v.x) + Op::term(v.y) + Op::term(v.z) + Op::term(v.w);
  }
  float scale = row_scale(op, total, cols);

#pragma unroll
  for (unsigned k = 0, i = threadIdx.x; k < QUADS; k++, i += blockDim.x) {
    float4 v = held[k], scaled = {v.x * scale, v.y * scale, v.z * scale, v.w * scale};
    if (i < quads) out[i] = op.finish(scaled, i);
  }
}

// A row gets as many warps as it takes to hold it. Rows of one warp go four to a block.
// Four float4s a thread suit most rows; a short row would leave some empty, and a long one needs
// more.
template <class Op>
static cudaError_t launch(float *out, const float *in, int rows, int cols, Op op,
                          cudaStream_t stream) {
  int held = cols <= 256            ? 2
             : cols <= MAX_COLS / 2 ? 4
                                    : 8,
      warps = (cols - 1) / (4 * held * 32) + 1;
  auto kernel = held == 2   ? in_registers<2, Op>
                : held == 4 ? in_registers<4, Op>
                            : in_registers<8, Op>;
  dim3 block(32 * warps, warps == 1 ? 4 : 1);
  kernel<<<(rows - 1) / block.y + 1, block, 0, stream>>>((float4 *)out, (const float4 *)in, rows,
                                                         cols, op);
  return cudaGetLastError();
}

static bool aligned(const float *a, const float *b) {
  return (uintptr_t)a % 16 == 0 && (uintptr_t)b % 16 == 0;
}

cudaError_t softmax_in_registers(float *out, const float *in, int rows, int cols,
                                 cudaStream_t stream) {
  if (cols % 4 || cols > MAX_COLS || !aligned(out, in)) {
    return softmax_online(out, in, rows, cols, stream);
  }
  return launch(out, in, rows, cols, Softmax{}, stream);
}

cudaError_t layer_norm_in_registers(float *out, const float *in, int rows, int cols, Norm norm,
                                    cudaStream_t stream) {
  if (cols % 4 || cols > MAX_COLS || !aligned(out, in) || !aligned(norm.gain, norm.bias)) {
    return layer_norm_online(out, in, rows, cols, norm, stream);
  }
  return launch(out, in, rows, cols, LayerNorm{norm}, stream);
}
