// The rows' patterns, and the proof of a result. It shares no comparison with the kernels it
// judges.
#include <cmath>

#include "ceil_div.cuh"
#include "mix_bits.cuh"
#include "top_k_data.h"

constexpr int THREADS = 256;

static __device__ size_t thread_number() { return (size_t)blockIdx.x * THREADS + threadIdx.x; }

static __device__ float edge_value(uint64_t choice) {
  const uint32_t edges[] = {0, 1, 0x7F7FFFFF, 0x7F800000, 0x7F800001, 0x7FC00000, 0x7FFFFFFF};
  return __uint_as_float(edges[choice / 2 % 7] | (uint32_t)(choice % 2) << 31);
}

static __device__ float value_at(size_t i, TopKShape shape, uint64_t seed) {
  uint64_t a = mix_bits(seed + i), b = mix_bits(a);
  float uniform = (float)((a >> 40) + 1) * 0x1p-24F;
  float normal = sqrtf(-2 * logf(uniform)) * cospif((float)(b >> 40) * 0x1p-23F);
  bool is_rare = b % shape.cols < (size_t)shape.k;
  switch (shape.pattern) {
    case ROWS_NORMAL:
      return normal;
    case ROWS_UNIFORM:
      return uniform;
    case ROWS_TIES:
      return a % 32 ? -(float)(b % 16) : 0;
    case ROWS_EQUAL:
      return 1;
    case ROWS_RISING:
      return (float)(i % shape.cols);
    case ROWS_FALLING:
      return -(float)(i % shape.cols);
    case ROWS_MASKED:
      return is_rare ? normal : -INFINITY;
    default:
      return is_rare ? edge_value(a) : -uniform;
  }
}

static __global__ void make(float *in, TopKShape shape, uint64_t seed) {
  size_t i = thread_number();
  if (i < shape.rows * shape.cols) in[i] = value_at(i, shape, seed);
}

static __device__ bool precedes(float a, int64_t column_of_a, float b, int64_t column_of_b) {
  if (a == b || (isnan(a) && isnan(b))) return column_of_a < column_of_b;
  return a > b || isnan(a);
}

static __global__ void count_before_last(unsigned *counts, const float *values,
                                         const int32_t *indices, const float *in, TopKShape shape) {
  size_t i = thread_number(), row = i / shape.cols, last = (row + 1) * shape.k - 1;
  if (row < shape.rows && precedes(in[i], (int64_t)(i % shape.cols), values[last], indices[last])) {
    atomicAdd(&counts[row], 1);
  }
}

static __global__ void judge_rows(unsigned *right, const unsigned *counts, const float *values,
                                  const int32_t *indices, const float *in, TopKShape shape) {
  size_t row = thread_number();
  if (row >= shape.rows) return;
  values += row * shape.k, indices += row * shape.k, in += row * shape.cols;
  bool is_right = counts[row] + 1 == (unsigned)shape.k;
  for (int i = 0; i < shape.k && is_right; i++) {
    is_right = indices[i] >= 0 && (size_t)indices[i] < shape.cols &&
               __float_as_uint(values[i]) == __float_as_uint(in[indices[i]]) &&
               (i == 0 || precedes(values[i - 1], indices[i - 1], values[i], indices[i]));
  }
  if (is_right) atomicAdd(right, 1);
}

cudaError_t make_top_k_input(float *in, TopKShape shape, uint64_t seed, cudaStream_t stream) {
  make<<<ceil_div(shape.rows * shape.cols, THREADS), THREADS, 0, stream>>>(in, shape, seed);
  return cudaGetLastError();
}

cudaError_t count_right_rows(unsigned *right, unsigned *counts, const float *values,
                             const int32_t *indices, const float *in, TopKShape shape,
                             cudaStream_t stream) {
  cudaError_t error = cudaMemsetAsync(right, 0, sizeof *right, stream);
  if (!error) error = cudaMemsetAsync(counts, 0, shape.rows * sizeof *counts, stream);
  if (error) return error;
  count_before_last<<<ceil_div(shape.rows * shape.cols, THREADS), THREADS, 0, stream>>>(
      counts, values, indices, in, shape);
  judge_rows<<<ceil_div(shape.rows, THREADS), THREADS, 0, stream>>>(right, counts, values, indices,
                                                                    in, shape);
  return cudaGetLastError();
}
