// One job each for CUB's device level, CUB's block level and Thrust. Including only the headers in
// use, not <cub/cub.cuh>, keeps the compile time down.
#define CCCL_DISABLE_NVTX  // So does leaving out their profiler ranges.
#include <thrust/system/cuda/error.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system_error.h>
#include <thrust/transform_reduce.h>

#include <climits>
#include <cub/block/block_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <new>

#include "account.h"
#include "ceil_div.cuh"

// CUB neither allocates nor waits: the caller brings the scratch space.
cudaError_t running_balance(long long *balance, const long long *payments, int n, void *scratch,
                            size_t *scratch_bytes, cudaStream_t stream) {
  return cub::DeviceScan::InclusiveSum(scratch, *scratch_bytes, payments, balance, n, stream);
}

namespace {

struct Minimum {
  __device__ long long operator()(long long a, long long b) const { return a < b ? a : b; }
};

struct Overdraft {
  __host__ __device__ long long operator()(long long balance) const {
    return balance < 0 ? -balance : 0;
  }
};

struct Add {
  __host__ __device__ long long operator()(long long a, long long b) const { return a + b; }
};

}  // namespace

constexpr int THREADS = 256;

// In a kernel of your own, CUB supplies the step in which a block's threads cooperate.
static __global__ void lowest_in_block(long long *lowest, const long long *balance, size_t n) {
  using BlockReduce = cub::BlockReduce<long long, THREADS>;
  __shared__ BlockReduce::TempStorage storage;
  size_t first = (size_t)blockIdx.x * ACCOUNT_PERIOD;
  long long low = LLONG_MAX;
  for (size_t i = first + threadIdx.x; i < first + ACCOUNT_PERIOD && i < n; i += THREADS) {
    low = Minimum()(low, balance[i]);
  }
  low = BlockReduce(storage).Reduce(low, Minimum());
  if (threadIdx.x == 0) lowest[blockIdx.x] = low;  // Only the first thread has the result.
}

cudaError_t lowest_by_period(long long *lowest, const long long *balance, int n,
                             cudaStream_t stream) {
  lowest_in_block<<<ceil_div(n, ACCOUNT_PERIOD), THREADS, 0, stream>>>(lowest, balance, n);
  return cudaGetLastError();
}

// Thrust allocates, waits and throws. The policy tells it that plain pointers are the GPU's, and
// no exception may reach the C caller.
cudaError_t total_overdraft(long long *total, const long long *balance, int n,
                            cudaStream_t stream) {
  try {
    *total = thrust::transform_reduce(thrust::cuda::par.on(stream), balance, balance + n,
                                      Overdraft(), 0LL, Add());
    return cudaSuccess;
  } catch (const thrust::system_error &error) {
    return (cudaError_t)error.code().value();
  } catch (const std::bad_alloc &) {
    return cudaErrorMemoryAllocation;
  } catch (...) {
    return cudaErrorUnknown;
  }
}
