// A barrier in shared memory that counts bytes as well as threads (mbarrier), from sm_90 on.
#ifndef DEVICE_MBARRIER_CUH
#define DEVICE_MBARRIER_CUH

#include <cstdint>

#include "shared_address.cuh"

// A phase ends when all its arrivals, and all the bytes that they announced, are in.
struct Mbarrier {
  uint64_t state;

  // One thread calls this, and a barrier of the block or cluster must follow.
  __device__ void init(int arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(arrivals));
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }

  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
  }

  // Arrives, and announces bytes that TMA is about to deliver.
  __device__ void arrive_expecting(int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(this)),
                 "r"(bytes)
                 : "memory");
  }

  // Arrives at the barrier with the same address in the cluster's block of this rank.
  __device__ void arrive_in_block(unsigned rank) {
    asm volatile(
        "mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(shared_address_in_block(this, rank))
        : "memory");
  }

  // Waits for the end of a phase. They count from 0, and phase -1 has ended from the start.
  // A miscounted barrier traps instead of hanging the GPU.
  __device__ void wait(unsigned phase) {
#pragma unroll 1
    for (unsigned ended, tries = 0; tries < 1 << 24; tries++) {
      asm volatile(
          "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
          : "=r"(ended)
          : "r"(shared_address(this)), "r"(phase % 2)
          : "memory");
      if (ended) return;
    }
    __trap();
  }
};

#endif
