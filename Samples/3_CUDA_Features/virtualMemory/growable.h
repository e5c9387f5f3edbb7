// A GPU buffer that grows in place: addresses are reserved once, and memory is mapped as needed.
#ifndef GROWABLE_H
#define GROWABLE_H

#include <cuda.h>
#include <stdbool.h>

typedef struct {
  CUdeviceptr start;
  size_t mapped, reserved, granule;  // In bytes; the first two are multiples of the third.
  CUmemAllocationProp kind;
  bool compressed;  // Whether compression was asked for, and granted for every piece.
} Growable;

// Takes addresses for `most_bytes`, and no memory yet.
CUresult growable_reserve(Growable *buffer, size_t most_bytes, int device, bool compressible);
// Makes at least the first `bytes` usable.
CUresult growable_grow(Growable *buffer, size_t bytes);
// The GPU must have finished with the buffer.
CUresult growable_free(Growable *buffer);

#endif
