// The third rung finds center and total in one pass, and so reads each row twice.
#include "row_steps.h"

constexpr unsigned THREADS = 512, BATCH = 8;

// Some values of a row: how many, their center, and the total of their terms about that center.
struct Part {
  float count, center, total;
};

static __device__ Part exchange(Part part, int mask) {
  return {exchange(part.count, mask), exchange(part.center, mask), exchange(part.total, mask)};
}

// A sum of exp(x - center) moves to a higher center by one factor.
static __device__ Part merge(Softmax, Part a, Part b) {
  float top = fmaxf(a.center, b.center);
  return {0, top, a.total * __expf(a.center - top) + b.total * __expf(b.center - top)};
}

// A sum of (x - center)^2 grows by the distance between the two means (Chan's formula).
static __device__ Part merge(LayerNorm, Part a, Part b) {
  float count = a.count + b.count, share = b.count / fmaxf(count, 1), gap = b.center - a.center;
  return {count, a.center + gap * share, a.total + b.total + gap * share * a.count * gap};
}

// A thread merges a batch at a time, which keeps its loads in flight together.
template <class Op>
static __global__ void online(float *out, const float *in, int cols, Op op) {
  in += (size_t)blockIdx.x * cols, out += (size_t)blockIdx.x * cols;

  Part nothing = {0, Op::NOTHING, 0}, part = nothing;
  for (unsigned first = threadIdx.x; first < cols; first += BATCH * THREADS) {
    int count = min(BATCH, (cols - first - 1) / THREADS + 1);
    float x[BATCH], gathered = Op::NOTHING, total = 0;
    for (int k = 0; k < BATCH; k++) x[k] = k < count ? in[first + k * THREADS] : Op::NOTHING;
    for (int k = 0; k < BATCH; k++) gathered = Op::gather(gathered, x[k]);
    float center = Op::center(gathered, count);
    for (int k = 0; k < BATCH; k++) total += k < count ? Op::term(Op::shift(x[k], center)) : 0;
    part = merge(op, part, {(float)count, center, total});
  }
  part = combine_row(part, nothing, [op](Part a, Part b) { return merge(op, a, b); });

  float scale = op.scale(part.total, cols);
  for (unsigned first = threadIdx.x; first < cols; first += BATCH * THREADS) {
    float x[BATCH];
    for (unsigned k = 0, i = first; k < BATCH; k++, i += THREADS) x[k] = i < cols ? in[i] : 0;
    for (unsigned k = 0, i = first; k < BATCH; k++, i += THREADS) {
      if (i < cols) out[i] = op.finish(Op::shift(x[k], part.center) * scale, i);
    }
  }
}

cudaError_t softmax_online(float *out, const float *in, int rows, int cols, cudaStream_t stream) {
  online<<<rows, THREADS, 0, stream>>>(out, in, cols, Softmax{});
  return cudaGetLastError();
}

cudaError_t layer_norm_online(float *out, const float *in, int rows, int cols, Norm norm,
                              cudaStream_t stream) {
  online<<<rows, THREADS, 0, stream>>>(out, in, cols, LayerNorm{norm});
  return cudaGetLastError();
}
