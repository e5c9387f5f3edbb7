// Reduces a run of elements, in their order, with a lane, a warp or a block.
#ifndef SEGMENTED_FOLDS_CUH
#define SEGMENTED_FOLDS_CUH

#include "special_registers.cuh"
#include "warp_rows.cuh"

namespace segmented_any {

constexpr int MAX_WARPS = 16;  // In a block.

// What a warp loads in one trip to memory.
template <typename T>
constexpr int AT_ONCE = 2 * WarpRows<T, 4>::ELEMENTS;

// Lane 0 gets the result. An n under 0 counts as 0.
template <typename T, typename Op>
__device__ T fold_by_warp(const T *array, int n, Op op) {
  if (n <= 32) {
    int lane = threadIdx.x % 32;
    return warp_fold(lane < n ? array[lane] : op.identity(), op);
  }
  using Rows = WarpRows<T, 4>;
  T total = op.identity();
#pragma unroll 1
  for (int first = -Rows::lead(array); first < n; first += 2 * Rows::ELEMENTS) {
    Rows earlier, later;
    bool has_later = first + Rows::ELEMENTS < n;
    earlier.load(array, n, first, op.identity());
    if (has_later) later.load(array, n, first + Rows::ELEMENTS, op.identity());
    total = earlier.accumulate(total, op);
    if (has_later) total = later.accumulate(total, op);
  }
  return Rows::finish_total(total, op);
}

// Combines a value from lane 0 of each warp, in their order. Thread 0 gets the result.
template <typename T, typename Op>
__device__ T fold_warps(T value, Op op) {
  __shared__ T of_warp[MAX_WARPS];
  unsigned thread = thread_here();
  if (thread % 32 == 0) of_warp[thread / 32] = value;
  __syncthreads();
  if (thread < 32)
    value = warp_fold(thread < blockDim.x / 32 ? of_warp[thread] : op.identity(), op);
  __syncthreads();
  return value;
}

// Thread 0 gets the result.
template <typename T, typename Op>
__device__ T fold_by_block(const T *array, int n, Op op) {
  constexpr int ROW = WarpRows<T, 4>::PER_ROW;
  int log_warps = __ffs(blockDim.x / 32) - 1;
  // The warps' parts meet at cache lines, so that more of their loads are whole vectors.
  int lead = WarpRows<T, 4>::lead(array);
  int each = (((ceil_div(n + lead, ROW) - 1) >> log_warps) + 1) * ROW;
  int end = (threadIdx.x / 32 + 1) * each - lead, first = max(end - each, 0);
  return fold_warps(fold_by_warp(array + first, min(end, n) - first, op), op);
}

template <int ROWS>
__device__ int longest_of(const int (&begins)[ROWS], const int (&ends)[ROWS]) {
  int longest = 0;
  for (int r = 0; r < ROWS; r++) longest = max(longest, ends[r] - begins[r]);
  return longest;
}

// Each lane reduces ROWS segments, and loads IN_FLIGHT elements of each at a time.
template <int IN_FLIGHT, int ROWS, typename T, typename Op>
__device__ void fold_by_lane(T (&totals)[ROWS], const T *in, const int (&begins)[ROWS],
                             const int (&ends)[ROWS], Op op) {
  int longest = longest_of(begins, ends);
  for (T &total : totals) total = op.identity();
#pragma unroll 1
  for (int done = 0; done < longest; done += IN_FLIGHT) {
    T values[ROWS][IN_FLIGHT];
    for (int r = 0; r < ROWS; r++) {
      int next = begins[r] + done;
      for (int i = 0; i < IN_FLIGHT; i++) {
        values[r][i] = next + i < ends[r] ? (in + next)[i] : op.identity();
      }
    }
    for (int r = 0; r < ROWS; r++) {
      for (T value : values[r]) totals[r] = op(totals[r], value);
    }
  }
}

}  // namespace segmented_any

#endif
