// A product as the launcher's kernels see it. A and B have the same form there, so the launcher may
// swap them: the product is then the transpose of C.
#ifndef DEVICE_SGEMM_PRODUCT_CUH
#define DEVICE_SGEMM_PRODUCT_CUH

#include <cuda_runtime.h>

#include <algorithm>
#include <utility>

#include "sgemm_call.h"
#include "strided.cuh"

namespace sgemm_detail {

// `lines` vectors of k numbers: the rows of op(A), or the columns of op(B).
struct Operand {
  const float *data;
  int lines, ld;
  bool along_k;  // Whether neighbours in memory are neighbours along k, and not across the lines.

  __device__ const float *at(int line, int term) const {
    return data + (along_k ? (size_t)line * ld + term : (size_t)term * ld + line);
  }
};

// Element (i, j) is the dot product of a's line i and b's line j.
struct Output {
  float *data;
  int ld;
  bool transposed;  // Whether that element is in row j, and not in row i.
  float alpha, beta;

  __device__ void store(float *element, float sum) const {
    *element = beta == 0 ? alpha * sum : alpha * sum + beta * *element;
  }
};

// For launch_sum_splits(), whose rows of `n` are C's own. It reads all four before it writes any,
// so that the reads overlap.
struct QuadOutput {
  Output c;
  int n;

  __device__ void operator()(int row, int col, const float (&sums)[4]) const {
    float *to = c.data + (size_t)row * c.ld + col, old[4];
    for (int i = 0; i < 4; i++) old[i] = c.beta != 0 && col + i < n ? to[i] : 0;
    for (int i = 0; i < 4; i++) {
      if (col + i < n) to[i] = c.alpha * sums[i] + c.beta * old[i];
    }
  }
};

// With split-K, block row blockIdx.y sums its own part of k, and has its own output.
struct Product {
  Operand a, b;
  Output c;
  int k, k_per_split = k;
  int floats_per_split = 0;  // From one split's output to the next.

  __device__ int first_k() const { return blockIdx.y * k_per_split; }
  __device__ int k_count() const { return min(k_per_split, k - first_k()); }
  __device__ float *element(int i, int j) const {
    return c.data + blockIdx.y * floats_per_split +
           (c.transposed ? (size_t)j * c.ld + i : (size_t)i * c.ld + j);
  }
};

inline Product as_product(const Sgemm &g) {
  Operand a = {g.a, g.m, g.lda, !g.transpose_a}, b = {g.b, g.n, g.ldb, g.transpose_b};
  return {a, b, {g.c, g.ldc, false, g.alpha, g.beta}, g.alpha == 0 ? 0 : g.k};
}

inline Product swapped(Product p) {
  std::swap(p.a, p.b);
  p.c.transposed = !p.c.transposed;
  return p;
}

// Tiles are wider than tall. But a swap makes their stores narrower, so a wide C stays as it is.
inline Product oriented_for_tiles(const Product &p) {
  return p.b.lines < std::min(p.a.lines, 512) ? swapped(p) : p;
}

}  // namespace sgemm_detail
#endif
