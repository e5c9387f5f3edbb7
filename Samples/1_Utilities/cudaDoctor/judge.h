// Judges evidence. These files ask the machine nothing, so any case can be tested from a record.
#ifndef JUDGE_H
#define JUDGE_H

#include <cuda_runtime.h>

#include "evidence.h"
#include "format.h"

// A line each.
typedef struct {
  char cause[160], evidence[480], fix[330];
} Diagnosis;

// True, with the most likely cause, unless a checked kernel ran on every GPU and all else held.
bool find_fault(const Evidence *e, Diagnosis *d);
bool has_no_gpu(const Evidence *e);  // No driver loads, or it offers no GPU.
void warn_of_trouble(const Evidence *e);

// Groups of rules. Each returns whether it found the cause, and otherwise leaves `d` alone.
bool judge_library(const Evidence *e, Diagnosis *d);
bool judge_devices(const Evidence *e, Diagnosis *d);
bool judge_visible(const Evidence *e, Diagnosis *d);
bool judge_services(const Evidence *e, int error, Diagnosis *d);
bool judge_card(const Card *card, int error, Diagnosis *d);
bool judge_gpu(const Evidence *e, const Gpu *gpu, Diagnosis *d);

// For the rules. Each adds to its line and returns true, so that a rule can end with `return
// fix()`.
bool cause(Diagnosis *d, const char *format, ...) PRINTF_LIKE(2);
bool seen(Diagnosis *d, const char *format, ...) PRINTF_LIKE(2);
bool fix(Diagnosis *d, const char *format, ...) PRINTF_LIKE(2);

const Card *card_of(const Evidence *e, const Gpu *gpu);  // All zeros if NVML does not know it.
bool bus_has_no_gpu(const System *system);
bool blame_absent_gpu(Diagnosis *d);
// How a trial went, in words. Valid until the next call.
const char *outcome(const Evidence *e, const Trial *trial);

#endif
