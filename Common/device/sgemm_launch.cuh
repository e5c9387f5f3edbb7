// The fp32 product on the ordinary cores, as the sgemm sample teaches it. plan_for() estimates the
// time of each kernel with each way of splitting k, and launch() runs the quickest.
#ifndef DEVICE_SGEMM_LAUNCH_CUH
#define DEVICE_SGEMM_LAUNCH_CUH

#include "sgemm_matvec.cuh"
#include "sgemm_tunings.cuh"
#include "split_k.cuh"

namespace sgemm_detail {

// What one load of a warp costs for touching several rows of an operand: more cache lines, and bank
// conflicts too where the leading dimension is a multiple of a power of two.
inline float scatter_cycles(Operand x, float line_cycles, int k_lanes, int line_lanes, int k) {
  int rows = x.along_k ? std::min(line_lanes, x.lines) : std::min(k_lanes, k);
  int conflicts = std::max(rows * std::min(x.ld & -x.ld, 32) / 32 - 1, 0);
  return line_cycles * (rows - 1) * std::min(1.0F, x.ld / 32.0F) + CONFLICT_CYCLES * conflicts;
}

template <class T>
Kernel matvec_kernel(const Product &p, int k_threads) {
  int n_threads = MATVEC_THREADS / k_threads, tile_n = T::COLS * n_threads;
  int k_lanes = p.b.along_k ? std::min(k_threads, 32) : ceil_div(32, n_threads);
  int loads = MATVEC_THREADS / 32 * std::min(T::UNROLL, ceil_div(p.k, k_threads));
  Cost cost = T::COST;
  cost.step += loads * (T::ROWS * scatter_cycles(p.a, A_LINE_CYCLES, k_lanes, 1, p.k) +
                        T::COLS * scatter_cycles(p.b, B_LINE_CYCLES, k_lanes, 32 / k_lanes, p.k));
  if (!p.a.along_k) {
    cost.step +=
        SECTOR_CYCLES * std::min(T::UNROLL * k_threads, p.k) * std::min(1.0F, p.a.ld / 8.0F);
  }
  if (p.c.transposed) {
    cost.block += C_LINE_CYCLES * std::min(tile_n, p.b.lines) * std::min(1.0F, p.c.ld / 32.0F);
  }
  dim3 threads = p.b.along_k ? dim3(k_threads, n_threads) : dim3(n_threads, k_threads);
  Tile tile = {T::ROWS, tile_n, T::UNROLL * k_threads};
  return {matvec<T>, p, threads, tile, MATVEC_BLOCKS_PER_SM, sizeof(MatvecSums<T>), cost, true};
}

// Tries each way to divide the block between k and the columns.
template <class T>
void consider_matvec(Planner *planner, const Product &p) {
  bool thin = p.a.lines <= 16, tiny = (long long)p.a.lines * p.b.lines <= 128 * 128;
  if (!(thin || tiny) || 2 * p.a.lines <= T::ROWS) return;
  for (int k_threads = T::ROWS * T::COLS; k_threads <= MATVEC_THREADS; k_threads *= 2) {
    planner->consider(matvec_kernel<T>(p, k_threads));
    if (k_threads >= p.k && MATVEC_THREADS / k_threads <= p.b.lines) break;
  }
}

// Five pairs of ways serve all nine: the operands can be swapped, and FLOATS takes any alignment.
inline Kernel wide_kernel(Product p) {
  if (p.b.along_k && !p.a.along_k) p = swapped(p);
  Way a = way_for(p.a, p.a.lines), b = way_for(p.b, p.b.lines);
  if (b == TRANSPOSING) return tiled_kernel<WideThreadTile<TRANSPOSING, TRANSPOSING>>(p);
  if (a == TRANSPOSING) {
    return b == FLOAT4S ? tiled_kernel<WideThreadTile<TRANSPOSING, FLOAT4S>>(p)
                        : tiled_kernel<WideThreadTile<TRANSPOSING, FLOATS>>(p);
  }
  return a == FLOAT4S && b == FLOAT4S ? tiled_kernel<WideThreadTile<FLOAT4S, FLOAT4S>>(p)
                                      : tiled_kernel<WideThreadTile<FLOATS, FLOATS>>(p);
}

inline bool is_valid(const Sgemm &g) {
  return std::min({g.m, g.n, g.k}) >= 0 && std::max({g.m, g.n, g.k}) <= 1 << 30 &&
         g.lda >= (g.transpose_a ? g.m : g.k) && g.ldb >= (g.transpose_b ? g.k : g.n) &&
         g.ldc >= g.n;
}

// The most that a plan uses. This and plan_for() take a valid call whose C is not empty.
inline size_t most_scratch_bytes(const Sgemm &g) {
  return most_partial_bytes(g.m, g.n, g.k / TileDefaults::TILE_K);
}

inline Plan plan_for(GpuLimits limits, const Sgemm &g, size_t scratch_bytes) {
  Product given = as_product(g);
  Planner planner = {limits,
                     splits_that_fit(g.m, g.n, std::min(scratch_bytes, most_scratch_bytes(g)))};
  Product p = oriented_for_tiles(given);
  consider_matvec<OneRow>(&planner, p);
  consider_matvec<TwoRows>(&planner, p);
  consider_matvec<FourRows>(&planner, p);
  planner.consider(tiled_kernel<Tile8x64>(p));
  planner.consider(tiled_kernel<Tile16x32>(p));
  planner.consider(tiled_kernel<Tile32x32>(p));
  planner.consider(tiled_kernel<Tile32x64>(p));
  planner.consider(tiled_kernel<Tile64x64>(p));
  planner.consider(tiled_kernel<SquareThreadTile>(p));
  planner.consider(p.k <= 64 ? tiled_kernel<ShortK>(given) : wide_kernel(p));
  return planner.best;
}

inline cudaError_t launch(GpuLimits limits, const Plan &plan, void *scratch, cudaStream_t stream) {
  const Kernel &kernel = plan.kernel;
  Product p = kernel.product;
  int m = p.c.transposed ? p.b.lines : p.a.lines, n = p.c.transposed ? p.a.lines : p.b.lines;
  PartialSums partials = {nullptr, m, n, plan.splits};
  if (plan.splits > 1) {
    partials.data = static_cast<float *>(scratch);
    p.c = {partials.data, partials.pitch(), p.c.transposed, 1, 0};
    p.k_per_split = plan.k_per_split;
    p.floats_per_split = (int)partials.split_floats();
  }
  int down = ceil_div(p.a.lines, kernel.tile.m), across = ceil_div(p.b.lines, kernel.tile.n);
  dim3 blocks =
      kernel.rows_along_z ? dim3(across, plan.splits, down) : dim3(down * across, plan.splits);
  // Blocks that are placed early bunch up on whichever multiprocessors have room. Only a short
  // kernel gains more than it loses by that.
  cudaError_t error;
  if (plan.cycles < SHORT_CYCLES) {
    error = launch_early(limits, kernel.function, blocks, kernel.threads, 0, stream, p);
  } else {
    kernel.function<<<blocks, kernel.threads, 0, stream>>>(p);
    error = cudaGetLastError();
  }
  if (error) return error;
  QuadOutput to_c = {kernel.product.c, n};
  return launch_sum_splits(limits, partials, to_c, NextKernel::STARTS_EARLY, stream);
}

}  // namespace sgemm_detail
#endif
