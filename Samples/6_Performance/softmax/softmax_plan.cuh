// What the launcher finds out about a call, and what it decides.
#ifndef SOFTMAX_PLAN_CUH
#define SOFTMAX_PLAN_CUH

#include "ceil_div.cuh"
#include "gpu_limits.h"
#include "softmax.h"

namespace row_steps {

constexpr int MAX_THREADS = 1024;

struct Alignment {
  bool all;             // Every row of every array starts on a multiple of 16 bytes.
  bool in_as_out;       // `in` and `out` are equally far past such a multiple.
  bool weights_as_out;  // So are the weights and every row of `out`.
};

struct Call {
  RowJob job;
  Alignment alignment;
  GpuLimits limits;
  bool sm90;  // The GPU and the build have clusters and programmatic dependent launch.
  cudaStream_t stream;
};

enum class Kernel { FEW_SCALARS, MORE_SCALARS, SHORT_ROWS, FEW_VECTORS, MORE_VECTORS, LONG_ROWS };

// How the blocks of a row exchange their partials.
enum class Exchange {
  NONE,          // One team has the whole row.
  CLUSTER,       // Through each other's shared memory. The blocks of a cluster run at once.
  SLOTS,         // Through scratch memory. All blocks of a cooperative launch run at once.
  FIRST_LAUNCH,  // One launch leaves the partials in scratch memory,
  SECOND_LAUNCH  // and another reads the row again.
};

struct Plan {
  Kernel kernel;
  int threads;  // Of a team: a power of two up to 32, or a multiple of 32.
  int rows_per_block = 1;
  int parts = 1;  // The blocks that share a row.
  Exchange exchange = Exchange::NONE;
  int rounds = 1;  // With slots: the rows that a block takes a part of, one after another.
};

inline int element_bytes(const RowJob &job) { return job.is_bf16 ? 2 : 4; }
inline int vectors_in_row(const RowJob &job) { return job.cols / (16 / element_bytes(job)); }

// In whole cache lines.
inline int vectors_in_part(const RowJob &job, int parts) {
  return ceil_div(ceil_div(vectors_in_row(job), parts), 8) * 8;
}

}  // namespace row_steps

#endif
