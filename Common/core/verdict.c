// Counts checks and ends a sample.
#include "verdict.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "options.h"
#include "phase.h"
#include "printable.h"
#include "report.h"

static const char *program = "sample";
static size_t checks, failures;
static char first_failure[512];

void verdict_name_program(const char *name) { program = name; }
size_t verdict_checks(void) { return checks; }
size_t verdict_failures(void) { return failures; }

bool verdict_count(bool check_passed) {
  checks++;
  failures += !check_passed;
  return check_passed;
}

void verdict_print_failure(const char *message) {
  if (!*first_failure) snprintf(first_failure, sizeof first_failure, "%s", message);
  printf("Check failed: ");
  printable_put(stdout, message, PRINTABLE_LINES);
  putchar('\n');
}

// Messages may quote a file's name or text, so all are printed through printable_put().
static int finish(int exit_code, const char *reason) {
  phase(NULL);
  const char *result = exit_code == 0 ? "PASS" : exit_code == EXIT_WAIVED ? "WAIVED" : "FAIL";
  if (!report_end(result, reason)) {
    exit_code = EXIT_FAILURE;
    result = "FAIL";
  }
  if (exit_code == EXIT_WAIVED) {
    printf("Result = WAIVED (");
    printable_put(stdout, reason, PRINTABLE_ONE_LINE);
    printf(")\n");
  } else {
    printf("Result = %s\n", result);
  }
  return exit_code;
}

static int fail(const char *message, const char *reason) {
  fflush(stdout);
  printable_put(stderr, message, PRINTABLE_LINES);
  fputc('\n', stderr);
  return finish(EXIT_FAILURE, reason);
}

int verdict_conclude(void) {
  if (failures) {
    char count[64], reason[sizeof count + sizeof first_failure + 16];
    snprintf(count, sizeof count, "%zu of %zu checks failed.", failures, checks);
    snprintf(reason, sizeof reason, "%s%s%s", count, *first_failure ? " The first: " : "",
             first_failure);
    return fail(count, reason);
  }
  if (report_first_fault()) return finish(EXIT_FAILURE, report_first_fault());
  if (checks == 0) return fail("Nothing was checked.", "Nothing was checked.");
  return finish(EXIT_SUCCESS, "");
}

void sample_fail(const char *format, ...) {
  char reason[4096];
  va_list args;
  va_start(args, format);
  vsnprintf(reason, sizeof reason, format, args);
  va_end(args);
  exit(fail(reason, reason));
}

void sample_waive(const char *format, ...) {
  char reason[512];
  va_list args;
  va_start(args, format);
  vsnprintf(reason, sizeof reason, format, args);
  va_end(args);
  exit(failures || report_first_fault() ? verdict_conclude() : finish(EXIT_WAIVED, reason));
}

void verdict_waive_without_gpu(const char *reason) {
  const char *wanted = getenv("SAMPLE_WAIVE_WITHOUT_GPU");
  if (wanted && strcmp(wanted, "1") == 0) sample_waive("%s", reason);
}

void sample_refuse(const char *format, ...) {
  char message[8192];  // Room for a path of any length that the system takes.
  va_list args;
  va_start(args, format);
  vsnprintf(message, sizeof message, format, args);
  va_end(args);
  size_t length = strlen(message);
  bool has_stop = length && message[length - 1] == '.';

  fflush(stdout);
  fprintf(stderr, "%s: ", program);
  printable_put(stderr, message, PRINTABLE_ONE_LINE);
  fprintf(stderr, "%s For usage, run with --help.\n", has_stop ? "" : ".");
  exit(EXIT_USAGE);
}

void refuse_if_unwritable(const char *path, const char *trouble) {
  if (trouble) sample_refuse("cannot write %s: %s", path, trouble);
}
