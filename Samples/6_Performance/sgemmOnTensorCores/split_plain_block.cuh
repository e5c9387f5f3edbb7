// A block's tile of the product of many unfit vectors with a run of others, in fp32. It gathers the
// former by their numbers. The sgemm sample teaches the rest: thread tiles, a ring of stages, and
// sliced-K, where the threads of a small tile share out k.
#ifndef SPLIT_PLAIN_BLOCK_CUH
#define SPLIT_PLAIN_BLOCK_CUH

#include <type_traits>

#include "alignment.cuh"
#include "async_copy.cuh"
#include "split_job.cuh"

namespace split {

constexpr int PLAIN_THREADS = 128, STAGES = 3;

// One side of a tile: the vectors from `first` on,
struct Run {
  Vectors from;
  int first;
};
// or those with these numbers, of which -1 means none.
struct Picks {
  Vectors from;
  const int *numbers;
};

// TERMS terms of COUNT vectors. The padding spreads a transposing copy over all the banks.
template <int COUNT, int TERMS>
struct alignas(16) Panel {
  float terms[TERMS][COUNT + 4];

  // The vector (x) and term (y) of copy number i. Lanes follow memory for 8 floats at least.
  template <bool K_MAJOR>
  static __device__ uint2 place(unsigned i) {
    return K_MAJOR ? uint2{i / 8 % COUNT, i % 8 + i / (8 * COUNT) * 8}
                   : uint2{i % COUNT, i / COUNT};
  }

  // Each copy is a Unit: a float, or four along a term.
  template <bool K_MAJOR, typename Unit = float>
  __device__ void load_as(Run run, int start, int end) {
    constexpr int EACH = std::is_same_v<Unit, float4> ? 4 : 1;
    static_assert(EACH == 1 || !K_MAJOR, "only then do neighbours stay neighbours");
    if (EACH * threadIdx.x >= COUNT * TERMS) return;
    uint2 own = place<K_MAJOR>(EACH * threadIdx.x);
    Vectors from = run.from;
    from.k_major = K_MAJOR;
    from.data = from.at(run.first + own.x, start + own.y);
    int vectors_left = from.count - run.first - own.x, terms_left = end - start - own.y;
    float *to = &terms[own.y][own.x];
#pragma unroll
    for (int i = 0; i < COUNT * TERMS; i += EACH * PLAIN_THREADS) {
      int vector = place<K_MAJOR>(i).x, term = place<K_MAJOR>(i).y;
      cp_async_or_zero<Unit>(to + (&terms[term][vector] - terms[0]), from.at(vector, term),
                             vector < vectors_left && term < terms_left);
    }
  }

  __device__ void load(const Run &run, int start, int end) {
    const Vectors &from = run.from;
    if (from.k_major) return load_as<true>(run, start, end);
    bool in_fours = aligned_to_16(from.data) && from.ld % 4 == 0 &&
                    (from.count % 4 == 0 || run.first + COUNT <= from.count);
    in_fours ? load_as<false, float4>(run, start, end) : load_as<false>(run, start, end);
  }

  __device__ void load(const Picks &picks, int start, int end) {
#pragma unroll
    for (int i = 0; i < COUNT * TERMS; i += PLAIN_THREADS) {
      uint2 at = picks.from.k_major ? place<true>(i + threadIdx.x) : place<false>(i + threadIdx.x);
      int vector = picks.numbers[at.x], term = start + at.y;
      cp_async_or_zero<float>(&terms[at.y][at.x], picks.from.at(vector, term),
                              vector >= 0 && term < end);
    }
  }

  // A thread's vectors come in fours, which are spread evenly over the panel.
  template <int OWN>
  static __device__ int vector_of(int thread, int i) {
    return i / 4 * (COUNT / OWN * 4) + thread * 4 + i % 4;
  }
  template <int OWN>
  __device__ void read(float (&fragment)[OWN], int term, int thread) const {
#pragma unroll
    for (int i = 0; i < OWN; i += 4) {
      *(float4 *)&fragment[i] = *(const float4 *)&terms[term][vector_of<OWN>(thread, i)];
    }
  }
};

template <int TILE_M, int TILE_N, int TILE_K, int THREAD_M, int THREAD_N>
struct TileBlock {
  static constexpr int M = TILE_M, N = TILE_N, K = TILE_K;
  static constexpr int ACROSS = N / THREAD_N, SLICE_THREADS = M / THREAD_M * ACROSS;
  static constexpr int SLICES = PLAIN_THREADS / SLICE_THREADS;
  static_assert(SLICES * SLICE_THREADS == PLAIN_THREADS && K % SLICES == 0, "equal slices");
  using Few = Panel<M, K>;
  using Many = Panel<N, K>;

  union {
    struct {
      Few few;
      Many many;
    } stages[STAGES];
    float sums[SLICES][M][N + 4];
  };

  // Leaves each slice's sums of one tile in `sums`.
  __device__ void multiply(const Picks &few, const Run &many, int begin, int end) {
    int slice = threadIdx.x / SLICE_THREADS, y = threadIdx.x % SLICE_THREADS / ACROSS,
        x = threadIdx.x % ACROSS;
    float acc[THREAD_M][THREAD_N] = {};
    int stage = 0;  // The one to fill. The next is the one to multiply.
#pragma unroll 1
    for (int start = begin - (STAGES - 1) * K; start < end; start += K) {
      if (start >= begin) {
        cp_async_wait<STAGES - 2>();
        __syncthreads();
      }
      if (int ahead = start + (STAGES - 1) * K; ahead < end) {
        stages[stage].few.load(few, ahead, end);
        stages[stage].many.load(many, ahead, end);
      }
      cp_async_commit();
      stage = stage + 1 == STAGES ? 0 : stage + 1;
      if (start < begin) continue;
#pragma unroll
      for (int term = 0; term < K; term += SLICES) {
        if (term == K / 2 && start + term >= end) break;
        alignas(16) float a[THREAD_M], b[THREAD_N];
        stages[stage].few.read(a, term + slice, y);
        stages[stage].many.read(b, term + slice, x);
#pragma unroll
        for (int i = 0; i < THREAD_M; i++) {
#pragma unroll
          for (int j = 0; j < THREAD_N; j++) acc[i][j] = fmaf(a[i], b[j], acc[i][j]);
        }
      }
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < THREAD_M; i++) {
#pragma unroll
      for (int j = 0; j < THREAD_N; j++) {
        sums[slice][Few::template vector_of<THREAD_M>(y, i)]
            [Many::template vector_of<THREAD_N>(x, j)] = acc[i][j];
      }
    }
    __syncthreads();
  }

  __device__ float total(int few, int many) const {
    float sum = sums[0][few][many];
#pragma unroll
    for (int slice = 1; slice < SLICES; slice++) sum += sums[slice][few][many];
    return sum;
  }
};

using SmallBlock = TileBlock<32, 32, 32, 4, 4>;
using LargeBlock = TileBlock<32, 64, 32, 8, 8>;

}  // namespace split

#endif
