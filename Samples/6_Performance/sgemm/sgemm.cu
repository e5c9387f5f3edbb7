// The launcher and the last two rungs. Their kernels are in Common/device, since sgemmOnTensorCores
// runs them too: start at sgemm_launch.cuh.
#include "alignment.cuh"
#include "sgemm.h"
#include "sgemm_launch.cuh"

using namespace sgemm_detail;

size_t sgemm_scratch_bytes(Sgemm g) {
  return is_valid(g) && g.m > 0 && g.n > 0 ? most_scratch_bytes(g) : 0;
}

cudaError_t sgemm_for(GpuLimits limits, Sgemm g, void *scratch, size_t scratch_bytes,
                      cudaStream_t stream) {
  if (!is_valid(g) || !aligned_to_16(scratch)) return cudaErrorInvalidValue;
  if (g.m == 0 || g.n == 0) return cudaSuccess;
  return launch(limits, plan_for(limits, g, scratch ? scratch_bytes : 0), scratch, stream);
}

cudaError_t sgemm(Sgemm g, void *scratch, size_t scratch_bytes, cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  return sgemm_for(limits, g, scratch, scratch_bytes, stream);
}

static cudaError_t launch_rung(const Kernel &kernel, cudaStream_t stream) {
  return launch(GpuLimits{}, Plan{kernel}, nullptr, stream);
}

cudaError_t sgemm_pipeline(Sgemm g, cudaStream_t stream) {
  return launch_rung(tiled_kernel<SquareThreadTile>(as_product(g)), stream);
}

cudaError_t sgemm_wide(Sgemm g, cudaStream_t stream) {
  return launch_rung(wide_kernel(as_product(g)), stream);
}
