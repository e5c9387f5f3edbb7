// Hopper's parts, a few lines of PTX each: barriers that count bytes (mbarrier), the copy engine
// (TMA), and the product of a warpgroup, which is four warps (wgmma).
#ifndef HOPPER_CUH
#define HOPPER_CUH

#include "softmax.cuh"

// No attribute tells sm_90a code from sm_90 code, so a kernel tells through its launch bounds.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define HOPPER_BOUNDS(threads) __launch_bounds__(threads, 1)
#else
#define HOPPER_BOUNDS(threads) __launch_bounds__(1)
#endif

// TMA moves boxes whose rows are 128 bytes, so a tile is a left and a right half. In shared memory,
// the 16-byte piece x of row y lies at x ^ y % 8, which spreads columns over the banks.
constexpr int TILE = 128, BOX = 64;

struct alignas(1024) Tile {
  bf16 halves[2][TILE][BOX];

  __device__ bf16 *at(int y, int x) { return &halves[x / BOX][y][x % BOX ^ y % 8 * 8]; }
};

// Tells TMA of an array. Past the end of a head it reads zeros and writes nothing.
inline bool describe(CUtensorMap *map, EncodeTiled encode, const bf16 *array, Attention a,
                     unsigned box_rows) {
  cuuint64_t sizes[] = {HEAD_SIZE, (cuuint64_t)a.length, (cuuint64_t)a.heads};
  cuuint64_t pitches[] = {HEAD_SIZE * sizeof(bf16), HEAD_SIZE * sizeof(bf16) * a.length};
  cuuint32_t box[] = {BOX, box_rows, 1}, steps[] = {1, 1, 1};
  return encode(map, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 3, (void *)array, sizes, pitches, box, steps,
                CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS;
}

// A phase of a barrier ends when all its arrivals, and all the bytes that they announced, are in.
struct Barrier {
  uint64_t state;

  __device__ void init(int arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(arrivals));
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }
  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
  }
  __device__ void arrive_expecting(int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(this)),
                 "r"(bytes)
                 : "memory");
  }
  // Waits for the end of a phase. They count from 0, and phase -1 has ended from the start.
  // A miscounted barrier traps instead of hanging the GPU.
  __device__ void wait(unsigned phase) {
#pragma unroll 1
    for (unsigned ended, tries = 0; tries < 1 << 24; tries++) {
      asm volatile(
          "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
          : "=r"(ended)
          : "r"(shared_address(this)), "r"(phase % 2)
          : "memory");
      if (ended) return;
    }
    __trap();
  }
};

// Starts to load the tile that begins at `row`. Its arrival ends a phase of `barrier`.
__device__ inline void load_tile(Tile &tile, const CUtensorMap &map, int head, int row,
                                 Barrier &barrier) {
  barrier.arrive_expecting(sizeof tile);
  for (int i = 0; i < 2; i++) {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
        "[%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared_address(tile.halves[i])),
        "l"(&map), "r"(i * BOX), "r"(row), "r"(head), "r"(shared_address(&barrier))
        : "memory");
  }
}

// Waits until this thread's stores have read their boxes.
__device__ inline void wait_for_stores() {
  asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
}

// A warp puts its 16 rows in `tile` from row y on, and leaves them to the copy engine.
__device__ inline void store_rows(const CUtensorMap &map, int head, int row, Tile &tile, int y,
                                  const unsigned (&pairs)[HEAD_SIZE / 4]) {
  int lane = threadIdx.x % 32;
  wait_for_stores();
  __syncwarp();
#pragma unroll
  for (int x = 0; x < HEAD_SIZE; x += 16) {
    const unsigned *r = &pairs[x / 4];
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                     shared_address(tile.at(y + lane % 16, x + lane / 16 * 8))),
                 "r"(r[0]), "r"(r[1]), "r"(r[2]), "r"(r[3])
                 : "memory");
  }
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");  // Shows these writes to TMA.
  __syncwarp();
  for (int i = 0; i < 2 && lane == 0; i++) {
    asm volatile(
        "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];"
        "cp.async.bulk.commit_group;" ::"l"(&map),
        "r"(i * BOX), "r"(row), "r"(head), "r"(shared_address(tile.halves[i][y]))
        : "memory");
  }
}

#define SUMS_4(i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS SUMS_16(0), SUMS_16(16), SUMS_16(32), SUMS_16(48)

// Starts d = a b, plus d if `add`. A warpgroup's a (64 x 128) is in registers. b (128 x 128) is the
// tile, as for V, or its transpose, as for K.
template <bool TRANSPOSE>
__device__ void multiply(float (&d)[64], const unsigned (&a)[32], const Tile &tile, bool add) {
  // How wgmma finds b: its address, the bytes from one half to the next and from 8 rows to the next
  // 8 (all in units of 16), and the 128-byte swizzle.
  constexpr uint64_t NEXT_HALF = sizeof tile / 2 / 16, NEXT_ROWS = 1024 / 16, SWIZZLE = 1;
  uint64_t b =
      shared_address(&tile) % (1 << 18) / 16 | NEXT_HALF << 16 | NEXT_ROWS << 32 | SWIZZLE << 62;
  asm volatile("wgmma.fence.sync.aligned;" : SUMS::"memory");
#pragma unroll
  for (int k = 0; k < 128; k += 16) {
    asm volatile(
        "{ .reg .pred add; setp.ne.b32 add, %69, 0;"
        "wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 {"
        "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, "
        "%19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, "
        "%36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, "
        "%53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
        "}, {%64, %65, %66, %67}, %68, add, 1, 1, %70; }"
        : SUMS
        : "r"(a[k / 4]), "r"(a[k / 4 + 1]), "r"(a[k / 4 + 2]), "r"(a[k / 4 + 3]),
          "l"(b + (TRANSPOSE ? k / BOX * NEXT_HALF + k % BOX / 8 : k / 8 * NEXT_ROWS)),
          "r"((int)(add || k > 0)), "n"((int)!TRANSPOSE));
  }
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Waits until at most PENDING products are running. Naming the sums keeps the compiler from
// reading them any earlier.
template <int PENDING>
__device__ void wait_for_products(float (&d)[64]) {
  asm volatile("wgmma.wait_group.sync.aligned %64;" : SUMS : "n"(PENDING) : "memory");
}

#endif
