// The kernel for a matrix times a few vectors, and for tiny products. Tensor cores have too little
// to do there to repay a trip through shared memory, so threads load elements straight into
// registers, at any alignment, and make dot products of them.
#ifndef GEMM_DOTS_CUH
#define GEMM_DOTS_CUH

#include "gemm_epilogue.cuh"
#include "strided.cuh"

namespace gemm_parts {

constexpr int DOTS_THREADS = 256, DOTS_BLOCKS_PER_SM = 4, DOTS_ELEMENTS[] = {1, 2, 8};

// A thread computes `elements` of C, side by side along m or along n, and `k_threads`, a power of
// two, share their terms.
struct Dots {
  bool along_m;
  int elements, k_threads;

  // How many terms a thread loads at a time.
  __host__ __device__ static constexpr int unroll(int elements) { return 16 / elements; }
  Tile tile() const {
    int vectors = DOTS_THREADS / k_threads, k = k_threads * unroll(elements);
    return along_m ? Tile{elements, vectors, k} : Tile{vectors, elements, k};
  }
};

// The rows of op(A) or the columns of op(B), and the elements of C that belong to them.
struct Vectors {
  const uint16_t *data;
  int count;
  unsigned stride, k_stride;  // From one vector to the next, and along one.
  unsigned c_stride;

  Vectors(const Operand &x, int count, int c_stride)
      : data(x.data),
        count(count),
        stride(x.k_major ? x.ld : 1),
        k_stride(x.k_major ? 1 : x.ld),
        c_stride(c_stride) {}

  // Those past the end repeat the last, and go unused.
  __device__ const uint16_t *start(int index) const {
    const uint16_t *first = advanced(data, min(index, count - 1), stride);
    asm volatile("" : "+l"(first));  // Here, and not after the wait for the earlier kernel.
    return first;
  }
};

template <bool BF16, int UNROLL, int ELEMENTS>
static __device__ void add_terms(float (&sums)[ELEMENTS], const unsigned (&few)[UNROLL][ELEMENTS],
                                 const unsigned (&many)[UNROLL]) {
#pragma unroll
  for (int u = 0; u < UNROLL; u++) {
    for (int i = 0; i < ELEMENTS; i++)
      sums[i] += to_float(few[u][i], BF16) * to_float(many[u], BF16);
  }
}

// A thread multiplies one of `many` by ELEMENTS of `few`. The block's x runs the way that `many`
// lies in memory, along k or across the vectors, and its y the other way.
template <int ELEMENTS>
static __global__ void __launch_bounds__(DOTS_THREADS, DOTS_BLOCKS_PER_SM)
    dots(const GRID_CONSTANT Job job, Vectors few, Vectors many, bool along_m, bool along_k) {
  constexpr int UNROLL = Dots::unroll(ELEMENTS);
  unsigned k_threads = along_k ? blockDim.x : blockDim.y,
           k_thread = along_k ? threadIdx.x : threadIdx.y;
  unsigned vectors = along_k ? blockDim.y : blockDim.x,
           vector = along_k ? threadIdx.y : threadIdx.x;
  int first = blockIdx.z * ELEMENTS, own = blockIdx.x * vectors + vector, split = blockIdx.y;
  const uint16_t *from_many = many.start(own), *from_few[ELEMENTS];
  for (int i = 0; i < ELEMENTS; i++) from_few[i] = few.start(first + i);
  // The first thread along k stores the elements that lie inside C.
  int stores = k_thread == 0 && own < many.count ? few.count - first : 0;
  uint16_t *c = job.c + (size_t)first * few.c_stride + (size_t)own * many.c_stride;
  unsigned old[ELEMENTS] = {};
  float sums[ELEMENTS] = {};
  unsigned begin = split * job.split_k, end = begin + job.terms(split);
#pragma unroll 1
  for (unsigned start = begin; start < end; start += UNROLL * k_threads) {
    if (start == begin) {
      await_and_let_next_start();  // In the loop, so that it stays after the arithmetic above.
      int reads = job.beta != 0 && !job.partials ? stores : 0;
      for (int i = 0; i < ELEMENTS; i++) old[i] = load_if(i < reads, advanced(c, i, few.c_stride));
    }
    unsigned of_few[UNROLL][ELEMENTS], of_many[UNROLL];
#pragma unroll
    for (int u = 0; u < UNROLL; u++) {
      unsigned k = start + k_thread + u * k_threads;
      of_many[u] = load_if(k < end, advanced(from_many, k, many.k_stride));
      for (int i = 0; i < ELEMENTS; i++)
        of_few[u][i] = load_if(k < end, advanced(from_few[i], k, few.k_stride));
    }
    job.bf16 ? add_terms<true>(sums, of_few, of_many) : add_terms<false>(sums, of_few, of_many);
  }

  // The threads along k add up their sums: within a warp by shuffles, and then in shared memory.
  // These are the bits of a lane's number that tell them apart.
  unsigned k_lane_bits = (along_k ? k_threads - 1 : ~(vectors - 1)) % 32;
#pragma unroll
  for (int bit = 1; bit < 32; bit *= 2) {
    if (!(k_lane_bits & bit)) continue;
    for (float &sum : sums) sum += __shfl_xor_sync(~0U, sum, bit);
  }
  if (int warps = k_threads >> __popc(k_lane_bits); warps > 1) {
    __shared__ float of_warps[ELEMENTS][DOTS_THREADS];
    if (!((threadIdx.y * blockDim.x + threadIdx.x) & k_lane_bits)) {
      for (int i = 0; i < ELEMENTS; i++)
        of_warps[i][(k_thread >> __popc(k_lane_bits)) * vectors + vector] = sums[i];
    }
    __syncthreads();
    if (stores <= 0) return;
#pragma unroll
    for (int warp = 1; warp < DOTS_THREADS / 32; warp++) {
      for (int i = 0; i < ELEMENTS; i++)
        sums[i] += warp < warps ? of_warps[i][warp * vectors + vector] : 0;
    }
  }
  if (!job.partials) {
    for (int i = 0; i < ELEMENTS; i++)
      store_if(i < stores, advanced(c, i, few.c_stride), updated(job, sums[i], old[i]));
    return;
  }
#pragma unroll
  for (int i = 0; i < ELEMENTS; i++) {
    if (i >= stores) return;
    int row = along_m ? first + i : own, col = along_m ? own : first + i;
    float *to = job.partial(split, row, col);
    *to = sums[i];
    for (int pad = 1; pad < 4; pad++)
      store_if(col == job.n - 1 && col % 4 + pad < 4, to + pad, 0.0F);  // They are read in fours.
  }
}

static cudaError_t launch_dots(const Job &job, Dots shape, Queue queue) {
  Vectors a(job.a, job.m, job.ldc), b(job.b, job.n, 1);
  Vectors few = shape.along_m ? a : b, many = shape.along_m ? b : a;
  bool along_k = (shape.along_m ? job.b : job.a).k_major;
  int vectors = DOTS_THREADS / shape.k_threads;
  dim3 threads = along_k ? dim3(shape.k_threads, vectors) : dim3(vectors, shape.k_threads);
  dim3 blocks(ceil_div(many.count, vectors), job.splits, ceil_div(few.count, shape.elements));
  auto kernel = shape.elements == 1 ? dots<1> : shape.elements == 2 ? dots<2> : dots<8>;
  return queue.launch(kernel, {blocks, threads}, job, few, many, shape.along_m, along_k);
}

}  // namespace gemm_parts

#endif
