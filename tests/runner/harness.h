// Sets up a scratch folder with a copy of run_tests, as if installed, and runs it there.
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include "json.h"
#include "memory.h"
#include "testing.h"

// Each test starts in an empty folder but for bin/run_tests, bin/test_args.json ({}) and a
// bin/cudaDoctor that finds one GPU.
int harness_begin(void **state);
int harness_end(void **state);
#define HARNESS_TEST(name) cmocka_unit_test_setup_teardown(name, harness_begin, harness_end)

void put(const char *path, const char *text);  // Creates its folders too.
const char *contents(const char *path);
void script(const char *path, const char *body);
// A script in bin/ with a record. `tags` is the inside of a JSON list.
void sample(const char *name, const char *tags, const char *body);
void left_out(const char *name, bool essential);
// A line of shell that tells the runner these JSON members.
const char *tell(const char *members);
void doctor_finds(int gpus, const char *gpu_members, const char *more_members);
#define PASS "echo Result = PASS"

// Runs a shell command, and returns its exit code. Its stdout and stderr are then in `output`.
int shell(const char *command);
int runner(const char *arguments);
extern const char *output;
// It exits with 64 and one line that holds `part`, and has written nothing.
void assert_refused(const char *arguments, const char *part);

// qemu-user has no subreaper, and its posix_spawn cannot report a failed exec.
#define SKIP_IF_EMULATED() \
  if (*EMULATOR) skip()

// From test-results/report.json.
const cJSON *report(void);
const cJSON *reported(const char *name, int nth);  // The nth run of that name, from 0.
void assert_run(const char *name, const char *status, const char *part_of_reason);

#endif
