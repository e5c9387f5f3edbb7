// Gaussian elimination with a matrix in the registers of LANES lanes, which hold whole rows.
//
// Registers cannot be indexed at run time. So all loops are unrolled, and rows are never swapped:
// each stays where it is, and remembers the step in which it was the pivot row.
#ifndef SMALL_SOLVE_CUH
#define SMALL_SOLVE_CUH

#include <cmath>

#include "pinned_values.cuh"
#include "small_groups.cuh"

template <int N, int LANES>
__global__ void __launch_bounds__(SMALL_THREADS) solve_in_group(SmallSystems systems) {
  constexpr int ROWS = ceil_div(N, LANES);  // A lane's slot r holds row r * LANES + member.
  constexpr int NOT_YET = N, NO_ROW = -1;   // In place of a step.
  constexpr int ROW_BITS = 15;
  static_assert(ROWS * LANES <= ROW_BITS + 1, "a row's number must fit in ROW_BITS");
  const LaneGroup<LANES> group(systems.count);
  await_earlier_kernel();

  float rows[ROWS][N + 1];  // With b as column N.
  int pivot_step[ROWS];
#pragma unroll
  for (int r = 0; r < ROWS; r++) {
    int row = r * LANES + group.member;
    pivot_step[r] = row < N ? NOT_YET : NO_ROW;
    row = min(row, N - 1);
    const float *from = systems.a + group.matrix * N * N + row;
#pragma unroll
    for (int column = 0; column < N; column++) rows[r][column] = from[column * N];
    rows[r][N] = systems.b[group.matrix * N + row];
  }

  int info = 0, pivot_rows[N];
  float reciprocals[ROWS] = {};  // Of each row's pivot.
  // What the group's row of this number has, given what each slot of this lane has.
  auto of_row = [&](unsigned row, auto of_slot) {
    float value = of_slot(0);
#pragma unroll
    for (int r = 1; r < ROWS; r++) {
      float other = of_slot(r);
      pin(other);  // Or the compiler turns the selects into an index, and the rows into local
                   // memory.
      value = row / LANES == r ? other : value;
    }
    return group.from(row % LANES, value);
  };
#pragma unroll
  for (int step = 0; step < N; step++) {
    // A candidate's lowest bits give way to its row's number, so one maximum finds both.
    int best = -1;
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
      int candidate = (magnitude_bits(rows[r][step]) & ~ROW_BITS) | (r * LANES + group.member);
      if (pivot_step[r] == NOT_YET) best = max(best, candidate);
    }
    int pivot_row = pivot_rows[step] = group.largest(best) & ROW_BITS;
    float pivot = of_row(pivot_row, [&](int r) { return rows[r][step]; });
    if (!info && !is_usable_pivot(pivot)) info = step + 1;

    float reciprocal = 1 / pivot, multipliers[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
      if (pivot_row == r * LANES + group.member) pivot_step[r] = step, reciprocals[r] = reciprocal;
      multipliers[r] = pivot_step[r] == NOT_YET ? rows[r][step] * reciprocal : 0;
    }
#pragma unroll
    for (int column = step + 1; column <= N; column++) {
      float above = of_row(pivot_row, [&](int r) { return rows[r][column]; });
#pragma unroll
      for (int r = 0; r < ROWS; r++) rows[r][column] -= multipliers[r] * above;
    }
  }

  // Back substitution. It also changes the b of rows that are done with, which nothing reads again.
  float x[ROWS] = {};
#pragma unroll
  for (int step = N - 1; step >= 0; step--) {
    float unknown = of_row(pivot_rows[step], [&](int r) { return rows[r][N] * reciprocals[r]; });
    if (step % LANES == group.member) x[step / LANES] = unknown;
#pragma unroll
    for (int r = 0; r < ROWS; r++) rows[r][N] -= rows[r][step] * unknown;
  }

  if (!group.stores) return;
#pragma unroll
  for (int r = 0; r < ROWS; r++) {
    int row = r * LANES + group.member;
    if (row < N) systems.x[group.matrix * N + row] = info ? NAN : x[r];
  }
  if (group.member == 0) systems.info[group.matrix] = info;
}

template <int N, int LANES>
cudaError_t launch_solve(GpuLimits limits, SmallSystems systems, cudaStream_t stream) {
  return LaneGroup<LANES>::launch(limits, solve_in_group<N, LANES>, systems, stream);
}

#endif
