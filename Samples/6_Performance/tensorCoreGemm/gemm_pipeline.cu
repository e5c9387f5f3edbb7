// The warp-specialized kernel: three of the rungs, and the launcher's choice for all but small
// products on Hopper. Two producer warps keep a ring of stages full, and up to three warpgroups of
// consumers multiply; they meet only at each stage's two barriers, `full` and `empty`.
#include <algorithm>

#include "gemm_epilogue.cuh"
#include "gemm_hopper_tile.cuh"
#include "gemm_rungs.h"
#include "mma_sync.cuh"
#include "stage_barriers.cuh"
#include "tile_order.cuh"

namespace gemm_hopper {

constexpr int MOST_STAGES = 8, PRODUCER_WARPS = 2;
static_assert(PIECE_ROWS == WARP_ROWS && PIECE_COLS == BOX_SIDE, "TMA stores a piece as one box");

// A wide accumulator leaves registers for two warpgroups.
__host__ __device__ constexpr int most_warpgroups(int tile_n) { return tile_n <= 128 ? 3 : 2; }

// Only the tile's width is a constant of the kernel, since it sizes the accumulator.
struct Layout {
  int warpgroups, stages;
  Cluster cluster;
  int box_rows[2];               // Of one load of A, and of B.
  unsigned down, across, tiles;  // Of the clusters' tiles in C, and of those times the splits.
  bool tma_output;  // TMA can store C if it is not read, and if its rows are whole chunks.
};

struct Maps {
  CUtensorMap operands[2], c;
};

// Shared memory holds the Barriers, PieceBuffers for each consumer warp unless k is split, and the
// stages.
using Barriers = StageBarriers<MOST_STAGES>;

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
constexpr int GROUP_ROWS = 8;  // Of clusters, for the order of their tiles.

struct Ring : StageCursor {
  Barriers *barriers;
  Box *boxes;
  int stage_boxes, stages;
};

// The tile scheduler: calls work(place) for each of this block's tiles.
template <int TILE_N, typename Work>
static __device__ void for_each_tile(Layout layout, Work work) {
  dim3 rank = __clusterRelativeBlockIdx();
  for (unsigned i = __clusterIdx().x; i < layout.tiles; i += __clusterGridDimInClusters().x) {
    int2 tile =
        grouped_tile<GROUP_ROWS>(i % (layout.down * layout.across), layout.down, layout.across);
    int top = (tile.y * layout.cluster.down + rank.x) * layout.warpgroups * WGMMA_M;
    int left = (tile.x * layout.cluster.across + rank.y) * TILE_N;
    work(Place{top, left, int(i / (layout.down * layout.across))});
  }
}

// One producer warp loads A and another B, since a narrow tile's step takes no longer than the
// instructions for one of them. The whole warp runs the loop, so that it can keep its values in
// uniform registers, where TMA needs them.
//
// The blocks of a cluster that need the same tile of an operand each load some rows of its boxes,
// for all of them.
template <int TILE_N>
static __device__ void produce(const Job &job, const Maps &maps, const Layout &layout, Ring ring,
                               bool is_b) {
  constexpr int B_BOXES = TILE_N / BOX_SIDE;
  constexpr int MOST_BOXES = B_BOXES > most_warpgroups(TILE_N) ? B_BOXES : most_warpgroups(TILE_N);
  const CUtensorMap &map = maps.operands[is_b];
  if (elect_one()) tma_prefetch_map(map);
  // Ranks count down a cluster's first column, then down its second. These masks have a bit for
  // each rank in the first column (0011 for 2 x 2), and in the first row (0101).
  Cluster cluster = layout.cluster;
  dim3 rank = __clusterRelativeBlockIdx();
  unsigned column = (1 << cluster.down) - 1, row = ((1 << cluster.blocks()) - 1) / column;
  uint16_t sharers = is_b ? column << rank.y * cluster.down : row << rank.x;
  int box_rows = layout.box_rows[is_b], first_row = (is_b ? rank.x : rank.y) * box_rows;
  bool k_major = is_b ? job.b.k_major : job.a.k_major;
  // The boxes of a K-major operand continue each other's rows, so one taller box brings them all.
  int most_boxes = k_major ? 1 : is_b ? B_BOXES : layout.warpgroups;
  auto *own_rows = (uint16_t *)(ring.boxes + is_b * layout.warpgroups) + first_row * BOX_SIDE;

  for_each_tile<TILE_N>(layout, [&](Place place) {
    // What lies beyond m or n reaches no result, and TMA takes longer to make zeros than to load.
    int outer = is_b ? place.left : place.top, inside = (is_b ? job.n : job.m) - outer;
    int boxes = min(most_boxes, ceil_div(max(inside, 0), BOX_SIDE));
    int bytes = boxes * __popc(sharers) * box_rows * BOX_SIDE * sizeof(uint16_t);
    int first = place.split * job.split_k, end = first + job.terms(place.split);
    auto load_steps = [&](auto load) {
#pragma unroll 1
      for (int k = first; k < end; k += TILE_K, ring.advance(ring.stages)) {
        Mbarrier &full = ring.barriers->full[ring.stage];
        Box *to = (Box *)own_rows + ring.stage * ring.stage_boxes;
        int row = (k_major ? outer : k) + first_row, col = k_major ? k : outer;
        ring.barriers->empty[ring.stage].wait(ring.phase - 1);
        if (!elect_one()) continue;
        full.arrive_expecting(bytes);
#pragma unroll
        for (int box = 0; box < MOST_BOXES; box++) {
          if (box < boxes) load(to + box, row, col + box * BOX_SIDE, full);
        }
      }
    };
    // This wait is a loop, which keeps the compiler from moving the next above the arithmetic.
    ring.barriers->empty[ring.stage].wait(ring.phase - 1);
    await_and_let_next_start();
    if (__popc(sharers) == 1) {
      load_steps(
          [&](Box *to, int row, int col, Mbarrier &full) { tma_load(to, map, row, col, full); });
    } else {
      load_steps([&](Box *to, int row, int col, Mbarrier &full) {
        tma_load_to_ranks(to, map, row, col, full, sharers);
      });
    }
  });
  if (cluster.blocks() > 1) ring.barriers->close(ring.stages, ring);
}

template <typename T, bool A_K_MAJOR, bool B_K_MAJOR, int COUNT>
static __device__ void multiply(float (&acc)[COUNT], int steps, Layout layout, Ring &ring,
                                int warpgroup) {
  // Every producer of the cluster writes to a stage, so each must hear that it is free.
  auto release = [&](int stage) {
    Mbarrier &empty = ring.barriers->empty[stage];
    int lane = threadIdx.x % 32, blocks = layout.cluster.blocks();
    if (lane < blocks) blocks == 1 ? empty.arrive() : empty.arrive_in_block(lane);
  };
  // A narrow product is short, so the next is started before it ends. The widest tile has too few
  // stages to hold on to two, and there the other warpgroup fills the gap.
  constexpr int PENDING = COUNT < 128;
  uint64_t a = descriptor_of(ring.boxes + warpgroup),
           b = descriptor_of(ring.boxes + layout.warpgroups);
  int previous = 0;
  __builtin_assume(steps > 0);
#pragma unroll 1
  for (int step = 0; step < steps; step++, ring.advance(ring.stages)) {
    ring.barriers->full[ring.stage].wait(ring.phase);
    unsigned units = ring.stage * ring.stage_boxes * unsigned{sizeof(Box) / WGMMA_UNIT};
    multiply_stage<T, A_K_MAJOR, B_K_MAJOR>(acc, a + units, b + units, step > 0);
    wgmma_wait<PENDING>(acc);
    if (step >= PENDING) release(PENDING ? previous : ring.stage);
    previous = ring.stage;
  }
  if (PENDING) {
    wgmma_wait<0>(acc);
    release(previous);
  }
}

// Rounds a warp's 16 rows into swizzled boxes, which TMA stores in the background.
template <typename T, int COUNT>
static __device__ void store_by_tma(const Job &job, const CUtensorMap &c, Place place,
                                    const float (&acc)[COUNT], PieceBuffers &output) {
  int lane = lane_here(), lane_row = lane % 16, lane_col = lane / 16 * 8;  // For stmatrix.
#pragma unroll
  for (int left = 0; left < 2 * COUNT; left += BOX_SIDE) {
    if (place.top >= job.m || place.left + left >= job.n) return;
    auto &box = output.pieces[left / BOX_SIDE % 2];
    // One fills while TMA stores the other. The tile before may have ended with either.
    if (lane == 0) left == 0 ? tma_store_wait<0>() : tma_store_wait<1>();
    __syncwarp();
#pragma unroll
    for (int col = 0; col < BOX_SIDE; col += 16) {
      unsigned fragment[4];
      for (int i = 0; i < 4; i++) {
        const float *pair = &acc[(left + col) / 2 + 2 * i];
        fragment[i] =
            round_pair(job.alpha * pair[0], job.alpha * pair[1], !std::is_same_v<T, __half>);
      }
      stmatrix_x4(&box[lane_row][swizzled_col(lane, col + lane_col)], fragment);
    }
    tma_store_fence();
    __syncwarp();
    if (lane == 0) tma_store(c, place.top, place.left + left, box);
  }
}

template <int TILE_N>
static __device__ void consume(const Job &job, const CUtensorMap &c, Layout layout, Ring ring,
                               PieceBuffers &output, int warp) {
  if (layout.tma_output && threadIdx.x == 0) tma_prefetch_map(c);
  for_each_tile<TILE_N>(layout, [&](Place place) {
    await_and_let_next_start();
    place.top += warp * WARP_ROWS;
    Epilogue<TILE_N / PIECE_COLS, true> epilogue = {job, output, place};
    epilogue.begin();
    Accumulator<TILE_N> acc = {};
    with_formats(job, [&](auto element, auto a_k_major, auto b_k_major) {
      multiply<decltype(element), decltype(a_k_major)::value, decltype(b_k_major)::value>(
          acc, ceil_div(job.terms(place.split), TILE_K), layout, ring, warp / WARPGROUP_WARPS);
    });
    if (!layout.tma_output) {
      epilogue.finish(acc);
    } else if (job.bf16) {
      store_by_tma<__nv_bfloat16>(job, c, place, acc, output);
    } else {
      store_by_tma<__half>(job, c, place, acc, output);
    }
  });
  tma_store_wait<0>();
}
#endif

template <int TILE_N>
static __global__ void SM90A_LAUNCH_BOUNDS(32 * (most_warpgroups(TILE_N) * WARPGROUP_WARPS +
                                                 PRODUCER_WARPS))
    pipeline(const GRID_CONSTANT Maps maps, const GRID_CONSTANT Job job,
             const GRID_CONSTANT Layout layout) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  extern __shared__ Barriers barriers[];
  int consumer_warps = layout.warpgroups * WARPGROUP_WARPS;
  auto *outputs = (PieceBuffers *)(barriers + 1);
  Ring ring = {{},
               barriers,
               (Box *)(outputs + (job.partials ? 0 : consumer_warps)),
               layout.warpgroups + TILE_N / BOX_SIDE,
               layout.stages};
  barriers->open(layout.stages, PRODUCER_WARPS, consumer_warps, layout.cluster.blocks());
  int warp = uniform_warp();
  if (warp < consumer_warps) {
    consume<TILE_N>(job, maps.c, layout, ring, outputs[warp], warp);
  } else {
    produce<TILE_N>(job, maps, layout, ring, warp > consumer_warps);
  }
#else
  __trap();
#endif
}

static int shared_bytes(Tile tile, bool split, int stages) {
  return sizeof(Barriers) + (split ? 0 : tile.m / WARP_ROWS * sizeof(PieceBuffers)) +
         stages * (tile.m + tile.n) / BOX_SIDE * sizeof(Box);
}

static cudaError_t launch_rung(Gemm g, bool persistent, int cluster, TmaEncoder encode,
                               cudaStream_t stream) {
  GpuLimits limits;
  if (cudaError_t error = current_gpu_limits(&limits)) return error;
  if (cudaError_t error = require_pipeline()) return error;
  Job job = job_of(g);
  if (!job.a.aligned() || !job.b.aligned()) return cudaErrorNotSupported;
  PipelineGrid grid = {persistent ? limits.multiprocessors : 1 << 30, {cluster, 1}, 1};
  return launch_pipeline(job, {128, 256, TILE_K}, grid, encode, Queue{limits, stream}.plain());
}

}  // namespace gemm_hopper

using namespace gemm_hopper;

cudaError_t gemm_parts::require_pipeline() { return require_compiled_for_sm90a(pipeline<256>); }

int gemm_parts::pipeline_stages(Tile tile, bool split, int room) {
  int fixed = shared_bytes(tile, split, 0);
  return std::min((room - fixed) / (shared_bytes(tile, split, 1) - fixed), +MOST_STAGES);
}

cudaError_t gemm_parts::launch_pipeline(const Job &job, Tile tile, PipelineGrid grid,
                                        TmaEncoder encode, Queue queue) {
  Layout layout = {};
  layout.warpgroups = tile.m / WGMMA_M;
  layout.cluster = grid.cluster;
  layout.down = ceil_div(job.m, grid.cluster.down * tile.m);
  layout.across = ceil_div(job.n, grid.cluster.across * tile.n);
  layout.tiles = layout.down * layout.across * job.splits;
  // TMA would write all of a chunk in which a row ends.
  layout.tma_output = !job.partials && job.beta == 0 && job.c_in_whole_chunks();
  Maps maps = {};
  auto describe = [&](int index, const Operand &x, int outer, int sharers) {
    int rows = x.k_major ? std::min(outer, x.rows) : TILE_K;
    layout.box_rows[index] = ceil_div(rows, 8 * sharers) * 8;  // The swizzle repeats every 8 rows.
    return tma_describe(&maps.operands[index], encode, x.data, {x.cols, x.rows},
                        layout.box_rows[index], x.ld);
  };
  if (!describe(0, job.a, tile.m, grid.cluster.across) ||
      !describe(1, job.b, tile.n, grid.cluster.down) ||
      (layout.tma_output &&
       !tma_describe(&maps.c, encode, job.c, {job.n, job.m}, WARP_ROWS, job.ldc))) {
    return cudaErrorInvalidValue;
  }
  int consumer_warps = layout.warpgroups * WARPGROUP_WARPS;
  layout.stages = pipeline_stages(tile, job.partials,
                                  shared_bytes_for_each_of(grid.per_multiprocessor, queue.limits));

  // The fewest clusters that need no more waves, so that the last wave is as full as the others.
  unsigned waves = ceil_div(layout.tiles, std::max(grid.blocks / grid.cluster.blocks(), 1));
  dim3 cluster(grid.cluster.down, grid.cluster.across);
  dim3 blocks(ceil_div(layout.tiles, waves) * cluster.x, cluster.y);
  const decltype(&pipeline<64>) kernels[] = {pipeline<64>, pipeline<128>, pipeline<192>,
                                             pipeline<256>};
  size_t bytes = shared_bytes(tile, job.partials, layout.stages);
  return queue.launch(kernels[tile.n / BOX_SIDE - 1],
                      {blocks, dim3(32 * (consumer_warps + PRODUCER_WARPS)), bytes, cluster}, maps,
                      job, layout);
}

cudaError_t gemm_producer(Gemm g, TmaEncoder encode, cudaStream_t stream) {
  return launch_rung(g, /*persistent=*/false, /*cluster=*/1, encode, stream);
}

cudaError_t gemm_persistent(Gemm g, TmaEncoder encode, cudaStream_t stream) {
  return launch_rung(g, /*persistent=*/true, /*cluster=*/1, encode, stream);
}

cudaError_t gemm_multicast(Gemm g, TmaEncoder encode, cudaStream_t stream) {
  return launch_rung(g, /*persistent=*/true, /*cluster=*/2, encode, stream);
}
