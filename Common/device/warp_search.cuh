// A binary search makes a trip to memory for each bit of its answer. A warp that tries 32 places at
// a time makes a fifth as many.
#ifndef DEVICE_WARP_SEARCH_CUH
#define DEVICE_WARP_SEARCH_CUH

// For a whole warp, which makes COUNT searches together. holds(search, i) is true for each i from 0
// up to some point, and false from there up to n. found[search] gets that point.
template <int COUNT, typename Holds>
__device__ void search_by_warp(int (&found)[COUNT], int n, Holds holds) {
  int lane = threadIdx.x % 32;
  for (int &point : found) point = 0;
    // Each answer is from found[search] to found[search] + undecided.
#pragma unroll 1
  for (int undecided = n; undecided > 0; undecided /= 32) {
    int stride = undecided / 32 + 1;
    bool held[COUNT];
    for (int search = 0; search < COUNT; search++) {
      unsigned tried = found[search] + (lane + 1U) * stride - 1;
      held[search] = holds(search, (int)min(tried, n - 1U)) & (tried < n);
    }
    for (int search = 0; search < COUNT; search++) {
      found[search] += stride * __popc(__ballot_sync(~0U, held[search]));
    }
  }
}

// A search of n may try up to 32^round places in a round, the first being round 1. This is one of
// them, or else n or more.
__device__ inline unsigned place_tried(unsigned n, int round, unsigned which) {
  unsigned place = 0;
  for (int i = round - 1; i >= 0; i--, n /= 32)
    place += (n / 32 + 1) * ((which >> 5 * i) % 32 + (i == 0));
  return place - 1;
}

#endif
