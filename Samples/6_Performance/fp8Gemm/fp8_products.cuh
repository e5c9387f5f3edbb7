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
               : FP8_INPUTS)

// Starts d = a (64 x 32) b (32 x 2 * COUNT), plus d if `accumulate`.
template <int COUNT>
__device__ void wgmma_m64k32(float (&d)[COUNT], uint64_t a, uint64_t b, bool accumulate) {
#define FP8_INPUTS "l"(a), "l"(b), "r"((int)accumulate)
  if constexpr (COUNT == 32) FP8_WGMMA(64, WGMMA_FIRST_32, "%32, %33", "%34", WGMMA_D32(0));
  if constexpr (COUNT == 64) FP8_WGMMA(128, WGMMA_FIRST_64, "%64, %65", "%66", WGMMA_D64(0));
  if constexpr (COUNT == 96) FP8_WGMMA(192, WGMMA_FIRST_96, "%96, %97", "%98", WGMMA_D64(0), WGMMA_D32(64));
#undef FP8_INPUTS
}
template <int COUNT>
__device__ void wgmma_m64k32(float (&d)[COUNT], const unsigned *a, uint64_t b, bool accumulate) {
#define FP8_INPUTS "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "r"((int)accumulate)
  if constexpr (COUNT == 32) FP8_WGMMA(64, WGMMA_FIRST_32, "{%32, %33, %34, %35}, %36", "%37", WGMMA_D32(0));
  if constexpr (COUNT == 64) FP8_WGMMA(128, WGMMA_FIRST_64, "{%64, %65, %66, %67}, %68", "%69", WGMMA_D64(0));
#undef FP8_INPUTS
}

template <int WIDTH, int PARTS, bool A_IN_REGISTERS = false, int BUFFERS = 1>
struct WgmmaSums {
  static constexpr int TILE_N = WIDTH * PARTS, COUNT = WIDTH / 2;
  float sums[PARTS * COUNT], step[BUFFERS][COUNT];

  template <typename Release>
  __device__ void add_step(TnStage stage, Release release) {
    unsigned fragments[4][4];
    if (A_IN_REGISTERS) {
      int lane = threadIdx.x % 32, row = threadIdx.x / 32 % 4 * 16 + lane % 16;
#pragma unroll
      for (int i = 0; i < 4; i++) ldmatrix_x4(fragments[i], &stage.a_rows[row].chunks[(2 * i + lane / 16) ^ lane % 8]);
    }
    uint64_t da = stage.a, db = stage.b;
    auto start = [&](int part) {
      wgmma_fence();
#pragma unroll
      for (int i = 0; i < 4; i++) {
        uint64_t from_b = db + part * WIDTH * sizeof(TnRow) / WGMMA_UNIT + i * TN_WGMMA_ADVANCE;
        if constexpr (A_IN_REGISTERS) wgmma_m64k32(step[part % BUFFERS], fragments[i], from_b, i > 0);
        else wgmma_m64k32(step[part % BUFFERS], da + i * TN_WGMMA_ADVANCE, from_b, i > 0);
      }
      wgmma_commit();
    };
    if (BUFFERS > 1) start(0);
#pragma unroll
    for (int part = 0; part < PARTS; part++) {
      if (part + BUFFERS - 1 < PARTS) start(part + BUFFERS - 1);
      if (part + 1 < PARTS) wgmma_wait<BUFFERS - 1>(step[part % BUFFERS]);
      else wgmma_wait<0>(step[part % BUFFERS]), release();
#pragma unroll
      for (int i = 0; i < COUNT; i++) sums[part * COUNT + i] += step[part % BUFFERS][i];
#pragma unroll
      for (int i = 0; i < COUNT; i++) asm volatile("" : "+f"(sums[part * COUNT + i]));
    }
  }
  __device__ const auto &total() { return sums; }
};

}  // namespace fp8

#endif
