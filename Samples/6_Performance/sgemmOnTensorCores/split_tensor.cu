// The product of split operands on tensor cores:
//
//   a b = a.high b.high + (a.high b.low + a.low b.high) / LOW_SCALE
//
// which leaves out a.low b.low, 2^-22 of the whole at most. Tensor cores truncate their sums, and
// such errors add up instead of cancelling. So the high products start from 0 at each step, and the
// ordinary cores add them to the total. The cross products are too small for that to matter.
#include "split_job.cuh"
#include "tn_gemm_mma.cuh"
#include "tn_gemm_wgmma.cuh"

namespace split {

// An instruction takes 16 terms, so a step has four parts: two high, and then two low.
constexpr int PARTS = STEP_TERMS / 16;

struct MmaProduct {
  static __device__ void add_step(float *acc, const unsigned (&a)[4][4], const unsigned (&b)[8]) {
    float high[4] = {}, cross[4] = {};
#pragma unroll
    for (int i = 0; i < PARTS; i++) {
      mma_m16n8k16<__half>(high, a[i], b + 2 * i);
      mma_m16n8k16<__half>(cross, a[i], b + 2 * (PARTS + i));
      mma_m16n8k16<__half>(cross, a[PARTS + i], b + 2 * i);
    }
#pragma unroll
    for (int i = 0; i < 4; i++) acc[i] += fmaf(cross[i], 1 / LOW_SCALE, high[i]);
  }
};

template <int WIDTH>
struct WgmmaSums {
  static constexpr int TILE_N = WIDTH, COUNT = WIDTH / 2;
  float sums[COUNT], high[COUNT], cross[COUNT];

  __device__ void add_step(TnStage stage) {
    auto start = [&](float(&d)[COUNT], int a_part, int b_part, bool accumulate) {
      wgmma_m64k16<__half, true, true>(d, stage.a + a_part * TN_WGMMA_ADVANCE,
                                       stage.b + b_part * TN_WGMMA_ADVANCE, accumulate);
    };
    wgmma_fence();
#pragma unroll
    for (int i = 0; i < PARTS; i++) start(high, i, i, i > 0);
    wgmma_commit();
#pragma unroll
    for (int i = 0; i < PARTS; i++) {
      start(cross, i, PARTS + i, true);
      start(cross, PARTS + i, i, true);
    }
    wgmma_commit();
    wgmma_wait<1>(high);  // The cross products run while these are added.
    wgmma_add(sums, high);
    wgmma_wait<0>(cross);
  }

  template <typename Reader>
  __device__ const auto &multiply(Reader &ring, int steps) {
#pragma unroll 1
    for (; steps > 0; steps--) {
      TnStage stage = ring.acquire();
      add_step(stage);
      ring.release(stage);
    }
#pragma unroll
    for (int i = 0; i < COUNT; i++) sums[i] = fmaf(cross[i], 1 / LOW_SCALE, sums[i]);
    return sums;
  }
};

// x / 2^shift, for the sum of two vectors' shifts. One float could not hold that power.
static __device__ float unscale(float x, int shift) {
  int half = shift >> 1;
  return x * power_of_two(-half) * power_of_two(half - shift);
}

struct Output {
  static constexpr int WARP_BYTES = 0;
  static constexpr bool TAKES_QUADS = false;
  Result result;
  const Scaling *scalings;
  UnfitVectors unfit;

  // If the next kernel has work, its blocks should be spread evenly, and so placed after these end.
  __device__ TnStart start() const {
    int2 counts = *unfit.counts;
    return {unfit.are_too_many(counts),
            counts.x + counts.y > 0 ? NextKernel::WAITS : NextKernel::STARTS_EARLY};
  }

  // Nothing is stored for a vector that this returns as unfit: one beyond the matrix, or an unfit
  // one whose old C the next kernel needs. The other unfit ones get nonsense, which that
  // overwrites.
  __device__ Scaling of_vector(const Scaling *of_operand, int vector, int count) const {
    Scaling scaling = of_operand[min(vector, count - 1)];
    return {scaling.shift, (scaling.unfit && result.reads_c()) || vector >= count};
  }

  template <int COUNT>
  __device__ void store(TnPlace place, const float (&acc)[COUNT], void * = nullptr) const {
    constexpr int BATCH = COUNT < 16 ? COUNT : 16;
    int lane = threadIdx.x % 32, row = place.top + lane / 4, col = place.left + lane % 4 * 2;
    Scaling rows[2], cols[COUNT / 2];  // All are loaded at once, ahead of the first store.
    for (int i = 0; i < 2; i++) rows[i] = of_vector(scalings, row + 8 * i, result.m);
#pragma unroll
    for (int i = 0; i < COUNT / 2; i++) {
      cols[i] = of_vector(scalings + result.m, col + i / 2 * 8 + i % 2, result.n);
    }
    // Single floats would write each sector twice.
    bool has_pairs = (uintptr_t)result.at({row, col, place.split}) % sizeof(float2) == 0;
#pragma unroll
    for (int i = 0; i < COUNT / 2; i += 2) has_pairs &= cols[i].unfit == cols[i + 1].unfit;
    has_pairs = __all_sync(~0U, has_pairs);
#pragma unroll
    for (int first = 0; first < COUNT; first += BATCH) {
      float sums[BATCH];
      bool fit[BATCH];
#pragma unroll
      for (int i = 0; i < BATCH; i++) {
        Scaling a = rows[i / 2 % 2], b = cols[(first + i) / 4 * 2 + i % 2];
        sums[i] = unscale(acc[first + i], a.shift + b.shift);
        fit[i] = !(a.unfit | b.unfit);
      }
      TnPlace corner = {row, col + 2 * first, place.split};
      auto offset_of = [](int i) { return int2{i / 4 * 8 + i % 2, i / 2 % 2 * 8}; };
      has_pairs ? result.store<float2>(corner, sums, fit, offset_of)
                : result.store(corner, sums, fit, offset_of);
    }
  }
};

cudaError_t require_wgmma() {
  return require_compiled_for_sm90a(tn_gemm_wgmma<WgmmaSums<128>, 2, Output>);
}

cudaError_t launch_tensor(TensorKernel kernel, int k, SplitOperands operands, const Result &result,
                          TmaEncoder encode, Queue queue) {
  size_t pitch = ceil_div(k, STEP_TERMS) * sizeof(SplitStep);
  const auto *a = reinterpret_cast<const uint8_t *>(operands.steps), *b = a + result.m * pitch;
  TnProblem problem = {{a, result.m, pitch}, {b, result.n, pitch}, (int)pitch, result.splits};
  Output output = {result, operands.scalings, operands.unfit};
  auto [limits, stream] = queue;
  switch (kernel) {
    case TensorKernel::MMA_64:
      return launch_tn_gemm_mma<MmaProduct, 64>(limits, problem, output, stream);
    case TensorKernel::MMA_128:
      return launch_tn_gemm_mma<MmaProduct, 128>(limits, problem, output, stream);
    case TensorKernel::WGMMA_64:
      return launch_tn_gemm_wgmma<WgmmaSums<64>, 1>(
          limits, problem, {/*cluster=*/{}, /*per_multiprocessor=*/2}, output, encode, stream);
    default:
      return launch_tn_gemm_wgmma<WgmmaSums<128>, 2>(limits, problem, {}, output, encode, stream);
  }
}

}  // namespace split
