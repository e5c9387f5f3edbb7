// End to end: the preflight, and sharing one GPU or several.
#include "files.h"
#include "harness.h"

// Passes only if `count` such runs are under way together.
static const char *meet(int count) {
  return format("touch met.$$; until [ $(ls met.* | wc -l) -ge %d ]; do sleep 0.01; done\n" PASS,
                count);
}

// Passes only if no other run holds the lock of this name meanwhile.
static const char *alone(const char *lock) {
  return format("mkdir %s && sleep 0.15 && rmdir %s && " PASS, lock, lock);
}

TEST(a_failed_preflight_stops_with_its_cause) {
  sample("a", "", "touch ran; " PASS);
  sample("cudaDoctor", "",
         format("%secho Fix: reboot; exit 1", tell("\"facts\": {\"cause\": \"Old module.\"}")));
  assert_int_equal(runner(""), 1);
  assert_contains(output, "Fix: reboot");
  assert_string_equal(json_text(report(), "cause"), "Old module.");
  assert_false(is_file("bin/ran"));
  assert_int_equal(runner("--only a --assume-gpus 1"), 0);
}

TEST(a_doctor_that_hangs_is_silent_or_is_missing_stops_it_too) {
  script("tree/a", "true");
  sample("cudaDoctor", "", "sleep 100");
  assert_int_equal(runner("--dir tree --timeout 0.2"), 124);
  sample("cudaDoctor", "", PASS);
  assert_int_equal(runner("--dir tree"), 1);
  assert_contains(output, "no GPU");
  assert_int_equal(shell("rm bin/cudaDoctor; bin/run_tests --dir tree"), 1);
  assert_contains(output, "--assume-gpus");
}

TEST(the_preflight_runs_once_and_counts_the_gpus) {
  sample("two", "", PASS);
  sample("three", "", PASS);
  put("bin/test_args.json", "{\"two\": {\"min_gpus\": 2}, \"three\": {\"min_gpus\": 3}}");
  doctor_finds(2, "", "");
  assert_int_equal(runner(""), 0);
  assert_string_equal(contents("bin/doctor_calls"), "\n");
  assert_run("cudaDoctor", "passed", "");
  assert_run("two", "passed", "");
  assert_run("three", "skipped", "needs 3 GPUs");
}

TEST(runs_go_side_by_side_unless_the_gpu_has_no_room) {
  sample("a", "", meet(2));
  sample("b", "", meet(2));
  assert_int_equal(runner("--parallel 2 --timeout 20"), 0);

  sample("a", "", alone("lock"));
  sample("b", "", alone("lock"));
  doctor_finds(1, ", \"free_bytes\": 2e9", "");
  assert_int_equal(runner("--parallel 8"), 0);
  assert_contains(output, "lowered to 1");
  doctor_finds(1, ", \"free_bytes\": 8e10, \"compute_mode\": \"exclusive\"", "");
  assert_int_equal(runner("--parallel 8"), 0);
  assert_contains(output, "exclusive compute mode");
}

TEST(exclusive_runs_and_benchmarks_have_no_company) {
  doctor_finds(2, "", "");
  sample("a", "\"benchmark\"", alone("lock"));
  sample("b", "\"benchmark\"", alone("lock"));
  assert_int_equal(runner("--benchmark --parallel 4 --each-gpu"), 0);
  put("bin/test_args.json", "{\"a\": {\"exclusive\": true}}");
  assert_int_equal(runner("--parallel 4"), 0);
  assert_int_equal(runner("--only a --each-gpu"), 0);

  sample("a", "",
         format("mkdir lock$CUDA_VISIBLE_DEVICES || exit\n%s\nrmdir lock$CUDA_VISIBLE_DEVICES",
                meet(2)));
  sample("b", "", alone("lock$CUDA_VISIBLE_DEVICES"));
  put("bin/test_args.json", "{\"a\": {\"exclusive\": \"gpu\"}}");
  assert_int_equal(runner("--parallel 4 --each-gpu --timeout 20"), 0);
}

TEST(each_gpu_gets_everything_and_the_bad_one_is_named) {
  doctor_finds(3, "", "");
  sample("a", "\"quick\"", format("[ $CUDA_VISIBLE_DEVICES != 1 ] || exit\n%s", meet(2)));
  sample("pair", "", "echo ${CUDA_VISIBLE_DEVICES-all}; " PASS);
  put("bin/test_args.json", "{\"pair\": {\"min_gpus\": 2}}");
  assert_int_equal(runner("--each-gpu --timeout 20"), 1);
  assert_contains(output, "Failed runs (1):\n  a [GPU 1]: Failed");
  assert_int_equal(json_number(reported("a", 2), "gpu"), 2);
  assert_contains(contents("test-results/APM_pair.txt"), "all");
  assert_int_equal(runner("--quick"), 1);
  assert_contains(output, "3 passed, 1 failed");
}

TEST(each_gpu_keeps_to_the_visible_ones) {
  doctor_finds(3, "", "");
  sample("a", "", "echo $CUDA_VISIBLE_DEVICES; " PASS);
  assert_int_equal(
      shell("CUDA_VISIBLE_DEVICES=5,GPU-1f,MIG-GPU-2e/1/0,-1 bin/run_tests --each-gpu"), 0);
  assert_int_equal(shell("head -qn 1 test-results/APM_a.gpu*"), 0);
  assert_string_equal(output, "5\nGPU-1f\nMIG-GPU-2e/1/0\n");
  assert_int_equal(shell("CUDA_VISIBLE_DEVICES=5 bin/run_tests --each-gpu --assume-gpus 2"), 64);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(a_failed_preflight_stops_with_its_cause),
      HARNESS_TEST(a_doctor_that_hangs_is_silent_or_is_missing_stops_it_too),
      HARNESS_TEST(the_preflight_runs_once_and_counts_the_gpus),
      HARNESS_TEST(runs_go_side_by_side_unless_the_gpu_has_no_room),
      HARNESS_TEST(exclusive_runs_and_benchmarks_have_no_company),
      HARNESS_TEST(each_gpu_gets_everything_and_the_bad_one_is_named),
      HARNESS_TEST(each_gpu_keeps_to_the_visible_ones)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
