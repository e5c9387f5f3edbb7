// Several blocks to a row. Each sums up its part, and all then merge the parts' partials. No block
// ever waits for one that may not be running: see Exchange in softmax_plan.cuh.
#ifndef SOFTMAX_PARTS_CUH
#define SOFTMAX_PARTS_CUH

#include "cooperative_launch.cuh"
#include "mbarrier.cuh"
#include "softmax_launch.cuh"
#include "softmax_team.cuh"
#include "warp_roles.cuh"

namespace row_steps {

constexpr int PORTABLE_CLUSTER_BLOCKS = 8, MOST_CLUSTER_BLOCKS = 16;

// The blocks of a cluster write their partials straight into each other's shared memory.
struct ClusterMailbox {
  Partial partials[MOST_CLUSTER_BLOCKS];
  Mbarrier full;

  __device__ void open(unsigned parts) {
#if SOFTMAX_SM90_CODE
    if (threadIdx.x == 0) {
      full.init(1);
      full.arrive_expecting(parts * sizeof(Partial));
    }
    __syncwarp();
    meet_cluster();
#endif
  }

  // Returns when the partials of all blocks are here.
  __device__ void exchange(Partial own, unsigned part, unsigned parts) {
#if SOFTMAX_SM90_CODE
    if (threadIdx.x < parts) {
      asm volatile(
          "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.f32"
          " [%0], {%2, %3, %4, %5}, [%1];" ::"r"(
              shared_address_in_block(&partials[part], threadIdx.x)),
          "r"(shared_address_in_block(&full, threadIdx.x)), "f"(own.count), "f"(own.center),
          "f"(own.totals.terms), "f"(own.totals.residual)
          : "memory");
    }
    full.wait(0);
#endif
  }
};

// A partial in scratch memory, with a flag that each launch reverses. The flag is the sign of both
// `count` and `terms`, which are never negative. So each half of 8 bytes, which is the most that
// CUDA promises to move at once, shows by itself whether it is new, and no fence is needed.
struct alignas(16) Slot {
  static constexpr unsigned FLAG = 1U << 31;
  unsigned words[4];
  char rest_of_sector[16];  // So that no two slots are stored to the same one.

  __device__ unsigned flag() const { return *(const volatile unsigned *)words & FLAG; }

  __device__ void publish(Partial part, unsigned flag) {
    auto half = [](float flagged, float other, unsigned sign) {
      return (uint64_t)__float_as_uint(other) << 32 | (__float_as_uint(flagged) & ~FLAG) | sign;
    };
    asm volatile("st.volatile.global.v2.u64 [%0], {%1, %2};" ::"l"(words),
                 "l"(half(part.count, part.center, flag)),
                 "l"(half(part.totals.terms, part.totals.residual, flag))
                 : "memory");
  }

  // A scratch that was not zeroed traps instead of hanging the GPU.
  __device__ Partial await(unsigned flag) const {
    uint64_t a, b;
    unsigned tries = 0;
#pragma unroll 1
    do {
      asm volatile("ld.volatile.global.v2.u64 {%0, %1}, [%2];"
                   : "=l"(a), "=l"(b)
                   : "l"(words)
                   : "memory");
      if (++tries == 1 << 24) __trap();
    } while (((a ^ flag) | (b ^ flag)) & FLAG);
    auto low = [](uint64_t half) { return fabsf(__uint_as_float((unsigned)half)); };
    auto high = [](uint64_t half) { return __uint_as_float(half >> 32); };
    return {low(a), high(a), {low(b), high(b)}};
  }
};

// The scratch holds the slots, in the same room for every shape, and then the partials that one
// launch leaves for a second. Between launches, all slots of a row have the same flag. Blocks that
// take several rows alternate between two rows of slots: none can publish for its third row before
// all have read the slots of the first.
constexpr int SLOT_ROWS = 128, ROW_SLOTS = 128;
constexpr size_t SLOT_BYTES = sizeof(Slot[SLOT_ROWS][ROW_SLOTS]);

struct Split {
  Exchange exchange;
  unsigned parts;
};

// One team's place among those of its row. Where rows are split, a block has one team.
template <class Op>
struct Part {
  Split split;
  unsigned row, index = 0, flag = 0;
  unsigned rows_past_slots = 0;  // From the third round on, rows of slots are used again.
  void *scratch;

  __device__ Part(const RowJob &job, Split how, unsigned round = 0)
      : split(how), scratch(job.scratch) {
    row = blockIdx.x * blockDim.y + threadIdx.y;
    if (split.exchange == Exchange::NONE) return;
    if (split.exchange == Exchange::CLUSTER) mailbox().open(split.parts);
    // A second launch goes backwards, so that it starts with what the first has left in L2.
    unsigned block = blockIdx.x;
    if (split.exchange == Exchange::SECOND_LAUNCH) block = gridDim.x - 1 - block;
    row = block / split.parts, index = block % split.parts;
    unsigned rows_at_once = gridDim.x / split.parts;
    rows_past_slots = round / 2 * 2 * rows_at_once;
    row += round * rows_at_once;
  }

  // After wait_for_previous_kernel(), and before the block's reductions.
  __device__ void read_flag() {
    if (split.exchange == Exchange::SLOTS) flag = slots()[index].flag();
  }

  // Turns the block's partial into that of the row, in a cluster or through slots.
  __device__ Partial share(Partial own, Team<Op> &team, float cols) const {
    Partial other = empty_partial<Op>();
    if (split.exchange == Exchange::CLUSTER) {
      mailbox().exchange(own, index, split.parts);
      unsigned sender = threadIdx.x % MOST_CLUSTER_BLOCKS;
      if (sender < split.parts) other = mailbox().partials[sender];
      return merge_in_warp<Op, MOST_CLUSTER_BLOCKS>(other, mailbox().partials[0], cols);
    }
    // The slots beyond the last part get the new flag too.
    unsigned slot = index + threadIdx.x * split.parts;
    if (slot < ROW_SLOTS) slots()[slot].publish(own, flag ^ Slot::FLAG);
    if (threadIdx.x < split.parts) other = slots()[threadIdx.x].await(flag ^ Slot::FLAG);
    return team.merge(other, cols);
  }

  // The row's scaling, for values that were shifted by the center of `own`.
  __device__ Scaling scaling(Partial own, Team<Op> &team, const RowJob &job) const {
    if (split.exchange == Exchange::NONE) return Op::scaling(own, job.epsilon);
    Partial whole = share(own, team, job.cols);
    return Op::rescale(Op::scaling(whole, job.epsilon), own.center - whole.center);
  }

  // This row's partials between two launches.
  __device__ Partial *in_scratch() const {
    return (Partial *)((char *)scratch + SLOT_BYTES) + (size_t)row * split.parts;
  }

 private:
  __device__ Slot *slots() const { return (Slot *)scratch + (row - rows_past_slots) * ROW_SLOTS; }

  static __device__ ClusterMailbox &mailbox() {
    __shared__ ClusterMailbox of_block;
    return of_block;
  }
};

// Launches a kernel whose first arguments are the job and a Split. Returns cudaErrorNotSupported if
// this GPU, or this share of it, cannot run all the blocks at once that must.
template <class... Arguments>
cudaError_t launch_in_parts(void (*kernel)(RowJob, Split, Arguments...), const Call &call,
                            Plan plan, size_t shared_bytes, Arguments... arguments) {
  Split split = {plan.exchange, (unsigned)plan.parts};
  unsigned rows_at_once = ceil_div((unsigned)call.job.rows, plan.rounds);
  unsigned blocks = ceil_div(rows_at_once, plan.rows_per_block) * split.parts;
  Launch launch(call, blocks, dim3(plan.threads, plan.rows_per_block), shared_bytes);
  if (split.exchange == Exchange::FIRST_LAUNCH) {
    if (cudaError_t error = launch(kernel, call.job, split, arguments...)) return error;
    split.exchange = Exchange::SECOND_LAUNCH;
  } else if (split.exchange == Exchange::SLOTS) {
    if (cudaError_t error = make_cooperative(&launch.config, kernel)) return error;
  } else if (split.exchange == Exchange::CLUSTER) {
    launch.add(cudaLaunchAttributeClusterDimension).clusterDim = {split.parts, 1, 1};
    if (split.parts > PORTABLE_CLUSTER_BLOCKS) {
      int clusters = 0;
      if (cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1) ||
          cudaOccupancyMaxActiveClusters(&clusters, kernel, &launch.config)) {
        cudaGetLastError();  // That too is a no.
      }
      if (clusters == 0) return cudaErrorNotSupported;
    }
  }
  return launch(kernel, call.job, split, arguments...);
}

}  // namespace row_steps

#endif
