// Messages between two processes, over one end of a SOCK_SEQPACKET socketpair().
#ifndef CHANNEL_H
#define CHANNEL_H

#include <stdbool.h>
#include <stddef.h>

// A message may bring an open file with it; -1 stands for none. False if the other side has gone.
bool channel_send(int channel, const void *message, size_t size, int file);
bool channel_receive(int channel, void *message, size_t size, int *file);

#endif
