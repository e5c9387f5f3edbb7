// Hopper's parts, a few lines of PTX each: barriers that count bytes (mbarrier), the copy engine
// (TMA), and the product of a warpgroup, which is four warps (wgmma).
#ifndef HOPPER_CUH
#define HOPPER_CUH

#include "gemm.h"

// No attribute tells sm_90a code from sm_90 code, so the kernels tell through their launch bounds.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define HOPPER_BOUNDS(threads) __launch_bounds__(threads, 1)
#else
#define HOPPER_BOUNDS(threads) __launch_bounds__(1)
#endif

// Grants a kernel its shared memory, or finds that this GPU has only its trap.
template <class Kernel>
cudaError_t prepare(Kernel kernel, int shared_bytes) {
  cudaFuncAttributes compiled;
  if (cudaError_t error = cudaFuncGetAttributes(&compiled, kernel)) return error;
  if (compiled.maxThreadsPerBlock == 1) return cudaErrorNotSupported;
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
}

// TMA moves boxes whose rows are 128 bytes. In shared memory, the 16-byte piece x of row y lies at
// x ^ y % 8, which spreads columns over the banks. wgmma reads the same layout.
constexpr int BOX = 64;

// Tells TMA of a matrix. Beyond the edges it reads zeros and writes nothing.
inline bool describe(CUtensorMap *map, EncodeTiled encode, const bf16 *matrix, int rows, int cols,
                     unsigned box_rows) {
  cuuint64_t sizes[] = {(cuuint64_t)cols, (cuuint64_t)rows}, pitch = cols * sizeof(bf16);
  cuuint32_t box[] = {BOX, box_rows}, steps[] = {1, 1};
  return encode(map, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2, (void *)matrix, sizes, &pitch, box, steps,
                CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS;
}

// A block computes 128 x 256 of C, 64 rows to a warpgroup, in steps of 64 along k.
constexpr int TILE_M = 128, TILE_N = 256, DEPTH = BOX;

struct alignas(1024) Stage {
  bf16 a[TILE_M][DEPTH], b[TILE_N / BOX][DEPTH][BOX];
};

__device__ inline unsigned shared_address(const void *p) { return __cvta_generic_to_shared(p); }

// A phase of a barrier ends when all its arrivals, and all the bytes that they announced, are in.
struct Barrier {
  uint64_t state;

  __device__ void init(int arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(arrivals));
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }
  __device__ void arrive_expecting(int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(this)),
                 "r"(bytes)
                 : "memory");
  }
  // Arrives at this barrier's twin in a block of the cluster.
  __device__ void arrive_in(unsigned block) {
    asm volatile(
        "{ .reg .b32 twin; mapa.shared::cluster.u32 twin, %0, %1;"
        "mbarrier.arrive.shared::cluster.b64 _, [twin]; }" ::"r"(shared_address(this)),
        "r"(block)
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

// Starts to load the box at (row, col). Its bytes count towards `barrier`.
__device__ inline void load_box(void *to, const CUtensorMap &map, int row, int col,
                                Barrier &barrier) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
      "[%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(to)),
      "l"(&map), "r"(col), "r"(row), "r"(shared_address(&barrier))
      : "memory");
}

// The same, to the same place and barrier in each of the cluster's `blocks`.
__device__ inline void multicast_box(void *to, const CUtensorMap &map, int row, int col,
                                     Barrier &barrier, int blocks) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
      ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(shared_address(to)),
      "l"(&map), "r"(col), "r"(row), "r"(shared_address(&barrier)),
      "h"((uint16_t)((1 << blocks) - 1))
      : "memory");
}

__device__ inline void store_box(const CUtensorMap &map, int row, int col, const void *from) {
  asm volatile(
      "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
      "cp.async.bulk.commit_group;" ::"l"(&map),
      "r"(col), "r"(row), "r"(shared_address(from))
      : "memory");
}

// Waits until at most PENDING of this thread's stores have yet to read their box.
template <int PENDING>
__device__ void wait_for_stores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(PENDING) : "memory");
}

// How wgmma finds an operand: its address, the bytes from one box to the next and from 8 rows to
// the next 8 (all in units of 16), and the 128-byte swizzle.
__device__ inline uint64_t descriptor(const void *start) {
  constexpr uint64_t NEXT_BOX = sizeof(Stage::b[0]) / 16, NEXT_ROWS = 1024 / 16, SWIZZLE = 1;
  return shared_address(start) % (1 << 18) / 16 | NEXT_BOX << 16 | NEXT_ROWS << 32 | SWIZZLE << 62;
}

// A thread's share of 64 x 256 sums. Each warp has 16 rows; of every 8 columns, a lane holds two
// neighbours in row lane / 4, and then the two 8 rows below.
using Sums = float[TILE_N / 2];

#define SUMS_4(i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16(i + 16), SUMS_16(i + 32), SUMS_16(i + 48)

// Starts d = a (64 x 16) b (16 x 256), plus d if `add`. The last 1 says that b's rows run along n.
__device__ inline void wgmma(Sums &d, uint64_t a, uint64_t b, bool add) {
  asm volatile(
      "{ .reg .pred add; setp.ne.b32 add, %130, 0;"
      "wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16 {"
      "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, "
      "%19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, "
      "%36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, "
      "%53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, %64, %65, %66, %67, %68, %69, "
      "%70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82, %83, %84, %85, %86, "
      "%87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98, %99, %100, %101, %102, "
      "%103, %104, %105, %106, %107, %108, %109, %110, %111, %112, %113, %114, %115, %116, "
      "%117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
      "}, %128, %129, add, 1, 1, 0, 1; }"
      : SUMS_64(0), SUMS_64(64)
      : "l"(a), "l"(b), "r"((int)add));
}

// Starts a warpgroup's product over one stage.
__device__ inline void multiply(Sums &d, const Stage &stage, int warpgroup, bool add) {
  uint64_t a = descriptor(stage.a[64 * warpgroup]), b = descriptor(stage.b);
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
  for (int k = 0; k < DEPTH; k += 16) wgmma(d, a + k / 8, b + k * BOX / 8, add || k > 0);
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Naming the sums keeps the compiler from reading them any earlier.
__device__ inline void wait_for_products(Sums &d) {
  asm volatile("wgmma.wait_group.sync.aligned 0;" : SUMS_64(0), SUMS_64(64)::"memory");
}

#endif
