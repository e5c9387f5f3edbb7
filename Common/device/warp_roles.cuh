// For kernels whose warps are producers and consumers, from sm_90 on.
#ifndef DEVICE_WARP_ROLES_CUH
#define DEVICE_WARP_ROLES_CUH

// This warp's number. The shuffle shows the compiler that all lanes agree, so whatever follows from
// it can go in uniform registers, where wgmma and TMA need their descriptors.
__device__ inline int uniform_warp() { return __shfl_sync(~0U, threadIdx.x / 32, 0); }

// True in one lane of the warp. Unlike `lane == 0`, it tells the compiler that there is only one.
__device__ inline bool elect_one() {
  unsigned elected;
  asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }"
               : "=r"(elected));
  return elected;
}

// A barrier for all threads of the cluster. It has no fence, which would wait for this thread's
// stores.
__device__ inline void meet_cluster() {
  asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

// The same, after which each block can read what the others wrote to their own shared memory.
__device__ inline void share_with_cluster() {
#if CUDART_VERSION >= 12080
  asm volatile("fence.release.sync_restrict::shared::cta.cluster;" ::: "memory");
  meet_cluster();
#else
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
#endif
}

#endif
