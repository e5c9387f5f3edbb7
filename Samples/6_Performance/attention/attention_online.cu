// The first rung: softmax in one pass, so that the length x length scores are never stored.
#include "attention.h"

constexpr int THREADS = 256, TEAM = 8, SHARE = HEAD_SIZE / TEAM;

// A lane's share of a row, in pieces of 16 bytes.
static __device__ void load_share(float (&to)[SHARE], const bf16 *row) {
  for (int i = 0; i < SHARE; i += 8) {
    uint4 piece = *(const uint4 *)&row[i * TEAM + threadIdx.x % TEAM * 8];
    for (int j = 0; j < 8; j++) to[i + j] = __bfloat162float(((const bf16 *)&piece)[j]);
  }
}

// Eight lanes take one query through all keys. Weights are relative to the highest score so far,
// which keeps them from overflowing; when that rises, what has been summed shrinks to match.
static __global__ void __launch_bounds__(THREADS) online(Attention a) {
  size_t row = (size_t)blockIdx.x * (THREADS / TEAM) + threadIdx.x / TEAM;
  if (row >= (size_t)a.heads * a.length) return;
  size_t first = row / a.length * a.length, end = a.causal ? row + 1 : first + a.length;
  unsigned team = 0xFFU << threadIdx.x % 32 / TEAM * TEAM;

  float q[SHARE], k[SHARE], v[SHARE], out[SHARE] = {}, highest = -INFINITY, total = 0;
  load_share(q, a.q + row * HEAD_SIZE);
  for (size_t key = first; key < end; key++) {
    load_share(k, a.k + key * HEAD_SIZE);
    load_share(v, a.v + key * HEAD_SIZE);
    float score = 0;
    for (int i = 0; i < SHARE; i++) score += q[i] * k[i];
    for (int i = 1; i < TEAM; i *= 2) score += __shfl_xor_sync(team, score, i);
    if (score > highest) {
      float shrink = exp2f((highest - score) * SCALE);
      for (float &sum : out) sum *= shrink;
      total *= shrink;
      highest = score;
    }
    float weight = exp2f((score - highest) * SCALE);
    for (int i = 0; i < SHARE; i++) out[i] += weight * v[i];
    total += weight;
  }
  for (int i = 0; i < SHARE; i++) {
    int col = i / 8 * 8 * TEAM + threadIdx.x % TEAM * 8 + i % 8;
    a.out[row * HEAD_SIZE + col] = __float2bfloat16(out[i] / total);
  }
}

cudaError_t attention_online(Attention a, cudaStream_t stream) {
  online<<<ceil_div(a.heads * a.length, THREADS / TEAM), THREADS, 0, stream>>>(a);
  return cudaGetLastError();
}
