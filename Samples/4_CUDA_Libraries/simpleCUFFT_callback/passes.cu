// Runs the very same callbacks as kernels of their own, for comparison.
#include "load.cuh"
#include "passes.h"
#include "store.cuh"

static __global__ void load_all(float2 *data, size_t n, Spectra spectra) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = load_windowed(nullptr, i, &spectra, nullptr);
}

static __global__ void store_all(const float2 *data, size_t n, Spectra spectra) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) store_power(nullptr, i, data[i], &spectra, nullptr);
}

cudaError_t load_pass(float2 *data, size_t n, Spectra spectra, cudaStream_t stream) {
  load_all<<<(n + 255) / 256, 256, 0, stream>>>(data, n, spectra);
  return cudaGetLastError();
}

cudaError_t store_pass(const float2 *data, size_t n, Spectra spectra, cudaStream_t stream) {
  store_all<<<(n + 255) / 256, 256, 0, stream>>>(data, n, spectra);
  return cudaGetLastError();
}
