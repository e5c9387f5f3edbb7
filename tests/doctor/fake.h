// The fakes take their orders from the environment.
#ifndef TESTS_DOCTOR_FAKE_H
#define TESTS_DOCTOR_FAKE_H

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

// Values that stand in place of an error code.
enum { HANG = -1, CRASH = -2, WRONG = -3 };

static inline int order(const char *name, int otherwise) {
  const char *text = getenv(name);
  return text ? (int)strtol(text, NULL, 0) : otherwise;
}

static inline int obey(int code) {
  if (code == CRASH) abort();
  if (code == HANG) {
    signal(SIGTERM, SIG_IGN);
    for (;;) pause();
  }
  return code;
}

#endif
