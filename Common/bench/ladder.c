// Checks, times and tabulates the rungs of a ladder.
#include "ladder.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "one_rung.h"
#include "sample.h"
#include "timing.h"

enum { MAX_ROWS = 32, MAX_OUTPUTS = 8 };

static const double SHORT_CALL_SECONDS = 2e-4;  // Past this, a launch costs 1% or less.

typedef struct {
  char name[48];
  Role role;
  double amount, rate;
  const char *why_untimed;  // Or NULL.
  bool unsupported;
  Timer timer;
  double seconds, spread;  // Of the better timer so far; 0 until one has finished.
} Row;

struct Ladder {
  char title[64];
  Work work;
  cudaStream_t stream;
  Row rows[MAX_ROWS];
  struct {
    void *device;
    size_t bytes;
  } outputs[MAX_OUTPUTS];
  int row_count, output_count;
  const Row *launcher;  // Or NULL.
  Sweep *sweep;         // Or NULL.
  char shape[128];

  // The first iteration of the loop only lists the rows.
  enum { NEW, LISTING, CHECKING, TIMING } stage;
  int iteration;  // Within the stage.
  Row *current;
  int calls;  // Of the current row, in its check.
  size_t checks_before, failures_before;
};

Ladder *ladder_begin(const char *title, Work work, cudaStream_t stream) {
  Ladder *ladder = host_alloc(1, sizeof *ladder);
  snprintf(ladder->title, sizeof ladder->title, "%s", title);
  ladder->work = work;
  ladder->stream = stream;
  return ladder;
}

void ladder_output(Ladder *ladder, void *device, size_t bytes) {
  if (ladder->output_count == MAX_OUTPUTS) sample_fail("A ladder has too many outputs.");
  ladder->outputs[ladder->output_count].device = device;
  ladder->outputs[ladder->output_count++].bytes = bytes;
}

void ladder_in_sweep(Ladder *ladder, Sweep *sweep, const char *format, ...) {
  if (sweep && one_rung_is_wanted()) sample_refuse("--rung does not go with --sweep");
  ladder->sweep = sweep;
  va_list args;
  va_start(args, format);
  vsnprintf(ladder->shape, sizeof ladder->shape, format, args);
  va_end(args);
}

static const Row *find_row(const Ladder *ladder, const char *name) {
  for (int i = 0; i < ladder->row_count; i++) {
    if (strcmp(ladder->rows[i].name, name) == 0) return &ladder->rows[i];
  }
  return NULL;
}

static Row *add_row(Ladder *ladder, const char *name, Role role, double amount) {
  if (ladder->row_count == MAX_ROWS || strlen(name) >= sizeof ladder->rows->name ||
      find_row(ladder, name)) {
    sample_fail("The ladder row '%s' is one too many, too long or repeated.", name);
  }
  Row *row = &ladder->rows[ladder->row_count++];
  *row = (Row){.role = role, .amount = amount};
  if (!one_rung_is_wanted()) row->timer = timer_on(ladder->stream);
  snprintf(row->name, sizeof row->name, "%s", name);
  if (role == ROLE_LAUNCHER) ladder->launcher = row;
  return row;
}

void ladder_peak(Ladder *ladder, const char *name, double rate) {
  if (rate > 0 && !gpu_is_shared()) add_row(ladder, name, ROLE_PEAK, 0)->rate = rate;
}

// The checked call is the second, so that state left behind by the first would show. But a
// profiler is given one call only.
static bool next_call_of_check(Ladder *ladder) {
  bool profiled = one_rung_is_wanted();
  int wanted_calls = profiled ? 1 : 2;
  if (ladder->calls == wanted_calls - 1) {
    for (int i = 0; i < ladder->output_count; i++) {
      poison(ladder->outputs[i].device, ladder->outputs[i].bytes);
    }
    if (profiled) phase("rung");
  }
  if (ladder->calls++ < wanted_calls) return true;
  check_cuda(cudaDeviceSynchronize(), ladder->current->name, __FILE__, __LINE__);
  if (profiled) phase("check");
  return false;
}

bool ladder_should_call(Ladder *ladder, const char *name, Role role, double amount) {
  if (ladder->stage == LISTING) {
    if (ladder->sweep && role == ROLE_RUNG) return false;
    add_row(ladder, name, role, role == ROLE_BASELINE ? amount : ladder->work.amount);
    return false;
  }
  Row *row = ladder->current;
  if (row->why_untimed || strcmp(row->name, name) != 0) return false;
  return ladder->stage == CHECKING ? next_call_of_check(ladder) : timer_next_in_batch(&row->timer);
}

void ladder_called(Ladder *ladder, cudaError_t error, const char *call, const char *file,
                   int line) {
  if (error == cudaErrorNotSupported && ladder->stage == CHECKING && ladder->calls == 1 &&
      ladder->current != ladder->launcher) {
    ladder->current->unsupported = true;
    ladder->current->why_untimed = "waived: not for this GPU, build or size";
    return;
  }
  check_cuda(error, call, file, line);
}

bool ladder_wants_check(const Ladder *ladder) {
  return ladder->stage == CHECKING && ladder->current->role <= ROLE_YARDSTICK &&
         !ladder->current->unsupported;
}

bool ladder_is_timing(const Ladder *ladder) { return ladder->stage == TIMING; }

const char *ladder_rung(const Ladder *ladder) {
  return ladder->current ? ladder->current->name : "";
}

bool ladder_rung_is_yardstick(const Ladder *ladder) {
  return ladder->current && ladder->current->role == ROLE_YARDSTICK;
}

double ladder_seconds(const Ladder *ladder, const char *name) {
  const Row *row = find_row(ladder, name);
  return row ? row->seconds : 0;
}

static const Row *fastest(const Ladder *ladder, Role role) {
  const Row *best = NULL;
  for (const Row *row = ladder->rows; row < ladder->rows + ladder->row_count; row++) {
    if (row->role == role && !row->why_untimed && (!best || row->rate > best->rate)) best = row;
  }
  return best;
}

static void print_row(const Ladder *ladder, const Row *row, int width, const Row *yardstick) {
  printf("  %-*s", width, row->name);
  if (row->why_untimed) {
    printf("  %s\n", row->why_untimed);
    return;
  }
  if (row->role == ROLE_PEAK) {
    printf(" %11s %11.1f %8s", "", row->rate, "");
  } else {
    printf(" %11.4f %11.1f %7.1f%%", row->seconds * 1e3, row->rate, row->spread * 100);
  }
  if (yardstick) printf(" %7.3f", row->rate / yardstick->rate);
  printf("%s\n", row == yardstick ? "  yardstick" : "");

  char metric[128];
  snprintf(metric, sizeof metric, "%.63s/%.47s", ladder->title, row->name);
  report_metric(metric, row->rate, ladder->work.unit);
}

static double fastest_rate(const Ladder *ladder, Role role) {
  const Row *row = fastest(ladder, role);
  return row ? row->rate : 0;
}

static void add_to_sweep(const Ladder *ladder) {
  if (!ladder->launcher) sample_fail("A ladder in a sweep needs a LAUNCHER.");
  sweep_add(ladder->sweep, (SweepPoint){.title = ladder->title,
                                        .shape = ladder->shape,
                                        .unit = ladder->work.unit,
                                        .seconds = ladder->launcher->seconds,
                                        .rate = fastest_rate(ladder, ROLE_LAUNCHER),
                                        .yardstick_rate = fastest_rate(ladder, ROLE_YARDSTICK),
                                        .baseline_rate = fastest_rate(ladder, ROLE_BASELINE)});
}

static void print_table(const Ladder *ladder) {
  int width = 4;
  bool any_supported = false;
  for (const Row *row = ladder->rows; row < ladder->rows + ladder->row_count; row++) {
    if ((int)strlen(row->name) > width) width = (int)strlen(row->name);
    any_supported |= row->role <= ROLE_LAUNCHER && !row->unsupported;
  }
  const Row *best = fastest(ladder, ladder->launcher ? ROLE_LAUNCHER : ROLE_RUNG),
            *yardstick = NULL;
  for (Role role = ROLE_YARDSTICK; role <= ROLE_PEAK && !yardstick; role++) {
    yardstick = fastest(ladder, role);
  }

  printf("\n%s\n  %-*s %11s %11s %8s%s\n", ladder->title, width, "rung", "ms", ladder->work.unit,
         "spread", yardstick ? "   ratio" : "");
  for (int i = 0; i < ladder->row_count; i++) {
    print_row(ladder, &ladder->rows[i], width, yardstick);
  }
  if (!any_supported) sample_waive("no rung of '%s' runs on this GPU", ladder->title);
  if (!sample_is_benchmark() || !best || !yardstick) return;

  static double lowest_ratio = INFINITY;
  lowest_ratio = fmin(lowest_ratio, best->rate / yardstick->rate);
  report_metric("best_vs_yardstick", lowest_ratio, "x");
  char fact[128];
  snprintf(fact, sizeof fact, "%s/best", ladder->title);
  report_fact(fact, "%s", best->name);
  snprintf(fact, sizeof fact, "%s/yardstick", ladder->title);
  report_fact(fact, "%s", yardstick->name);
}

static void judge_check(Ladder *ladder) {
  if (verdict_checks() == ladder->checks_before) {
    expect_true(false, "%s ran, but its result was not checked", ladder->current->name);
  }
  if (verdict_failures() > ladder->failures_before) ladder->current->why_untimed = "WRONG RESULT";
}

// Keeps the time of a timer that has just finished, and starts the one in a graph where that is
// due.
static void take_time(const Ladder *ladder, Row *row) {
  if (!timer_is_done(&row->timer)) return;
  if (row->seconds == 0 || row->timer.seconds < row->seconds) {
    row->seconds = row->timer.seconds;
    row->spread = row->timer.spread;
    row->rate = row->amount / row->seconds;
  }
  if (ladder->launcher && !row->timer.in_graph && row->seconds < SHORT_CALL_SECONDS &&
      !gpu_is_shared()) {
    row->timer = timer_in_graph(&row->timer);
  }
}

// Rounds run up and down the ladder in alternation, so that no row always follows the same
// neighbour.
static Row *next_to_time(Ladder *ladder) {
  int count = ladder->row_count;
  for (int tried = 0; tried < 2 * count; tried++) {
    int place = ladder->iteration++ % (2 * count);
    Row *row = &ladder->rows[place < count ? place : 2 * count - 1 - place];
    if (row->role != ROLE_PEAK && !row->why_untimed && !timer_is_done(&row->timer)) return row;
  }
  return NULL;
}

static void begin_check(Ladder *ladder, Row *row) {
  ladder->stage = CHECKING;
  ladder->current = row;
  ladder->calls = 0;
  ladder->checks_before = verdict_checks();
  ladder->failures_before = verdict_failures();
}

// With --rung, the listing is followed by the check of one row at most. Returns whether it is due.
static bool begin_picked_row(Ladder *ladder) {
  for (Row *row = ladder->rows; row < ladder->rows + ladder->row_count; row++) {
    if (row->role == ROLE_PEAK) continue;
    one_rung_offer(row->name);
    if (one_rung_picks(ladder->title, row->name)) begin_check(ladder, row);
  }
  return ladder->current != NULL;
}

static void end_picked_row(Ladder *ladder) {
  const Row *row = ladder->current;
  const char *why_unchecked = row->unsupported             ? "is not for this GPU, build or size"
                              : row->role == ROLE_BASELINE ? "is a baseline, which is not checked"
                                                           : NULL;
  one_rung_done(why_unchecked);
  printf("%s/%s: %s\n", ladder->title, row->name, row->why_untimed ? row->why_untimed : "ran once");
  ladder->current = NULL;
  ladder->stage = TIMING;
  phase(NULL);
}

bool ladder_next(Ladder *ladder) {
  if (ladder->stage == NEW) {
    ladder->stage = LISTING;
    return true;
  }
  if (ladder_wants_check(ladder)) judge_check(ladder);
  if (one_rung_is_wanted()) {
    if (ladder->stage == LISTING) return begin_picked_row(ladder);
    end_picked_row(ladder);
    return false;
  }
  if (ladder->stage == TIMING) take_time(ladder, ladder->current);
  if (ladder->stage != TIMING && ladder->iteration < ladder->row_count) {
    begin_check(ladder, &ladder->rows[ladder->iteration++]);
  } else {
    ladder->stage = TIMING;
    ladder->current = next_to_time(ladder);
  }
  if (!ladder->current) {
    phase(NULL);
    (ladder->sweep ? add_to_sweep : print_table)(ladder);
    return false;
  }
  phase(ladder->current->name);
  return true;
}
