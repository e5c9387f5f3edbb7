// Spoils a sample's results from outside, in the way that the variable SPOIL names:
//   wrong    one value in each copy from the GPU becomes another
//   nan      one value in each copy from the GPU becomes NaN (-1 in an integer)
//   kernels  no kernel that the sample launches runs
#ifndef TESTS_SPOIL_H
#define TESTS_SPOIL_H

#include <stdbool.h>
#include <stddef.h>

bool spoils_copies(void);
bool drops_kernel(void);

void spoil_now(void *host, size_t bytes);

// For a stream's host callback, to spoil a copy once it has landed.
void *spoil_order(void *host, size_t bytes);
void spoil_later(void *order);

#endif
