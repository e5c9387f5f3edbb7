// Gathers evidence, and draws no conclusions.
#ifndef GATHER_H
#define GATHER_H

#include <stdio.h>

#include "evidence.h"

// Runs all of the probes below. The caller's process never touches the driver.
const Evidence *gather(const char *root, double timeout);

void gather_environment(Environment *environment);
// Reads /proc, /sys, /dev and /etc under `root`. Opening a GPU's node can wake the GPU, which is
// slow, so that is done only with `open_gpus`.
void gather_system(System *system, const char *root, bool open_gpus);
void gather_libcuda(Libcuda *libcuda);
// Starts CUDA and tries the GPUs not yet tried. It stops at one that fails, since an error can
// stick to the process and would be blamed on the next GPU too.
void gather_cuda(Evidence *evidence);
void gather_nvml(Evidence *evidence);
void name_libraries(Library libraries[LIBRARY_COUNT]);
void gather_libraries(Evidence *evidence);

// Copies a string into an array, cutting it to fit. NULL counts as "".
#define SET_TEXT(array, text) set_text((array), sizeof(array), (text))
void set_text(char *to, size_t size, const char *text);

#endif
