// Passes a file descriptor, together with a short message, over a Unix socket.
#ifndef DESCRIPTOR_H
#define DESCRIPTOR_H

#include <stdbool.h>
#include <stddef.h>

bool send_descriptor(int channel, int descriptor, void *message, size_t size);

// Returns this process's own descriptor for the same object, or -1 if none came.
int receive_descriptor(int channel, void *message, size_t size);

#endif
