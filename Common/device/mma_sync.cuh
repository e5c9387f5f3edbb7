// A warp's matrix instructions: mma.sync, and the moves of its fragments. fp16 needs sm_75, and
// bf16 sm_80.
//
// A fragment is a lane's share of a matrix. An accumulator, here and for wgmma, has 16 rows a warp,
// and of every 8 columns a lane holds four floats:
//
//                       column 2 * (lane % 4)    and the next
//   row lane / 4                 0                    1
//   row lane / 4 + 8             2                    3
#ifndef DEVICE_MMA_SYNC_CUH
#define DEVICE_MMA_SYNC_CUH

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

#include "shared_address.cuh"

// Loads 16 x 16 elements from shared memory, as four matrices of 8 x 8. Each lane gives the address
// of one row of 8 elements: lanes 0 to 7 those of the first matrix, and so on.
__device__ inline void ldmatrix_x4(unsigned *fragment, const void *row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(fragment[0]), "=r"(fragment[1]), "=r"(fragment[2]), "=r"(fragment[3])
               : "r"(shared_address(row))
               : "memory");
}

// The same, transposing each 8 x 8 matrix: for a row-major B.
__device__ inline void ldmatrix_x4_trans(unsigned *fragment, const void *row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(fragment[0]), "=r"(fragment[1]), "=r"(fragment[2]), "=r"(fragment[3])
               : "r"(shared_address(row))
               : "memory");
}

// The reverse of ldmatrix_x4(), from sm_90 on.
__device__ inline void stmatrix_x4(void *row, const unsigned *fragment) {
  asm volatile(
      "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(shared_address(row)),
      "r"(fragment[0]), "r"(fragment[1]), "r"(fragment[2]), "r"(fragment[3])
      : "memory");
}

// The reverse of ldmatrix_x4_trans().
__device__ inline void stmatrix_x4_trans(void *row, const unsigned *fragment) {
  asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                   shared_address(row)),
               "r"(fragment[0]), "r"(fragment[1]), "r"(fragment[2]), "r"(fragment[3])
               : "memory");
}

// d (16 x 8, four floats a lane) += a (16 x 16, four registers) b (16 x 8, two registers)
template <typename T = __nv_bfloat16>
__device__ void mma_m16n8k16(float *d, const unsigned *a, const unsigned *b) {
#if __CUDA_ARCH__ >= 800
#define MMA_M16N8K16(type)                                                   \
  asm("mma.sync.aligned.m16n8k16.row.col.f32." type "." type                 \
      ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])                       \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))
  if constexpr (std::is_same_v<T, __half>) {
    MMA_M16N8K16("f16");
  } else {
    MMA_M16N8K16("bf16");
  }
#undef MMA_M16N8K16
#else
  if (!std::is_same_v<T, __half>) __trap();
  for (int half = 0; half < 2; half++) {  // sm_75 takes 8 of k at a time.
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(a[2 * half]), "r"(a[2 * half + 1]), "r"(b[half]));
  }
#endif
}

// Rounds 2 * N floats of an accumulator to pairs of bf16. Every four pairs are then laid out as a
// 16 x 16 fragment for stmatrix_x4(), or as the A of another product.
template <int N>
__device__ void pack_bf16(unsigned (&pairs)[N], const float *values) {
#pragma unroll
  for (int i = 0; i < N; i++) {
    *(__nv_bfloat162 *)&pairs[i] = __floats2bfloat162_rn(values[2 * i], values[2 * i + 1]);
  }
}

// The 128-byte swizzle, for rows of 16-bit elements: the column at which (row, col) is stored. It
// moves chunks of 8 elements, so that the same chunk of 8 successive rows lies in different banks.
__device__ inline int swizzled_col(int row, int col) { return col ^ (row % 8 * 8); }

#endif
