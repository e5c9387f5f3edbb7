// End to end: report.json, junit.xml and report.html.
#include "files.h"
#include "harness.h"
#include "text.h"

TEST(the_report_has_the_machine_the_runs_and_their_figures) {
  sample("a", "",
         format("%s" PASS, tell("\"metrics\": [{\"name\": \"rate\", \"value\": 30, "
                                "\"unit\": \"GB/s\", \"peak\": 40}]")));
  assert_int_equal(runner("--args -x"), 0);
  assert_contains(output, "75% of 40.0");
  assert_int_equal(json_number(report(), "format"), 1);
  assert_string_equal(json_text(report(), "driver"), "580.1");
  assert_string_equal(json_text(json_first(report(), "gpus"), "name"), "Fake GPU");
  const cJSON *run = reported("a", 0);
  assert_string_equal(json_first(run, "args")->valuestring, "-x");
  assert_string_equal(json_text(run, "log"), "APM_a.txt");
  assert_true(json_number(run, "exit_code") == 0 && json_number(run, "seconds") >= 0);
  assert_int_equal(json_number(json_first(run, "metrics"), "value"), 30);
  assert_contains(contents("test-results/report.html"), "width:75.0%");
  assert_int_equal(shell("ls -A test-results | grep '^[.]'"), 1);
}

TEST(hostile_output_stays_text_everywhere) {
  script("t/<b>\"\033\xff",
         "printf '<script>]]>&\\033[2J\\0\\377\\302\\233\\357\\277\\276 end'; exit 1");
  assert_int_equal(runner("--dir t --args '<i>' \"$(printf '\\376')\""), 1);
  const char *shown = "\xE2\x90\x9B[2J\xE2\x90\x80\xEF\xBF\xBD";
  assert_contains(json_text(json_first(report(), "runs"), "log_tail"), shown);
  const char *texts[] = {output, contents("test-results/junit.xml"),
                         contents("test-results/report.html")};
  for (int i = 0; i < 3; i++) {
    assert_ptr_equal(clean_text(texts[i], strlen(texts[i])), texts[i]);
    assert_contains(texts[i], shown);
    assert_contains(texts[i], " end");
    if (i == 0) continue;
    const char *markup[] = {"<script", "<b>", "<i>", "]]>"};
    for (int m = 0; m < 4; m++) assert_lacks(texts[i], markup[m]);
  }
  if (shell("command -v xmllint") != 0) skip();
  assert_int_equal(shell("xmllint --noout test-results/junit.xml"), 0);
}

TEST(a_report_that_cannot_be_written_fails_the_others_too) {
  assert_int_equal(shell("mkdir -p test-results/report.html/x; bin/run_tests"), 1);
  assert_lacks(output, "All test runs passed");
  assert_string_equal(json_text(report(), "verdict"), "failed");
  assert_contains(contents("test-results/junit.xml"), "errors=\"1\"");
}

TEST(a_killed_runner_leaves_no_old_verdict) {
  assert_int_equal(runner(""), 0);
  sample("a", "", "kill -KILL $PPID");
  assert_int_not_equal(runner(""), 0);
  assert_false(is_file("test-results/report.json") || is_file("test-results/junit.xml"));
}

TEST(the_output_folder_takes_the_host_name) {
  assert_int_equal(shell("RUN_TESTS_HOST=n7 bin/run_tests --output %h && grep n7 n7/*.json"), 0);
  assert_int_equal(shell("bin/run_tests --output 'r/%h' && ls \"r/$(uname -n)/report.json\""), 0);
}

TEST(only_a_terminal_gets_the_progress_line) {
  sample("a", "", PASS);
  assert_int_equal(runner(""), 0);
  assert_lacks(output, "\r");
  if (shell("command -v script") != 0) skip();
  assert_int_equal(shell("TERM=xterm script -qec bin/run_tests /dev/null < /dev/null"), 0);
  assert_contains(output, "\r\033[K1 of 2 done; running a (0 s)");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(the_report_has_the_machine_the_runs_and_their_figures),
      HARNESS_TEST(hostile_output_stays_text_everywhere),
      HARNESS_TEST(a_report_that_cannot_be_written_fails_the_others_too),
      HARNESS_TEST(a_killed_runner_leaves_no_old_verdict),
      HARNESS_TEST(the_output_folder_takes_the_host_name),
      HARNESS_TEST(only_a_terminal_gets_the_progress_line)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
