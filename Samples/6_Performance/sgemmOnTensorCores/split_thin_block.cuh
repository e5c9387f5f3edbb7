// A block's tile of the product of a few unfit vectors with a run of others, in fp32. It takes both
// from the scratch, where they are aligned and lie along k, straight into registers.
#ifndef SPLIT_THIN_BLOCK_CUH
#define SPLIT_THIN_BLOCK_CUH

#include "prefetch.cuh"
#include "split_job.cuh"

namespace split {

// One operand, in the scratch.
struct StoredVectors {
  const SplitStep *steps;
  const Scaling *scalings;
  int count, steps_each;

  __device__ const SplitStep *of(int vector) const { return steps + (size_t)vector * steps_each; }
};

// Reads the same four terms of each step of a vector, whether that is split or whole.
struct TermReader {
  const char *first;  // 8 bytes here, and 8 more after `distance`.
  int distance;
  float scale;  // 0 for a whole vector.

  __device__ void open(StoredVectors from, int vector, int place) {
    Scaling scaling = from.scalings[vector];
    const SplitStep *step = from.of(vector);
    first = scaling.unfit ? (const char *)(step->whole + place)
                          : (const char *)(step->halves.high + place);
    distance = scaling.unfit ? sizeof(float2) : sizeof step->halves.high;
    scale = scaling.unfit ? 0 : power_of_two(-scaling.shift);
  }

  __device__ float4 load(int step) const {
    const char *at = first + step * sizeof(SplitStep);
    float2 front = *(const float2 *)at, back = *(const float2 *)(at + distance);
    return {front.x, front.y, back.x, back.y};
  }

  __device__ float4 terms(float4 loaded) const {
    auto join = [&](float high, float low) {
      float2 h = __half22float2(*(__half2 *)&high), l = __half22float2(*(__half2 *)&low);
      return float2{fmaf(l.x, 1 / LOW_SCALE, h.x) * scale, fmaf(l.y, 1 / LOW_SCALE, h.y) * scale};
    };
    float2 left = join(loaded.x, loaded.z), right = join(loaded.y, loaded.w);
    return scale == 0 ? loaded : float4{left.x, left.y, right.x, right.y};
  }
};

// The warps take the steps in turn. Eight lanes share a step, for OWN of the N vectors.
struct ThinBlock {
  static constexpr int M = PASS_VECTORS, N = 16, OWN = 4, STEP_LANES = STEP_TERMS / 4;
  static constexpr int THREADS = 128, WARPS = THREADS / 32, SLICES = WARPS * STEP_LANES;
  float sums[SLICES][M * N + 1];

  // `picked` has M numbers in `few`, of which -1 means none. `begin` is at the start of a step.
  __device__ void multiply(StoredVectors few, const int *picked, StoredVectors many, int left,
                           int begin, int end) {
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32, place = lane % STEP_LANES * 4;
    int own = lane / STEP_LANES * OWN;
    TermReader readers[OWN];
#pragma unroll
    for (int j = 0; j < OWN; j++) readers[j].open(many, min(left + own + j, many.count - 1), place);
    const SplitStep *picks[M];
#pragma unroll
    for (int i = 0; i < M; i++) picks[i] = few.of(picked[i] < 0 ? picked[0] : picked[i]);

    // The registers hold too little to keep memory busy, so later steps are fetched to L2.
    constexpr int AHEAD = 3 * WARPS;
    const SplitStep *fetched = many.of(min(left + lane % N, many.count - 1));
    auto fetch = [&](int step) {
      if (lane < N && step * STEP_TERMS < end) prefetch_to_l2(fetched + step);
    };
    for (int i = WARPS; i < AHEAD; i += WARPS) fetch(begin / STEP_TERMS + warp + i);

    float acc[M][OWN] = {};
#pragma unroll 1
    for (int step = begin / STEP_TERMS + warp; step * STEP_TERMS < end; step += WARPS) {
      float4 a[M], b[OWN];
#pragma unroll
      for (int j = 0; j < OWN; j++) b[j] = readers[j].load(step);
#pragma unroll
      for (int i = 0; i < M; i++) a[i] = *(const float4 *)(picks[i][step].whole + place);
      fetch(step + AHEAD);
#pragma unroll
      for (int j = 0; j < OWN; j++) {
        float4 x = readers[j].terms(b[j]);
#pragma unroll
        for (int i = 0; i < M; i++) {
          acc[i][j] =
              fmaf(a[i].x, x.x, fmaf(a[i].y, x.y, fmaf(a[i].z, x.z, fmaf(a[i].w, x.w, acc[i][j]))));
        }
      }
    }
#pragma unroll
    for (int i = 0; i < M; i++) {
#pragma unroll
      for (int j = 0; j < OWN; j++)
        sums[warp * STEP_LANES + lane % STEP_LANES][i * N + own + j] = acc[i][j];
    }
    __syncthreads();
  }

  __device__ float total(int few, int many) const {
    float sum = 0;
#pragma unroll
    for (int slice = 0; slice < SLICES; slice++) sum += sums[slice][few * N + many];
    return sum;
  }
};

}  // namespace split

#endif
