// Four ways to count bytes.
#include <algorithm>

#include "histogram.h"

constexpr int THREADS = 512, LOADS = 4;

// Every thread of the GPU queues for the same 256 counters.
static __global__ void global_bins(uint32_t *counts, const uint8_t *in, size_t n) {
  for (size_t i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
    atomicAdd(&counts[in[i]], 1);
  }
}

// Each block counts in shared memory, and adds to the global counters once, at its end.
static __global__ void shared_bins(uint32_t *counts, const uint8_t *in, size_t n) {
  __shared__ uint32_t bins[BINS];
  if (threadIdx.x < BINS) bins[threadIdx.x] = 0;
  __syncthreads();
  for (size_t i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
    atomicAdd(&bins[in[i]], 1);
  }
  __syncthreads();
  if (threadIdx.x < BINS) atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}

// Calls count(byte) for this thread's share of the input, with four loads of 16 bytes under way
// before it needs the first.
template <typename Count>
static __device__ void for_each_byte(const uint8_t *in, size_t n, Count count) {
  size_t head = min(n, (size_t)(-(uintptr_t)in % 16));  // Before the first aligned uint4.
  const uint4 *quads = (const uint4 *)(in + head);
  size_t chunks = (n - head) / (16 * LOADS * THREADS);
  for (size_t chunk = blockIdx.x; chunk < chunks; chunk += gridDim.x) {
    uint4 loaded[LOADS];
    for (int k = 0; k < LOADS; k++)
      loaded[k] = __ldg(quads + (chunk * LOADS + k) * THREADS + threadIdx.x);
#pragma unroll
    for (uint4 quad : loaded) {
      uint32_t words[] = {quad.x, quad.y, quad.z, quad.w};
      // __byte_perm picks a byte and pads it with zeros in one instruction.
      for (int k = 0; k < 16; k++) count(__byte_perm(words[k / 4], 0, 0x4440 + k % 4));
    }
  }
  size_t thread = blockIdx.x * THREADS + threadIdx.x, tail = head + chunks * 16 * LOADS * THREADS;
  if (thread < head) count(in[thread]);
  for (size_t i = tail + thread; i < n; i += gridDim.x * THREADS) count(in[i]);
}

// With one copy of the bins, lanes whose bins share a bank take turns. With 32 copies side by side,
// lane l only ever touches bank l, so a warp's atomicAdd takes one turn whatever the bytes are.
template <int COPIES>
static __global__ void __launch_bounds__(THREADS)
    wide(uint32_t *counts, const uint8_t *in, size_t n) {
  __shared__ uint32_t bins[BINS * COPIES];
  for (int i = threadIdx.x; i < BINS * COPIES; i += THREADS) bins[i] = 0;
  __syncthreads();
  uint32_t *copy = bins + threadIdx.x % COPIES;
  for_each_byte(in, n, [=](uint32_t byte) { atomicAdd(copy + byte * COPIES, 1); });
  __syncthreads();
  if (threadIdx.x >= BINS) return;
  uint32_t sum = 0;  // Each thread starts at another copy, again to keep to a bank of its own.
  for (int k = 0; k < COPIES; k++) sum += bins[threadIdx.x * COPIES + (threadIdx.x + k) % COPIES];
  atomicAdd(&counts[threadIdx.x], sum);
}

// A block pays for clearing and adding up its bins, so launch only as many as can run at once.
static cudaError_t launch(decltype(global_bins) kernel, uint32_t *counts, const uint8_t *in,
                          size_t n, cudaStream_t stream) {
  if (n == 0 || n > UINT32_MAX) return cudaErrorInvalidValue;
  int device, sms, per_sm;
  cudaError_t error = cudaGetDevice(&device);
  if (!error) error = cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device);
  if (!error) error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, kernel, THREADS, 0);
  if (!error) error = cudaMemsetAsync(counts, 0, BINS * sizeof *counts, stream);
  if (error) return error;
  unsigned blocks = std::min<size_t>(sms * per_sm, (n - 1) / (16 * THREADS) + 1);
  kernel<<<blocks, THREADS, 0, stream>>>(counts, in, n);
  return cudaGetLastError();
}

cudaError_t histogram_global(uint32_t *counts, const uint8_t *in, size_t n, cudaStream_t stream) {
  return launch(global_bins, counts, in, n, stream);
}

cudaError_t histogram_shared(uint32_t *counts, const uint8_t *in, size_t n, cudaStream_t stream) {
  return launch(shared_bins, counts, in, n, stream);
}

cudaError_t histogram_wide(uint32_t *counts, const uint8_t *in, size_t n, cudaStream_t stream) {
  return launch(wide<1>, counts, in, n, stream);
}

cudaError_t histogram_lanes(uint32_t *counts, const uint8_t *in, size_t n, cudaStream_t stream) {
  return launch(wide<32>, counts, in, n, stream);
}
