// A prefetch from global memory into the L2 cache.
#ifndef DEVICE_PREFETCH_CUH
#define DEVICE_PREFETCH_CUH

// Asks for the memory at this address, and does not wait for it.
__device__ inline void prefetch_to_l2(const void *address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

#endif
