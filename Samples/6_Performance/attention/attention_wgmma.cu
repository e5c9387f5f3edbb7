// The last three rungs. A block takes 128 queries: a producer streams tiles of K and V through
// shared memory, and two consumer warpgroups take 64 queries each.
#include <algorithm>

#include "hopper.cuh"

constexpr int CONSUMERS = 8, THREADS = 32 * (CONSUMERS + 4);  // Warps have roles in fours.

// A queue of tiles from the producer to the consumer warps. `turn` counts the tiles.
template <int STAGES>
struct Ring {
  Tile tiles[STAGES];
  Barrier full[STAGES], empty[STAGES];

  __device__ void init() {
    for (Barrier &barrier : full) barrier.init(1);
    for (Barrier &barrier : empty) barrier.init(CONSUMERS);
  }
  __device__ void fill(unsigned turn, const CUtensorMap &map, int head, int row) {
    empty[turn % STAGES].wait(turn / STAGES - 1);
    load_tile(tiles[turn % STAGES], map, head, row, full[turn % STAGES]);
  }
  __device__ Tile &take(unsigned turn) {
    full[turn % STAGES].wait(turn / STAGES);
    return tiles[turn % STAGES];
  }
  __device__ void release(unsigned turn) {
    if (threadIdx.x % 32 == 0) empty[turn % STAGES].arrive();
  }
};

struct Shared {
  Ring<1> q;
  Ring<2> k, v;
  Tile out;
};

struct Maps {
  CUtensorMap q, k, v, out;
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
// Goes through a block's tiles of queries. Causal tiles differ in cost, so those of a head come
// in the order last, first, second last, second..., and a block takes a `run` of two: every pair
// costs the same.
struct Job {
  int index, run, head, top, steps;

  __device__ Job(int run) : index(blockIdx.x * run), run(run) {}
  __device__ void next() { index += (index + 1) % run ? 1 : 1 + (gridDim.x - 1) * run; }
  __device__ bool find(Attention a) {
    int tiles = ceil_div(a.length, TILE), place = index % tiles;
    int tile = place % 2 ? place / 2 : tiles - 1 - place / 2;
    head = index / tiles, top = tile * TILE, steps = a.causal ? tile + 1 : tiles;
    return head < a.heads;
  }
};

// Keys come from the last tile to the first, so that only the first step needs a mask.
static __device__ void produce(Shared &shared, const Maps &maps, Attention a, Job job) {
  for (unsigned jobs = 0, turn = 0; job.find(a); job.next()) {
    shared.q.fill(jobs++, maps.q, job.head, job.top);
    for (int step = job.steps - 1; step >= 0; step--, turn++) {
      shared.k.fill(turn, maps.k, job.head, step * TILE);
      shared.v.fill(turn, maps.v, job.head, step * TILE);
    }
  }
}

template <bool OVERLAP>
static __device__ void consume(Shared &shared, const Maps &maps, Attention a, Job job, int warp) {
  int lane = threadIdx.x % 32;
  for (unsigned jobs = 0, turn = 0; job.find(a); job.next(), jobs++, turn++) {
    unsigned q[HEAD_SIZE / 4], weights[TILE / 4];
    Tile &queries = shared.q.take(jobs);
#pragma unroll
    for (int x = 0; x < HEAD_SIZE; x += 16) {
      load_matrices(&q[x / 4], queries.at(16 * warp + lane % 16, x + lane / 16 * 8));
    }

    float scores[TILE / 2];
    Output out = {};
    Softmax softmax;
    multiply<true>(scores, q, shared.k.take(turn), false);
    wait_for_products<0>(scores);
    shared.q.release(jobs);
    shared.k.release(turn);
    mask(scores, job.top + 16 * warp, (job.steps - 1) * TILE, a);
    softmax.weigh(scores);
    pack(weights, scores);

    // Each step finds the next tile's weights, and adds the values of the tile before.
    for (int step = 1; step < job.steps; step++, turn++) {
      Tile &keys = shared.k.take(turn + 1);
      multiply<true>(scores, q, keys, false);
      multiply<false>(out, weights, shared.v.take(turn), true);
      wait_for_products<OVERLAP ? 1 : 0>(scores);  // With overlap, the second runs on.
      shared.k.release(turn + 1);
      softmax.weigh(scores);
      wait_for_products<0>(out);
      shared.v.release(turn);
      softmax.rescale(out);
      pack(weights, scores);
    }
    multiply<false>(out, weights, shared.v.take(turn), true);
    wait_for_products<0>(out);
    shared.v.release(turn);

    unsigned pairs[HEAD_SIZE / 4];
    softmax.normalize(out);
    pack(pairs, out);
    store_rows(maps.out, job.head, job.top + 16 * warp, shared.out, 16 * warp, pairs);
  }
  wait_for_stores();
}
#endif

template <bool OVERLAP>
static __global__ void HOPPER_BOUNDS(THREADS)
    pipeline(const __grid_constant__ Maps maps, Attention a, int run) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  extern __shared__ Shared shared[];
  if (threadIdx.x == 0) shared->q.init(), shared->k.init(), shared->v.init();
  __syncthreads();
  // The shuffle shows the compiler that all lanes agree, so descriptors go in uniform registers.
  int warp = __shfl_sync(~0U, threadIdx.x / 32, 0);
  // All start with 168 registers. The producer hands most of its own to the consumers.
  if (warp < CONSUMERS) {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 240;");
    consume<OVERLAP>(*shared, maps, a, Job(run), warp);
  } else {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 24;");
    if (threadIdx.x == 32 * CONSUMERS) produce(*shared, maps, a, Job(run));
  }
#else
  __trap();
#endif
}

static cudaError_t launch(decltype(pipeline<true>) kernel, bool persistent, Attention a,
                          EncodeTiled encode, cudaStream_t stream) {
  cudaFuncAttributes compiled;
  if (cudaError_t error = cudaFuncGetAttributes(&compiled, kernel)) return error;
  if (compiled.maxThreadsPerBlock < THREADS) return cudaErrorNotSupported;

  Maps maps;
  if (!describe(&maps.q, encode, a.q, a, TILE) || !describe(&maps.k, encode, a.k, a, TILE) ||
      !describe(&maps.v, encode, a.v, a, TILE) || !describe(&maps.out, encode, a.out, a, 16)) {
    return cudaErrorInvalidValue;
  }
  int device, sms;
  cudaError_t error =
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared));
  if (!error) error = cudaGetDevice(&device);
  if (!error) error = cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device);
  if (error) return error;

  int jobs = a.heads * ceil_div(a.length, TILE), blocks = persistent ? std::min(jobs, sms) : jobs;
  int run = a.causal && jobs > blocks ? 2 : 1;
  kernel<<<blocks, THREADS, sizeof(Shared), stream>>>(maps, a, run);
  return cudaGetLastError();
}

cudaError_t attention_wgmma(Attention a, EncodeTiled encode, cudaStream_t stream) {
  return launch(pipeline<false>, false, a, encode, stream);
}

cudaError_t attention_overlapped(Attention a, EncodeTiled encode, cudaStream_t stream) {
  return launch(pipeline<true>, false, a, encode, stream);
}

cudaError_t attention_persistent(Attention a, EncodeTiled encode, cudaStream_t stream) {
  return launch(pipeline<true>, true, a, encode, stream);
}
