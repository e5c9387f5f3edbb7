// Sorts unevenly spread keys with one launch from the host; the GPU makes all the others.
#include "recursive_sort.h"
#include "sample.h"

static int compare_keys(const void *a, const void *b) {
  uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
  return (x > y) - (x < y);
}

int main(int argc, char **argv) {
  size_t n = 100003;
  sample_begin(argc, argv, (Option[]){size_option("n", &n, "keys, up to 4M"), {0}});
  if (n > 4 << 20) sample_refuse("--n is at most 4M, since a single block makes the first split");

  // Both pools are set aside before the first kernel, and cannot grow while it runs. The live
  // copies never add up to more than the keys; the rest of the heap allows for gaps between them.
  CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, (8 << 20) + 4 * n * sizeof(uint32_t)));
  // A split of more than 512 keys launches up to four children.
  CHECK(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 2048 + n / 128));

  // Keys crowd towards zero, so the recursion goes deep there and stays shallow elsewhere.
  uint32_t *keys = random_u32s(n);
  for (size_t i = 0; i < n; i++) keys[i] >>= random_below(32);
  uint32_t *d_keys = UPLOAD(keys, n);
  SortLog empty = {0}, *d_log = UPLOAD(&empty, 1);

  phase("sort");
  CHECK(recursive_sort(d_keys, (unsigned)n, d_log, NULL));
  uint32_t *sorted = DOWNLOAD(d_keys, n);
  SortLog *log = DOWNLOAD(d_log, 1);
  printf("The GPU launched %u kernels, in %u generations.\n", log->launches, log->depth);

  phase("check");
  expect_true(log->error == cudaSuccess, "launches and allocations on the GPU succeed (%s)",
              cudaGetErrorName((cudaError_t)log->error));
  qsort(keys, n, sizeof *keys, compare_keys);
  expect_equal("sorted keys", sorted, keys, n);
  return sample_end();
}
