// Hopper's way, at its simplest: one thread orders whole tiles from the copy engine, and the tensor
// cores read them straight from shared memory. No thread touches an element of A or B.
#include "hopper.cuh"

constexpr int THREADS = 256;

// The barriers are in here too: with -G, static shared memory would push the stages off alignment.
struct DoubleBuffer {
  Stage stages[2];
  Barrier full[2];
};

static __global__ void HOPPER_BOUNDS(THREADS)
    warpgroups(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
               Gemm g) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  extern __shared__ DoubleBuffer buffer[];
  auto &stages = buffer->stages;
  auto &full = buffer->full;
  int across = ceil_div(g.n, TILE_N), steps = ceil_div(g.k, DEPTH);
  int top = blockIdx.x / across * TILE_M, left = blockIdx.x % across * TILE_N;
  auto fetch = [&](int step) {
    Stage &stage = stages[step % 2];
    full[step % 2].arrive_expecting(sizeof stage);
    load_box(stage.a, a, top, step * DEPTH, full[step % 2]);
    for (int i = 0; i < TILE_N / BOX; i++) {
      load_box(stage.b[i], b, step * DEPTH, left + i * BOX, full[step % 2]);
    }
  };
  if (threadIdx.x == 0) {
    for (Barrier &barrier : full) barrier.init(1);
    fetch(0);
  }

  Sums sums = {};
  for (int step = 0; step < steps; step++) {
    __syncthreads();  // All have left the stage that is filled next.
    if (threadIdx.x == 0 && step + 1 < steps) fetch(step + 1);
    full[step % 2].wait(step / 2);
    multiply(sums, stages[step % 2], threadIdx.x / 128, true);
    wait_for_products(sums);
  }

  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
#pragma unroll
  for (int i = 0; i < TILE_N / 2; i += 2) {
    int row = top + 16 * warp + i % 4 * 4 + lane / 4, col = left + i / 4 * 8 + lane % 4 * 2;
    if (row >= g.m || col >= g.n) continue;
    *(__nv_bfloat162 *)&g.c[(size_t)row * g.n + col] = __floats2bfloat162_rn(sums[i], sums[i + 1]);
  }
#else
  __trap();
#endif
}

cudaError_t gemm_wgmma(Gemm g, EncodeTiled encode, cudaStream_t stream) {
  constexpr int BYTES = sizeof(DoubleBuffer);
  if (cudaError_t error = prepare(warpgroups, BYTES)) return error;
  if (!rows_are_aligned(g)) return gemm_wmma(g, stream);

  CUtensorMap a, b;
  if (!describe(&a, encode, g.a, g.m, g.k, TILE_M) || !describe(&b, encode, g.b, g.k, g.n, DEPTH)) {
    return cudaErrorInvalidValue;
  }
  warpgroups<<<ceil_div(g.m, TILE_M) * ceil_div(g.n, TILE_N), THREADS, BYTES, stream>>>(a, b, g);
  return cudaGetLastError();
}
