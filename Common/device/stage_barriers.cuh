// The barriers of a ring of stages that TMA fills, from sm_90 on. In a cluster, each block's
// producers write to the stages of all, so each block's consumers tell all that a stage is free.
#ifndef DEVICE_STAGE_BARRIERS_CUH
#define DEVICE_STAGE_BARRIERS_CUH

#include "mbarrier.cuh"
#include "warp_roles.cuh"

// A thread's place in a ring. It runs on from tile to tile, so the next tile's loads overlap this
// one's epilogue.
struct StageCursor {
  int stage = 0;
  unsigned phase = 0;

  __device__ void advance(int stages) {
    if (++stage == stages) stage = 0, phase++;
  }
};

// The alignment is that of the swizzled boxes that follow.
template <int MOST_STAGES>
struct alignas(1024) StageBarriers {
  static_assert(MOST_STAGES <= 32, "close() has a lane for each");
  Mbarrier full[MOST_STAGES], empty[MOST_STAGES];

  // For all threads of the cluster, with the arrivals of one block. The lanes of a warp would set
  // up their barriers one after another, so the warps share them out.
  __device__ void open(int stages, int producers, int consumers, int cluster_blocks) {
#pragma unroll 1
    for (int stage = uniform_warp(); stage < stages; stage += blockDim.x / 32) {
      if (!elect_one()) continue;
      full[stage].init(producers);
      empty[stage].init(cluster_blocks * consumers);
    }
    cluster_blocks > 1 ? meet_cluster() : __syncthreads();
  }

  // For a warp that has been through every stage: a block must outlive the last arrival from the
  // others.
  __device__ void close(int stages, StageCursor end) {
    int stage = threadIdx.x % 32;
    if (stage < stages) empty[stage].wait(stage < end.stage ? end.phase : end.phase - 1);
  }
};

#endif
