// OpenMP threads, each with its own GPU, take batches of work until none is left.
#include <omp.h>

#include "gcd.h"
#include "sample.h"

enum { BATCH = 1 << 16 };

typedef struct {
  unsigned *a, *b, *divisors;
  size_t n;
} Job;

typedef struct {
  int gpu, batches;
  cudaError_t error;
  const char *failed_call;
} Worker;

// CHECK would end the process under the other threads' feet. A worker keeps its first error for the
// main thread to report, and makes no more calls.
#define TRY(worker, call) \
  if (!(worker)->error) (worker)->failed_call = #call, (worker)->error = (call)

// Every thread of the team runs this.
static void work(Worker *self, Job job) {
  TRY(self, cudaSetDevice(self->gpu));        // The current GPU is a setting of each host thread.
  cudaStream_t stream = cudaStreamPerThread;  // So threads that share a GPU do not queue as one.
  unsigned *d_a = NULL, *d_b = NULL;
  TRY(self, cudaMalloc((void **)&d_a, BATCH * sizeof *d_a));
  TRY(self, cudaMalloc((void **)&d_b, BATCH * sizeof *d_b));

  long long first;  // Signed, and declared here, for the sake of OpenMP 2.0.
#pragma omp for schedule(dynamic)
  for (first = 0; first < (long long)job.n; first += BATCH) {
    size_t count = job.n - first < BATCH ? job.n - first : BATCH, bytes = count * sizeof *d_a;
    TRY(self, cudaMemcpyAsync(d_a, job.a + first, bytes, cudaMemcpyHostToDevice, stream));
    TRY(self, cudaMemcpyAsync(d_b, job.b + first, bytes, cudaMemcpyHostToDevice, stream));
    TRY(self, gcd(d_a, d_b, count, stream));
    TRY(self, cudaMemcpyAsync(job.divisors + first, d_a, bytes, cudaMemcpyDeviceToHost, stream));
    TRY(self, cudaStreamSynchronize(stream));  // This holds up no other thread.
    self->batches++;
  }
  TRY(self, cudaFree(d_a));
  TRY(self, cudaFree(d_b));
}

int main(int argc, char **argv) {
  size_t n = 1000003;
  int threads = 0, gpus;
  sample_begin(argc, argv,
               (Option[]){size_option("n", &n, "pairs of numbers"),
                          int_option("workers", &threads, 0, 64,
                                     "threads; 0 is one a GPU, but 3 on a single GPU"),
                          {0}});
  if (n > 1 << 30) sample_refuse("--n may be 1G at most, since all pairs are kept in host memory");
  CHECK(cudaGetDeviceCount(&gpus));
  if (threads == 0) threads = gpus > 1 ? gpus : 3;

  // The answers come first: with p and p q + 1, which share no factor, g p and g (p q + 1) share g.
  Job job = {host_alloc(n, sizeof *job.a), host_alloc(n, sizeof *job.b),
             host_alloc(n, sizeof *job.divisors), n};
  unsigned *expected = host_alloc(n, sizeof *expected);
  for (size_t i = 0; i < n; i++) {
    unsigned g = 1 + (unsigned)random_below(1000), p = 2 + (unsigned)random_below(1000);
    expected[i] = g;
    job.a[i] = g * p;
    job.b[i] = g * (p * (unsigned)random_below(1000) + 1);
  }

  phase("work");
  Worker *workers = host_alloc(threads, sizeof *workers);
  for (int i = 0; i < threads; i++) workers[i].gpu = (sample_device() + i) % gpus;
#pragma omp parallel num_threads(threads)
  work(&workers[omp_get_thread_num()], job);

  phase("check");
  for (int i = 0; i < threads; i++) {
    printf("Thread %d took %d batches to GPU %d.\n", i, workers[i].batches, workers[i].gpu);
    check_cuda(workers[i].error, workers[i].failed_call, __FILE__, __LINE__);
  }
  expect_equal("divisors", job.divisors, expected, n);
  return sample_end();
}
