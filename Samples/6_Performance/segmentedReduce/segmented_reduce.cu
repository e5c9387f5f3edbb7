// The launcher's instances for C.
#include "segmented_reduce.h"
#include "segmented_reduce_any.cuh"

size_t segmented_reduce_scratch_bytes(AssociativeOperator op) {
  return operator_value_bytes(op) == 8 ? segmented_any::scratch_bytes<double>()
                                       : segmented_any::scratch_bytes<float>();
}

cudaError_t segmented_reduce_for(GpuLimits limits, void *out, const void *in, Segments segments,
                                 AssociativeOperator op, void *scratch, cudaStream_t stream) {
  return with_operator(op, [&](auto object) {
    using T = typename decltype(object)::Value;
    return segmented_any::launch(limits, (T *)out, (const T *)in, segments, object, scratch,
                                 stream);
  });
}

cudaError_t segmented_reduce(void *out, const void *in, Segments segments, AssociativeOperator op,
                             void *scratch, cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  return segmented_reduce_for(limits, out, in, segments, op, scratch, stream);
}
