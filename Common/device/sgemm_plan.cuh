// The cost model: how long a kernel would take over a product, with k split in a given way.
//
// A multiprocessor runs its blocks in waves. A wave of many blocks takes the sum of their work; one
// of few waits instead, step after step, for loads and dependent instructions. The estimate blends
// the two. Its constants are cycles, fitted to an H200's times and used for every GPU.
#ifndef DEVICE_SGEMM_PLAN_CUH
#define DEVICE_SGEMM_PLAN_CUH

#include <algorithm>
#include <climits>
#include <cmath>

#include "ceil_div.cuh"
#include "gpu_limits.h"
#include "sgemm_product.cuh"

namespace sgemm_detail {

struct Cost {
  float block;    // A block's work before and after its loop over k.
  float step;     // Its work for one step of that loop.
  float latency;  // How long a step takes with nothing else to run.
};

// The kernel that adds up the splits, and each number that it reads.
constexpr float SPLIT_CYCLES = 2060, PARTIAL_CYCLES = 0.36F;
// Each element of the old C that a thread reads.
constexpr float BETA_CYCLES = 80;
// Each further cache line that a warp of the matrix-vector kernel touches at once.
constexpr float A_LINE_CYCLES = 0.086F, B_LINE_CYCLES = 0.73F, C_LINE_CYCLES = 0.41F;
// Each sector that its block fetches for a strided vector.
constexpr float SECTOR_CYCLES = 0.094F;
// Each bank conflict of such a load in L1.
constexpr float CONFLICT_CYCLES = 0.31F;
// Below this, the launch is much of a call's time.
constexpr float SHORT_CYCLES = 7000;

struct Tile {
  int m, n, k;  // What a block does in one step.
};

// A kernel with its block, and the product as that kernel is to see it.
struct Kernel {
  void (*function)(Product);
  Product product;
  dim3 threads;
  Tile tile;
  int blocks_per_sm, shared_bytes;
  Cost cost;
  bool rows_along_z = false;  // The grid is columns x splits x rows, and not tiles x splits.
};

struct Plan {
  Kernel kernel;
  int splits = 1, k_per_split = 0;
  float cycles = INFINITY;
};

inline float wave_cycles(float work, float latency) {
  return std::sqrt(work * work + latency * latency);
}

struct Planner {
  GpuLimits limits;
  int most_splits;
  Plan best = {};

  // Tries a kernel unsplit, and with as many splits as give each multiprocessor 1, 2, 3... blocks.
  void consider(const Kernel &kernel) {
    const Product &p = kernel.product;
    int sms = limits.multiprocessors, threads = kernel.threads.x * kernel.threads.y;
    int reserved_bytes = limits.arch >= 80 ? 1024 : 0;  // Of shared memory, for each block.
    int resident = std::min(kernel.blocks_per_sm, limits.shared_bytes_per_multiprocessor /
                                                      (kernel.shared_bytes + reserved_bytes));
    long long tiles =
        (long long)ceil_div(p.a.lines, kernel.tile.m) * ceil_div(p.b.lines, kernel.tile.n);
    constexpr int LEAST_THREADS = 256;  // Fewer cannot keep a multiprocessor busy.
    if (resident * threads < LEAST_THREADS || tiles > INT_MAX - sms) return;

    int all_steps = std::max(ceil_div(p.k, kernel.tile.k), 1);
    int elements = std::min(kernel.tile.m, p.a.lines) * std::min(kernel.tile.n, p.b.lines);
    float beta_cycles = p.c.beta == 0 ? 0 : BETA_CYCLES * elements / threads;
    // No split beats an even share of the work. Stopping there saves the host most of the search.
    float least = (float)tiles / sms * (kernel.cost.block + all_steps * kernel.cost.step);
    int most = std::min(most_splits, all_steps), tried = 0;
    for (int fill : {0, 1, 2, 3, 4, 5, 6, 8, 12}) {
      if (tried == most || least + (tried ? SPLIT_CYCLES : 0) >= best.cycles) return;
      int wanted = std::clamp(fill * sms / (int)tiles, 1, most);
      if (wanted == tried) continue;
      tried = wanted;
      int steps = ceil_div(all_steps, wanted), splits = ceil_div(all_steps, steps);
      int blocks = ceil_div((int)tiles * splits, sms);  // On the busiest multiprocessor.
      float work = kernel.cost.block + steps * kernel.cost.step;
      float latency = steps * kernel.cost.latency + (splits > 1 ? 0 : beta_cycles);
      int full_waves = (blocks - 1) / resident;
      float cycles = full_waves * wave_cycles(resident * work, latency) +
                     wave_cycles((blocks - full_waves * resident) * work, latency);
      if (splits > 1) {
        cycles += SPLIT_CYCLES + PARTIAL_CYCLES * splits * p.a.lines * p.b.lines / sms;
      }
      if (cycles < best.cycles) best = {kernel, splits, steps * kernel.tile.k, cycles};
    }
  }
};

}  // namespace sgemm_detail
#endif
