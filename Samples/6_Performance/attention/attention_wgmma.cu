// Hopper's kernel, which is also the last three rungs. It is warp-specialized: a producer streams
// tiles of K and V through shared memory, and consumer warpgroups take 64 queries each.
#include <climits>

#include "attention_hopper_tile.cuh"
#include "compiled_arch.cuh"
#include "resident_blocks.cuh"
#include "warp_roles.cuh"

namespace flash {

// A ring of stages from the producer to the consumer warps. The tile with number `count` uses stage
// count % STAGES, whose barriers are then in phase count / STAGES.
// One lane of a warp releases a stage that only wgmma reads, and all lanes one that they read.
template <int STAGES, int LANES>
struct Ring {
  Mbarrier full[STAGES], empty[STAGES];

  __device__ void init(int consumer_warps) {
    for (Mbarrier &barrier : full) barrier.init(1);
    for (Mbarrier &barrier : empty) barrier.init(consumer_warps * LANES);
  }
  // These two wait for the stage to be empty, or full, and return its number.
  __device__ int reserve(unsigned count) {
    empty[count % STAGES].wait(count / STAGES - 1);
    return count % STAGES;
  }
  __device__ int acquire(unsigned count) {
    full[count % STAGES].wait(count / STAGES);
    return count % STAGES;
  }
  __device__ void release(unsigned count) {
    if (threadIdx.x % 32 < LANES) empty[count % STAGES].arrive();
  }
};

// A block's shared memory, and its shares of threads and registers.
template <int HEAD_SIZE>
struct Block {
  // The producer is a whole warpgroup, since only that can hand over registers.
  static constexpr int CONSUMERS = most_consumers(HEAD_SIZE), THREADS = 128 * (CONSUMERS + 1);
  static constexpr int CONSUMER_REGISTERS = CONSUMERS == 2 ? 232 : 160;
  static constexpr int PRODUCER_REGISTERS = CONSUMERS == 2 ? 40 : 32;
  static_assert(128 * (CONSUMERS * CONSUMER_REGISTERS + PRODUCER_REGISTERS) <=
                    THREADS * (65536 / THREADS / 8 * 8),
                "the consumers can take only the registers that the producer gives up");
  static constexpr int Q_STAGES = Queries<HEAD_SIZE>::IN_REGISTERS ? 1 : 2;
  // V is released later in a step than K, and needs the third stage that there is room for.
  static constexpr int K_STAGES = 256 / HEAD_SIZE, V_STAGES = HEAD_SIZE == 64 ? 4 : 3;

  HopperTile<CONSUMERS * WGMMA_M, HEAD_SIZE> q[Q_STAGES], out;
  KeyTile<HEAD_SIZE> k[K_STAGES], v[V_STAGES];
  Tile tiles[Q_STAGES];  // The producer works these out, and sends them along with Q.
  Ring<Q_STAGES, 32> q_ring;
  Ring<K_STAGES, 1> k_ring;
  Ring<V_STAGES, 1> v_ring;
};

struct TensorMaps {
  CUtensorMap q, k, v, out;
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
// The index of a block's tile in each round. Every other round is dealt backwards, so that tiles
// whose cost steadily falls or rises add up to equal shares.
static __device__ unsigned tile_index(unsigned round) {
  return round * gridDim.x + (round % 2 ? gridDim.x - 1 - blockIdx.x : blockIdx.x);
}

// Where the last step begins. Even a tile with no keys has one step, which is all masked.
static __device__ int last_step_key(int end_key) {
  return (unsigned)max(end_key - 1, 0) / WGMMA_STEP_KEYS * WGMMA_STEP_KEYS;
}

// Keys come from the last step to the first, so that the masked steps are over at the start.
template <int HEAD_SIZE>
static __device__ void produce(Block<HEAD_SIZE> &block, const Plan &plan, const TensorMaps &maps) {
  for (const CUtensorMap *map = &maps.q; map <= &maps.out; map++) tma_prefetch_map(*map);
  for (unsigned round = 0, count = 0; tile_index(round) < (unsigned)plan.tiles(); round++) {
    Tile tile = plan.tile(tile_index(round));
    if (round == 0) await_earlier_kernel();
    int stage = block.q_ring.reserve(round);
    block.tiles[stage] = tile;
    block.q[stage].load(maps.q, tile.layer, tile.first_row, plan.tile_rows,
                        block.q_ring.full[stage]);
    for (int key = last_step_key(tile.end_key); key >= tile.first_key; key -= WGMMA_STEP_KEYS) {
      stage = block.k_ring.reserve(count);
      block.k[stage].load(maps.k, tile.kv_head, key, WGMMA_STEP_KEYS, block.k_ring.full[stage]);
      stage = block.v_ring.reserve(count++);
      block.v[stage].load(maps.v, tile.kv_head, key, WGMMA_STEP_KEYS, block.v_ring.full[stage]);
    }
  }
}

template <int HEAD_SIZE, bool OVERLAP>
static __device__ void consume(Block<HEAD_SIZE> &block, const Plan &plan, const TensorMaps &maps,
                               int warp) {
  constexpr bool Q_IN_REGISTERS = Queries<HEAD_SIZE>::IN_REGISTERS;
  await_earlier_kernel();
  for (unsigned round = 0, count = 0; tile_index(round) < (unsigned)plan.tiles(); round++) {
    int q_stage = block.q_ring.acquire(round);
    const Tile tile = block.tiles[q_stage];
    int group_row = tile.first_row + warp / WARPGROUP_WARPS * WGMMA_M;
    int warp_row = tile.first_row + warp * WARP_ROWS;

    // A warpgroup lets the steps pass that none of its rows sees: all, if it has no rows. Shuffles
    // show the compiler that all lanes agree, so that descriptors go in uniform registers.
    int steps = (last_step_key(tile.end_key) - tile.first_key) / WGMMA_STEP_KEYS + 1;
    int end_key = min(plan.end_key(group_row, WGMMA_M), tile.end_key);
    int key = max(last_step_key(end_key), tile.first_key);
    int own_steps = group_row < plan.rows ? (key - tile.first_key) / WGMMA_STEP_KEYS + 1 : 0;
    own_steps = __shfl_sync(~0U, own_steps, 0);
    for (steps = __shfl_sync(~0U, steps, 0); steps > own_steps; steps--, count++) {
      block.k_ring.acquire(count), block.v_ring.acquire(count);
      __syncwarp();
      block.k_ring.release(count), block.v_ring.release(count);
    }
    if (steps == 0) {
      block.q_ring.release(round);
      continue;
    }

    // The prologue: the first step's keys give the first weights.
    Queries<HEAD_SIZE> queries(block.q[q_stage], warp);
    Scores scores;
    unsigned weights[WGMMA_STEP_KEYS / 4];
    float out[HEAD_SIZE / 2] = {};
    OnlineSoftmax softmax;
    Mask mask;
    mask.begin(plan, tile, warp_row);
    queries.multiply(scores, block.k[block.k_ring.acquire(count)]);
    wgmma_wait<0>(scores);
    if (Q_IN_REGISTERS) block.q_ring.release(round);
    block.k_ring.release(count);
    mask.apply(scores, key);
    softmax.update_max(scores, plan.scale);
    softmax.exponentiate(scores, plan.scale);
    pack_bf16(weights, scores);
    int v_stage = block.v_ring.acquire(count);

    // The main loop: each step finds the next weights, and adds the values of the step before.
    for (; steps > 1; steps--, count++) {
      queries.multiply(scores, block.k[block.k_ring.acquire(count + 1)]);
      add_values<HEAD_SIZE>(out, weights, block.v[v_stage]);
      wgmma_wait<OVERLAP ? 1 : 0>(scores);  // With overlap, the second runs on meanwhile.
      block.k_ring.release(count + 1);
      mask.apply(scores, key -= WGMMA_STEP_KEYS);
      // The second product still reads `weights`, and there are registers for only some of the
      // next.
      constexpr int EARLY = HEAD_SIZE / 8, ALL = WGMMA_STEP_KEYS / 2;
      Scores next;
      softmax.try_weights<0, EARLY>(next, scores, plan.scale);
      // This wait is a loop, which keeps the compiler from moving the next one above those.
      pin<EARLY>(next);
      v_stage = block.v_ring.acquire(count + 1);
      wgmma_wait<0>(out);
      block.v_ring.release(count);
      softmax.try_weights<EARLY, ALL>(next, scores, plan.scale);
      pack_bf16(weights, next);
      if (softmax.accept_weights()) continue;
      softmax.update_max(scores, plan.scale);
      softmax.rescale(out);
      softmax.exponentiate(scores, plan.scale);
      pack_bf16(weights, scores);
    }
    add_values<HEAD_SIZE>(out, weights, block.v[v_stage]);
    wgmma_wait<0>(out);
    block.v_ring.release(count++);

    // The epilogue. Where Q is still there, so is its Tile, which then took no registers meanwhile.
    const Tile done = Q_IN_REGISTERS ? tile : block.tiles[q_stage];
    if (!Q_IN_REGISTERS) block.q_ring.release(round);
    warp_row = done.first_row + warp * WARP_ROWS;
    softmax.normalize(out);
    if (plan.splits > 1) {
      store_partials(plan, done, warp_row, out, softmax);
    } else {
      block.out.store(maps.out, done.layer, warp_row, warp * WARP_ROWS, out);
    }
  }
  tma_store_wait<0>();
}
#endif

// Consumers beyond the plan's tile_rows do nothing.
template <int HEAD_SIZE, bool OVERLAP>
static __global__ void SM90A_LAUNCH_BOUNDS(Block<HEAD_SIZE>::THREADS)
    pipeline(const GRID_CONSTANT Plan plan, const GRID_CONSTANT TensorMaps maps) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  using Shape = Block<HEAD_SIZE>;
  static_assert(sizeof(Shape) <= 227 << 10, "Hopper gives a block no more shared memory");
  extern __shared__ __align__(1024) uint4 shared_block[];
  Shape &block = *(Shape *)shared_block;
  int warp = uniform_warp(), consumer_warps = plan.tile_rows / WARP_ROWS;
  if (threadIdx.x == 0) block.q_ring.init(consumer_warps);
  if (threadIdx.x == 32) block.k_ring.init(consumer_warps);
  if (threadIdx.x == 64) block.v_ring.init(consumer_warps);
  __syncthreads();
  // All threads start with equally many registers. The producer hands most of its own over.
  if (warp < Shape::CONSUMERS * WARPGROUP_WARPS) {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Shape::CONSUMER_REGISTERS));
    if (warp < consumer_warps) consume<HEAD_SIZE, OVERLAP>(block, plan, maps, warp);
  } else {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Shape::PRODUCER_REGISTERS));
    if (threadIdx.x == 128 * Shape::CONSUMERS) produce(block, plan, maps);
  }
#else
  __trap();
#endif
}

template <int HEAD_SIZE, bool OVERLAP = true>
static cudaError_t launch_pipeline(GpuLimits limits, const Plan &plan, TmaEncoder encode,
                                   cudaStream_t stream) {
  const Attention &a = plan.a;
  const int q_sizes[] = {HEAD_SIZE, plan.rows, plan.layers};
  const int kv_sizes[] = {HEAD_SIZE, a.keys, a.kv_heads};
  TensorMaps maps;
  if (!tma_describe(&maps.q, encode, a.q, q_sizes, plan.tile_rows) ||
      !tma_describe(&maps.k, encode, a.k, kv_sizes, WGMMA_STEP_KEYS) ||
      !tma_describe(&maps.v, encode, a.v, kv_sizes, WGMMA_STEP_KEYS) ||
      !tma_describe(&maps.out, encode, a.out, q_sizes, WARP_ROWS)) {
    return cudaErrorInvalidValue;
  }
  return launch_early(limits, pipeline<HEAD_SIZE, OVERLAP>,
                      std::min(plan.tiles(), limits.multiprocessors), Block<HEAD_SIZE>::THREADS,
                      sizeof(Block<HEAD_SIZE>), stream, plan, maps);
}

bool wgmma_is_compiled() { return require_compiled_for_sm90a(pipeline<128, true>) == cudaSuccess; }

cudaError_t launch_wgmma(GpuLimits limits, const Plan &plan, TmaEncoder encode,
                         cudaStream_t stream) {
  auto sized = plan.a.head_size == 64 ? launch_pipeline<64> : launch_pipeline<128>;
  return sized(limits, plan, encode, stream);
}

static cudaError_t launch_rung(decltype(launch_wgmma) rung, Attention a, int most_blocks,
                               TmaEncoder encode, cudaStream_t stream) {
  if (!is_valid(a)) return cudaErrorInvalidValue;
  if (!is_aligned(a) || !wgmma_is_compiled()) return cudaErrorNotSupported;
  Plan plan(a, most_consumers(a.head_size) * WGMMA_M, WGMMA_STEP_KEYS);
  GpuLimits limits = {};  // With no architecture, the launch is a plain one.
  limits.multiprocessors = most_blocks;
  return rung(limits, plan, encode, stream);
}

}  // namespace flash

using namespace flash;

cudaError_t attention_wgmma(Attention a, TmaEncoder encode, cudaStream_t stream) {
  if (a.head_size != 128) return cudaErrorNotSupported;
  return launch_rung(launch_pipeline<128, false>, a, INT_MAX, encode, stream);
}

cudaError_t attention_overlapped(Attention a, TmaEncoder encode, cudaStream_t stream) {
  return launch_rung(launch_wgmma, a, INT_MAX, encode, stream);
}

cudaError_t attention_persistent(Attention a, TmaEncoder encode, cudaStream_t stream) {
  int multiprocessors = 0;
  cudaError_t error = current_gpu_attribute(&multiprocessors, cudaDevAttrMultiProcessorCount);
  return error ? error : launch_rung(launch_wgmma, a, multiprocessors, encode, stream);
}
