// A source and a destination, and timed, verified copies between them.
#ifndef COPIES_H
#define COPIES_H

#include <stddef.h>

typedef enum { TO_DEVICE, TO_HOST, WITHIN_DEVICE, DIRECTIONS } Direction;
typedef enum { PINNED, PAGEABLE, WRITE_COMBINED, DEVICE } Memory;

typedef struct {
  char *data;
  Memory memory;
} Side;

typedef struct {
  Side from, to;
  char *pattern, *fetched;  // What the source repeats, and room to look at as much of a copy.
} Copies;

// For copies of up to `bytes` on the current GPU. `host` is the kind of memory on the host's side.
Copies copies_begin(Direction direction, Memory host, size_t bytes);
void copies_end(const Copies *copies);

// Returns GB/s, and checks every byte that arrived. Within the GPU, reads and writes both count.
double copies_measure(const Copies *copies, size_t bytes);

#endif
