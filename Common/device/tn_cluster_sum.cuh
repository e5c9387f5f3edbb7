// Split-K inside a cluster, for tn_gemm_wgmma.cuh. The cluster has a layer of blocks for each
// split. Each block puts its tile of sums in shared memory, and then adds up a share of the tile
// from all layers, in their order. That needs neither scratch nor a second kernel.
//
// The sums leave in quads, of four neighbours in a row of C, through this member of the Output:
//
//   columns(first_col).store(row, sums);
#ifndef DEVICE_TN_CLUSTER_SUM_CUH
#define DEVICE_TN_CLUSTER_SUM_CUH

#include "shared_address.cuh"
#include "split_k.cuh"
#include "tn_gemm.cuh"
#include "warp_roles.cuh"

struct TnLayers {
  static constexpr int MOST_BLOCKS = 8;  // In a cluster.

  int count = 0;            // The problem's splits, or 0 if tiles go straight to the Output.
  bool transposed = false;  // The problem's A and B have changed places, so its tiles are of C^T.
};

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
// A tile of sums in shared memory, whose rows are rows of C.
template <int TILE_M, int TILE_N>
struct TnSharedTile {
  // With these, no two lanes of a store meet in a bank.
  static constexpr int PITCH = TILE_N + 8, TRANSPOSED_PITCH = TILE_M + 4;
  static constexpr int THREADS = 32 * TILE_M / TN_WARP_ROWS;
  static constexpr size_t BYTES = sizeof(float) * PITCH * TRANSPOSED_PITCH;  // Enough for either.

  float *sums;
  TnLayers layers;
  int blocks;  // In a layer: a power of two, with neighbouring ranks.

  __device__ float *at(int row, int col) const {
    return sums + row * (layers.transposed ? TRANSPOSED_PITCH : PITCH) + col;
  }

  // A warp's accumulator.
  __device__ void put(const float (&acc)[TILE_N / 2], int warp) const {
    int lane = threadIdx.x % 32, row = warp * TN_WARP_ROWS + lane / 4, col = lane % 4 * 2;
    if (layers.transposed) {
#pragma unroll
      for (int i = 0; i < TILE_N / 2; i++) {
        *at(col + i / 4 * 8 + i % 2, row + i / 2 % 2 * 8) = acc[i];
      }
    } else {
#pragma unroll
      for (int i = 0; i < TILE_N / 2; i += 2) {
        *(float2 *)at(row + i / 2 % 2 * 8, col + i / 4 * 8) = {acc[i], acc[i + 1]};
      }
    }
  }

  // A thread's share: one quad in each of some rows.
  struct Share {
    int row, col, rows_apart, rows;
  };

  // Of the tile's first `rows` and `cols`.
  __device__ Share share_of(int rows, int cols, int layer) const {
    unsigned in_row = max(ceil_div(cols, 4), 1), at_once = THREADS / in_row;
    int row = threadIdx.x / in_row, col = threadIdx.x % in_row * 4;
    return {row * layers.count + layer, col, int(at_once * layers.count),
            row < at_once && cols ? rows : 0};
  }

  // Calls store(row, sums) for each quad of the share. There are at most LAYERS layers.
  template <int LAYERS, typename Store>
  __device__ void add_layers(Share share, Store store) const {
    constexpr int ROWS = TnLayers::MOST_BLOCKS / LAYERS;  // At a time.
    int rank_in_layer = __clusterRelativeBlockRank() & (blocks - 1);
#pragma unroll 1
    for (int first = share.row; first < share.rows; first += ROWS * share.rows_apart) {
      float4 terms[ROWS][LAYERS];
      for (int r = 0; r < ROWS; r++) {
        int row = min(first + r * share.rows_apart, share.rows - 1);
        for (int l = 0; l < LAYERS; l++) {
          terms[r][l] = l < layers.count
                            ? quad_in_rank(at(row, share.col), rank_in_layer + l * blocks)
                            : float4{};
        }
      }
#pragma unroll
      for (int r = 0; r < ROWS; r++) {
        float total[4] = {};
        for (float4 term : terms[r]) add_quad(total, term);
        if (int row = first + r * share.rows_apart; row < share.rows) store(row, total);
      }
    }
  }

  __device__ static float4 quad_in_rank(const float *own, int rank) {
    float4 quad;
    asm volatile("ld.shared::cluster.v4.f32 {%0, %1, %2, %3}, [%4];"
                 : "=f"(quad.x), "=f"(quad.y), "=f"(quad.z), "=f"(quad.w)
                 : "r"(shared_address_in_block(own, rank)));
    return quad;
  }

  // For all consumers. `size` is that of the tile's part inside the matrix, before any transposing.
  template <typename Output>
  __device__ void finish(TnPlace place, int2 size, const float (&acc)[TILE_N / 2], int warp,
                         const Output &output) const {
    bool has_sums = warp * TN_WARP_ROWS < size.y;
    int2 corner = {place.left, place.top};
    if (layers.transposed) corner = {corner.y, corner.x}, size = {size.y, size.x};
    Share share = share_of(size.y, size.x, place.split);
    auto columns = output.columns(corner.x + share.col);
    // Until here, another warpgroup may have its operands in this memory.
    asm volatile("bar.sync 1, %0;" ::"n"(THREADS) : "memory");
    if (has_sums) put(acc, warp);
    share_with_cluster();
    auto store = [&](int row, const float(&quad)[4]) { columns.store(corner.y + row, quad); };
    if (layers.count <= 2) return add_layers<2>(share, store);
    if (layers.count <= 4) return add_layers<4>(share, store);
    add_layers<8>(share, store);
  }
};
#endif

#endif
