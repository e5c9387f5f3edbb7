// Takes data from host memory to host memory through a kernel: by copies, and in place.
#include <math.h>

#include "ladder.h"
#include "pick.h"
#include "sample.h"

typedef struct {
  float *host;    // Pinned host memory.
  float *mapped;  // The same memory, as the GPU addresses it.
  float *d_copy;  // GPU memory of the same size.
} Buffer;

static Buffer buffer_around(float *host, size_t n) {
  Buffer buffer = {.host = host, .d_copy = device_alloc(n, sizeof *host)};
  CHECK(cudaHostGetDevicePointer((void **)&buffer.mapped, host, 0));
  return buffer;
}

static cudaError_t pick_by_copies(Buffer out, Buffer in, size_t n, size_t count, size_t stride) {
  CHECK(cudaMemcpyAsync(in.d_copy, in.host, n * sizeof(float), cudaMemcpyHostToDevice, NULL));
  CHECK(pick(out.d_copy, in.d_copy, count, stride, NULL));
  return cudaMemcpyAsync(out.host, out.d_copy, count * sizeof(float), cudaMemcpyDeviceToHost, NULL);
}

static void compare(const char *title, Buffer out, Buffer in, size_t n, size_t stride) {
  size_t count = (n + stride - 1) / stride, bytes = count * sizeof(float);
  float *expected = host_alloc(count, sizeof *expected);
  for (size_t i = 0; i < count; i++) expected[i] = fabsf(in.host[i * stride]);

  Ladder *ladder = ladder_begin(title, bytes_moved(2.0 * (double)bytes), NULL);  // Useful bytes.
  ladder_output(ladder, out.mapped, bytes);
  ladder_output(ladder, out.d_copy, bytes);
  while (ladder_next(ladder)) {
    RUNG(ladder, "copy in, run, copy out", pick_by_copies(out, in, n, count, stride));
    RUNG(ladder, "zero copy", pick(out.mapped, in.mapped, count, stride, NULL));
    // The ladder has waited for the GPU. With no copy to wait for, that is up to the program.
    if (ladder_wants_check(ladder)) expect_equal(ladder_rung(ladder), out.host, expected, count);
  }
}

int main(int argc, char **argv) {
  size_t n = 2000003;
  sample_begin(argc, argv, (Option[]){benchmark_size_option("n", &n, 1 << 26, "elements"), {0}});
  if (!gpu_attribute(cudaDevAttrCanMapHostMemory) ||
      !gpu_attribute(cudaDevAttrHostRegisterSupported)) {
    sample_waive("this GPU cannot register and map host memory");
  }
  while (too_big_for_gpu(2.0 * sizeof(float) * (double)n)) n /= 2;

  // There are two ways to mapped memory: pin an allocation that exists, or ask for a new one.
  float *input = random_floats(n, -1, 1), *output;
  CHECK(cudaHostRegister(input, n * sizeof *input, cudaHostRegisterMapped));
  CHECK(cudaHostAlloc((void **)&output, n * sizeof *output, cudaHostAllocMapped));
  Buffer in = buffer_around(input, n), out = buffer_around(output, n);

  compare("every element", out, in, n, 1);
  compare("one element in 256", out, in, n, 256);

  CHECK(cudaHostUnregister(input));
  CHECK(cudaFreeHost(output));
  return sample_end();
}
