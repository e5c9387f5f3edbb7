// The launchers of the kernels that use atomics.
#ifndef ATOMICS_H
#define ATOMICS_H

#include <cuda_runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { WORKERS = 1024, BINS = 256 };
enum { SUM, MINIMUM, MAXIMUM, AND, OR, XOR, PRODUCT, TOTALS };

// Folds n values into the TOTALS totals, which start as each operation's neutral value. Sums and
// products wrap round at 2^32.
cudaError_t fold(unsigned *totals, const unsigned *values, size_t n, cudaStream_t stream);

// Each of WORKERS threads puts itself at the front of a list. links[t] is the thread after t, and
// links[WORKERS] is the first; it starts as WORKERS, which marks the end.
cudaError_t join_list(unsigned *links, cudaStream_t stream);

// Counts how often each of the BINS byte values occurs. n is below 2^32.
cudaError_t count_in_device(unsigned *counts, const unsigned char *bytes, size_t n,
                            cudaStream_t stream);
cudaError_t count_in_blocks(unsigned *counts, const unsigned char *bytes, size_t n,
                            cudaStream_t stream);

// WORKERS threads each add 1 to a counter `times` times, while the CPU may add to it too.
cudaError_t add_on_gpu(unsigned *counter, unsigned times, cudaStream_t stream);
void add_on_cpu(unsigned *counter, unsigned times);

#ifdef __cplusplus
}
#endif
#endif
