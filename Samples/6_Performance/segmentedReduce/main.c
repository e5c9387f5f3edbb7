// Sums the segments of an array in four ways, beside CUB and cuSPARSE, and checks other operators.
#include <math.h>
#include <string.h>

#include "check_cusparse.h"
#include "folds.h"
#include "guarded.h"
#include "ladder.h"
#include "lengths.h"
#include "other_gpus.h"
#include "plain_copy.h"
#include "sample.h"
#include "segmented_reduce.h"
#include "yardsticks.h"

enum { MAX_ELEMENTS = 1 << 29, MAX_CHECKED_ELEMENTS = 1000003 };
static const char LAUNCHER_ROW[] = "segmented_reduce", COPY_ROW[] = "copy";
static const char *const LIBRARY_ROWS[] = {"cub::DeviceSegmentedReduce", "cub ReduceByKey",
                                           "cusparseSpMV, ALG1", "cusparseSpMV, ALG2"};

static cudaStream_t stream;
static cusparseHandle_t sparse;
static OtherGpu other_gpu;
static void *d_scratch;

typedef struct {
  Lengths pattern;
  int elements, length;
} Shape;

typedef struct {
  Segments segments, d_segments;
  FoldInput input;
  void *d_out;
} Problem;

static Problem make_problem(Shape shape, FoldInput input, bool misaligned) {
  Problem p = {.segments = draw_segments(shape.pattern, shape.elements, shape.length)};
  size_t count = p.segments.count;
  int *d_offsets = guarded_alloc(count + 1, sizeof *d_offsets, misaligned ? sweep_offset() : 0);
  CHECK(cudaMemcpy(d_offsets, p.segments.offsets, (count + 1) * sizeof *d_offsets,
                   cudaMemcpyHostToDevice));
  p.d_segments = (Segments){p.segments.count, shape.elements, d_offsets};
  p.input = input;
  p.d_out = guarded_alloc(count, operator_value_bytes(input.op), misaligned ? sweep_offset() : 0);
  return p;
}

static cudaError_t launch(const Problem *p) {
  return segmented_reduce_for(chosen_limits(other_gpu), p->d_out, p->input.d_in, p->d_segments,
                              p->input.op, d_scratch, stream);
}

// By their bits, since a maximum's identity is infinite.
static void expect_results(const char *what, const Problem *p, const void *expected, size_t count) {
  size_t size = operator_value_bytes(p->input.op);
  void *got = download((const uint32_t *)p->d_out, count, size);
  Values got_bits = {got, size, VALUE_UNSIGNED}, expected_bits = {expected, size, VALUE_UNSIGNED};
  expect_values_equal(what, got_bits, expected_bits, count);
  expect_guards_intact(what, p->d_out, p->segments.count * size);
  release(got);
}

static void expect_sums_without_empty(const char *what, const Problem *p, const float *sums) {
  float *kept = host_alloc(p->segments.count, sizeof *kept);
  size_t count = 0;
  for (int s = 0; s < p->segments.count; s++) {
    if (p->segments.offsets[s] < p->segments.offsets[s + 1]) kept[count++] = sums[s];
  }
  expect_results(what, p, kept, count);
  release(kept);
}

// Returns the ladder, once it is over.
static const Ladder *climb(const char *title, Shape shape, bool with_rungs, Sweep *sweep) {
  size_t offset = sweep ? sweep_offset() : 0;
  Problem p = make_problem(shape, fold_input(OPERATOR_SUM_FLOAT, shape.elements, offset), sweep);
  float *d_out = p.d_out, *d_in = p.input.d_in;
  size_t count = p.segments.count;
  const float *expected = segment_totals(&p.input, p.segments.offsets, count);
  Yardsticks *libraries = yardsticks_begin(d_out, d_in, p.segments, p.d_segments, sparse, stream);
  // Each element, offset and result once. The copy reads half as many bytes, and writes them.
  size_t bytes = sizeof(float) * (shape.elements + 2 * count);
  PlainCopy copy = plain_copy(device_alloc(bytes / 2, 1), device_alloc(bytes / 2, 1), bytes / 2);

  Ladder *ladder = ladder_begin(title, bytes_moved((double)bytes), stream);
  ladder_in_sweep(ladder, sweep, "%s, %d elements in %zu%s", lengths_name(shape.pattern),
                  shape.elements, count, offset ? ", misaligned" : "");
  ladder_output(ladder, d_out, count * sizeof *d_out);
  while (ladder_next(ladder)) {
    if (with_rungs) {
      RUNG(ladder, "thread per segment", segment_sums_by_thread(d_out, d_in, p.d_segments, stream));
      RUNG(ladder, "warp per segment", segment_sums_by_warp(d_out, d_in, p.d_segments, stream));
      RUNG(ladder, "merge path", segment_sums_by_merge_path(d_out, d_in, p.d_segments, stream));
    }
    LAUNCHER(ladder, LAUNCHER_ROW, launch(&p));
    YARDSTICK(ladder, LIBRARY_ROWS[0], sum_with_segmented_reduce(libraries));
    YARDSTICK(ladder, LIBRARY_ROWS[1], sum_with_reduce_by_key(libraries));
    YARDSTICK(ladder, LIBRARY_ROWS[2], sum_with_spmv(libraries, CUSPARSE_SPMV_CSR_ALG1));
    YARDSTICK(ladder, LIBRARY_ROWS[3], sum_with_spmv(libraries, CUSPARSE_SPMV_CSR_ALG2));
    BASELINE(ladder, COPY_ROW, bytes_moved((double)bytes), run_plain_copy(copy, stream));
    if (!ladder_wants_check(ladder)) continue;
    if (strcmp(ladder_rung(ladder), LIBRARY_ROWS[1]) == 0) {
      expect_sums_without_empty(ladder_rung(ladder), &p, expected);
    } else {
      expect_results(ladder_rung(ladder), &p, expected, count);
    }
  }
  yardsticks_end(libraries);
  return ladder;
}

static void check_operator(AssociativeOperator op, Shape shape) {
  size_t first_buffer = buffers_made();
  if (shape.elements > MAX_CHECKED_ELEMENTS) shape.elements = MAX_CHECKED_ELEMENTS;
  // An input has at least one element, though the segments may leave it out.
  Problem p = make_problem(shape, fold_input(op, shape.elements + 1, sweep_offset()), true);
  CHECK(launch(&p));
  char what[128];
  snprintf(what, sizeof what, "%s of %d elements, %s lengths about %d", operator_name(op),
           shape.elements, lengths_name(shape.pattern), shape.length);
  expect_results(what, &p, segment_totals(&p.input, p.segments.offsets, p.segments.count),
                 p.segments.count);
  release_from(first_buffer);
}

// Sums that round show any change in the order of the additions.
static void check_repeatable(Shape shape) {
  if (shape.elements > MAX_CHECKED_ELEMENTS) shape.elements = MAX_CHECKED_ELEMENTS;
  Problem p = make_problem(shape, rounding_input(shape.elements), false);
  CHECK(launch(&p));
  const float *first = DOWNLOAD((const float *)p.d_out, p.segments.count);
  poison(p.d_out, p.segments.count * sizeof *first);
  CHECK(launch(&p));
  expect_results("a second run", &p, first, p.segments.count);
}

static void check_hard_cases(Shape shape) {
  for (int op = 0; op < OPERATOR_COUNT; op++) {
    check_operator(op, shape);
    check_operator(op, (Shape){LENGTHS_GAPS, shape.elements / 8, 1});
    check_operator(op, (Shape){LENGTHS_SORTED, shape.elements / 6, 1});
    check_operator(op, (Shape){LENGTHS_SKEWED, shape.elements / 2, 1});
    check_operator(op, (Shape){LENGTHS_GAPS, 0, 1});
    check_operator(op, (Shape){LENGTHS_ONE_GIANT, shape.elements / 8, 40});
    check_operator(op, (Shape){LENGTHS_ONE_GIANT, shape.elements / 8, 700});
  }
  check_repeatable((Shape){LENGTHS_ONE_GIANT, shape.elements, 5});
  check_repeatable((Shape){LENGTHS_ONE_GIANT, shape.elements, 5000});
}

// The input, the libraries' keys and columns, and the copy; and the same for each segment.
static double bytes_needed(double elements, int length) {
  return 13 * elements + 2 * 20 * elements / length;
}

static void sweep_shapes(const Option *options) {
  size_t most = 1 << 26;
  while (halve_to_fit(bytes_needed((double)most, 1), &most)) continue;
  int drawn = 0;
  for (Sweep *sweep = sweep_begin(options); sweep_next(sweep); drawn++) {
    Shape shape = {.pattern = drawn % LENGTHS_COUNT, .elements = (int)sweep_size(16, most)};
    shape.length = (int)sweep_size(1, shape.elements);
    climb("segments", shape, false, sweep);
    check_operator(drawn / LENGTHS_COUNT % OPERATOR_COUNT, shape);
  }
}

// A ladder for each length from 4 on, in steps of 4 times.
static void climb_each_length(Shape shape) {
  double sum_of_logs = 0, worst_vs_copy = INFINITY;
  int lengths = 0;
  for (int64_t length = 4; length <= shape.elements / 4 || lengths == 0; length *= 4, lengths++) {
    size_t first_buffer = buffers_made();
    char title[32];
    snprintf(title, sizeof title, "length %d", shape.length = (int)length);
    const Ladder *ladder = climb(title, shape, false, NULL);
    double ours = ladder_seconds(ladder, LAUNCHER_ROW), fastest = INFINITY;
    for (size_t i = 0; i < COUNT(LIBRARY_ROWS); i++) {
      fastest = fmin(fastest, ladder_seconds(ladder, LIBRARY_ROWS[i]));
    }
    sum_of_logs += log(fastest / ours);
    worst_vs_copy = fmin(worst_vs_copy, ladder_seconds(ladder, COPY_ROW) / ours);
    release_from(first_buffer);
  }
  if (!isfinite(sum_of_logs)) return;  // Some row was not timed.
  printf("\nOver %d lengths: %.2f x the fastest library in the mean, and at least %.2f x a copy\n",
         lengths, exp(sum_of_logs / lengths), worst_vs_copy);
  report_metric("lengths_geomean", exp(sum_of_logs / lengths), "x");
  report_metric("lengths_worst_vs_copy", worst_vs_copy, "x");
}

int main(int argc, char **argv) {
  size_t n = 2000003;
  int length = 100, pattern = LENGTHS_SKEWED;
  bool each_length = false, sweep = false;
  Option options[] = {
      with_limits(benchmark_size_option("n", &n, 1 << 27, "elements"), 1, MAX_ELEMENTS),
      int_size_option("length", &length, 1, MAX_ELEMENTS, "a segment's mean length"),
      choice_option("pattern", &pattern, LENGTH_CHOICES, "how the lengths vary"),
      flag_option("each-length", &each_length, "time the launcher at lengths of 4, 16, 64 and on"),
      SWEEP_OPTION(&sweep),
      OTHER_GPU_OPTIONS(&other_gpu),
      {0}};
  sample_parse(argc, argv, options);
  if (each_length && options[1].given) sample_refuse("--length does not go with --each-length");
  sample_use_gpu(sample_device());
  CHECK(cudaStreamCreate(&stream));
  CHECK_CUSPARSE(cusparseCreate(&sparse));
  CHECK_CUSPARSE(cusparseSetStream(sparse, stream));
  size_t scratch_bytes = segmented_reduce_scratch_bytes(OPERATOR_SUM_DOUBLE);
  d_scratch = device_alloc(scratch_bytes, 1);
  CHECK(cudaMemset(d_scratch, 0, scratch_bytes));

  if (sweep) {
    sweep_shapes(options);
  } else {
    while (halve_to_fit(bytes_needed((double)n, each_length ? 4 : length), &n)) continue;
    Shape shape = {pattern, (int)n, length};
    printf("%zu elements, %s lengths\n", n, lengths_name(shape.pattern));
    if (each_length) {
      climb_each_length(shape);
    } else {
      climb("segments", shape, true, NULL);
      check_hard_cases(shape);
    }
  }
  CHECK_CUSPARSE(cusparseDestroy(sparse));
  CHECK(cudaStreamDestroy(stream));
  return sample_end();
}
