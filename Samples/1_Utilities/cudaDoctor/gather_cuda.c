// Starts CUDA, runs a checked kernel on every GPU, and copies between neighbours.
#include <string.h>

#include "gather.h"
#include "inputs.h"
#include "scramble.h"

enum { N = 1 << 18, BYTES = N * sizeof(uint32_t) };  // Blocks enough for every multiprocessor.
static uint32_t sent[N], received[N];

// Notes the call before making it, in case it never returns. True if it succeeds.
#define TRY(trial, function, ...) \
  (SET_TEXT((trial)->call, #function), ((trial)->error = (int)function(__VA_ARGS__)) == 0)

static void finish(Trial *trial) {
  SET_TEXT(trial->error_name, cudaGetErrorName((cudaError_t)trial->error));
  trial->state = FINISHED;
}

static int attribute(enum cudaDeviceAttr which, int device) {
  int value = 0;
  if (cudaDeviceGetAttribute(&value, which, device) != cudaSuccess) cudaGetLastError();
  return value;
}

static void describe(Gpu *gpu, const struct cudaDeviceProp *properties, int device) {
  SET_TEXT(gpu->name, properties->name);
  gpu->mig_slice = strstr(gpu->name, "MIG") != NULL;
  char *end = gpu->uuid + snprintf(gpu->uuid, 4, "%s", gpu->mig_slice ? "MIG" : "GPU");
  for (int i = 0; i < 16; i++) {
    bool dash = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
    end += snprintf(end, 4, dash ? "-%02x" : "%02x", (unsigned char)properties->uuid.bytes[i]);
  }
  gpu->pci = (PciAddress){properties->pciDomainID, properties->pciBusID, properties->pciDeviceID};
  gpu->capability = properties->major * 10 + properties->minor;
  gpu->total_bytes = properties->totalGlobalMem;
  gpu->on_pcie = !properties->integrated && !properties->pageableMemoryAccessUsesHostPageTables;
  gpu->watchdog = attribute(cudaDevAttrKernelExecTimeout, device);
  int mode = attribute(cudaDevAttrComputeMode, device);
  gpu->mode = mode == cudaComputeModeDefault      ? MODE_DEFAULT
              : mode == cudaComputeModeProhibited ? MODE_PROHIBITED
                                                  : MODE_EXCLUSIVE;
}

static void start(Evidence *e) {
  e->start = (Trial){.state = STARTED, .call = "loading libcuda.so.1"};
  gather_libcuda(&e->libcuda);
  int count = 0;
  TRY(&e->start, cudaGetDeviceCount, &count);
  cudaDriverGetVersion(&e->libcuda.cuda);
  if (count > MOST_GPUS) e->start.error = cudaErrorNotSupported;
  for (int i = 0; i < count && !e->start.error; i++) {
    struct cudaDeviceProp properties;
    if (TRY(&e->start, cudaGetDeviceProperties, &properties, i)) {
      describe(&e->gpus[i], &properties, i);
      e->gpu_count = i + 1;
    }
  }
  finish(&e->start);
}

// The memory goes when the probe's process does.
static bool upload_to(Trial *trial, int device, uint32_t **d_in, uint32_t **d_out) {
  random_fill(sent, BYTES);
  return TRY(trial, cudaSetDevice, device) && TRY(trial, cudaMalloc, (void **)d_in, BYTES) &&
         TRY(trial, cudaMemcpy, *d_in, sent, BYTES, cudaMemcpyHostToDevice) &&
         TRY(trial, cudaMalloc, (void **)d_out, BYTES) &&
         TRY(trial, cudaMemset, *d_out, 0xFF, BYTES) && TRY(trial, cudaStreamSynchronize, NULL);
}

static void try_kernel(Gpu *gpu, int device, uint32_t **d_in, uint32_t **d_out) {
  Trial *trial = &gpu->kernel;
  trial->state = STARTED;
  size_t total = 0;
  if (upload_to(trial, device, d_in, d_out) &&
      TRY(trial, cudaMemGetInfo, &gpu->free_bytes, &total)) {
    SET_TEXT(trial->call, "the kernel's launch");
    trial->error = (int)scramble(*d_out, *d_in, N, NULL);
  }
  if (!trial->error && TRY(trial, cudaStreamSynchronize, NULL) &&
      TRY(trial, cudaMemcpy, received, *d_out, BYTES, cudaMemcpyDeviceToHost)) {
    for (uint32_t i = 0; i < N; i++) trial->wrong += received[i] != sent[i] * SCRAMBLE_FACTOR + i;
  }
  finish(trial);
}

// With an IOMMU in the way, such a copy can report success and deliver nothing.
static void try_peer_copy(Trial *trial, int from, int to, uint32_t *d_from, uint32_t *d_to) {
  trial->state = STARTED;
  int reachable = 0;
  if (!TRY(trial, cudaDeviceCanAccessPeer, &reachable, from, to) || !reachable) {
    *trial = (Trial){.state = NOT_TRIED};
    return;
  }
  random_fill(sent, BYTES);
  if (TRY(trial, cudaSetDevice, from) && TRY(trial, cudaDeviceEnablePeerAccess, to, 0) &&
      TRY(trial, cudaMemcpy, d_from, sent, BYTES, cudaMemcpyHostToDevice) &&
      TRY(trial, cudaMemcpyPeer, d_to, to, d_from, from, BYTES) &&
      TRY(trial, cudaStreamSynchronize, NULL) && TRY(trial, cudaSetDevice, to) &&
      TRY(trial, cudaMemcpy, received, d_to, BYTES, cudaMemcpyDeviceToHost)) {
    for (uint32_t i = 0; i < N; i++) trial->wrong += received[i] != sent[i];
  }
  finish(trial);
}

void gather_cuda(Evidence *e) {
  bool all_in_this_process = e->start.state == NOT_TRIED;
  if (all_in_this_process) start(e);
  if (!passed(&e->start)) return;

  uint32_t *d_in[MOST_GPUS] = {0}, *d_out[MOST_GPUS] = {0};
  for (int i = 0; i < e->gpu_count; i++) {
    if (e->gpus[i].kernel.state != NOT_TRIED) continue;
    try_kernel(&e->gpus[i], i, &d_in[i], &d_out[i]);
    if (!passed(&e->gpus[i].kernel)) return;
  }
  for (int i = 0; i < e->gpu_count && all_in_this_process; i++) {
    Trial *copy = &e->gpus[i].peer_copy;
    int next = (i + 1) % e->gpu_count;
    if (next != i) try_peer_copy(copy, i, next, d_in[i], d_out[next]);
    if (copy->state == FINISHED && !passed(copy)) return;
  }
}
