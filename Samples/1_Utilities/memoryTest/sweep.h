// The launchers of the memory test. Memory is n 8-byte words, aligned to 16 bytes; n is even.
#ifndef SWEEP_H
#define SWEEP_H

#include <cuda_runtime.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// A word's value is `bits`, XORed with nothing, with its address, or with a hash of that and
// `bits`.
typedef enum { PATTERN_FIXED, PATTERN_ADDRESS, PATTERN_RANDOM } PatternKind;
typedef struct {
  PatternKind kind;
  uint64_t bits;
} Pattern;

// How many words were wrong, and the first to be noticed. Zero it before the first sweep.
typedef struct {
  unsigned long long count, address, expected, found;
} Faults;

cudaError_t fill(uint64_t *words, size_t n, Pattern pattern, cudaStream_t stream);

// Compares every word with `old`, and overwrites it with `next`.
cudaError_t sweep(uint64_t *words, size_t n, Pattern old, Pattern next, Faults *faults,
                  cudaStream_t stream);

#ifdef __cplusplus
}
#endif
#endif
