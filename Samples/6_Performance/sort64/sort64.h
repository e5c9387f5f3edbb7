// Sorts 64-bit keys. sort64() is the call to copy.
#ifndef SORT64_H
#define SORT64_H

#include <cuda_runtime.h>
#include <stdint.h>

#include "gpu_limits.h"

#ifdef __cplusplus
extern "C" {
#endif

// Two passes make at most 2^18 buckets, and each should fit in a block's shared memory.
#define SORT64_MAX_N (1ULL << 30)

// Doubles are put in IEEE 754's total order, and keep their bits:
//   NaNs with the sign bit, -infinity, ..., -0, +0, ..., +infinity, NaNs without it
typedef enum { SORT64_UNSIGNED, SORT64_SIGNED, SORT64_DOUBLE } Sort64Type;

// Writes in[0..n) to `out` in rising order. n is from 0 to SORT64_MAX_N. All arrays are in GPU
// memory, aligned to 8 bytes, and do not overlap; `in` is left as it is. `scratch` has
// sort64_scratch() bytes, about 11 a key. It needs no preparation, and serves one call at a time.
cudaError_t sort64(void *out, const void *in, size_t n, Sort64Type type, void *scratch,
                   cudaStream_t stream);
// The same, choosing its kernels by `limits`, which must not exceed the current GPU's.
cudaError_t sort64_for(GpuLimits limits, void *out, const void *in, size_t n, Sort64Type type,
                       void *scratch, cudaStream_t stream);
// Enough for every smaller n too.
size_t sort64_scratch(size_t n);

// The rungs, with the same rules. Each has the ideas of those before it.
typedef enum {
  SORT64_SPLITTERS,
  SORT64_OVERSAMPLING,
  SORT64_GUIDE_TABLE,
  SORT64_INTERPOLATION
} Sort64Rung;
cudaError_t sort64_rung(Sort64Rung rung, void *out, const void *in, size_t n, Sort64Type type,
                        void *scratch, cudaStream_t stream);

// The yardstick. With a null `scratch`, it only sets *scratch_bytes.
cudaError_t sort64_cub(uint64_t *out, const uint64_t *in, size_t n, void *scratch,
                       size_t *scratch_bytes, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
