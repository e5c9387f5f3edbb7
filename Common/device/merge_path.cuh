// Merge path (Merrill and Garland, 2016). Picture the elements of all segments in one list, with a
// mark after each segment. Equal parts of that list are equal work, however long the segments are.
//
// Segment s has the elements from offsets[s] up to offsets[s + 1], and offsets[0] is 0. So its mark
// has place offsets[s + 1] + s in the list.
#ifndef DEVICE_MERGE_PATH_CUH
#define DEVICE_MERGE_PATH_CUH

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

// For a whole warp, which tries 32 marks at a time for each place: a fifth of the trips to memory.
template <int COUNT>
__device__ void merge_path_cuts_by_warp(MergeCut (&cuts)[COUNT], const int *offsets, int segments,
                                        const int (&places)[COUNT]) {
  int lane = threadIdx.x % 32;
  for (MergeCut &cut : cuts) cut.segment = 0;
  // Each answer is from cut.segment to cut.segment + undecided.
  for (int undecided = segments; undecided > 0; undecided /= 32) {
    int stride = undecided / 32 + 1;
    bool before[COUNT];
    for (int i = 0; i < COUNT; i++) {
      unsigned tried = cuts[i].segment + (lane + 1U) * stride - 1;
      before[i] = mark_is_before(offsets, min(tried, segments - 1U), places[i]) & (tried < segments);
    }
    for (int i = 0; i < COUNT; i++) cuts[i].segment += stride * __popc(__ballot_sync(~0U, before[i]));
  }
  for (int i = 0; i < COUNT; i++) cuts[i].element = places[i] - cuts[i].segment;
}

#endif
