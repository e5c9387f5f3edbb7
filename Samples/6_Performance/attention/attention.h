// The launchers. Each computes softmax(Q K^T / sqrt(128)) V for every head, with sums in fp32.
// None needs scratch memory. One that this GPU or this build cannot run returns
// cudaErrorNotSupported.
#ifndef ATTENTION_H
#define ATTENTION_H

#include <cudaTypedefs.h>
#include <cuda_runtime.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
#include <cuda_bf16.h>
typedef __nv_bfloat16 bf16;
extern "C" {
#else
typedef uint16_t bf16;
#endif

enum { HEAD_SIZE = 128 };

// Each array is heads x length x HEAD_SIZE and aligned to 16 bytes. A batch is just more heads.
// Any sizes from 1 work, up to 2^30 for heads x length.
typedef struct {
  bf16 *out;
  const bf16 *q, *k, *v;
  int heads, length;
  bool causal;  // Query i sees only the keys up to i.
} Attention;

// Any GPU.
cudaError_t attention_online(Attention a, cudaStream_t stream);

// Compute capability 8.0 and later.
cudaError_t attention_mma(Attention a, cudaStream_t stream);

// Compute capability 9.0, built for sm_90a. `encode` is the driver's cuTensorMapEncodeTiled.
// The last is the one to copy.
typedef PFN_cuTensorMapEncodeTiled_v12000 EncodeTiled;
cudaError_t attention_wgmma(Attention a, EncodeTiled encode, cudaStream_t stream);
cudaError_t attention_overlapped(Attention a, EncodeTiled encode, cudaStream_t stream);
cudaError_t attention_persistent(Attention a, EncodeTiled encode, cudaStream_t stream);

#ifdef __cplusplus
}

// log2(e) / sqrt(HEAD_SIZE): the GPU's exponential has base 2.
constexpr float SCALE = 1.44269504F / 11.3137085F;

__host__ __device__ inline int ceil_div(int a, int b) { return (a + b - 1) / b; }
#endif
#endif
