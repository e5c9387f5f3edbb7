// A ladder solves one problem in several ways, called rungs, from the simplest to the fastest. It
// checks each, times them in alternation, and prints one table of rates.
//
//   Ladder *ladder = ladder_begin("transpose", bytes_moved(2.0 * bytes), stream);
//   ladder_output(ladder, d_out, bytes);
//   while (ladder_next(ladder)) {
//     RUNG(ladder, "naive", transpose_naive(d_out, d_in, rows, cols, stream));
//     YARDSTICK(ladder, "cublasSgeam", ...);
//     if (ladder_wants_check(ladder)) expect_equal(ladder_rung(ladder), ...);
//   }
//
// RUNG and its kin each declare a row of the table, and each is a loop around its call.
// An iteration of the outer loop selects one row, whose call runs as often as needed while the
// others are skipped. The outer loop has three stages:
//
//   listing    one iteration, in which nothing runs
//   checking   an iteration for each row: two calls, with the outputs poisoned before the second
//   timing     an iteration for each batch of calls, up and down the table
//
// A call returns cudaError_t, must be safe to repeat, and includes all that a caller would pay for.
// cudaErrorNotSupported waives its row. The table is printed when the loop ends.
//
// A sample with a ladder takes --rung=NAME, for a profiler. Then only the rows of that name run:
// each is called once, inside an NVTX range named "rung", and checked. Nothing is timed.
#ifndef COMMON_LADDER_H
#define COMMON_LADDER_H

#include <cuda_runtime.h>
#include <stdbool.h>

#include "format.h"
#include "sweep.h"

// What one call does, counted so that dividing by seconds gives `unit`.
typedef struct {
  double amount;
  const char *unit;
} Work;

static inline Work bytes_moved(double bytes) { return (Work){bytes / 1e9, "GB/s"}; }
static inline Work flops_done(double flops) { return (Work){flops / 1e12, "TFLOP/s"}; }

// Our own code, which is checked. With no LAUNCHER, the fastest gives the metric best_vs_yardstick.
#define RUNG(ladder, name, call) LADDER_ROW(ladder, name, ROLE_RUNG, 0, call)
// The call to copy, which takes any shape and chooses its kernel: it is checked, may not be waived,
// and gives best_vs_yardstick. In a ladder that has one, short calls of every row are also timed in
// a graph, and the better time counts. So the stream must be a created one, and no call may wait.
#define LAUNCHER(ladder, name, call) LADDER_ROW(ladder, name, ROLE_LAUNCHER, 0, call)
// A library that solves the same problem, and is checked too. Ratios are to the fastest of these.
#define YARDSTICK(ladder, name, call) LADDER_ROW(ladder, name, ROLE_YARDSTICK, 0, call)
// Another job with its own Work, such as a plain copy: timed, not checked. It serves as the
// yardstick where there is no other.
#define BASELINE(ladder, name, work, call) \
  LADDER_ROW(ladder, name, ROLE_BASELINE, (work).amount, call)

typedef struct Ladder Ladder;

// With several ladders in a sample, best_vs_yardstick is the lowest of theirs.
Ladder *ladder_begin(const char *title, Work work, cudaStream_t stream);
// GPU memory to poison before each checked call. There may be several.
void ladder_output(Ladder *ladder, void *device, size_t bytes);
// A computed rate to stand as the yardstick where nothing is measured; 0 means unknown. It
// is left out on a shared GPU.
void ladder_peak(Ladder *ladder, const char *name, double rate);
// Makes the ladder one line of a sweep, for the shape so described: its RUNGs are left out. With a
// NULL sweep it does nothing.
void ladder_in_sweep(Ladder *ladder, Sweep *sweep, const char *format, ...) PRINTF_LIKE(3);

bool ladder_next(Ladder *ladder);
// True when a row has just run for its check, and the GPU is idle. Making no check then fails.
bool ladder_wants_check(const Ladder *ladder);
// True once all checks are over, for a sample that times other inputs than it checks.
bool ladder_is_timing(const Ladder *ladder);
const char *ladder_rung(const Ladder *ladder);  // The name of the row that has just run.
bool ladder_rung_is_yardstick(const Ladder *ladder);

// After the loop: the time of one call of the row with this name, or 0 if it was not timed.
double ladder_seconds(const Ladder *ladder, const char *name);

// What the macros are made of.
typedef enum { ROLE_RUNG, ROLE_LAUNCHER, ROLE_YARDSTICK, ROLE_BASELINE, ROLE_PEAK } Role;
#define LADDER_ROW(ladder, name, role, amount, call)     \
  while (ladder_should_call(ladder, name, role, amount)) \
  ladder_called(ladder, (call), #call, __FILE__, __LINE__)
bool ladder_should_call(Ladder *ladder, const char *name, Role role, double amount);
void ladder_called(Ladder *ladder, cudaError_t error, const char *call, const char *file, int line);

#endif
