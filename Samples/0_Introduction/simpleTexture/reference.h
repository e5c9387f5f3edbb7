// What the texture unit does, written out for the CPU.
#ifndef REFERENCE_H
#define REFERENCE_H

#include <stdbool.h>

#include "fetch.h"

typedef struct {
  Shape shape;
  const float *texels;  // `depth` squares of size x size.
  int size, depth;
  enum cudaTextureAddressMode address;
  bool linear;
} Texture;

// Picks a random point, often outside the texture, and returns the value that belongs there.
double random_fetch(const Texture *texture, float3 *point);

#endif
