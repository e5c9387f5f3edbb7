// The little that Common needs from the operating system, for Linux.
#include "platform.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

double wall_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool path_beside_program(char *path, size_t size, const char *name) {
  ssize_t length = readlink("/proc/self/exe", path, size);
  if (length <= 0 || (size_t)length >= size) return false;
  path[length] = '\0';
  char *file = strrchr(path, '/') + 1;
  size_t room = size - (size_t)(file - path);
  return (size_t)snprintf(file, room, "%s", name) < room;
}

void prefer_large_pages(void *buffer, size_t bytes) {
  const size_t large_page = 2 << 20, before = -(uintptr_t)buffer % large_page;
  if (bytes > 2 * large_page) madvise((char *)buffer + before, bytes - before, MADV_HUGEPAGE);
}

FILE *take_stdout(void) {
  fflush(stdout);
  int original = dup(STDOUT_FILENO);
  return original < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0 ? NULL : fdopen(original, "w");
}
