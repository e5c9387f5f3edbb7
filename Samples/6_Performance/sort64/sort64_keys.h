// For the check only: makes keys and compares them where they are, far sooner than the CPU could.
#ifndef SORT64_KEYS_H
#define SORT64_KEYS_H

#include "sort64.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SORT64_TYPE_CHOICES "unsigned|signed|double"  // In the order of Sort64Type.
#define SORT64_PATTERN_CHOICES "random|few|rising|falling|sparse|magnitudes|clusters|reals|edges"
typedef enum {
  KEYS64_RANDOM,      // Random in their low `bits` bits, and 0 above.
  KEYS64_FEW,         // Drawn from 2^bits values, which lie far apart.
  KEYS64_RISING,      // 0, 1, 2, ...
  KEYS64_FALLING,     // The same in reverse.
  KEYS64_SPARSE,      // One bit in eight is set.
  KEYS64_MAGNITUDES,  // Every length from 1 to 64 bits is as likely as another.
  KEYS64_CLUSTERS,    // Within 2^16 of 2^bits values, which lie far apart.
  KEYS64_REALS,       // The bits of doubles between -1 and 1.
  KEYS64_EDGES,       // Half are zeros, infinities, NaNs and the integers' limits, of both signs.
  KEYS64_PATTERNS
} Keys64Pattern;

typedef struct {
  size_t n;
  int type, pattern, bits;
  int offset;  // Every array starts this many elements past an aligned address.
} Keys64;

// `codes` gets unsigned keys that have the same order.
cudaError_t make_keys64(uint64_t *keys, uint64_t *codes, Keys64 shape, uint64_t seed,
                        cudaStream_t stream);

// Sets *equal, in GPU memory, to the number of places at which `codes` holds the code of `keys`.
cudaError_t count_equal64(unsigned long long *equal, const uint64_t *codes, const uint64_t *keys,
                          size_t n, Sort64Type type, cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
