// Makes each kind of CUDA error on purpose, and checks that it is reported as it should be.
#include "look_up.h"
#include "sample.h"

enum { N = 1009, THREADS = 256 };

// Prints what a call returned, which must be one of two codes.
static void show_either(const char *what, cudaError_t got, cudaError_t one, cudaError_t other) {
  printf("  %-32s %s\n", what, cudaGetErrorName(got));
  expect_true(got == one || got == other, "%s should give %s", what, cudaGetErrorName(one));
}

static void show(const char *what, cudaError_t got, cudaError_t want) {
  show_either(what, got, want, want);
}

static void section(const char *title) {
  phase(title);
  printf("\n%s\n", title);
}

int main(int argc, char **argv) {
  sample_begin(argc, argv, NULL);
  float *table = random_floats(N, -1, 1), expected[N];
  size_t indices[N];
  for (size_t i = 0; i < N; i++) {
    indices[i] = random_below(N);
    expected[i] = table[indices[i]];
  }
  float *d_table = UPLOAD(table, N), *d_out = device_alloc(N, sizeof *d_out);
  size_t *d_indices = UPLOAD(indices, N);

  section("A call that fails says so at once, and the error is kept until it is fetched");
  void *d_more;
  show("cudaMalloc of a petabyte", cudaMalloc(&d_more, 1ULL << 50), cudaErrorMemoryAllocation);
  show("cudaPeekAtLastError", cudaPeekAtLastError(), cudaErrorMemoryAllocation);
  show("cudaGetLastError", cudaGetLastError(), cudaErrorMemoryAllocation);
  show("cudaGetLastError again", cudaGetLastError(), cudaSuccess);

  section("A launch that is refused shows only in the last error");
  unsigned too_many = (unsigned)gpu_attribute(cudaDevAttrMaxThreadsPerBlock) + 1;
  // CUDA's versions differ in the code that they give for this.
  show_either("launch with too large a block",
              look_up(d_out, d_table, N, d_indices, N, too_many, NULL),
              cudaErrorInvalidConfiguration, cudaErrorInvalidValue);
  show("cudaDeviceSynchronize", cudaDeviceSynchronize(), cudaSuccess);

  section("Neither error has done harm");
  show("a proper launch", look_up(d_out, d_table, N, d_indices, N, THREADS, NULL), cudaSuccess);
  float *out = DOWNLOAD(d_out, N);
  expect_equal("the look-up", out, expected, N);

  section("An error inside a kernel, here from an index made bad on purpose, comes late");
  size_t bad = N;
  CHECK(cudaMemcpy(d_indices + N / 2, &bad, sizeof bad, cudaMemcpyHostToDevice));
  const cudaError_t late = cudaErrorAssert;
  // The launch itself reports it only where launches wait, as with CUDA_LAUNCH_BLOCKING=1.
  show_either("the launch", look_up(d_out, d_table, N, d_indices, N, THREADS, NULL), cudaSuccess,
              late);
  show("cudaDeviceSynchronize", cudaDeviceSynchronize(), late);

  section("That error sticks: fetching it does not help, and innocent calls fail");
  show("cudaGetLastError", cudaGetLastError(), late);
  show("cudaMalloc of one byte", cudaMalloc(&d_more, 1), late);
  show("cudaMemcpy", cudaMemcpy(out, d_out, sizeof *out, cudaMemcpyDeviceToHost), late);

  return verdict_conclude();  // sample_end() would use the GPU, which this process no longer can.
}
