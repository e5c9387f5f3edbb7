// A sample's start, and the helpers that nearly every main.c needs. Call them from one thread.
#ifndef COMMON_SAMPLE_H
#define COMMON_SAMPLE_H

#include <cuda_runtime.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "buffers.h"
#include "check.h"
#include "expect.h"
#include "gpu_memory.h"
#include "inputs.h"
#include "options.h"
#include "phase.h"
#include "report.h"
#include "sample_info.h"
#include "verdict.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

// Reads the command line and starts CUDA on the chosen GPU. `options` ends with {0}, or is NULL.
// --help, --device, --seed, --benchmark and --json are added, unless the sample has its own.
void sample_begin(int argc, char **argv, Option *options);

// The two halves of sample_begin(), for a sample that must act before CUDA starts. Refusing a
// value is such an act: a mistake on the command line is reported with or without a GPU.
void sample_parse(int argc, char **argv, Option *options);
void sample_use_gpu(int chosen);

// Waits for the GPU, prints the Result line and returns the exit code. With no check made, fails.
int sample_end(void);

int sample_device(void);  // The GPU in use, or before that the value of --device.
int sample_seed(void);
bool sample_is_benchmark(void);

// cudaDeviceGetAttribute() for the GPU in use.
int gpu_attribute(enum cudaDeviceAttr attribute);

// For the rest of Common, before main(): one more common option, and a call for sample_end() to
// make.
void sample_add_option(Option option, void (*before_verdict)(void));

#endif
