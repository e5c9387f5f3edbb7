// End to end: how runs are judged, and the runner's exit code.
#include "harness.h"

TEST(a_samples_exit_code_and_last_line_must_agree) {
  const struct {
    const char *body, *status, *reason;
    int exit_code;
  } cases[] = {{PASS, "passed", "", 0},
               {"printf 'Result = PASS\\r\\n\\n' >&2", "passed", "", 0},
               {"echo 'Result = WAIVED (no (such) unit)'; exit 2", "waived", "no (such) unit", 0},
               {"true", "failed", "did not end with Result = PASS", 1},
               {PASS "; echo more", "failed", "did not end with", 1},
               {"printf 'Result = PASS\\0 not'", "failed", "did not end with", 1},
               {"echo 'Result = WAIVED (x)'", "failed", "did not end with", 1},
               {"echo Result = FAIL", "failed", "Result = FAIL", 1},
               {PASS "; exit 2", "failed", "did not end with Result = WAIVED", 2},
               {PASS "; exit 7", "failed", "code 7", 7},
               {"echo a: error while loading shared libraries: libx.so.1: no; exit 127", "failed",
                "missing: libx.so.1", 127},
               {PASS "; kill -SEGV $$", "failed", "SIGSEGV", 139},
               {"echo { > $SAMPLE_REPORT_FILE; " PASS, "failed", "cannot be read", 1}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    sample("a", "", cases[i].body);
    assert_int_equal(runner(""), cases[i].exit_code);
    assert_run("a", cases[i].status, cases[i].reason);
    assert_string_equal(json_text(report(), "verdict"), cases[i].exit_code ? "failed" : "passed");
  }
}

TEST(a_foreign_program_is_judged_by_its_exit_code) {
  script("tree/quiet", "true");
  script("tree/waives", "exit 2");
  assert_int_equal(runner("--dir tree"), 0);
  assert_run("waives", "waived", "code 2");
  assert_contains(output,
                  "Test Summary:\nRan 2 test runs for 2 executables.\n1 passed, 0 failed, 1");
  assert_contains(output, "\nAll test runs passed!\n");

  script("tree/lies", "echo Result = FAIL");
  assert_int_equal(shell("echo no program > tree/text; chmod +x tree/text"), 0);
  assert_int_equal(runner("--dir tree"), 1);
  assert_run("lies", "failed", "Result = FAIL");
  SKIP_IF_EMULATED();
  assert_run("text", "failed", "will not start");
}

TEST(the_exit_code_is_that_of_the_first_failure_in_list_order) {
  sample("a", "", "[ $1 = good ] && " PASS " && exit; sleep 0.3; echo the last words; exit 3");
  sample("b", "", "exit 4");
  put("bin/test_args.json", "{\"a\": {\"runs\": [{\"args\": [\"good\"]}, {\"args\": [\"bad\"]}]}}");
  assert_int_equal(runner("--parallel 4"), 3);
  assert_contains(output, "    | the last words\n");
  assert_contains(output,
                  "Failed runs (2):\n  a (run 2/2): Failed (code 3)\n  b: Failed (code 4)\n");
  assert_lacks(output, "All test runs passed");
}

TEST(it_is_not_green_when_nothing_passed) {
  sample("a", "", "echo 'Result = WAIVED (x)'; exit 2");
  sample("b", "", PASS);
  left_out("c", false);
  put("bin/test_args.json", "{\"b\": {\"skip\": true}}");
  assert_int_equal(runner("--exclude cudaDoctor"), 1);
  assert_contains(output, "0 passed, 0 failed, 1 waived, 1 skipped, 1 not built");
  assert_contains(contents("test-results/junit.xml"), "<error message=\"No run passed");
}

TEST(a_missing_program_needs_a_reason) {
  left_out("optional", false);
  script("bin/optional", "exit 9");  // From an earlier build.
  assert_int_equal(runner(""), 0);
  assert_run("optional", "not_built", "no library");

  left_out("essential", true);
  put("bin/gone.sample.json", "{\"format\": 1}");
  put("bin/garbled.sample.json", "{");
  assert_int_equal(runner(""), 1);
  assert_run("essential", "failed", "no library");
  assert_run("gone", "failed", "missing");
  assert_run("garbled", "failed", "record");
}

TEST(strict_fails_what_is_doubtful) {
  sample("waives", "", "echo 'Result = WAIVED (x)'; exit 2");
  sample("warns", "", format("%s" PASS, tell("\"warnings\": [\"slow link\"]")));
  left_out("absent", false);
  assert_int_equal(runner(""), 0);
  assert_contains(output, "Warnings (1):\n  warns: slow link\n");
  assert_int_equal(runner("--strict"), 1);
  assert_contains(output, "Failed runs (3)");

  sample("sound", "", PASS);
  doctor_finds(1, "", ", \"warnings\": [\"hot\"]");
  assert_int_equal(runner("--only sound"), 0);
  assert_int_equal(runner("--only sound --strict"), 1);
}

TEST(floors_fail_low_and_missing_metrics) {
  sample(
      "a", "",
      format("%s" PASS, tell("\"metrics\": [{\"name\": \"r\", \"value\": 5, \"unit\": \"B/s\"}]")));
  put("bin/test_args.json", "{\"a\": {\"floors\": {\"r\": 5}}}");
  assert_int_equal(runner(""), 0);
  put("bin/test_args.json", "{\"a\": {\"floors\": {\"r\": 5.5}}}");
  assert_int_equal(runner(""), 1);
  assert_run("a", "failed", "r is 5 B/s, below the floor of 5.5");
  put("bin/test_args.json", "{\"a\": {\"floors\": {\"typo\": 0}}}");
  assert_int_equal(runner(""), 1);
  assert_run("a", "failed", "not reported");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(a_samples_exit_code_and_last_line_must_agree),
      HARNESS_TEST(a_foreign_program_is_judged_by_its_exit_code),
      HARNESS_TEST(the_exit_code_is_that_of_the_first_failure_in_list_order),
      HARNESS_TEST(it_is_not_green_when_nothing_passed),
      HARNESS_TEST(a_missing_program_needs_a_reason),
      HARNESS_TEST(strict_fails_what_is_doubtful),
      HARNESS_TEST(floors_fail_low_and_missing_metrics)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
