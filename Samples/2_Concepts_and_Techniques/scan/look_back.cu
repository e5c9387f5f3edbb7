// A scan that reads the input once: each block learns what came before it from the others, while
// its own tile waits in registers (decoupled look-back; Merrill and Garland, 2016).
#include "scan.h"
#include "tile.cuh"

// A tile's state: 0, or one of these flags and a 32-bit sum. They share a word that is stored at
// once, so a reader that sees the flag has the sum too, and no fence is needed.
using State = unsigned long long;
constexpr State OWN_SUM = 1ULL << 32;     // Of this tile alone.
constexpr State PREFIX_SUM = 2ULL << 32;  // Of this tile and all before it.

// Neighbouring states are polled by every block and written all the time. Packed into one cache
// line, those accesses queue up behind each other; 64 bytes apart, L2 serves them side by side.
constexpr int SPACED = 64 / sizeof(State);

// One warp reads the states of the 32 tiles before, and adds them up to the nearest PREFIX_SUM,
// going further back if there is none. Returns the sum of all earlier tiles.
static __device__ uint32_t look_back(volatile State *states, int spacing, int tile, uint32_t own) {
  int lane = threadIdx.x;
  if (lane == 0) states[tile * spacing] = OWN_SUM | own;
  uint32_t sum = 0;
  unsigned prefixes = 0;
  for (int other = tile - 1 - lane; !prefixes; other -= 32) {
    State state;
    do {
      state = other >= 0 ? states[other * spacing] : State{PREFIX_SUM};
    } while (__any_sync(~0U, state == 0));
    prefixes = __ballot_sync(~0U, state >= PREFIX_SUM);
    bool past_nearest = prefixes & ((1U << lane) - 1);
    sum += warp_sum(past_nearest ? 0 : (uint32_t)state);
  }
  if (lane == 0) states[tile * spacing] = PREFIX_SUM | (sum + own);
  return sum;
}

static __global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
    single_pass(uint32_t *out, const uint32_t *in, size_t n, unsigned *next_tile, State *states,
                int spacing) {
  // Blocks may start in any order, so tiles are dealt from a counter. Every earlier tile then
  // belongs to a running block, which gives its OWN_SUM without waiting: the wait above must end.
  __shared__ uint32_t dealt, earlier_tiles;
  if (threadIdx.x == 0) dealt = atomicAdd(next_tile, 1);
  __syncthreads();
  unsigned tile = dealt;

  uint4 quads[ROWS];
  Sums sums = block_sums(load_tile(quads, in, n, tile));
  if (threadIdx.x < 32) {
    uint32_t sum = look_back(states, spacing, tile, sums.block);
    if (threadIdx.x == 0) earlier_tiles = sum;
  }
  __syncthreads();
  store_tile(out, quads, n, tile, earlier_tiles + sums.earlier_warps);
}

static unsigned tiles_of(size_t n) { return (n + TILE - 1) / TILE; }

// The counter takes the place of one more state, at the front.
size_t scan_look_back_scratch(size_t n) { return sizeof(State) * SPACED * (1 + tiles_of(n)); }

static cudaError_t launch(int spacing, uint32_t *out, const uint32_t *in, size_t n, void *scratch,
                          cudaStream_t stream) {
  if (n == 0 || n > SCAN_MAX_N) return cudaErrorInvalidValue;
  size_t bytes = sizeof(State) * spacing * (1 + tiles_of(n));
  if (cudaError_t error = cudaMemsetAsync(scratch, 0, bytes, stream)) return error;
  single_pass<<<tiles_of(n), THREADS, 0, stream>>>(out, in, n, (unsigned *)scratch,
                                                   (State *)scratch + spacing, spacing);
  return cudaGetLastError();
}

cudaError_t scan_look_back(uint32_t *out, const uint32_t *in, size_t n, void *scratch,
                           cudaStream_t stream) {
  return launch(1, out, in, n, scratch, stream);
}

cudaError_t scan_spaced(uint32_t *out, const uint32_t *in, size_t n, void *scratch,
                        cudaStream_t stream) {
  return launch(SPACED, out, in, n, scratch, stream);
}
