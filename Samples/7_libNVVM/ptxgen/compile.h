// Turns modules of NVVM IR into PTX. Needs no GPU and no driver.
#ifndef COMPILE_H
#define COMPILE_H

#include <stddef.h>

// IR as text or as bitcode. The name appears in error messages.
typedef struct {
  const char *name, *data;
  size_t size;
} Module;

// Links the modules with libdevice, for an architecture such as 90. Prints the compiler's log.
// Returns NULL if the IR is wrong.
char *compile(const Module *modules, size_t count, int architecture);

#endif
