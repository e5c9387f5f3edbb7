// A sort that reads the keys once a pass (onesweep; Adinets and Merrill, 2022). One kernel counts
// the digits of all four passes, and in a pass each tile learns its places from the tiles before.
#include <algorithm>

#include "sort.h"
#include "tile.cuh"

constexpr int PASSES = 4, SMALL_ROWS = 32, BIG_ROWS = 48, COUNT_ROWS = 32;

// Lane l counts byte l % 4 in bank l, and then the other three bytes in its neighbours' banks while
// they use its own, so no two lanes ever meet in a bank.
static __global__ void __launch_bounds__(THREADS)
    count_all(uint32_t *totals, const uint32_t *in, uint32_t n, uint32_t tiles) {
  __shared__ uint32_t bins[DIGITS][32];
  for (int d = threadIdx.x / 32; d < DIGITS; d += WARPS) bins[d][threadIdx.x % 32] = 0;
  __syncthreads();
  for (uint32_t tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
    uint32_t keys[COUNT_ROWS];
    load_keys(keys, in, n, tile);  // The padding counts as digit 255, whose total nothing uses.
#pragma unroll
    for (uint32_t key : keys) {
      for (int turn = 0; turn < PASSES; turn++) {
        uint32_t bank = (threadIdx.x % 32) ^ turn;
        atomicAdd(&bins[__byte_perm(key, 0, 0x4440 + bank % PASSES)][bank], 1);
      }
    }
  }
  __syncthreads();
  for (int i = threadIdx.x; i < PASSES * DIGITS; i += THREADS) {
    uint32_t sum = 0;
    for (int k = 0; k < 32; k += PASSES) sum += bins[i / PASSES][(i + k) % 32];
    atomicAdd(&totals[i % PASSES * DIGITS + i / PASSES], sum);
  }
}

// Block p turns the totals of pass p into the place where each digit starts.
static __global__ void find_starts(uint32_t *totals) {
  uint32_t *mine = &totals[blockIdx.x * DIGITS + threadIdx.x];
  *mine = sum_before(*mine);
}

// A tile's state for a digit is one word, so it needs no fence: 0 at first, then OWN plus the
// tile's count, and at last PREFIX plus the place in the output after the tile's keys.
constexpr uint32_t OWN = 1, PREFIX = 1 << 15;
static_assert(OWN + BIG_ROWS * THREADS < PREFIX && SORT_MAX_N + BIG_ROWS * THREADS + PREFIX <= ~0U,
              "the kinds of state must not overlap or overflow");

// Thread d adds up the counts of digit d in the tiles before, back to the nearest PREFIX, and
// returns where this tile's keys of that digit go. Reading two states at once halves the waits.
static __device__ uint32_t look_back(const volatile uint32_t *states, int tile,
                                     const uint32_t *starts) {
  auto read = [=](int other) {
    return other >= 0 ? states[other * DIGITS + threadIdx.x] : PREFIX + starts[threadIdx.x];
  };
  uint32_t sum = 0;
  for (int other = tile - 1;;) {
    uint32_t two[] = {read(other), read(other - 1)};
    for (uint32_t state : two) {
      if (state == 0) break;
      if (state >= PREFIX) return sum + state - PREFIX;
      sum += state - OWN;
      other--;
    }
  }
}

// A pass must be stable only to keep the order of the bits below its digit. The keys arrive sorted
// by those bits, so if a warp's first and last keys agree in them, all do, and any order serves.
// Warps that seem to hold few different digits are left to the ballots, since their atomics would
// queue.
static __device__ bool has_free_ties(uint32_t first_row, uint32_t last_row, Digit<8> digit) {
  uint32_t differ = __shfl_sync(~0U, first_row, 0) ^ __shfl_sync(~0U, last_row, 31);
  bool varied = __popc(__ballot_sync(~0U, digit.of(first_row ^ last_row))) > 24;
  return varied && (differ & ((1U << digit.shift) - 1)) == 0;
}

// The bound on blocks leaves each thread the registers for its keys, and little more.
template <int ROWS>
static __global__ void __launch_bounds__(THREADS, ROWS == BIG_ROWS ? 3 : 4)
    sweep(uint32_t *out, const uint32_t *in, uint32_t n, Digit<8> digit, const uint32_t *starts,
          uint32_t *next_tile, volatile uint32_t *states, bool free_ties) {
  extern __shared__ uint32_t staged[];
  __shared__ Counters counters;
  // Blocks may start in any order, so tiles are dealt from a counter. Every earlier tile then
  // belongs to a running block, which gives its counts without waiting: the look-back must end.
  __shared__ uint32_t dealt;
  if (threadIdx.x == 0) dealt = atomicAdd(next_tile, 1);
  __syncthreads();
  uint32_t tile = dealt;

  uint32_t keys[ROWS];
  load_keys(keys, in, n, tile);
  uint32_t own = count_keys(counters, keys, digit);
  states[tile * DIGITS + threadIdx.x] = OWN + own;
  uint32_t in_tile = sum_before(own);
  start_places(counters, in_tile);

  bool padded = tile == gridDim.x - 1;  // The padding must stay last.
  if (free_ties && !padded && has_free_ties(keys[0], keys[ROWS - 1], digit)) {
    uint32_t *next = counters[threadIdx.x / 32];
#pragma unroll
    for (int r = 0; r < ROWS; r++) staged[atomicAdd(&next[digit.of(keys[r])], 1)] = keys[r];
  } else {
#pragma unroll
    for (int r = 0; r < ROWS; r++) staged[digit.take_place(counters, keys[r])] = keys[r];
  }

  // As late as can be, when the earlier tiles are most likely to be ready.
  uint32_t in_output = look_back(states, tile, starts);
  states[tile * DIGITS + threadIdx.x] = PREFIX + in_output + own;
  write_staged<ROWS>(out, staged, n, tile, digit, in_output - in_tile);
}

static size_t tiles_of(size_t n, int rows) { return (n + rows * THREADS - 1) / (rows * THREADS); }

// Rows of DIGITS words: the totals, one for the counter, the states. Then a spare array of keys.
size_t sort_onesweep_scratch(size_t n) {
  return sizeof(uint32_t) * (DIGITS * (PASSES + 1 + tiles_of(n, SMALL_ROWS)) + n);
}

template <int ROWS>
static cudaError_t sort(bool free_ties, uint32_t *out, const uint32_t *in, size_t n, void *scratch,
                        cudaStream_t stream) {
  if (n == 0 || n > SORT_MAX_N) return cudaErrorInvalidValue;
  constexpr int STAGED_BYTES = ROWS * THREADS * sizeof *in, ROW_BYTES = DIGITS * sizeof *in;
  unsigned tiles = tiles_of(n, ROWS), count_tiles = tiles_of(n, COUNT_ROWS);
  uint32_t *totals = (uint32_t *)scratch, *next_tile = totals + PASSES * DIGITS;
  uint32_t *states = next_tile + DIGITS, *spare = states + tiles * DIGITS;

  int device, sms, per_sm, shared_limit;
  cudaFuncAttributes kernel;
  cudaError_t error = cudaGetDevice(&device);
  if (!error) error = cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device);
  if (!error)
    error = cudaDeviceGetAttribute(&shared_limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
  if (!error) error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, count_all, THREADS, 0);
  if (!error) error = cudaFuncGetAttributes(&kernel, sweep<ROWS>);
  if (error) return error;
  int shared_bytes = (int)kernel.sharedSizeBytes + STAGED_BYTES;
  if (shared_bytes > 48 << 10) {  // More than this must be asked for.
    if (shared_bytes > shared_limit) return cudaErrorNotSupported;
    error = cudaFuncSetAttribute(sweep<ROWS>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 STAGED_BYTES);
  }
  if (!error) error = cudaMemsetAsync(totals, 0, PASSES * ROW_BYTES, stream);
  if (error) return error;

  count_all<<<std::min<unsigned>(sms * per_sm, count_tiles), THREADS, 0, stream>>>(totals, in, n,
                                                                                   count_tiles);
  find_starts<<<PASSES, THREADS, 0, stream>>>(totals);
  for (int pass = 0; pass < PASSES; pass++) {
    error = cudaMemsetAsync(next_tile, 0, (size_t)(1 + tiles) * ROW_BYTES, stream);
    if (error) return error;
    uint32_t *to = pass % 2 ? out : spare;
    sweep<ROWS><<<tiles, THREADS, STAGED_BYTES, stream>>>(
        to, in, n, {8 * pass}, totals + pass * DIGITS, next_tile, states, free_ties);
    in = to;
  }
  return cudaGetLastError();
}

cudaError_t sort_onesweep(uint32_t *out, const uint32_t *in, size_t n, void *scratch,
                          cudaStream_t stream) {
  return sort<SMALL_ROWS>(false, out, in, n, scratch, stream);
}

cudaError_t sort_big_tiles(uint32_t *out, const uint32_t *in, size_t n, void *scratch,
                           cudaStream_t stream) {
  return sort<BIG_ROWS>(false, out, in, n, scratch, stream);
}

cudaError_t sort_free_ties(uint32_t *out, const uint32_t *in, size_t n, void *scratch,
                           cudaStream_t stream) {
  return sort<BIG_ROWS>(true, out, in, n, scratch, stream);
}
