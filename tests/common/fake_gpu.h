// A pretended GPU, with the host's memory and a clock that only moves when told to; and a way to
// run a sample's body on it, in a process of its own.
#ifndef TESTS_FAKE_GPU_H
#define TESTS_FAKE_GPU_H

#include "sample.h"

extern struct FakeGpu {
  double seconds;
  size_t free_bytes;
  int major;
  cudaError_t start_error, late_error;
} fake_gpu;
#define SOUND_GPU \
  { .free_bytes = 1 << 30, .major = 9 }

typedef struct {
  int exit_code;
  char out[8192], err[8192];
} Outcome;

// Runs body() between sample_begin() and sample_end(). Its sample has the option --n, in `fake_n`.
#define RUN_SAMPLE(body, ...) run_sample(body, (char *[]){"fake", __VA_ARGS__, NULL})
const Outcome *run_sample(void (*body)(void), char **argv);
extern size_t fake_n;

#endif
