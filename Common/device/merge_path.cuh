// Merge path (Merrill and Garland, 2016). Picture the elements of all segments in one list, with a
// mark after each segment. Equal parts of that list are equal work, however long the segments are.
//
// Segment s has the elements from offsets[s] up to offsets[s + 1], and offsets[0] is 0. So its mark
// has place offsets[s + 1] + s in the list.
#ifndef DEVICE_MERGE_PATH_CUH
#define DEVICE_MERGE_PATH_CUH

#include "warp_search.cuh"

// How many marks and how many elements lie before a place in the list.
struct MergeCut {
  int segment, element;
};

__device__ inline bool mark_is_before(const int *offsets, int segment, int place) {
  return offsets[segment + 1] + segment < place;
}

// A binary search, for one thread.
__device__ inline MergeCut merge_path_cut(const int *offsets, int segments, int place) {
  int low = 0, high = segments;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (mark_is_before(offsets, middle, place)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return {low, place - low};
}

// The same for a whole warp, and for two places at once.
__device__ inline void merge_path_cuts_by_warp(MergeCut (&cuts)[2], const int *offsets,
                                               int segments, const int (&places)[2]) {
  int marks[2];
  search_by_warp(marks, segments,
                 [&](int i, int segment) { return mark_is_before(offsets, segment, places[i]); });
  for (int i = 0; i < 2; i++) cuts[i] = {marks[i], places[i] - marks[i]};
}

#endif
