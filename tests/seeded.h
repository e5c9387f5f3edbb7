// Seeded random choices for property tests: the same cases on every run.
#ifndef TESTS_SEEDED_H
#define TESTS_SEEDED_H

#include <stddef.h>
#include <stdint.h>

static inline size_t pick(size_t limit) {
  static uint64_t state = 20270101;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (size_t)(state >> 24) % limit;
}

#define PICK(array) ((array)[pick(sizeof(array) / sizeof *(array))])

#endif
