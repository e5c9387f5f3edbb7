// Poses as a sample, on Common and the pretended GPU. --act says what it does.
#include <windows.h>

#include "fake_gpu.h"

static void start_heir(void) {
  char path[MAX_PATH], line[] = "heir --act=heir";
  GetModuleFileNameA(NULL, path, sizeof path);
  STARTUPINFOA startup = {.cb = sizeof startup};
  PROCESS_INFORMATION child;
  expect_true(
      CreateProcessA(path, line, NULL, NULL, FALSE, DETACHED_PROCESS, NULL, NULL, &startup, &child),
      "the heir starts");
  while (GetFileAttributesA("heir.lock") == INVALID_FILE_ATTRIBUTES) Sleep(10);
}

int main(int argc, char **argv) {
  enum { PASS, FAIL, WAIVE, CRASH, HANG, HEIR };
  int act = PASS;
  Words echo = {0};
  sample_begin(argc, argv,
               (Option[]){choice_option("act", &act, "pass|fail|waive|crash|hang|heir", ""),
                          rest_option("echo", &echo, ""),
                          {0}});
  if (act == WAIVE) sample_waive("no such unit");
  if (act == CRASH) ExitProcess(STATUS_ACCESS_VIOLATION);
  if (act == HANG) start_heir();
  // While the heir lives, its file cannot be deleted.
  if (act == HEIR) CreateFileA("heir.lock", GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL);
  if (act == HANG || act == HEIR) Sleep(100000);

  for (size_t i = 0; i < echo.count; i++) printf("[%s]", echo.items[i]);
  const char *visible = getenv("CUDA_VISIBLE_DEVICES");
  printf("\nsees %s\n", visible ? visible : "all");
  report_gpu_text(0, "name", "Fake GPU");
  report_gpu_text(1, "name", "Fake GPU");
  expect_true(act == PASS, "it was to pass");
  return sample_end();
}
