// The last three rungs are one kernel, launched in three ways. A producer warp keeps a ring of
// stages full, and eight consumer warps multiply; they meet only at each stage's two barriers.
#include <algorithm>

#include "hopper.cuh"

constexpr int STAGES = 4, CONSUMERS = 8, THREADS = 32 * (CONSUMERS + 1);
constexpr int WARP_ROWS = TILE_M / CONSUMERS;

struct Shared {
  Stage stages[STAGES];
  bf16 results[CONSUMERS][2][WARP_ROWS][BOX];  // Two boxes a warp: one fills while one leaves.
  Barrier full[STAGES], empty[STAGES];
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
// A cluster's tile is its blocks' tiles, one above the other. Tiles are numbered down the columns
// of a band, so those in work at one time form a rough square, and share their inputs in L2.
template <int CLUSTER>
struct Tiles {
  static constexpr int BAND = 16 / CLUSTER;
  int down, across;

  __device__ Tiles(Gemm g) : down(ceil_div(g.m, CLUSTER * TILE_M)), across(ceil_div(g.n, TILE_N)) {}
  __device__ int count() const { return down * across; }
  __device__ int2 corner(int tile) const {
    int band = tile / (BAND * across), at = tile % (BAND * across);
    int height = min(BAND, down - band * BAND);
    int x = at / height, y = (band * BAND + at % height) * CLUSTER + blockIdx.x % CLUSTER;
    return {x * TILE_N, y * TILE_M};
  }
};

// One thread does this. `turn` counts stages over all tiles, so loads for the next tile begin while
// the consumers still store this one.
template <int CLUSTER>
static __device__ void produce(Shared &shared, const CUtensorMap &a, const CUtensorMap &b, Gemm g) {
  Tiles<CLUSTER> tiles(g);
  unsigned turn = 0;
  for (int tile = blockIdx.x / CLUSTER; tile < tiles.count(); tile += gridDim.x / CLUSTER) {
    int2 corner = tiles.corner(tile);
    for (int k = 0; k < g.k; k += DEPTH, turn++) {
      Stage &stage = shared.stages[turn % STAGES];
      Barrier &full = shared.full[turn % STAGES];
      shared.empty[turn % STAGES].wait(turn / STAGES - 1);
      full.arrive_expecting(sizeof stage);
      load_box(stage.a, a, corner.y, k, full);
      // The blocks of a cluster need the same tile of B, so each loads a share for all.
      for (int i = blockIdx.x % CLUSTER; i < TILE_N / BOX; i += CLUSTER) {
        if (CLUSTER == 1) {
          load_box(stage.b[i], b, k, corner.x + i * BOX, full);
        } else {
          multicast_box(stage.b[i], b, k, corner.x + i * BOX, full, CLUSTER);
        }
      }
    }
  }
}

static __device__ unsigned pack(const float *pair) {
  __nv_bfloat162 both = __floats2bfloat162_rn(pair[0], pair[1]);
  return *(unsigned *)&both;
}

// Rounds a warp's 16 rows into swizzled boxes, and leaves them to the copy engine.
static __device__ void store_rows(const CUtensorMap &c, int top, int left, const Sums &sums,
                                  bf16 (*boxes)[WARP_ROWS][BOX]) {
  int lane = threadIdx.x % 32;
#pragma unroll
  for (int i = 0; i < TILE_N / BOX; i++) {
    if (lane == 0) wait_for_stores<1>();
    __syncwarp();
#pragma unroll
    for (int x = 0; x < BOX; x += 16) {
      const float *d = &sums[(i * BOX + x) / 2];
      bf16 *row = &boxes[i % 2][lane % 16][(x + lane / 16 * 8) ^ lane % 8 * 8];
      asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                       shared_address(row)),
                   "r"(pack(d)), "r"(pack(d + 2)), "r"(pack(d + 4)), "r"(pack(d + 6))
                   : "memory");
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");  // Shows these writes to TMA.
    __syncwarp();
    if (lane == 0) store_box(c, top, left + i * BOX, boxes[i % 2]);
  }
}

template <int CLUSTER>
static __device__ void consume(Shared &shared, const CUtensorMap &c, Gemm g, int warp) {
  Tiles<CLUSTER> tiles(g);
  unsigned turn = 0, lane = threadIdx.x % 32;
  Sums sums = {};
  for (int tile = blockIdx.x / CLUSTER; tile < tiles.count(); tile += gridDim.x / CLUSTER) {
    int2 corner = tiles.corner(tile);
    for (int k = 0; k < g.k; k += DEPTH, turn++) {
      shared.full[turn % STAGES].wait(turn / STAGES);
      multiply(sums, shared.stages[turn % STAGES], warp / 4, k > 0);
      wait_for_products(sums);  // Meanwhile the other warpgroup's product queues up.
      // Every producer of the cluster writes to this stage, so each must hear that it is free.
      if (lane < CLUSTER) shared.empty[turn % STAGES].arrive_in(lane);
    }
    store_rows(c, corner.y + warp * WARP_ROWS, corner.x, sums, shared.results[warp]);
  }
  wait_for_stores<0>();
}

static __device__ void sync_cluster() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}
#endif

template <int CLUSTER>
static __global__ void HOPPER_BOUNDS(THREADS)
    pipeline(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
             const __grid_constant__ CUtensorMap c, Gemm g) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  extern __shared__ Shared shared[];
  if (threadIdx.x < STAGES) {
    shared->full[threadIdx.x].init(1);
    shared->empty[threadIdx.x].init(CLUSTER * CONSUMERS);
  }
  sync_cluster();
  // The shuffle shows the compiler that all lanes agree, so descriptors go in uniform registers.
  int warp = __shfl_sync(~0U, threadIdx.x / 32, 0);
  if (warp < CONSUMERS) {
    consume<CLUSTER>(*shared, c, g, warp);
  } else if (threadIdx.x % 32 == 0) {
    produce<CLUSTER>(*shared, a, b, g);
  }
  if (CLUSTER > 1) sync_cluster();  // A block must outlive the last arrival at its barriers.
#else
  __trap();
#endif
}

template <int CLUSTER>
static cudaError_t launch(Gemm g, bool persistent, EncodeTiled encode, cudaStream_t stream) {
  if (cudaError_t error = prepare(pipeline<CLUSTER>, sizeof(Shared))) return error;
  if (!rows_are_aligned(g)) return gemm_wmma(g, stream);

  CUtensorMap a, b, c;
  if (!describe(&a, encode, g.a, g.m, g.k, TILE_M) || !describe(&b, encode, g.b, g.k, g.n, DEPTH) ||
      !describe(&c, encode, g.c, g.m, g.n, WARP_ROWS)) {
    return cudaErrorInvalidValue;
  }
  cudaLaunchAttribute cluster = {};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {CLUSTER, 1, 1};
  cudaLaunchConfig_t config = {CLUSTER, THREADS, sizeof(Shared), stream, &cluster, 1};

  int clusters = ceil_div(g.m, CLUSTER * TILE_M) * ceil_div(g.n, TILE_N);
  if (persistent) {
    int resident = 0;
    cudaError_t error = cudaOccupancyMaxActiveClusters(&resident, pipeline<CLUSTER>, &config);
    if (error) return error;
    // The fewest that need no more rounds: then no round is half empty.
    clusters = ceil_div(clusters, ceil_div(clusters, std::max(resident, 1)));
  }
  config.gridDim = clusters * CLUSTER;
  return cudaLaunchKernelEx(&config, pipeline<CLUSTER>, a, b, c, g);
}

cudaError_t gemm_producer(Gemm g, EncodeTiled encode, cudaStream_t stream) {
  return launch<1>(g, false, encode, stream);
}

cudaError_t gemm_persistent(Gemm g, EncodeTiled encode, cudaStream_t stream) {
  return launch<1>(g, true, encode, stream);
}

cudaError_t gemm_multicast(Gemm g, EncodeTiled encode, cudaStream_t stream) {
  return launch<2>(g, true, encode, stream);
}
