// Cuts an array into segments.
#include "lengths.h"

#include <math.h>

#include "sample.h"

const char *lengths_name(Lengths pattern) {
  static const char *const names[LENGTHS_COUNT] = {"equal", "uniform",   "skewed",
                                                   "gaps",  "one-giant", "sorted"};
  return names[pattern];
}

// `progress` is the share of the segments that come before this one.
static int64_t draw_length(Lengths pattern, int mean, double progress) {
  if (pattern == LENGTHS_EQUAL) return mean;
  if (pattern != LENGTHS_SKEWED && pattern != LENGTHS_SORTED) {
    return (int64_t)random_below(2 * (uint64_t)mean + 1);
  }
  // Each doubling of the length is half as likely, so each holds as many of the elements.
  enum { DOUBLINGS = 16 };
  double least = 1.0 / (1 << DOUBLINGS);
  double chance = pattern == LENGTHS_SORTED ? least + progress : random_real(least, 1);
  return (int64_t)(mean / (DOUBLINGS * log(2)) / chance + random_real(0, 1));
}

Segments draw_segments(Lengths pattern, int elements, int length) {
  enum { GAPS = 4 };
  int usual = elements / length + 1, room = 2 * usual + GAPS, count = 0, gaps = 0;
  int *offsets = host_alloc((size_t)room + 1, sizeof *offsets);
  int giant = pattern == LENGTHS_ONE_GIANT ? (int)random_below(usual / 2 + 1) : -1;
  for (int64_t end = 0; count < room && (end < elements || count == 0);) {
    end += count == giant ? elements / 2 : draw_length(pattern, length, (count + 0.5) / usual);
    offsets[++count] = (int)(end = end < elements ? end : elements);
    // The first gap comes after the first segment, and the last one at the array's end.
    if (pattern == LENGTHS_GAPS && end * (GAPS - 1) >= (int64_t)gaps * elements) {
      for (int i = 0; i <= usual / (GAPS + 1) && count < room; i++) offsets[++count] = (int)end;
      gaps++;
    }
  }
  offsets[count] = elements;
  return (Segments){count, elements, offsets};
}
