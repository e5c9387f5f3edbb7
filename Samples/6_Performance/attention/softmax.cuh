// Online softmax on a warp's 16 rows, in the registers where tensor cores leave them. mma.sync and
// wgmma agree on the layout: of every 8 columns, a lane holds two neighbours in row lane / 4, and
// then the two 8 rows below. So element i is in the lane's row i / 2 % 2, and 4 lanes share a row.
#ifndef SOFTMAX_CUH
#define SOFTMAX_CUH

#include "attention.h"

using Output = float[HEAD_SIZE / 2];

__device__ inline unsigned shared_address(const void *p) { return __cvta_generic_to_shared(p); }

// Loads 16 x 16 elements as the left operand of a product. Every lane gives the address of a row.
__device__ inline void load_matrices(unsigned *r, const void *row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
               : "r"(shared_address(row))
               : "memory");
}

// Results, rounded in pairs, are already laid out as the left operand of the next product.
template <int N>
__device__ void pack(unsigned (&pairs)[N], const float (&values)[2 * N]) {
#pragma unroll
  for (int i = 0; i < N; i++) {
    *(__nv_bfloat162 *)&pairs[i] = __floats2bfloat162_rn(values[2 * i], values[2 * i + 1]);
  }
}

// Takes out the scores of keys that lie past the end or, if causal, past the query.
template <int N>
__device__ void mask(float (&scores)[N], int first_query, int first_key, Attention a) {
  int lane = threadIdx.x % 32;
#pragma unroll
  for (int i = 0; i < N; i++) {
    int query = first_query + i / 2 % 2 * 8 + lane / 4;
    int last = a.causal ? min(query, a.length - 1) : a.length - 1;
    if (i / 4 * 8 + i % 2 > last - first_key - lane % 4 * 2) scores[i] = -INFINITY;
  }
}

// exp2f() without its care for results below 2^-126.
__device__ inline float power_of_2(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

struct Softmax {
  // Weights are 2^(score - base). Any base gives the same result unless they overflow, so it moves
  // only when a score passes it by SLACK, and most steps need not rescale the output.
  static constexpr float SLACK = 8;
  float base[2] = {-INFINITY, -INFINITY}, total[2] = {}, shrink[2];

  // Turns scores into weights. On the first call, each row must have a score that is not masked.
  template <int N>
  __device__ void weigh(float (&scores)[N]) {
    float highest[2] = {scores[0], scores[2]};
#pragma unroll
    for (int i = 0; i < N; i++) highest[i / 2 % 2] = fmaxf(highest[i / 2 % 2], scores[i]);
    for (int row = 0; row < 2; row++) {
      float top = highest[row] * SCALE;
      for (int i = 1; i < 4; i *= 2) top = fmaxf(top, __shfl_xor_sync(~0U, top, i));
      float next = top > base[row] + SLACK ? top : base[row];
      shrink[row] = power_of_2(base[row] - next);
      base[row] = next;
      total[row] *= shrink[row];
    }
#pragma unroll
    for (int i = 0; i < N; i++) {
      scores[i] = power_of_2(scores[i] * SCALE - base[i / 2 % 2]);
      total[i / 2 % 2] += scores[i];
    }
  }

  // Brings the output so far to the base of the latest weights.
  __device__ void rescale(Output &out) const {
    if (__all_sync(~0U, shrink[0] == 1 && shrink[1] == 1)) return;
#pragma unroll
    for (int i = 0; i < HEAD_SIZE / 2; i++) out[i] *= shrink[i / 2 % 2];
  }

  __device__ void normalize(Output &out) {
    for (float &sum : total) {
      for (int i = 1; i < 4; i *= 2) sum += __shfl_xor_sync(~0U, sum, i);
      sum = __fdividef(1, sum);
    }
#pragma unroll
    for (int i = 0; i < HEAD_SIZE / 2; i++) out[i] *= total[i / 2 % 2];
  }
};

#endif
