// Jacobi's method across the lanes of a group, and the launcher that chooses between that and a
// thread for each matrix.
//
// Rotations of disjoint pairs can be done at once. So each lane holds two neighbouring columns, and
// finds the rotation for that pair. Then rows and columns move on, like the players of a
// round-robin tournament, until every pair has met and all are back in their seats (Brent and Luk,
// 1985). The pairs are always in the same registers, so a round is compiled only once.
#include "small_jacobi.cuh"

// Seats 2 k and 2 k + 1 face each other. Seat 0 stays; the other even ones move up, and the odd
// ones down:
//
//   0   2 > 4 > 6
//     /         v
//   1 < 3 < 5 < 7
static __host__ __device__ constexpr int next_seat(int seat, int seats) {
  if (seat == 0 || seats == 2) return seat;
  if (seat % 2 == 0) return seat == seats - 2 ? seat + 1 : seat + 2;
  return seat == 1 ? 2 : seat - 2;
}

// The same move within a lane's array.
template <int SEATS>
static __device__ void move_seats(float (&array)[SEATS]) {
  float moved[SEATS];
#pragma unroll
  for (int seat = 0; seat < SEATS; seat++) moved[next_seat(seat, SEATS)] = array[seat];
#pragma unroll
  for (int seat = 0; seat < SEATS; seat++) array[seat] = moved[seat];
}

// And between the lanes, each of which has an even and an odd seat.
template <int LANES>
static __device__ void move_seats(LaneGroup<LANES> group, float &even, float &odd) {
  bool is_first = group.member == 0, is_last = group.member == LANES - 1;
  float from_below = __shfl_up_sync(~0U, is_first ? odd : even, 1);
  float from_above = __shfl_down_sync(~0U, odd, 1);
  odd = is_last ? even : from_above;
  even = is_first ? even : from_below;
}

namespace {

// A lane's share: columns 2 member and 2 member + 1 of the matrix, and those rows of the vectors.
template <int LANES>
struct Share {
  static constexpr int SEATS = 2 * LANES;
  float columns[2][SEATS];  // With zeros on the diagonal, which is kept apart.
  float diagonal[2];
  float vectors[2][SEATS];

  // An odd n leaves a row and a column of zeros, which no rotation mixes with the others.
  __device__ Scale load(LaneGroup<LANES> group, const float *matrix, int n) {
    int largest = 0;
#pragma unroll
    for (int side = 0; side < 2; side++) {
      int column = 2 * group.member + side;
      diagonal[side] = column < n ? matrix[column * n + column] : 0;
      largest = max(largest, magnitude_bits(diagonal[side]));
#pragma unroll
      for (int row = 0; row < SEATS; row++) {
        int in_lower_triangle = min(row, column) * n + max(row, column);
        columns[side][row] = row != column && max(row, column) < n ? matrix[in_lower_triangle] : 0;
        largest = max(largest, magnitude_bits(columns[side][row]));
        vectors[side][row] = row == column;
      }
    }
    const Scale scale(group.largest(largest));
#pragma unroll
    for (int side = 0; side < 2; side++) {
      diagonal[side] = scale.apply(diagonal[side]);
#pragma unroll
      for (float &element : columns[side]) element = scale.apply(element);
    }
    return scale;
  }

  __device__ bool is_diagonal() const {
    float largest = 0;
#pragma unroll
    for (int row = 0; row < SEATS; row++) {
      largest = fmaxf(largest, fmaxf(fabsf(columns[0][row]), fabsf(columns[1][row])));
    }
    return largest <= NEGLIGIBLE;
  }

  __device__ void play_round(LaneGroup<LANES> group) {
    float between = 0;  // The element that this lane's rotation removes.
#pragma unroll
    for (int pair = 0; pair < LANES; pair++) {
      bool is_mine = pair == group.member;
      between = is_mine ? columns[0][2 * pair + 1] : between;
      columns[0][2 * pair + 1] = is_mine ? 0 : columns[0][2 * pair + 1];
      columns[1][2 * pair] = is_mine ? 0 : columns[1][2 * pair];
    }
    const Rotation mine = eliminate(diagonal[0], diagonal[1], between);
#pragma unroll
    for (int pair = 0; pair < LANES; pair++) {
      const Rotation theirs = {group.from(pair, mine.cosine), group.from(pair, mine.sine)};
#pragma unroll
      for (int side = 0; side < 2; side++) {
        theirs.apply(columns[side][2 * pair], columns[side][2 * pair + 1]);
        theirs.apply(vectors[side][2 * pair], vectors[side][2 * pair + 1]);
      }
    }
#pragma unroll
    for (int row = 0; row < SEATS; row++) {
      mine.apply(columns[0][row], columns[1][row]);
      move_seats(group, columns[0][row], columns[1][row]);
    }
    move_seats(group, diagonal[0], diagonal[1]);
#pragma unroll
    for (int side = 0; side < 2; side++) {
      move_seats(columns[side]);
      move_seats(vectors[side]);
    }
  }

  // Sorts by counting. Adding 0 turns -0 to 0: the idle rounds of a matrix that waits for others in
  // its warp may change that sign, and nothing else.
  __device__ void store(LaneGroup<LANES> group, SmallEigenproblems problems, Scale scale,
                        bool failed) const {
    int n = problems.n, first = 2 * group.member, ranks[2] = {};
#pragma unroll
    for (int seat = 0; seat < SEATS; seat++) {
      float value = group.from(seat / 2, diagonal[seat % 2]);
      for (int side = 0; side < 2; side++) {
        ranks[side] += seat < n && comes_before(value, seat, diagonal[side], first + side);
      }
    }
    float *to_values = problems.values + group.matrix * n;
    float *to_vectors = problems.vectors + group.matrix * n * n;
    const bool stores[2] = {group.stores, group.stores && first + 1 < n};
    for (int side = 0; side < 2; side++) {
      if (stores[side]) to_values[ranks[side]] = failed ? NAN : diagonal[side] * scale.back + 0;
    }
#pragma unroll
    for (int seat = 0; seat < SEATS; seat++) {
      int rank = group.from(seat / 2, ranks[seat % 2]);
      for (int side = 0; side < 2; side++) {
        float element = failed ? NAN : vectors[side][seat] + 0;
        if (stores[side] && seat < n) to_vectors[rank * n + first + side] = element;
      }
    }
    if (group.stores && group.member == 0) problems.info[group.matrix] = failed;
  }
};

}  // namespace

template <int LANES>
static __global__ void __launch_bounds__(SMALL_THREADS, 4)
    eigen_across_lanes(SmallEigenproblems problems) {
  const LaneGroup<LANES> group(problems.count);
  await_earlier_kernel();
  Share<LANES> share;
  const Scale scale =
      share.load(group, problems.a + group.matrix * problems.n * problems.n, problems.n);
#pragma unroll 1
  for (int sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    if (__all_sync(~0U, !group.stores || share.is_diagonal())) break;
#pragma unroll 1
    for (int round = 0; round < 2 * LANES - 1; round++) share.play_round(group);
  }
  bool unfinished = group.largest(!share.is_diagonal());
  share.store(group, problems, scale, unfinished || !scale.is_finite);
}

cudaError_t small_eigen_across_lanes(GpuLimits limits, SmallEigenproblems problems,
                                     cudaStream_t stream) {
  return with_constant<2, 3, 4, 5, 6, 7, 8>(ceil_div(problems.n, 2), [&](auto lanes) {
    constexpr int LANES = decltype(lanes)::value;
    return LaneGroup<LANES>::launch(limits, eigen_across_lanes<LANES>, problems, stream);
  });
}

cudaError_t small_eigen_for(GpuLimits limits, SmallEigenproblems problems, cudaStream_t stream) {
  if (!is_small_batch(problems.n, problems.count)) return cudaErrorInvalidValue;
  if (problems.count == 0) return cudaSuccess;
  // A thread does less work in all, but a group of lanes is done sooner.
  bool fills_gpu = problems.count >= SMALL_THREADS * limits.multiprocessors;
  int most_in_thread =
      limits.shared_bytes_per_multiprocessor > 64 << 10 ? 8 : 7;  // Two blocks must fit.
  bool in_thread = problems.n <= 3 || (problems.n <= most_in_thread && fills_gpu);
  return (in_thread ? small_eigen_in_registers : small_eigen_across_lanes)(limits, problems,
                                                                           stream);
}

cudaError_t small_eigen(SmallEigenproblems problems, cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  return small_eigen_for(limits, problems, stream);
}
