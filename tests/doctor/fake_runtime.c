// A CUDA runtime with FAKE_GPUS GPUs that live in host memory, linked in through --wrap.
//   FAKE_SICK     the GPU that the next three apply to
//   FAKE_CONTEXT  what cudaSetDevice gives
//   FAKE_KERNEL   what a launch gives; as in CUDA, an error then sticks to the process
//   FAKE_PEER     what a transfer from that GPU to another gives; WRONG delivers nothing
//   FAKE_PEERS    GPUs below this number can reach each other; all, by default
#include <cuda_runtime.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "fake.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters,bugprone-reserved-identifier)

#define WRAPPED(function) __wrap_##function
#define FAKE(function) cudaError_t WRAPPED(function)  // Two steps, since CUDA 12 renames by macro.

static int current, peer = -1;
static cudaError_t sticky;

static int ailment(int gpu, const char *name) {
  return gpu == order("FAKE_SICK", 0) ? obey(order(name, 0)) : 0;
}

static cudaError_t answer(int *out, int value) {
  *out = value;
  return cudaSuccess;
}

static bool are_peers(int a, int b) {
  return a < order("FAKE_PEERS", 9) && b < order("FAKE_PEERS", 9);
}

FAKE(cudaGetDeviceCount)(int *count) { return answer(count, order("FAKE_GPUS", 1)); }
FAKE(cudaDriverGetVersion)(int *version) { return answer(version, CUDART_VERSION); }
FAKE(cudaDeviceCanAccessPeer)(int *can, int a, int b) { return answer(can, are_peers(a, b)); }
FAKE(cudaStreamSynchronize)(cudaStream_t stream) { return sticky; }
FAKE(cudaDeviceSynchronize)(void) { return sticky; }
FAKE(cudaGetLastError)(void) { return sticky; }
FAKE(cudaDeviceEnablePeerAccess)(int other, unsigned flags) {
  return are_peers(current, other) ? answer(&peer, other) : cudaErrorInvalidDevice;
}
FAKE(cudaDeviceDisablePeerAccess)(int other) { return answer(&peer, -1); }

FAKE(cudaDeviceGetP2PAttribute)(int *value, enum cudaDeviceP2PAttr which, int a, int b) {
  return answer(value, which == cudaDevP2PAttrAccessSupported ? are_peers(a, b) : a + b == 1);
}

FAKE(cudaDeviceGetAttribute)(int *value, enum cudaDeviceAttr which, int gpu) {
  return answer(value, which == cudaDevAttrComputeMode ? ailment(gpu, "FAKE_MODE") : 0);
}

FAKE(cudaGetDeviceProperties)(struct cudaDeviceProp *properties, int gpu) {
  *properties = (struct cudaDeviceProp){.name = "Fake GPU",
                                        .major = 8,
                                        .minor = 6,
                                        .totalGlobalMem = 16ULL << 30,
                                        .pciBusID = 0xa0 + gpu};
  properties->uuid.bytes[0] = (char)(0xa0 + gpu);
  return cudaSuccess;
}

FAKE(cudaDeviceGetPCIBusId)(char *address, int size, int gpu) {
  snprintf(address, size, "0000:A%d:00.0", gpu);
  return cudaSuccess;
}

FAKE(cudaSetDevice)(int gpu) {
  current = gpu;
  return sticky ? sticky : (cudaError_t)ailment(gpu, "FAKE_CONTEXT");
}

FAKE(cudaMemGetInfo)(size_t *free_bytes, size_t *total_bytes) {
  *free_bytes = 15ULL << 30;
  *total_bytes = 16ULL << 30;
  return sticky;
}

FAKE(cudaMalloc)(void **memory, size_t bytes) {
  *memory = calloc(bytes, 1);
  return sticky;
}

FAKE(cudaFree)(void *memory) {
  free(memory);
  return sticky;
}

FAKE(cudaMemset)(void *memory, int value, size_t bytes) {
  memset(memory, value, bytes);
  return sticky;
}

FAKE(cudaMemcpy)(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
  memcpy(to, from, bytes);
  return sticky;
}

FAKE(cudaMemcpyPeer)(void *to, int to_gpu, const void *from, int from_gpu, size_t bytes) {
  int fault = ailment(from_gpu, "FAKE_PEER");
  if (!fault) memcpy(to, from, bytes);
  return fault == WRONG ? cudaSuccess : (cudaError_t)fault;
}

FAKE(scramble)(uint32_t *out, const uint32_t *in, uint32_t n, cudaStream_t stream) {
  int fault = ailment(current, "FAKE_KERNEL");
  for (uint32_t i = 0; i < n; i++) out[i] = in[i] * 2654435761U + i;
  if (fault == WRONG) out[n - 1] ^= 1;
  if (fault > 0) sticky = (cudaError_t)fault;
  return sticky;
}

FAKE(add_tag)(uint32_t *out, const uint32_t *in, uint32_t tag, uint32_t n, cudaStream_t stream) {
  bool lost = peer >= 0 && ailment(peer, "FAKE_PEER") == WRONG;
  for (uint32_t i = 0; i < n; i++) out[i] = (lost ? 0 : in[i]) + tag;
  return sticky;
}

// NOLINTEND(misc-unused-parameters,bugprone-reserved-identifier)
