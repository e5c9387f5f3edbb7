// Lets many threads update the same values, and checks that no update is lost.
#include <limits.h>

#include "atomics.h"
#include "ladder.h"
#include "sample.h"

static void operations(size_t n) {
  phase("operations");
  unsigned expected[TOTALS] = {[MINIMUM] = UINT_MAX, [AND] = UINT_MAX, [PRODUCT] = 1};
  unsigned *d_totals = UPLOAD(expected, TOTALS), *values = random_u32s(n);
  for (size_t i = 0; i < n; i++) {
    unsigned value = values[i] |= 1;  // Even factors would soon make the product 0 for good.
    expected[SUM] += value;
    if (value < expected[MINIMUM]) expected[MINIMUM] = value;
    if (value > expected[MAXIMUM]) expected[MAXIMUM] = value;
    expected[AND] &= value;
    expected[OR] |= value;
    expected[XOR] ^= value;
    expected[PRODUCT] *= value;
  }
  CHECK(fold(d_totals, UPLOAD(values, n), n, NULL));
  unsigned *totals = DOWNLOAD(d_totals, TOTALS);
  expect_equal("totals", totals, expected, TOTALS);
  printf("Folded %zu values into sum, minimum, maximum, and, or, xor and product.\n", n);
}

// The order differs from run to run, but the list must hold every thread.
static void list(void) {
  phase("list");
  unsigned *d_links = device_alloc(WORKERS + 1, sizeof *d_links), end = WORKERS, length = 0;
  CHECK(cudaMemcpy(d_links + WORKERS, &end, sizeof end, cudaMemcpyHostToDevice));
  CHECK(join_list(d_links, NULL));
  unsigned *links = DOWNLOAD(d_links, WORKERS + 1), at = links[WORKERS];
  for (; at < WORKERS && length < WORKERS; length++) at = links[at];
  expect_true(at == end && length == WORKERS, "the list should end after %d threads", WORKERS);
  printf("Linked %u threads into a list; thread %u came last.\n", length, links[WORKERS]);
}

static void system_scope(void) {
  phase("system scope");
  if (!gpu_attribute(cudaDevAttrConcurrentManagedAccess)) {
    printf("System scope is left out: here the CPU cannot use managed memory during a kernel.\n");
    return;
  }
  unsigned *counter, by_cpu = 0, times = 100;
  CHECK(cudaMallocManaged((void **)&counter, sizeof *counter, cudaMemAttachGlobal));
  *counter = 0;
  CHECK(add_on_gpu(counter, times, NULL));
  do {  // For as long as the kernel runs, within a limit, since the two fight over one page.
    add_on_cpu(counter, 1000);
    by_cpu += 1000;
  } while (by_cpu < 1000000 && cudaStreamQuery(NULL) == cudaErrorNotReady);
  CHECK(cudaDeviceSynchronize());
  expect_near("the counter", *counter, WORKERS * times + by_cpu, 0);
  printf("One counter took %u additions from the GPU and %u from the CPU.\n", WORKERS * times,
         by_cpu);
  CHECK(cudaFree(counter));
}

static void block_scope(size_t n) {
  unsigned char *bytes = random_bytes(n), *d_bytes = UPLOAD(bytes, n);
  unsigned expected[BINS] = {0}, *d_counts = device_alloc(BINS, sizeof *d_counts);
  for (size_t i = 0; i < n; i++) expected[bytes[i]]++;

  Ladder *ladder = ladder_begin("counting bytes", bytes_moved((double)n), NULL);
  ladder_output(ladder, d_counts, sizeof expected);
  while (ladder_next(ladder)) {
    RUNG(ladder, "device scope", count_in_device(d_counts, d_bytes, n, NULL));
    RUNG(ladder, "block scope first", count_in_blocks(d_counts, d_bytes, n, NULL));
    if (ladder_wants_check(ladder)) {
      unsigned *counts = DOWNLOAD(d_counts, BINS);
      expect_equal(ladder_rung(ladder), counts, expected, BINS);
    }
  }
}

int main(int argc, char **argv) {
  size_t n = 1000003;
  sample_begin(argc, argv, (Option[]){size_option("n", &n, "values"), {0}});
  if (n > UINT_MAX) sample_refuse("--n must be below 2^32, since the counts have 32 bits");
  while (too_big_for_gpu(5.0 * (double)n)) n /= 2;

  operations(n);
  list();
  system_scope();
  block_scope(n);
  return sample_end();
}
