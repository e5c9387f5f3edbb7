// A table from 32-bit keys to 32-bit values, in GPU memory. Any key will do; no value may be 0.
#ifndef TABLE_H
#define TABLE_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  unsigned long long *slots;  // The key above the value, or 0 for an empty slot.
  unsigned capacity;
  unsigned *dropped;  // Counts the pairs that found the table full.
} Table;

cudaError_t table_clear(Table table, cudaStream_t stream);
// Of several values for one key, the smallest stays. n is at least 1.
cudaError_t table_insert(Table table, const unsigned *keys, const unsigned *values, size_t n,
                         cudaStream_t stream);
// Gives 0 for a key that is absent. No insertion may be running.
cudaError_t table_find(Table table, const unsigned *keys, unsigned *values, size_t n,
                       cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
