// Runs an urgent kernel beside one that fills the GPU: first sharing it, then with a part each.
#include <math.h>

#include "check_driver.h"
#include "powers.h"
#include "sample.h"
#include "timing.h"

enum { SQUARINGS = 12, EXPONENT = (1 << SQUARINGS) + 1, URGENT_SIZE = 1009, TRIALS = 3 };
enum { URGENT, BULK, JOBS };

typedef struct {
  uint32_t *d_out, *d_in, *expected;
  uint16_t *d_places;
  size_t n;
  cudaStream_t stream;
  unsigned sms;  // The multiprocessors behind the stream.
} Job;

static Job make_job(size_t n) {
  uint32_t *in = random_u32s(n), *expected = host_alloc(n, sizeof *expected);
  for (size_t i = 0; i < n; i++) {
    in[i] |= 1;  // High powers of even numbers would all be 0.
    uint32_t square = in[i];
    for (int k = 0; k < SQUARINGS; k++) square *= square;
    expected[i] = square * in[i];
  }
  return (Job){.d_out = device_alloc(n, sizeof *in),
               .d_in = UPLOAD(in, n),
               .expected = expected,
               .d_places = device_alloc(n, sizeof(uint16_t)),
               .n = n};
}

static void launch(const Job *job) {
  unsigned blocks =
      job->sms * (unsigned)gpu_attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / 256;
  CHECK(powers(job->d_out, job->d_places, job->d_in, job->n, EXPONENT, blocks, job->stream));
}

// Checks both results, and returns how many multiprocessors worked for both jobs.
static unsigned check(const Job jobs[JOBS], unsigned used[JOBS]) {
  uint8_t *users = host_alloc(UINT16_MAX + 1, 1);  // A bit for each job, by multiprocessor.
  for (int j = 0; j < JOBS; j++) {
    uint32_t *out = DOWNLOAD(jobs[j].d_out, jobs[j].n);
    expect_equal(j == URGENT ? "the urgent job" : "the long job", out, jobs[j].expected, jobs[j].n);
    uint16_t *places = DOWNLOAD(jobs[j].d_places, jobs[j].n);
    for (size_t i = 0; i < jobs[j].n; i++) users[places[i]] |= 1 << j;
  }
  expect_true(!users[UINT16_MAX], "every place is written");
  unsigned shared = 0;
  for (int sm = 0; sm < UINT16_MAX; sm++) {
    for (int j = 0; j < JOBS; j++) used[j] += users[sm] >> j & 1;
    shared += users[sm] == (1 << JOBS) - 1;
  }
  return shared;
}

static void race(const char *name, const Job jobs[JOBS], bool apart) {
  phase(name);
  double ms[JOBS] = {INFINITY, INFINITY};
  for (int trial = 0; trial < TRIALS; trial++) {
    for (int j = 0; j < JOBS; j++) {
      poison(jobs[j].d_out, jobs[j].n * sizeof(uint32_t));
      poison(jobs[j].d_places, jobs[j].n * sizeof(uint16_t));
    }
    double start = wall_seconds();
    launch(&jobs[BULK]);
    launch(&jobs[URGENT]);
    for (int j = 0; j < JOBS; j++) {
      CHECK(cudaStreamSynchronize(jobs[j].stream));
      ms[j] = fmin(ms[j], (wall_seconds() - start) * 1e3);
    }
  }
  unsigned used[JOBS] = {0}, shared = check(jobs, used);
  printf("  %-16s %10.3f %9.3f %11u %9u %7u\n", name, ms[URGENT], ms[BULK], used[URGENT],
         used[BULK], shared);
  report_metric(name, ms[URGENT], "ms");
  if (apart) expect_true(shared == 0, "no multiprocessor works for both green contexts");
  for (int j = 0; j < JOBS; j++) CHECK(cudaStreamDestroy(jobs[j].stream));
}

int main(int argc, char **argv) {
  size_t n = 2000003;
  int reserved = 8, driver = 0;
  sample_begin(
      argc, argv,
      (Option[]){size_option("n", &n, "numbers in the long job"),
                 int_option("sms", &reserved, 1, 1024, "least multiprocessors for the urgent job"),
                 {0}});
  CHECK_DRIVER(cuDriverGetVersion(&driver));
  if (driver < 12050) sample_waive("needs a driver for CUDA 12.5 or later");
  while (too_big_for_gpu(10.0 * (double)n)) n /= 2;

  // The split rounds up to what the hardware can separate. The remainder goes to the long job.
  CUdevice device;
  CUdevResource all, parts[JOBS] = {0};
  unsigned groups = 1;
  CHECK_DRIVER(cuDeviceGet(&device, sample_device()));
  CHECK_DRIVER(cuDeviceGetDevResource(device, &all, CU_DEV_RESOURCE_TYPE_SM));
  if ((unsigned)reserved < all.sm.smCount) {
    CHECK_DRIVER(
        cuDevSmResourceSplitByCount(&parts[URGENT], &groups, &all, &parts[BULK], 0, reserved));
  }
  if (!parts[URGENT].sm.smCount || !parts[BULK].sm.smCount) {
    sample_waive("%u multiprocessors are too few to set %d aside", all.sm.smCount, reserved);
  }
  printf("%u multiprocessors, split into %u and %u\n\n", all.sm.smCount, parts[URGENT].sm.smCount,
         parts[BULK].sm.smCount);
  printf("  %-16s %10s %9s %11s %9s %7s\n", "", "urgent, ms", "both, ms", "urgent SMs", "long SMs",
         "shared");

  Job jobs[JOBS] = {make_job(URGENT_SIZE), make_job(n)};
  int priorities[JOBS];
  CHECK(cudaDeviceGetStreamPriorityRange(&priorities[BULK], &priorities[URGENT]));
  for (int j = 0; j < JOBS; j++) {
    CHECK(cudaStreamCreateWithPriority(&jobs[j].stream, cudaStreamNonBlocking, priorities[j]));
    jobs[j].sms = all.sm.smCount;
  }
  race("priorities", jobs, false);

  // A kernel runs where its stream belongs. The launch is the same, and memory is shared.
  CUgreenCtx contexts[JOBS];
  for (int j = 0; j < JOBS; j++) {
    CUdevResourceDesc description;
    CHECK_DRIVER(cuDevResourceGenerateDesc(&description, &parts[j], 1));
    CHECK_DRIVER(cuGreenCtxCreate(&contexts[j], description, device, CU_GREEN_CTX_DEFAULT_STREAM));
    CHECK_DRIVER(cuGreenCtxStreamCreate(&jobs[j].stream, contexts[j], CU_STREAM_NON_BLOCKING, 0));
    jobs[j].sms = parts[j].sm.smCount;
  }
  // Under this MPS setting, CUDA may widen a green context beyond its part.
  race("green contexts", jobs, !getenv("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE"));
  for (int j = 0; j < JOBS; j++) CHECK_DRIVER(cuGreenCtxDestroy(contexts[j]));
  return sample_end();
}
