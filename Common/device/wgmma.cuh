// Hopper's asynchronous matrix product (wgmma), for sm_90a alone. A warpgroup, which is
// four successive warps, computes 64 rows. Each warp accumulates 16 of them, as mma_sync.cuh draws
// it.
//
//   wgmma_fence();   wgmma_...() for each 16 of k;   wgmma_commit();   wgmma_wait<0>(d);
#ifndef DEVICE_WGMMA_CUH
#define DEVICE_WGMMA_CUH

#include <cuda_fp16.h>

#include <cstdint>
#include <type_traits>

#include "shared_address.cuh"

constexpr int WGMMA_M = 64, WGMMA_K = 16, WARPGROUP_WARPS = 4;

// Descriptors count in these bytes. Adding to one moves its operand's start.
constexpr int WGMMA_UNIT = 16;

// Tells wgmma of an operand in shared memory, made of boxes as TMA delivers them: rows of 128 bytes
// with the 128-byte swizzle, and BOX_BYTES from one box to the next.
template <int BOX_BYTES>
__device__ uint64_t wgmma_descriptor(const void *start) {
  constexpr uint64_t NEXT_BOX = BOX_BYTES / WGMMA_UNIT, NEXT_8_ROWS = 8 * 128 / WGMMA_UNIT;
  constexpr uint64_t SWIZZLE_128B = 1;
  return shared_address(start) % (1 << 18) / WGMMA_UNIT | NEXT_BOX << 16 | NEXT_8_ROWS << 32 |
         SWIZZLE_128B << 62;
}

// An accumulator `d` as the operands of an asm statement, and as its text.
#define WGMMA_D4(i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define WGMMA_D16(i) WGMMA_D4(i), WGMMA_D4(i + 4), WGMMA_D4(i + 8), WGMMA_D4(i + 12)
#define WGMMA_D32(i) WGMMA_D16(i), WGMMA_D16(i + 16)
#define WGMMA_D64(i) WGMMA_D32(i), WGMMA_D32(i + 32)
#define WGMMA_FIRST_16 "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15"
#define WGMMA_16_FROM_16 \
  "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define WGMMA_FIRST_32 WGMMA_FIRST_16 ", " WGMMA_16_FROM_16
#define WGMMA_16_FROM_32 \
  "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47"
#define WGMMA_16_FROM_48 \
  "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define WGMMA_16_FROM_64 \
  "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79"
#define WGMMA_16_FROM_80 \
  "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95"
#define WGMMA_FIRST_48 WGMMA_FIRST_32 ", " WGMMA_16_FROM_32
#define WGMMA_FIRST_64 WGMMA_FIRST_48 ", " WGMMA_16_FROM_48
#define WGMMA_FIRST_80 WGMMA_FIRST_64 ", " WGMMA_16_FROM_64
#define WGMMA_FIRST_96 WGMMA_FIRST_80 ", " WGMMA_16_FROM_80
#define WGMMA_FIRST_104 WGMMA_FIRST_96 ", %96, %97, %98, %99, %100, %101, %102, %103"
#define WGMMA_FIRST_128                                                        \
  WGMMA_FIRST_104                                                              \
  ", %104, %105, %106, %107, %108, %109, %110, %111, %112, %113, %114, %115, " \
  "%116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"

// `operands` and `flag` are the texts of what follows the accumulator; each "1" is a sign.
#define WGMMA_TYPED(n, type, accumulator, operands, flag, ...)                                  \
  asm volatile("{ .reg .pred accumulate; setp.ne.b32 accumulate, " flag                         \
               ", 0;"                                                                           \
               "wgmma.mma_async.sync.aligned.m64n" #n "k16.f32." type "." type " {" accumulator \
               "}, " operands "; }"                                                             \
               : __VA_ARGS__                                                                    \
               : "l"(a), "l"(b), "n"((int)!A_K_MAJOR), "n"((int)!B_K_MAJOR), "r"((int)accumulate))
#define WGMMA_OF_WIDTH(n, accumulator, operands, flag, ...)           \
  if constexpr (2 * COUNT == n && std::is_same_v<T, __half>) {        \
    WGMMA_TYPED(n, "f16", accumulator, operands, flag, __VA_ARGS__);  \
  } else if constexpr (2 * COUNT == n) {                              \
    WGMMA_TYPED(n, "bf16", accumulator, operands, flag, __VA_ARGS__); \
  }

// Starts d = a (64 x 16) b (16 x 2 * COUNT), plus d if `accumulate`. Both are in shared memory, and
// of type T: __half or __nv_bfloat16. The rows of a K-major operand's boxes run along k.
template <typename T, bool A_K_MAJOR, bool B_K_MAJOR, int COUNT>
__device__ void wgmma_m64k16(float (&d)[COUNT], uint64_t a, uint64_t b, bool accumulate) {
  static_assert(COUNT % 32 == 0 && COUNT <= 128, "the widths that are written out below");
  WGMMA_OF_WIDTH(64, WGMMA_FIRST_32, "%32, %33, accumulate, 1, 1, %34, %35", "%36", WGMMA_D32(0))
  WGMMA_OF_WIDTH(128, WGMMA_FIRST_64, "%64, %65, accumulate, 1, 1, %66, %67", "%68", WGMMA_D64(0))
  WGMMA_OF_WIDTH(192, WGMMA_FIRST_96, "%96, %97, accumulate, 1, 1, %98, %99", "%100", WGMMA_D64(0),
                 WGMMA_D32(64))
  WGMMA_OF_WIDTH(256, WGMMA_FIRST_128, "%128, %129, accumulate, 1, 1, %130, %131", "%132",
                 WGMMA_D64(0), WGMMA_D64(64))
}

// The same for bf16 and a b of 16 x 128, with a's fragment in four registers.
template <bool B_IS_ROW_MAJOR>
__device__ void wgmma_m64n128k16(float (&d)[64], const unsigned *a, uint64_t b, bool accumulate) {
  asm volatile(
      "{ .reg .pred accumulate; setp.ne.b32 accumulate, %69, 0;"
      "wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 {" WGMMA_FIRST_64
      "}, {%64, %65, %66, %67}, %68, accumulate, 1, 1, %70; }"
      : WGMMA_D64(0)
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "r"((int)accumulate),
        "n"((int)B_IS_ROW_MAJOR));
}

// Orders earlier accesses to registers before the products that follow.
__device__ inline void wgmma_fence() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

// For an accumulator that other code has just changed: the compiler cannot move that past the
// fence.
__device__ inline void wgmma_fence(float (&d)[64]) {
  asm volatile("wgmma.fence.sync.aligned;" : WGMMA_D64(0)::"memory");
}

// Makes a group of the products that were started since the last one.
__device__ inline void wgmma_commit() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Waits until at most PENDING groups are running. Naming the accumulator keeps the compiler from
// reading it any earlier.
template <int PENDING, int COUNT>
__device__ void wgmma_wait(float (&d)[COUNT]) {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(PENDING) : "memory");
#pragma unroll
  for (int i = 0; i < COUNT; i += 4) asm volatile("" : WGMMA_D4(i)::"memory");
}

#endif
