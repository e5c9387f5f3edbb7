// What NVML and the operating system know of a GPU's links. Either may be absent.
#ifndef LINKS_H
#define LINKS_H

// Prints and reports the GPU's PCI address, host link, NUMA node and NVLinks.
void show_links(int gpu);

// The nearest thing that joins two GPUs, in a word.
const char *path_between(int gpu, int other);

#endif
