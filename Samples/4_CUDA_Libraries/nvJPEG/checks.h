// Checks nvJPEG against a decoder that runs on the CPU.
#ifndef CHECKS_H
#define CHECKS_H

#include <stddef.h>
#include <stdint.h>

// Checks that the JPEG holds `source`, and that `decoded` is what it holds. Both have three bytes a
// pixel. Returns the peak signal-to-noise ratio of the JPEG, in decibels.
double check_jpeg(const uint8_t *jpeg, size_t bytes, const uint8_t *source, const uint8_t *decoded,
                  int width, int height);

#endif
