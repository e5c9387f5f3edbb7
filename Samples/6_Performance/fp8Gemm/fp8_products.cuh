// One step of the product, 128 terms, on tensor cores. They keep only about 14 bits of a sum of fp8
// products, so each step starts from 0, and the ordinary cores add its result to a total in fp32.
// That is called promotion.
#ifndef FP8_PRODUCTS_CUH
#define FP8_PRODUCTS_CUH

#include <cuda_fp8.h>

#include "mma_sync.cuh"
#include "tn_gemm_wgmma.cuh"

namespace fp8 {

// d (16 x 8) += a (16 x 32) b (32 x 8), with four numbers in each register.
__device__ inline void mma_m16n8k32(float *d, const unsigned *a, const unsigned *b) {
#if __CUDA_ARCH__ >= 890 && CUDART_VERSION >= 12040
  asm("mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
#else
  // fp16 holds every e4m3. The order of the terms does not matter, as long as A and B agree.
#pragma unroll
  for (int odd = 0; odd < 2; odd++) {
    auto widen = [&](unsigned four) {
      unsigned two = odd ? four : four << 8, size = two >> 1 & 0x3F803F80;
      unsigned nan = (size + 0x00800080) & 0x40004000;  // All ones carry into the exponent's top.
      unsigned bits = (two & 0x80008000) | size | nan;
      __half2 wide = __hmul2(*(__half2 *)&bits, __float2half2_rn(256));  // The biases differ by 8.
      return *(unsigned *)&wide;
    };
    unsigned wide_a[] = {widen(a[0]), widen(a[1]), widen(a[2]), widen(a[3])};
    unsigned wide_b[] = {widen(b[0]), widen(b[1])};
    mma_m16n8k16<__half>(d, wide_a, wide_b);
  }
#endif
}

struct MmaProduct {
  static __device__ void add_step(float *acc, const unsigned (&a)[4][4], const unsigned (&b)[8]) {
    float step[4] = {};
#pragma unroll
    for (int part = 0; part < 4; part++) mma_m16n8k32(step, a[part], b + 2 * part);
#pragma unroll
    for (int i = 0; i < 4; i++) acc[i] += step[i];
  }
};

#define FP8_WGMMA(n, accumulator, operands, flag, ...)                                       \
  asm volatile("{ .reg .pred accumulate; setp.ne.b32 accumulate, " flag                      \
               ", 0; wgmma.mma_async.sync.aligned.m64n" #n "k32.f32.e4m3.e4m3 {" accumulator \
               "}, " operands ", accumulate, 1, 1; }"                                        \
               : __VA_ARGS__                                                                 \
               : "l"(a), "l"(b), "r"((int)accumulate))

// Starts d = a (64 x 32) b (32 x 2 * COUNT), plus d if `accumulate`.
template <int COUNT>
__device__ void wgmma_m64k32(float (&d)[COUNT], uint64_t a, uint64_t b, bool accumulate) {
  static_assert((COUNT % 16 == 0 && COUNT <= 96) || COUNT == 104,
                "the widths that are written out");
  if constexpr (COUNT == 16) FP8_WGMMA(32, WGMMA_FIRST_16, "%16, %17", "%18", WGMMA_D16(0));
  if constexpr (COUNT == 32) FP8_WGMMA(64, WGMMA_FIRST_32, "%32, %33", "%34", WGMMA_D32(0));
  if constexpr (COUNT == 48) {
    FP8_WGMMA(96, WGMMA_FIRST_48, "%48, %49", "%50", WGMMA_D32(0), WGMMA_D16(32));
  }
  if constexpr (COUNT == 64) FP8_WGMMA(128, WGMMA_FIRST_64, "%64, %65", "%66", WGMMA_D64(0));
  if constexpr (COUNT == 80) {
    FP8_WGMMA(160, WGMMA_FIRST_80, "%80, %81", "%82", WGMMA_D64(0), WGMMA_D16(64));
  }
  if constexpr (COUNT == 96) {
    FP8_WGMMA(192, WGMMA_FIRST_96, "%96, %97", "%98", WGMMA_D64(0), WGMMA_D32(64));
  }
  if constexpr (COUNT == 104) {
    FP8_WGMMA(208, WGMMA_FIRST_104, "%104, %105", "%106", WGMMA_D64(0), WGMMA_D32(64), WGMMA_D4(96),
              WGMMA_D4(100));
  }
}
#undef FP8_WGMMA

// Starts one step's product, as one group.
template <int COUNT>
__device__ void start_step(float (&product)[COUNT], TnStage stage) {
  wgmma_fence();
#pragma unroll
  for (int i = 0; i < 4; i++) {
    wgmma_m64k32(product, stage.a + i * TN_WGMMA_ADVANCE, stage.b + i * TN_WGMMA_ADVANCE, i > 0);
  }
  wgmma_commit();
}

// For narrow tiles, whose registers have room for two products: one runs while the other is added.
template <int WIDTH>
struct DoubleBufferedSums {
  static constexpr int TILE_N = WIDTH, COUNT = WIDTH / 2;
  float sums[COUNT], products[2][COUNT];

  // Nothing runs at the end of these steps. Across the end of a loop, the compiler would wait
  // anyway.
  template <int STEPS, typename Reader>
  __device__ void add_steps(Reader &ring) {
    TnStage stages[2] = {ring.acquire()};
    start_step(products[0], stages[0]);
#pragma unroll
    for (int step = 0; step < STEPS; step++) {
      int now = step % 2, next = 1 - now;
      if (step + 1 < STEPS) {
        start_step(products[next], stages[next] = ring.acquire());
        wgmma_wait<1>(products[now]);
      } else {
        wgmma_wait<0>(products[now]);
      }
      ring.release(stages[now]);
      wgmma_add(sums, products[now]);
    }
  }

  template <typename Reader>
  __device__ const auto &multiply(Reader &ring, int steps) {
    constexpr int UNROLL = 4;
#pragma unroll 1
    for (; steps >= UNROLL; steps -= UNROLL) add_steps<UNROLL>(ring);
#pragma unroll 1
    for (; steps > 0; steps--) add_steps<1>(ring);
    return sums;
  }
};

// For wide tiles, which have room for one product. While one warpgroup adds, the
// tensor cores work for the other.
template <int WIDTH>
struct WideSums {
  static constexpr int TILE_N = WIDTH, COUNT = WIDTH / 2;
  float sums[COUNT], product[COUNT];

  template <typename Reader>
  __device__ const auto &multiply(Reader &ring, int steps) {
#pragma unroll 1
    for (; steps > 0; steps--) {
      TnStage stage = ring.acquire();
      start_step(product, stage);
      wgmma_wait<0>(product);
      ring.release(stage);
      wgmma_add(sums, product);
    }
    return sums;
  }
};

}  // namespace fp8

#endif
