// Writes a file whole or not at all: under another name first, and under its own once complete.
#ifndef COMMON_DRAFT_H
#define COMMON_DRAFT_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
  FILE *file;
  const char *path;
  char name[4200];
} Draft;

// Both return NULL, or why the file cannot be written. Only a regular file is ever replaced, and
// the new one keeps its mode.
const char *draft_open(Draft *draft, const char *path);
// Closes the draft, and drops it unless it is `whole` and every write to it has succeeded.
const char *draft_finish(Draft *draft, bool whole);
// What draft_open() would return. It leaves nothing behind.
const char *draft_obstacle(const char *path);

#endif
