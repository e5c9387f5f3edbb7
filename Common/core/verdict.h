// Counts checks and ends a sample: the only place that prints a Result line.
#ifndef COMMON_VERDICT_H
#define COMMON_VERDICT_H

#include <stdbool.h>
#include <stddef.h>

#include "format.h"

enum { EXIT_WAIVED = 2 };

// Prints the message, then "Result = FAIL", and exits with 1.
_Noreturn void sample_fail(const char *format, ...) PRINTF_LIKE(1);
// CUDA works, but the feature is absent: exits with 2. After a failed check or a fault, it
// fails instead.
_Noreturn void sample_waive(const char *format, ...) PRINTF_LIKE(1);
// A bad value or input file: prints one line on stderr and exits with 64.
_Noreturn void sample_refuse(const char *format, ...) PRINTF_LIKE(1);
// The same for a file that cannot be written, unless `trouble`, which draft.h gives, is NULL.
void refuse_if_unwritable(const char *path, const char *trouble);

// sample_end() without its last look at the GPU, for a sample that has ruined its context on
// purpose.
int verdict_conclude(void);

// For the rest of Common.
void verdict_name_program(const char *name);
bool verdict_count(bool check_passed);            // Returns its argument.
void verdict_print_failure(const char *message);  // The first one becomes the report's reason.
// Having no GPU is a failure, but ctest sets SAMPLE_WAIVE_WITHOUT_GPU=1 to have such tests skipped.
// Then this waives the sample. Otherwise it returns.
void verdict_waive_without_gpu(const char *reason);
size_t verdict_checks(void);
size_t verdict_failures(void);

#endif
