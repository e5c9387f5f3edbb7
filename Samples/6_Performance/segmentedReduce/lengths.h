// Cuts an array into segments, with random lengths of several patterns.
#ifndef SEGMENT_LENGTHS_H
#define SEGMENT_LENGTHS_H

#include "segmented_reduce.h"

// For choice_option(), in the order of the enum.
#define LENGTH_CHOICES "equal|uniform|skewed|gaps|one-giant|sorted"
typedef enum {
  LENGTHS_EQUAL,
  LENGTHS_UNIFORM,    // From 0 to twice the mean.
  LENGTHS_SKEWED,     // A power law: most are short, and a few hold much of the array.
  LENGTHS_GAPS,       // Uniform, with long runs of empty ones between.
  LENGTHS_ONE_GIANT,  // Uniform, but one holds half of the array.
  LENGTHS_SORTED,     // Skewed, with the longest first.
  LENGTHS_COUNT
} Lengths;
const char *lengths_name(Lengths pattern);

// At least one segment and about `elements / length`, or up to twice as many with gaps. The offsets
// are on the host.
Segments draw_segments(Lengths pattern, int elements, int length);

#endif
