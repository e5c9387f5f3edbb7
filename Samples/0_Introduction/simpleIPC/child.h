// The second process, and the two messages. Handles are plain bytes, which any channel can carry.
#ifndef CHILD_H
#define CHILD_H

#include <cuda_runtime.h>
#include <stdbool.h>

// From the parent. A pool's file descriptor travels with it.
typedef struct {
  int gpu;
  size_t n;
  unsigned factor, addend;
  bool from_pool;
  cudaIpcMemHandle_t memory;                    // For memory from cudaMalloc(),
  struct cudaMemPoolPtrExportData pool_memory;  // or else for memory from a pool.
  cudaIpcEventHandle_t ready;
} Offer;

// From the child, as soon as its work is queued.
typedef struct {
  cudaIpcEventHandle_t done;
} Reply;

// Serves one offer, and lets go of the memory when the parent closes the channel.
_Noreturn void run_child(int channel);

#endif
