// End to end: what the runner finds, chooses and refuses.
#include "files.h"
#include "harness.h"

static void assert_lists(const char *arguments, const char *lines) {
  assert_int_equal(runner(format("--list %s", arguments)), 0);
  assert_string_equal(output, lines);
  assert_false(is_folder("test-results") || is_file("bin/doctor_calls"));
}

TEST(records_hide_other_executables_and_the_current_folder) {
  sample("a", "", PASS);
  script("bin/stranger", "true");
  script("here", "true");
  put("test_args.json", "{\"a\": {\"skip\": true}}");
  assert_lists("", "a\ncudaDoctor\n");
  assert_lists("--dir .", "a\ncudaDoctor\n");
}

TEST(a_record_may_name_its_program) {
  script("t/main.py", PASS);
  put("t/a.sample.json", "{\"format\": 1, \"program\": \"main.py\"}");
  assert_int_equal(runner("--dir t"), 0);
  assert_run("a", "passed", "");
}

TEST(a_foreign_walk_prunes_and_survives_loops) {
  const char *paths[] = {"x/one.exe",   "x/two.v2", "CMakeFiles/a.out", ".git/hook",  "libx.so",
                         "libx.so.1.2", "x.dll",    "run_tests",        "y/my.solver"};
  for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
    script(format("t/%s", paths[i]), "true");
  put("t/data.txt", "");
  assert_int_equal(shell("cd t; ln -s .. x/up; ln -s x z; ln -s self self; ln -s gone dead;"
                         "ln -s $(ls ../bin/run_tests* | tail -n 1) renamed; mkfifo -m 755 pipe"),
                   0);
  assert_lists("--dir t", "one\ntwo.v2\nmy.solver\n");
}

TEST(our_config_is_not_applied_to_a_foreign_tree_unasked) {
  script("t/a", "true");
  put("bin/test_args.json", "{\"a\": {\"args\": [\"--ours\"]}, \"elsewhere\": {}}");
  assert_lists("--dir t", "a\n");
  assert_lists("--dir t --config bin/test_args.json", "a --ours\n");
}

TEST(globs_and_tags_choose) {
  sample("alpha", "\"x\"", PASS);
  sample("beta", "\"x\", \"benchmark\"", PASS);
  sample("gamma", "\"quick\"", PASS);
  put("bin/test_args.json", "{\"beta\": {\"args\": [\"b\"]}, \"gamma\": {\"args\": [\"g\"]}}");
  assert_lists("--only '*ta' --only 'g*' --args z", "beta b z\ngamma g z\n");
  assert_lists("--tag x --exclude 'al*'", "beta b\n");
  assert_lists("--benchmark", "beta --benchmark\n");
  assert_lists("--quick", "cudaDoctor\ngamma\n");
}

TEST(a_run_keeps_its_number_and_its_log) {
  script("t/a", "echo \"$@\"");
  script("t/x/b", "echo first");
  script("t/y/b", "echo second");
  script("t/z/b.2", "echo third");
  put("c.json", "{\"a\": {\"runs\": [{\"skip\": true}, {\"args\": [\"two\"]}]}}");
  assert_int_equal(runner("--dir t --config c.json"), 0);
  assert_run("a", "skipped", "config");
  assert_int_equal(json_number(reported("a", 1), "run"), 2);
  assert_string_equal(contents("test-results/APM_a.run2.txt"), "two\n");
  assert_string_equal(contents("test-results/APM_b.txt"), "first\n");
  assert_string_equal(contents("test-results/APM_b.2.txt"), "second\n");
  assert_string_equal(contents("test-results/APM_b.2.2.txt"), "third\n");
}

TEST(bad_usage_is_refused_before_anything_runs) {
  sample("a", "", PASS);
  put("bad.json", "{\n\"a\": {\"skip\": tru}}");
  put("file", "");
  assert_int_equal(shell("mkdir empty"), 0);
  const char *cases[][2] = {{"--bogus", "--bogus"},
                            {"--parallel 0", "--parallel"},
                            {"--timeout soon", "--timeout"},
                            {"--only a typo", "typo matches no program"},
                            {"--tag none", "none matches no program"},
                            {"--exclude '*'", "none of the programs"},
                            {"--benchmark", "none of the programs"},
                            {"--quick --benchmark", "either"},
                            {"--dir nowhere", "nowhere"},
                            {"--dir file", "file"},
                            {"--dir empty", "no programs"},
                            {"--config nowhere.json", "No such file"},
                            {"--config empty", "directory"},
                            {"--config bad.json", "bad.json: line 2"},
                            {"--config /dev/zero", "limit of 1 MiB"},
                            {"--output file/sub", "cannot create"},
                            {"--expect 3", "--merge"},
                            {"--merge empty --parallel 2", "--parallel"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    assert_refused(cases[i][0], cases[i][1]);
  assert_int_equal(shell("rm bin/*.sample.json"), 0);
  assert_refused("", "Samples");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(records_hide_other_executables_and_the_current_folder),
      HARNESS_TEST(a_record_may_name_its_program),
      HARNESS_TEST(a_foreign_walk_prunes_and_survives_loops),
      HARNESS_TEST(our_config_is_not_applied_to_a_foreign_tree_unasked),
      HARNESS_TEST(globs_and_tags_choose),
      HARNESS_TEST(a_run_keeps_its_number_and_its_log),
      HARNESS_TEST(bad_usage_is_refused_before_anything_runs)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
