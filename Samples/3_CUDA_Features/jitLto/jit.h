// Turns CUDA source files into one program for a GPU, at run time.
#ifndef JIT_H
#define JIT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  const char *name, *text;
} Source;

// Compiles each source on its own, links them for `arch` (90 for sm_90), and returns the cubin.
void *compile_and_link(const Source *sources, size_t count, int arch, bool lto);

#endif
