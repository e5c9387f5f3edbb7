// What burnTest makes of a series of readings.
#include "monitor.h"
#include "testing.h"

static Vitals reading, judged;

// NOLINTBEGIN(bugprone-reserved-identifier)
Vitals __wrap_vitals_read(NvmlDevice card) {
  (void)card;
  return reading;
}

void __wrap_vitals_warn(int gpu, const Vitals *vitals) {
  assert_int_equal(gpu, 3);
  judged = *vitals;
}
// NOLINTEND(bugprone-reserved-identifier)

static void burn_through(const Vitals *readings, int count) {
  Monitor monitor = {.gpu = 3, .card = (NvmlDevice)&reading};
  for (int i = 0; i < count; i++) {
    reading = readings[i];
    monitor_read(&monitor);
  }
  monitor_conclude(&monitor);
}

TEST(a_moments_slowdown_is_forgotten) {
  const Vitals blip = {.slowdown = NVML_HARDWARE_SLOWDOWN};
  burn_through((Vitals[]){blip, {0}, blip}, 3);
  assert_int_equal(judged.slowdown, 0);
}

TEST(throttling_that_has_passed_is_remembered) {
  const Vitals hot = {.celsius = 90, .slowdown = NVML_SOFTWARE_THERMAL};
  burn_through((Vitals[]){hot, hot, {.celsius = 70, .corrected = 4}}, 3);
  assert_int_equal(judged.slowdown, NVML_SOFTWARE_THERMAL);
  assert_int_equal(judged.celsius, 90);
  assert_int_equal(judged.corrected, 4);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_moments_slowdown_is_forgotten),
                                     cmocka_unit_test(throttling_that_has_passed_is_remembered)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
