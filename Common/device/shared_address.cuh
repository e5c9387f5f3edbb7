// The 32-bit address by which PTX instructions name a place in shared memory.
#ifndef DEVICE_SHARED_ADDRESS_CUH
#define DEVICE_SHARED_ADDRESS_CUH

__device__ inline unsigned shared_address(const void *pointer) {
  return __cvta_generic_to_shared(pointer);
}

// From sm_90 on: the same place in the cluster's block of this rank.
__device__ inline unsigned shared_address_in_block(const void *pointer, unsigned rank) {
  unsigned address;
  asm volatile("mapa.shared::cluster.u32 %0, %1, %2;"
               : "=r"(address)
               : "r"(shared_address(pointer)), "r"(rank));
  return address;
}

#endif
