// The kernel for any GPU.
#include "fp8_kernels.cuh"
#include "fp8_products.cuh"
#include "tn_gemm_mma.cuh"

cudaError_t fp8::launch_mma(int side, const Output &output, Queue queue) {
  auto launch = side == 64 ? launch_tn_gemm_mma<MmaProduct, 64, Output>
                           : launch_tn_gemm_mma<MmaProduct, 128, Output>;
  return launch(queue.limits, tn_problem(output), output, queue.stream);
}
