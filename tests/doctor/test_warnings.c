// Warnings from recorded evidence: trouble that is told, and normal states that are not.
#include "record.h"

static char warnings[4096];

void __wrap_report_warning(const char *format, ...) {  // NOLINT(bugprone-reserved-identifier)
  size_t used = strlen(warnings);
  va_list args;
  va_start(args, format);
  vsnprintf(warnings + used, sizeof warnings - used, format, args);
  va_end(args);
}

static const char *warned(void) {
  Diagnosis d;
  assert_false(find_fault(&e, &d));  // None of these is a failure.
  warnings[0] = '\0';
  warn_of_trouble(&e);
  return warnings;
}

TEST(normal_states) {
  e.cards[0].vitals = (Vitals){.celsius = 80, .power_capped = true};
  e.libcuda.cuda = 13020;
  assert_string_equal(warned(), "");
  e.card_count = 0;
  e.nvml.status = NVML_NO_LIBRARY;
  assert_string_equal(warned(), "");
}

TEST(library) {
  e.libraries[1] = (Library){.title = "cuFFT", .soname = "libcufft.so.12", .error = "not found"};
  assert_contains(warned(), "cuFFT does not load (not found)");
}

TEST(newer_minor_version) {
  e.toolkit = 13020;
  assert_contains(warned(), "CUDA 13.0 and the toolkit is 13.2");
}

TEST(narrow_link) {
  e.cards[0].width = 4;
  assert_contains(warned(), "GPU 1 has a PCIe link of x4 where x16");
  e.gpus[1].on_pcie = false;
  assert_string_equal(warned(), "");
}

TEST(throttling_and_memory) {
  Vitals *vitals = &e.cards[1].vitals;
  *vitals = (Vitals){.celsius = 92, .slowdown = NVML_HARDWARE_SLOWDOWN | NVML_HARDWARE_THERMAL};
  assert_contains(warned(), "GPU 0 is throttled by heat, at 92 C");
  *vitals = (Vitals){.slowdown = NVML_POWER_BRAKE};
  assert_contains(warned(), "power brake");
  *vitals = (Vitals){.corrected = 17, .repair_pending = true};
  assert_contains(warned(), "corrected 17 ECC errors");
  assert_contains(warned(), "waiting to be remapped");
  *vitals = (Vitals){.uncorrected = 2, .repair_failed = true};
  assert_contains(warned(), "2 uncorrectable");
  assert_contains(warned(), "replaced");
}

TEST(unseen_gpus) {
  e.gpu_count = 1;
  assert_contains(warned(), "NVML reaches 2 GPUs, and CUDA sees only 1");
  set_visible("0");
  assert_string_equal(warned(), "");
  set_visible("0,-1,1");
  assert_string_equal(warned(), "");
  set_visible("0,7,1");
  assert_contains(warned(), "'7,1'");
  e.cards[0].status = NVML_GPU_LOST;
  assert_contains(warned(), "fallen off the bus");
}

int main(void) {
  const struct CMUnitTest tests[] = {RECORD_TEST(normal_states),         RECORD_TEST(library),
                                     RECORD_TEST(newer_minor_version),   RECORD_TEST(narrow_link),
                                     RECORD_TEST(throttling_and_memory), RECORD_TEST(unseen_gpus)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
