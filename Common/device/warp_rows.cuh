// A warp's share of an array, in registers, at any alignment and length. A row is one vector from
// each lane, side by side, so that its load is coalesced; the rows follow each other.
#ifndef DEVICE_WARP_ROWS_CUH
#define DEVICE_WARP_ROWS_CUH

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "stream_out.cuh"
#include "warp_fold.cuh"

// VECTORS is the number of 16-byte vectors that a lane has registers for.
template <typename T, int VECTORS>
struct WarpRows {
  // Elements share a vector only if their alignment is their size: then some element of every array
  // starts an aligned vector.
  static constexpr bool PACKS = sizeof(T) == alignof(T) && sizeof(T) <= 8;
  static constexpr int PER_LANE = !PACKS ? 1 : sizeof(T) == 8 ? 2 : 4, PER_ROW = 32 * PER_LANE;
  static constexpr int ROWS = std::clamp<int>(VECTORS * 16 / sizeof(T), 1, VECTORS);
  static constexpr int ELEMENTS = ROWS * PER_ROW;

  struct alignas(PER_LANE * alignof(T)) Vector {
    T at[PER_LANE];

    // Drops the first element, and appends this one.
    __device__ void push(T value) {
      for (int k = 0; k + 1 < PER_LANE; k++) at[k] = at[k + 1];
      at[PER_LANE - 1] = value;
    }
  };
  Vector rows[ROWS];

  // How many elements before `array` the first share starts, so that every row starts a cache line.
  __host__ __device__ static int lead(const T *array) {
    return PACKS ? (int)((uintptr_t)array % 128 / sizeof(T)) : 0;
  }

  // Below, the share starts at array[first], which may lie beyond n, or less than a row before 0.
  __device__ static bool is_whole_and_aligned(const T *array, size_t n, ptrdiff_t first) {
    return first >= 0 && (size_t)first + ELEMENTS <= n &&
           (uintptr_t)(array + first) % alignof(Vector) == 0;
  }

  // This lane's elements that lie inside the array.
  struct Inside {
    int begin, end;  // Counted from its first.

    __device__ Inside(size_t n, ptrdiff_t mine)
        : begin(mine < 0 ? (int)-mine : 0),
          end((int)max(0LL, min((long long)n - mine, (long long)ELEMENTS))) {}
    __device__ bool has(int row, int k) const {
      return (row > 0 || k >= begin) && row * PER_ROW + k < end;
    }
  };

  // All the loads are in flight at once. What lies outside the array, or beyond the first
  // `row_count` rows, becomes `padding`.
  __device__ void load(const T *array, size_t n, ptrdiff_t first, T padding, int row_count = ROWS) {
    ptrdiff_t mine = first + threadIdx.x % 32 * PER_LANE;
    if (is_whole_and_aligned(array, n, first)) {
#pragma unroll
      for (int r = 0; r < ROWS; r++) {
        for (T &value : rows[r].at) value = padding;
        if (r < row_count) rows[r] = *(const Vector *)(array + mine + r * PER_ROW);
      }
      return;
    }
    Inside inside(n, mine);
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
      for (int k = 0; k < PER_LANE; k++) {
        rows[r].at[k] = padding;
        if (r < row_count && inside.has(r, k)) rows[r].at[k] = array[mine + r * PER_ROW + k];
      }
    }
  }

  // The same in two steps, for an array that the rows are not aligned to. Loading its elements one
  // by one would take several times the requests, so this loads the aligned vectors around them.
  // finish_load() then waits for those, and shifts them.
  struct Loading {
    int shift;
    T beyond;  // One element in each lane, of the vector after the last row.
  };

  __device__ Loading start_load(const T *array, size_t n, ptrdiff_t first, T padding,
                                int row_count = ROWS) {
    int shift = (uintptr_t)(array + first) % sizeof(Vector) / sizeof(T);
    if (!PACKS || first < shift || (size_t)first + ELEMENTS + PER_LANE > n) shift = 0;
    first -= shift;
    load(array, n, first, padding, row_count + (shift > 0));
    Loading loading = {shift, padding};
    if (shift > 0) loading.beyond = array[first + ELEMENTS + threadIdx.x % PER_LANE];
    return loading;
  }

  __device__ void finish_load(Loading loading, T padding, int row_count = ROWS) {
    if (loading.shift == 0) return;
    int lane = threadIdx.x % 32;
#pragma unroll 1
    for (; loading.shift > 0; loading.shift--) {
      // Each lane passes its first element down. The last lane's comes from the next row.
#pragma unroll
      for (int r = 0; r < ROWS; r++) {
        T of_next_row = r + 1 < ROWS ? rows[r + 1].at[0] : loading.beyond;
        rows[r].push(from_lane(lane == 0 ? of_next_row : rows[r].at[0], (lane + 1) % 32));
      }
      loading.beyond = from_lane(loading.beyond, (lane + 1) % 32);
    }
    for (int r = 0; r < ROWS; r++) {
      for (T &value : rows[r].at) value = r < row_count ? value : padding;
    }
  }

  __device__ void store(T *array, size_t n, ptrdiff_t first, int row_count = ROWS) const {
    ptrdiff_t mine = first + threadIdx.x % 32 * PER_LANE;
    if (is_whole_and_aligned(array, n, first)) {
#pragma unroll
      for (int r = 0; r < ROWS; r++) {
        if (r < row_count) stream_out((Vector *)(array + mine + r * PER_ROW), rows[r]);
      }
      return;
    }
    Inside inside(n, mine);
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
      for (int k = 0; k < PER_LANE; k++) {
        if (r < row_count && inside.has(r, k)) array[mine + r * PER_ROW + k] = rows[r].at[k];
      }
    }
  }

  // Scans each vector on its own, and combines them with `total`. If the order is free, each lane
  // keeps a total of its own, which saves the shuffles; finish_total() then gathers those.
  template <typename Op>
  __device__ T accumulate(T total, Op op) {
    T of_lane[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
      Vector &row = rows[r];
      for (int k = 1; k < PER_LANE; k++) row.at[k] = op(row.at[k - 1], row.at[k]);
      of_lane[r] = row.at[PER_LANE - 1];
    }
    if constexpr (!Op::COMMUTATIVE && ROWS == 4) {
      return op(total, fold_four_rows(of_lane, op));
    } else {
      for (T value : of_lane) total = op(total, Op::COMMUTATIVE ? value : warp_fold(value, op));
      return total;
    }
  }

  // In 8 shuffles, where four warp_fold()s take 20. Lanes first trade rows with their neighbours,
  // until each group of four has one lane for each row. Lane 0 gets the result.
  template <typename Op>
  __device__ static T fold_four_rows(const T (&of_lane)[4], Op op) {
    unsigned lane = threadIdx.x % 32;
    auto trade = [&](T earlier_row, T later_row, unsigned distance) {
      bool is_upper = lane & distance;
      T got = from_lane(is_upper ? earlier_row : later_row, lane ^ distance);
      return op(is_upper ? got : earlier_row, is_upper ? later_row : got);
    };
    T value = trade(trade(of_lane[0], of_lane[1], 1), trade(of_lane[2], of_lane[3], 1), 2);
#pragma unroll
    for (unsigned distance : {4, 8, 16, 1, 2}) value = op(value, from_lane(value, lane + distance));
    return value;
  }

  // Lane 0 gets the result.
  template <typename Op>
  __device__ static T finish_total(T total, Op op) {
    return Op::COMMUTATIVE ? warp_fold(total, op) : total;
  }
};

#endif
