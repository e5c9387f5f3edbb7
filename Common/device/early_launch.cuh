// Programmatic dependent launch, from sm_90 on: a kernel's blocks are placed while the kernel
// before it in the stream still runs, which hides much of a short kernel's launch. The
// dependentLaunch sample teaches it. On other GPUs and builds, these are a plain launch and
// nothing.
#ifndef DEVICE_EARLY_LAUNCH_CUH
#define DEVICE_EARLY_LAUNCH_CUH

#include "compiled_arch.cuh"
#include "cooperative_launch.cuh"
#include "gpu_limits.h"

// Lets the next kernel be placed, once every block of this one has called it or ended.
__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Whether a small grid lets the next kernel be placed beside it. If many of that one's blocks fit
// on a multiprocessor, they bunch up on the idle ones.
enum class NextKernel { STARTS_EARLY, WAITS };

// Waits until the kernel before has ended and its writes can be seen, and lets the next one be
// placed. Every thread of a kernel for launch_early() calls it before it touches global memory. Its
// inputs must not be read through __ldg() or __restrict__, which let a load move above the wait.
__device__ inline void await_earlier_kernel(NextKernel next = NextKernel::STARTS_EARLY) {
#if __CUDA_ARCH__ >= 900
  unsigned multiprocessors;
  asm volatile("mov.u32 %0, %%nsmid;" : "=r"(multiprocessors));
  asm volatile("griddepcontrol.wait;" ::: "memory");
  // Beside a grid that fills the GPU, the next kernel's blocks would bunch up wherever there is
  // room.
  bool is_small = gridDim.x * gridDim.y * gridDim.z < multiprocessors;
  if (is_small && next == NextKernel::STARTS_EARLY) let_next_kernel_start();
#endif
}

// The same whatever the grid's size, for short kernels, which gain more by that than they lose, and
// for those whose blocks leave little room for others.
__device__ inline void await_and_let_next_start() {
  await_earlier_kernel();
  let_next_kernel_start();
}

struct LaunchShape {
  dim3 blocks, threads;
  size_t shared_bytes = 0;
  dim3 cluster = 1;          // More than one block needs sm_90.
  bool cooperative = false;  // The launch may then return what make_cooperative() does.
};

// It also grants the kernel more shared memory than the default, if the shape needs that.
template <typename... Parameters, typename... Arguments>
cudaError_t launch_early(GpuLimits limits, void (*kernel)(Parameters...), LaunchShape shape,
                         cudaStream_t stream, const Arguments &...arguments) {
  cudaFuncAttributes compiled;
  if (cudaError_t error = cudaFuncGetAttributes(&compiled, kernel)) return error;
  if (int needed = (int)shape.shared_bytes; needed > compiled.maxDynamicSharedSizeBytes) {
    // All that there is, or one host thread could lower the grant under another's launch.
    int most = limits.shared_bytes_per_block - (int)compiled.sharedSizeBytes;
    cudaError_t error = cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                             needed > most ? needed : most);
    if (error) return error;
  }
  cudaLaunchAttribute attributes[3] = {};
  unsigned count = 0;
  // Graphs hold such launches from CUDA 12.3 on. Code for an older GPU lacks the wait.
  if (CUDART_VERSION >= 12030 && limits.arch >= 90 && compiled.ptxVersion >= 90) {
    attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[count++].val.programmaticStreamSerializationAllowed = 1;
  }
  if (dim3 cluster = shape.cluster; cluster.x * cluster.y * cluster.z > 1) {
    attributes[count].id = cudaLaunchAttributeClusterDimension;
    attributes[count++].val.clusterDim = {cluster.x, cluster.y, cluster.z};
  }
  cudaLaunchConfig_t launch = {shape.blocks, shape.threads, shape.shared_bytes,
                               stream,       attributes,    count};
  if (cudaError_t error = shape.cooperative ? make_cooperative(&launch, kernel) : cudaSuccess) {
    return error;
  }
  return cudaLaunchKernelEx(&launch, kernel, arguments...);
}

template <typename... Parameters, typename... Arguments>
cudaError_t launch_early(GpuLimits limits, void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                         size_t shared_bytes, cudaStream_t stream, const Arguments &...arguments) {
  return launch_early(limits, kernel, LaunchShape{blocks, threads, shared_bytes}, stream,
                      arguments...);
}

#endif
