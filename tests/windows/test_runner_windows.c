// The runner end to end on Windows, installed in a folder whose name is not ASCII.
#include <windows.h>

#include "files.h"
#include "json.h"
#include "memory.h"
#include "testing.h"

#define HOME "b\xC3\xAEn \xE6\x97\xA5\xE6\x9C\xAC"

static void put(const char *path, const char *text) {
  FILE *file = create_file(path);
  assert_non_null(file);
  fputs(text, file);
  fclose(file);
}

static const char *contents(const char *path) {
  size_t length;
  const char *error, *text = read_file(path, 1, &length, &error);
  assert_non_null(text);
  return text;
}

static int runner(const char *config, const char *arguments) {
  put(HOME "/test_args.json", format("{\"a\": %s}", config));
  STARTUPINFOA startup = {.cb = sizeof startup};
  PROCESS_INFORMATION child;
  assert_true(CreateProcessA(HOME "/run_tests.exe",
                             format("run_tests --output \"" HOME "\\out\\%%h\" %s", arguments),
                             NULL, NULL, FALSE, 0, NULL, NULL, &startup, &child));
  WaitForSingleObject(child.hProcess, INFINITE);
  DWORD code = 0;
  GetExitCodeProcess(child.hProcess, &code);
  return (int)code;
}

static const char *written(const char *name) {
  return contents(format(HOME "/out/%s/%s", host_name(), name));
}

static int install(__attribute__((unused)) void **state) {
  make_output_folder(HOME);
  put(HOME "/a.sample.json", "{\"format\": 1}");
  put(HOME "/deviceQuery.sample.json", "{\"format\": 1}");
  return !(CopyFileA("run_tests.exe", HOME "/run_tests.exe", FALSE) &&
           CopyFileA("fake.exe", HOME "/a.exe", FALSE) &&
           CopyFileA("fake.exe", HOME "/deviceQuery.exe", FALSE));
}

TEST(runs_are_judged) {
  assert_int_equal(runner("{\"args\": [\"--json\"]}", ""), 0);
  assert_int_equal(runner("{\"args\": [\"--act=waive\"]}", ""), 0);
  assert_contains(written("report.json"), "\"waived\",\"reason\":\"no such unit\"");
  assert_int_equal(runner("{\"args\": [\"--act=fail\"]}", "--parallel 2"), 1);
  assert_contains(written("junit.xml"), "it was to pass");
  assert_int_equal(runner("{\"args\": [\"--act=crash\"]}", ""), 139);
  assert_int_equal(runner("{\"skip\": 1}", ""), 64);
}

TEST(arguments_arrive_as_they_were_written) {
  assert_int_equal(runner("{\"args\": [\"--echo\", \"a b\", \"\", \"\\\"\", \"c:\\\\d\\\\\","
                          " \"\\\\\\\\\\\"x\", \"& %PATH% *\", \"\\u65e5\"]}",
                          ""),
                   0);
  assert_contains(written("APM_a.txt"), "[a b][][\"][c:\\d\\][\\\\\"x][& %PATH% *][\xE6\x97\xA5]");
}

TEST(a_timeout_ends_the_whole_tree) {
  remove_file(HOME "/heir.lock");
  assert_int_equal(runner("{\"args\": [\"--act=hang\"], \"timeout\": 5}", ""), 124);
  int tries = 0;
  while (!DeleteFileA(HOME "/heir.lock") && ++tries < 100) Sleep(50);
  assert_true(tries < 100);
}

TEST(each_gpu_is_shown_alone_and_reports_merge) {
  assert_int_equal(runner("{\"runs\": [{}, {\"min_gpus\": 2}]}", "--each-gpu --only a*"), 0);
  assert_contains(written("APM_a.run1.gpu1.txt"), "sees 1");
  assert_contains(written("APM_a.run2.txt"), "sees all");
  assert_int_equal(runner("{}", "--merge \"" HOME "/out\" --expect 1"), 0);
}

TEST(a_foreign_tree_runs_its_exe_files) {
  make_output_folder("tree/sub");
  put("tree/notes.txt", "");
  assert_true(CopyFileA("fake.exe", "tree/sub/b.exe", FALSE));
  assert_int_equal(runner("{}", "--dir tree"), 0);
  assert_contains(written("APM_b.txt"), "Result = PASS");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(runs_are_judged),
                                     cmocka_unit_test(arguments_arrive_as_they_were_written),
                                     cmocka_unit_test(a_timeout_ends_the_whole_tree),
                                     cmocka_unit_test(each_gpu_is_shown_alone_and_reports_merge),
                                     cmocka_unit_test(a_foreign_tree_runs_its_exe_files)};
  return cmocka_run_group_tests(tests, install, NULL);
}
