// For kernels whose warps are producers and consumers, from sm_90 on.
#ifndef DEVICE_WARP_ROLES_CUH
#define DEVICE_WARP_ROLES_CUH

// True in one lane of the warp. Unlike `lane == 0`, it tells the compiler that there is only one.
__device__ inline bool elect_one() {
  unsigned elected;
  asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }"
               : "=r"(elected));
  return elected;
}

// A barrier for all threads of the cluster.
__device__ inline void sync_cluster() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// The same without its fence, which would wait for this thread's stores.
__device__ inline void meet_cluster() {
  asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

#endif
