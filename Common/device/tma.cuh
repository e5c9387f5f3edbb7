// The Tensor Memory Accelerator (TMA), from sm_90 on: one thread starts the copy of a whole box of
// an array between global and shared memory. Beyond the array's edges it reads zeros and writes
// nothing, except that a store fills up the 16 bytes in which a row ends.
//
// The arrays here are row-major, of 16-bit elements. A box's rows are 128 bytes, and have the
// 128-byte swizzle in shared memory, where the box must be aligned to 1024 bytes. wgmma reads that
// layout.
#ifndef DEVICE_TMA_CUH
#define DEVICE_TMA_CUH

#include <cuda_bf16.h>

#include "mbarrier.cuh"
#include "tma_encoder.h"

constexpr int TMA_BOX_COLS = 128 / sizeof(__nv_bfloat16);

// Makes the tensor map of a matrix, {cols, rows}, or of a stack of them, {cols, rows, layers}. The
// array and its rows must be aligned to 16 bytes. Rows are `pitch` elements apart, or packed if
// that is 0.
template <int RANK>
bool tma_describe(CUtensorMap *map, TmaEncoder encode, const void *array,
                  const int (&extents)[RANK], unsigned box_rows, int pitch = 0) {
  static_assert(RANK == 2 || RANK == 3, "a matrix or a stack of matrices");
  cuuint64_t sizes[RANK], strides[RANK], bytes = sizeof(__nv_bfloat16);
  for (int i = 0; i < RANK; i++) {
    sizes[i] = extents[i];
    // From one element to the next along dimension i + 1.
    strides[i] = bytes *= i == 0 && pitch ? pitch : sizes[i];
  }
  cuuint32_t box[] = {TMA_BOX_COLS, box_rows, 1}, element_steps[] = {1, 1, 1};
  return encode(map, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, RANK, (void *)array, sizes, strides, box,
                element_steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS;
}

// Fetches a tensor map ahead of its first use.
__device__ inline void tma_prefetch_map(const CUtensorMap &map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(&map));
}

// On sm_120, a load into .shared::cluster compiles to a call into the driver. .shared::cta needs
// CUDA 12.8, which is also the first to build for anything after sm_90.
#if __CUDA_ARCH__ > 900
#define TMA_OWN_SHARED "shared::cta"
#else
#define TMA_OWN_SHARED "shared::cluster"
#endif

// Starts to load the box whose corner is at (row, col). Its bytes count towards `barrier`.
__device__ inline void tma_load(void *to, const CUtensorMap &map, int row, int col,
                                Mbarrier &barrier) {
  asm volatile(
      "cp.async.bulk.tensor.2d." TMA_OWN_SHARED
      ".global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(to)),
      "l"(&map), "r"(col), "r"(row), "r"(shared_address(&barrier))
      : "memory");
}

__device__ inline void tma_load(void *to, const CUtensorMap &map, int layer, int row, int col,
                                Mbarrier &barrier) {
  asm volatile("cp.async.bulk.tensor.3d." TMA_OWN_SHARED
               ".global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(
                   shared_address(to)),
               "l"(&map), "r"(col), "r"(row), "r"(layer), "r"(shared_address(&barrier))
               : "memory");
}

// One load for several blocks of a cluster, to the same place and barrier in each. `ranks` has a
// bit for each.
__device__ inline void tma_load_to_ranks(void *to, const CUtensorMap &map, int row, int col,
                                         Mbarrier &barrier, uint16_t ranks) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
      ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(shared_address(to)),
      "l"(&map), "r"(col), "r"(row), "r"(shared_address(&barrier)), "h"(ranks)
      : "memory");
}

// Shows this thread's writes in shared memory to TMA. Each writer calls it before the box is
// stored.
__device__ inline void tma_store_fence() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// Starts to store a box.
__device__ inline void tma_store(const CUtensorMap &map, int row, int col, const void *from) {
  asm volatile(
      "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
      "cp.async.bulk.commit_group;" ::"l"(&map),
      "r"(col), "r"(row), "r"(shared_address(from))
      : "memory");
}

__device__ inline void tma_store(const CUtensorMap &map, int layer, int row, int col,
                                 const void *from) {
  asm volatile(
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];"
      "cp.async.bulk.commit_group;" ::"l"(&map),
      "r"(col), "r"(row), "r"(layer), "r"(shared_address(from))
      : "memory");
}

// Waits until at most PENDING of this thread's stores have yet to read their box.
template <int PENDING>
__device__ void tma_store_wait() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(PENDING) : "memory");
}

#endif
