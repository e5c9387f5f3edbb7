// A matrix product through the wmma API. One template serves every format.
#include <mma.h>

#include <type_traits>

#include "wmma_product.h"

namespace wmma = nvcuda::wmma;
constexpr int WARP_TILE = BLOCK_TILE / 2;  // A block is 2 x 2 warps.

// A fragment is a small matrix spread over the registers of a warp, whose 32 threads make every
// call together. One step multiplies M x K by K x M; the format decides which shapes exist.
template <typename Stored, typename Element, typename Sum, int M, int K>
static __device__ void warp_product(void *c, const void *a, const void *b, size_t n) {
  constexpr int SIDE = WARP_TILE / M;
  wmma::fragment<wmma::matrix_a, M, M, K, Element, wmma::row_major> as[SIDE];
  wmma::fragment<wmma::matrix_b, M, M, K, Element, wmma::row_major> bs[SIDE];
  wmma::fragment<wmma::accumulator, M, M, K, Sum> sums[SIDE][SIDE];
  size_t top = blockIdx.y * BLOCK_TILE + threadIdx.z * WARP_TILE;
  size_t left = blockIdx.x * BLOCK_TILE + threadIdx.y * WARP_TILE;
  for (int i = 0; i < SIDE * SIDE; i++) wmma::fill_fragment(sums[i / SIDE][i % SIDE], 0);

  for (size_t k = 0; k < n; k += K) {
    for (int i = 0; i < SIDE; i++) {
      wmma::load_matrix_sync(as[i], (const Stored *)a + (top + i * M) * n + k, n);
      wmma::load_matrix_sync(bs[i], (const Stored *)b + k * n + left + i * M, n);
#if __CUDA_ARCH__ >= 800
      if constexpr (!std::is_same_v<Stored, Element>) {  // tf32 is loaded as float, then rounded.
        for (auto &value : as[i].x) value = wmma::__float_to_tf32(value);
        for (auto &value : bs[i].x) value = wmma::__float_to_tf32(value);
      }
#endif
    }
    for (int i = 0; i < SIDE; i++) {
      for (int j = 0; j < SIDE; j++) wmma::mma_sync(sums[i][j], as[i], bs[j], sums[i][j]);
    }
  }
  for (int i = 0; i < SIDE; i++) {
    for (int j = 0; j < SIDE; j++) {
      Sum *corner = (Sum *)c + (top + i * M) * n + left + j * M;
      wmma::store_matrix_sync(corner, sums[i][j], n, wmma::mem_row_major);
    }
  }
}

template <Format format>
static __global__ void on_tensor_cores(void *c, const void *a, const void *b, size_t n) {
  if constexpr (format == FP16) {
    warp_product<half, half, float, 16, 16>(c, a, b, n);
  } else if constexpr (format == INT8) {
    warp_product<signed char, signed char, int, 16, 16>(c, a, b, n);
#if __CUDA_ARCH__ >= 800
  } else if constexpr (format == BF16) {
    warp_product<__nv_bfloat16, __nv_bfloat16, float, 16, 16>(c, a, b, n);
  } else if constexpr (format == TF32) {
    warp_product<float, wmma::precision::tf32, float, 16, 8>(c, a, b, n);
  } else if constexpr (format == FP64) {
    warp_product<double, double, double, 8, 4>(c, a, b, n);
#endif
  } else {
    __trap();
  }
}

// The same tile for each warp, also straight from global memory: a thread sums 8 x 4 elements.
static __global__ void on_plain_cores(void *c, const void *a, const void *b, size_t n) {
  size_t top = blockIdx.y * BLOCK_TILE + threadIdx.z * WARP_TILE + threadIdx.x / 8;
  size_t left = blockIdx.x * BLOCK_TILE + threadIdx.y * WARP_TILE + threadIdx.x % 8;
  float sums[8][4] = {};
  for (size_t k = 0; k < n; k += 4) {
    for (int i = 0; i < 8; i++) {
      float4 row = *(const float4 *)((const float *)a + (top + 4 * i) * n + k);
      for (int j = 0; j < 4; j++) {
        const float *column = (const float *)b + k * n + left + 8 * j;
        sums[i][j] +=
            row.x * column[0] + row.y * column[n] + row.z * column[2 * n] + row.w * column[3 * n];
      }
    }
  }
  for (int i = 0; i < 8; i++) {
    for (int j = 0; j < 4; j++) ((float *)c)[(top + 4 * i) * n + left + 8 * j] = sums[i][j];
  }
}

cudaError_t wmma_product(Format format, void *c, const void *a, const void *b, size_t n,
                         cudaStream_t stream) {
  decltype(&on_plain_cores) kernels[] = {on_plain_cores,        on_tensor_cores<FP16>,
                                         on_tensor_cores<BF16>, on_tensor_cores<TF32>,
                                         on_tensor_cores<INT8>, on_tensor_cores<FP64>};
  cudaFuncAttributes compiled;  // A new GPU may be running code that was compiled for an old one.
  if (cudaError_t error = cudaFuncGetAttributes(&compiled, kernels[format])) return error;
  bool needs_80 = format == BF16 || format == TF32 || format == FP64;
  if (needs_80 && compiled.ptxVersion < 80) return cudaErrorNotSupported;

  dim3 blocks(n / BLOCK_TILE, n / BLOCK_TILE), threads(32, 2, 2);
  kernels[format]<<<blocks, threads, 0, stream>>>(c, a, b, n);
  return cudaGetLastError();
}
