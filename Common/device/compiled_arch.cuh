// Asks whether the current GPU got a kernel's real code, or only the trap that stands behind its
// architecture guard. Each call returns cudaErrorNotSupported for the trap.
#ifndef DEVICE_COMPILED_ARCH_CUH
#define DEVICE_COMPILED_ARCH_CUH

#include <cuda_runtime.h>

// For a kernel behind  #if __CUDA_ARCH__ >= 800, `arch` is 80.
template <typename Kernel>
cudaError_t require_compiled_for(int arch, Kernel kernel) {
  cudaFuncAttributes compiled;
  if (cudaError_t error = cudaFuncGetAttributes(&compiled, kernel)) return error;
  return compiled.ptxVersion >= arch ? cudaSuccess : cudaErrorNotSupported;
}

// A kernel's parameter whose address may be taken without a copy. Code before sm_70 cannot say so.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define GRID_CONSTANT
#else
#define GRID_CONSTANT __grid_constant__
#endif

// No attribute tells sm_90a code from sm_90 code, so such a kernel tells through its launch bounds.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define SM90A_LAUNCH_BOUNDS_FOR(threads, resident) __launch_bounds__(threads, resident)
#else
#define SM90A_LAUNCH_BOUNDS_FOR(threads, resident) __launch_bounds__(1)
#endif
#define SM90A_LAUNCH_BOUNDS(threads) SM90A_LAUNCH_BOUNDS_FOR(threads, 1)

// For a kernel that is declared with SM90A_LAUNCH_BOUNDS.
template <typename Kernel>
cudaError_t require_compiled_for_sm90a(Kernel kernel) {
  cudaFuncAttributes compiled;
  if (cudaError_t error = cudaFuncGetAttributes(&compiled, kernel)) return error;
  return compiled.maxThreadsPerBlock > 1 ? cudaSuccess : cudaErrorNotSupported;
}

#endif
