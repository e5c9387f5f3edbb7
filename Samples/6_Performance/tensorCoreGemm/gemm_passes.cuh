// Two passes over memory that may come with a product: one before it that copies operands to
// aligned rows, and one after it that adds up the partial sums of split-K.
#ifndef GEMM_PASSES_CUH
#define GEMM_PASSES_CUH

#include "gemm_epilogue.cuh"

namespace gemm_parts {

constexpr int PASS_THREADS = 256;

// The chunks of each operand's copy; 0 for no copy.
struct Repack {
  size_t a, b;
  size_t bytes() const { return (a + b) * CHUNK * sizeof(uint16_t); }
};

// The copies follow each other, A's first. A thread writes one chunk, from the five words it lies
// in.
static __global__ void __launch_bounds__(PASS_THREADS)
    repack(uint4 *copies, Operand a, Operand b, Repack chunks) {
  size_t index = (size_t)blockIdx.x * PASS_THREADS + threadIdx.x;
  bool in_a = index < chunks.a || chunks.b == 0;
  Operand x = in_a ? a : b;
  size_t chunk = in_a ? index : index - chunks.a;
  unsigned across = ceil_div(x.cols, CHUNK);
  int row = chunk / across, col = (chunk - (size_t)row * across) * CHUNK;
  if (row >= x.rows) return;
  await_and_let_next_start();

  const uint16_t *from = x.at(row, col);
  if (col + CHUNK + 2 > x.cols) {
    copies[index] = load_elements(from, x.cols - col);
    return;
  }
  unsigned words[5], shift = (uintptr_t)from / 2 % 2;
  for (int i = 0; i < 5; i++) words[i] = ((const unsigned *)(from - shift))[i];
  for (int i = 0; i < 4; i++) words[i] = __funnelshift_r(words[i], words[i + 1], 16 * shift);
  copies[index] = {words[0], words[1], words[2], words[3]};
}

// Copies operands to whole chunks, padded with zeros, and points `job` to the copies.
static cudaError_t launch_repack(Job *job, Repack chunks, void *scratch, Queue queue) {
  auto *copies = static_cast<uint4 *>(scratch);
  dim3 blocks(ceil_div(chunks.a + chunks.b, PASS_THREADS));
  cudaError_t error = queue.launch(repack, {blocks, PASS_THREADS}, copies, job->a, job->b, chunks);
  auto point_to = [](const uint4 *copy, Operand &x) {
    x.data = reinterpret_cast<const uint16_t *>(copy);
    x.ld = x.cols = whole_chunks(x.cols);
  };
  if (chunks.a) point_to(copies, job->a);
  if (chunks.b) point_to(copies + chunks.a, job->b);
  return error;
}

constexpr int SPLITS_PER_LANE = 8, MOST_SPLITS = 32 * SPLITS_PER_LANE;

// Four elements of C belong to 32 / `fours_per_warp` lanes, which share the splits. The order of
// the additions depends on nothing but their number.
static __global__ void __launch_bounds__(PASS_THREADS)
    sum_of_splits(const GRID_CONSTANT Job job, int fours_per_warp) {
  size_t warp = ((size_t)blockIdx.x * PASS_THREADS + threadIdx.x) / 32;
  int lane = threadIdx.x % 32, lanes = 32 / fours_per_warp, first = lane / fours_per_warp;
  size_t four = warp * fours_per_warp + lane % fours_per_warp;
  unsigned across = ceil_div(job.n, 4);
  int row = four / across, col = (four - (size_t)row * across) * 4;
  bool inside = row < job.m, stores = inside && first == 0;
  uint16_t *c = job.c + (size_t)row * job.ldc + col;
  if (__all_sync(~0U, !inside)) return;
  await_and_let_next_start();

  int cols = stores ? job.n - col : 0;
  unsigned old[4];
  for (int i = 0; i < 4; i++) old[i] = load_if(job.beta != 0 && i < cols, c + i);
  float4 parts[SPLITS_PER_LANE] = {};
  for (int i = 0; i < SPLITS_PER_LANE; i++) {
    int split = first + i * lanes;
    if (inside && split < job.splits) parts[i] = *(const float4 *)job.partial(split, row, col);
  }
  float sums[4] = {};
  for (float4 part : parts)
    sums[0] += part.x, sums[1] += part.y, sums[2] += part.z, sums[3] += part.w;
  for (int distance = fours_per_warp; distance < 32; distance *= 2) {
    for (float &sum : sums) sum += __shfl_xor_sync(~0U, sum, distance);
  }
  if (cols >= 4 && (uintptr_t)c % 8 == 0) {
    *(uint2 *)c = {updated_pair(job, sums[0], sums[1], old[0] | old[1] << 16, job.bf16),
                   updated_pair(job, sums[2], sums[3], old[2] | old[3] << 16, job.bf16)};
  } else {
    for (int i = 0; i < 4; i++) store_if(i < cols, c + i, updated(job, sums[i], old[i]));
  }
}

static cudaError_t launch_sum_of_splits(const Job &job, Queue queue) {
  int fours_per_warp = 32;
  while (32 / fours_per_warp * SPLITS_PER_LANE < job.splits) fours_per_warp /= 2;
  dim3 blocks(ceil_div((size_t)job.m * ceil_div(job.n, 4), PASS_THREADS / 32 * fours_per_warp));
  return queue.launch(sum_of_splits, {blocks, PASS_THREADS}, job, fours_per_warp);
}

// Of the code that this GPU gets.
static cudaError_t get_compiled_arch(int *arch) {
  cudaFuncAttributes compiled = {};
  cudaError_t error = cudaFuncGetAttributes(&compiled, repack);
  *arch = compiled.ptxVersion;
  return error;
}

}  // namespace gemm_parts

#endif
