// tn_gemm.cuh's kernel for Hopper. Blocks are persistent; producer warps keep a ring of stages
// full through TMA, and each warpgroup of consumers multiplies 64 rows. A row or a column of
// blocks may form a cluster, in which each loads a share of their common tile of A or B for all.
//
// Its Sums type is a thread's accumulators, and has these members:
//
//   static constexpr int TILE_N;
//   const float (&multiply(Reader &ring, int steps))[TILE_N / 2];
//
// For each of the steps, multiply() calls ring.acquire() for a TnStage, and later ring.release().
// The Output's store() gets a third argument: WARP_BYTES of shared memory that are the warp's own.
//
// A TnGrid may have layers if the Output's TAKES_QUADS is true: see tn_cluster_sum.cuh.
#ifndef DEVICE_TN_GEMM_WGMMA_CUH
#define DEVICE_TN_GEMM_WGMMA_CUH

#include <algorithm>

#include "early_launch.cuh"
#include "stage_barriers.cuh"
#include "tile_cluster.cuh"
#include "tma.cuh"
#include "tn_cluster_sum.cuh"
#include "tn_gemm.cuh"
#include "wgmma.cuh"

// One step of one row. Eight of them have the 128-byte swizzle.
struct TnRow {
  uint4 chunks[TN_STEP_BYTES / TN_CHUNK_BYTES];
};

// One wgmma takes 32 bytes of each row, which moves a descriptor by this much.
constexpr int TN_WGMMA_ADVANCE = 32 / WGMMA_UNIT;
constexpr int TN_ROW_UNITS = sizeof(TnRow) / WGMMA_UNIT;

// A warpgroup's operands in one stage.
struct TnStage {
  uint64_t a, b;  // Their descriptors.
  int index;
};

// Adds a finished product to `sums`. The empty statements keep the compiler from moving the
// additions past the next wgmma or wait, where they would need a copy or overlap nothing.
template <int COUNT>
__device__ void wgmma_add(float *sums, const float (&product)[COUNT]) {
#pragma unroll
  for (int i = 0; i < COUNT; i++) {
    sums[i] += product[i];
    asm volatile("" : "+f"(sums[i]));
  }
}

struct TnGrid {
  TileCluster cluster = {};
  int per_multiprocessor = 1;  // Resident blocks.
  TnLayers layers = {};
};

// An operand, for TMA. Rows beyond the matrix reach no result, and TMA takes longer to make zeros
// than to load. So the last box of rows has a map of its own, which stops where the matrix does.
struct TnSource {
  CUtensorMap whole, last;
  int rows, box_rows, last_rows;

  __device__ int rows_from(int first, int most) const { return min(max(rows - first, 0), most); }
  __device__ const CUtensorMap &map_for(int count) const {
    return count == box_rows ? whole : last;
  }
  __device__ void prefetch() const {
    if (rows >= box_rows) tma_prefetch_map(whole);
    if (last_rows > 0) tma_prefetch_map(last);
  }
};

struct TnPipeline {
  static constexpr int MOST_STAGES = 12, WARPGROUP_THREADS = 32 * WARPGROUP_WARPS;
  // One warp takes longer to issue a step's loads than a small tile takes to multiply them, so
  // these take the steps in turn. With fewer stages than producers, one could get a phase ahead.
  static constexpr int PRODUCERS = WARPGROUP_WARPS;

  using Barriers = StageBarriers<MOST_STAGES>;

  TnSource a, b;
  TnTiles tiles;        // Those of a cluster.
  TileCluster cluster;  // Or one of its layers.
  TnLayers layers;
  int stages = 0;

  __host__ __device__ int depth() const { return layers.count ? layers.count : 1; }
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
// The rank of the first block in this one's layer, whose size is a power of two.
__device__ inline int tn_first_rank(TileCluster cluster) {
  return __clusterRelativeBlockRank() & -cluster.blocks();
}

// This block's column (x) and row (y) in its layer.
__device__ inline int2 tn_place_in(TileCluster cluster) {
  int rank = __clusterRelativeBlockRank() - tn_first_rank(cluster);
  return cluster.across > 1 ? int2{rank, 0} : int2{0, rank};
}

template <int TILE_M, int TILE_N, typename Work>
__device__ void tn_for_each_tile(const TnPipeline &pipeline, Work work) {
  unsigned clusters = __clusterGridDimInClusters().x;
  unsigned layer = __clusterRelativeBlockRank() >> (__ffs(pipeline.cluster.blocks()) - 1);
  for (unsigned i = layer * clusters + __clusterIdx().x; i < pipeline.tiles.count;
       i += pipeline.depth() * clusters) {
    TnPlace place = pipeline.tiles.place(i);
    place.top += tn_place_in(pipeline.cluster).y * TILE_M;
    place.left += tn_place_in(pipeline.cluster).x * TILE_N;
    work(place);
  }
}

template <int TILE_M, int TILE_N, typename Output>
__device__ void tn_produce(const TnPipeline &pipeline, TnPipeline::Barriers &barriers, TnRow *ring,
                           int producer, const Output &output) {
  // Blocks side by side share their tile of A, and those one above the other their tile of B.
  int own_a_row = tn_place_in(pipeline.cluster).x * pipeline.a.box_rows;
  int own_b_row = tn_place_in(pipeline.cluster).y * pipeline.b.box_rows;
  uint16_t layer_ranks = ((1 << pipeline.cluster.blocks()) - 1) << tn_first_rank(pipeline.cluster);
  StageCursor at;
  unsigned turn = 0;
  bool is_cancelled = false;
  tn_for_each_tile<TILE_M, TILE_N>(pipeline, [&](TnPlace place) {
    if (is_cancelled) return;
    int first = pipeline.tiles.first_step(place), end = first + pipeline.tiles.steps_of(place);
    int a_rows = pipeline.a.rows_from(place.top + own_a_row, pipeline.a.box_rows);
    int b_rows = pipeline.b.rows_from(place.left + own_b_row, pipeline.b.box_rows);
    int bytes = TN_STEP_BYTES * (pipeline.a.rows_from(place.top, TILE_M) +
                                 pipeline.b.rows_from(place.left, TILE_N));
    const CUtensorMap &a_map = pipeline.a.map_for(a_rows), &b_map = pipeline.b.map_for(b_rows);
    await_earlier_kernel(NextKernel::WAITS);
#pragma unroll 1
    for (int step = first; step < end; step++, at.advance(pipeline.stages)) {
      if (turn++ % TnPipeline::PRODUCERS != producer) continue;
      TnRow *a = ring + at.stage * (TILE_M + TILE_N), *b = a + TILE_M;
      Mbarrier &full = barriers.full[at.stage];
      int byte = step * TN_STEP_BYTES;
      barriers.empty[at.stage].wait(at.phase - 1);
      full.arrive_expecting(bytes);
      auto load = [&](TnRow *to, const CUtensorMap &map, int row, int sharers) {
        sharers > 1 ? tma_load_to_ranks(to, map, row, byte, full, layer_ranks)
                    : tma_load(to, map, row, byte, full);
      };
      if (a_rows > 0) load(a + own_a_row, a_map, place.top + own_a_row, pipeline.cluster.across);
      if (b_rows > 0) load(b + own_b_row, b_map, place.left + own_b_row, pipeline.cluster.down);
      // Asking sooner would hold up the first load. A block must outlive its loads.
      is_cancelled = turn <= TnPipeline::PRODUCERS && output.start().is_cancelled;
      if (is_cancelled) return full.wait(at.phase);
    }
  });
}

// A consumer warp's side of a ring whose stages have STAGE_ROWS rows.
template <int STAGE_ROWS>
struct TnReader {
  TnPipeline::Barriers &barriers;
  uint64_t a, b;  // In stage 0.
  int stages;
  // Every producer of the layer writes to a stage, so each must hear that it is free: lane i
  // tells block i.
  int tells;
  unsigned first_empty = 0;
  StageCursor at = {};

  __device__ TnReader(const TnPipeline &pipeline, TnPipeline::Barriers &barriers,
                      const TnRow *a_rows, const TnRow *b_rows)
      : barriers(barriers),
        a(wgmma_descriptor<0>(a_rows)),
        b(wgmma_descriptor<0>(b_rows)),
        stages(pipeline.stages),
        tells(threadIdx.x % 32 < pipeline.cluster.blocks()) {
    first_empty = shared_address_in_block(
        barriers.empty, tn_first_rank(pipeline.cluster) + (tells ? threadIdx.x % 32 : 0));
  }

  __device__ TnStage acquire() {
    unsigned units = at.stage * STAGE_ROWS * TN_ROW_UNITS;
    TnStage stage = {a + units, b + units, at.stage};
    barriers.full[at.stage].wait(at.phase);
    at.advance(stages);
    return stage;
  }

  // Under a predicate, since a branch would hold up the additions that follow.
  __device__ void release(TnStage stage) const {
    asm volatile(
        "{ .reg .pred p; setp.ne.b32 p, %1, 0; @p mbarrier.arrive.shared::cluster.b64 _, [%0]; }" ::
            "r"(first_empty + stage.index * unsigned{sizeof(Mbarrier)}),
        "r"(tells)
        : "memory");
  }
};

template <typename Sums, int TILE_M, typename Output>
__device__ void tn_consume(const TnPipeline &pipeline, TnPipeline::Barriers &barriers, TnRow *ring,
                           int warp, const Output &output, void *warp_memory) {
  TnReader<TILE_M + Sums::TILE_N> reader(pipeline, barriers,
                                         ring + warp / WARPGROUP_WARPS * WGMMA_M, ring + TILE_M);
  await_earlier_kernel(NextKernel::WAITS);
  TnStart start = output.start();
  if (start.is_cancelled) return;
  if (start.next == NextKernel::STARTS_EARLY) let_next_kernel_start();
  tn_for_each_tile<TILE_M, Sums::TILE_N>(pipeline, [&](TnPlace place) {
    Sums sums = {};
    int steps = pipeline.tiles.steps_of(place);
    __builtin_assume(steps > 0);
    const auto &acc = sums.multiply(reader, steps);
    if constexpr (Output::TAKES_QUADS) {
      using Tile = TnSharedTile<TILE_M, Sums::TILE_N>;
      static_assert(Tile::BYTES <= TnPipeline::PRODUCERS * (TILE_M + Sums::TILE_N) * sizeof(TnRow),
                    "it takes the place of the ring, however short");
      if (pipeline.layers.count) {
        Tile tile = {(float *)ring, pipeline.layers, pipeline.cluster.blocks()};
        int2 size = {pipeline.b.rows_from(place.left, Sums::TILE_N),
                     pipeline.a.rows_from(place.top, TILE_M)};
        return tile.finish(place, size, acc, warp, output);
      }
    }
    place.top += warp * TN_WARP_ROWS;
    output.store(place, acc, warp_memory);
  });
  if (warp == 0 && pipeline.cluster.blocks() > 1) barriers.close(pipeline.stages, reader.at);
  if (Output::WARP_BYTES) tma_store_wait<0>();
}
#endif

// Blocks on a multiprocessor, by their registers.
template <typename Sums, int WARPGROUPS>
constexpr int tn_most_resident = WARPGROUPS == 1 && Sums::TILE_N <= 64 ? 2 : 1;

template <typename Sums, int WARPGROUPS, typename Output>
__global__ void SM90A_LAUNCH_BOUNDS_FOR((WARPGROUPS + 1) * TnPipeline::WARPGROUP_THREADS,
                                        (tn_most_resident<Sums, WARPGROUPS>))
    tn_gemm_wgmma(const GRID_CONSTANT TnPipeline pipeline, const GRID_CONSTANT Output output) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  static_assert(WARPGROUPS <= 2, "the registers are shared out for these");
  static_assert(Output::WARP_BYTES % 1024 == 0, "the swizzle repeats after so many bytes");
  constexpr int TILE_M = WARPGROUPS * WGMMA_M, CONSUMER_WARPS = WARPGROUPS * WARPGROUP_WARPS;
  // Three warpgroups start with 168 registers a thread. The producer's gives most of them away.
  constexpr bool MOVES_REGISTERS = WARPGROUPS == 2 && sizeof(Sums) > 64 * sizeof(float);
  extern __shared__ TnPipeline::Barriers tn_wgmma_shared[];
  TnPipeline::Barriers &barriers = *tn_wgmma_shared;
  char *warp_memory = (char *)(&barriers + 1);
  auto *ring = (TnRow *)(warp_memory + CONSUMER_WARPS * Output::WARP_BYTES);
  int warp = uniform_warp();
  if (warp == CONSUMER_WARPS && elect_one()) pipeline.a.prefetch();
  if (warp == CONSUMER_WARPS + 1 && elect_one()) pipeline.b.prefetch();
  barriers.open(pipeline.stages, /*producers=*/1, CONSUMER_WARPS, pipeline.cluster.blocks());
  if (warp < CONSUMER_WARPS) {
    if (MOVES_REGISTERS) asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    tn_consume<Sums, TILE_M>(pipeline, barriers, ring, warp, output,
                             warp_memory + warp * Output::WARP_BYTES);
  } else {
    if (MOVES_REGISTERS) asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    if (elect_one()) {
      tn_produce<TILE_M, Sums::TILE_N>(pipeline, barriers, ring, warp - CONSUMER_WARPS, output);
    }
    __syncwarp();
    if (pipeline.layers.count) meet_cluster();  // That of TnSharedTile::finish().
  }
  if (pipeline.layers.count) meet_cluster();  // A block must outlive the last read of its sums.
#else
  __trap();
#endif
}

// As tma_describe(), for rows that may end at any byte.
inline bool tn_describe(TnSource *source, TmaEncoder encode, TnOperand x, int row_bytes,
                        int box_rows) {
  auto describe = [&](CUtensorMap *map, int rows) {
    cuuint64_t sizes[] = {(cuuint64_t)row_bytes, (cuuint64_t)x.rows}, pitch = x.pitch;
    cuuint32_t box[] = {TN_STEP_BYTES, (cuuint32_t)rows}, element_steps[] = {1, 1};
    return encode(map, CU_TENSOR_MAP_DATA_TYPE_UINT8, 2, (void *)x.data, sizes, &pitch, box,
                  element_steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                  CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                  CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS;
  };
  source->rows = x.rows;
  source->box_rows = box_rows;
  source->last_rows = x.rows % box_rows;
  return (x.rows < box_rows || describe(&source->whole, box_rows)) &&
         (!source->last_rows || describe(&source->last, source->last_rows));
}

template <typename Sums, int WARPGROUPS, typename Output>
cudaError_t launch_tn_gemm_wgmma(GpuLimits limits, const TnProblem &problem, TnGrid grid,
                                 const Output &output, TmaEncoder encode, cudaStream_t stream) {
  constexpr int TILE_M = WARPGROUPS * WGMMA_M, TILE_N = Sums::TILE_N;
  constexpr int STAGE_BYTES = (TILE_M + TILE_N) * TN_STEP_BYTES, RESERVED_BYTES = 1024;
  constexpr int FIXED_BYTES =
      sizeof(TnPipeline::Barriers) + WARPGROUPS * WARPGROUP_WARPS * Output::WARP_BYTES;
  auto [down, across] = grid.cluster;
  TnPipeline pipeline = {
      {}, {}, TnTiles(problem, down * TILE_M, across * TILE_N), grid.cluster, grid.layers};
  int cluster = grid.cluster.blocks() * pipeline.depth();
  int room = limits.shared_bytes_per_multiprocessor / grid.per_multiprocessor - RESERVED_BYTES;
  pipeline.stages = std::min((room - FIXED_BYTES) / STAGE_BYTES, +TnPipeline::MOST_STAGES);
  if (pipeline.stages < TnPipeline::PRODUCERS) return cudaErrorInvalidConfiguration;
  if (!tn_describe(&pipeline.a, encode, problem.a, problem.row_bytes, TILE_M / across) ||
      !tn_describe(&pipeline.b, encode, problem.b, problem.row_bytes, TILE_N / down)) {
    return cudaErrorInvalidValue;
  }
  // The fewest clusters that need no more waves, so that the last wave is as full as the others.
  int resident = std::max(limits.multiprocessors * grid.per_multiprocessor / cluster, 1);
  unsigned clusters = ceil_div(pipeline.tiles.count, ceil_div(pipeline.tiles.count, resident));
  if (grid.layers.count) clusters = pipeline.tiles.count / grid.layers.count;
  LaunchShape shape = {clusters * cluster, (WARPGROUPS + 1) * TnPipeline::WARPGROUP_THREADS,
                       size_t(FIXED_BYTES + pipeline.stages * STAGE_BYTES), cluster};
  return launch_early(limits, tn_gemm_wgmma<Sums, WARPGROUPS, Output>, shape, stream, pipeline,
                      output);
}

#endif
