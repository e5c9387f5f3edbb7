// The tiles of a matrix product that run together and share their loads: one alone, or a row or a
// column of them.
#ifndef DEVICE_TILE_CLUSTER_CUH
#define DEVICE_TILE_CLUSTER_CUH

struct TileCluster {
  int down = 1, across = 1;

  __host__ __device__ int blocks() const { return down * across; }
};

constexpr TileCluster ONE_ABOVE_THE_OTHER = {2, 1}, SIDE_BY_SIDE = {1, 2};

#endif
