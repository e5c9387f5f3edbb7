// Reading and writing whole files, and listing folders.
#include "files.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "memory.h"
#include "text.h"

bool is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_file(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *real_path(const char *path) {
  char real[PATH_MAX];
  return realpath(path, real) ? format("%s", real) : NULL;
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

Words list_folder(const char *path) {
  DIR *folder = opendir(path);
  if (!folder) refuse("cannot read the folder %s: %s", path, strerror(errno));
  Words names = {0};
  for (struct dirent *entry; errno = 0, (entry = readdir(folder));) {
    if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
    *APPEND(names.items, names.count) = format("%s", entry->d_name);
  }
  if (errno) refuse("cannot read the folder %s: %s", path, strerror(errno));
  closedir(folder);
  if (names.count) qsort(names.items, names.count, sizeof *names.items, compare_names);
  return names;
}

const char *make_output_folder(const char *path) {
  for (size_t end = 1; end <= strlen(path); end++) {
    if (path[end] != '/' && path[end] != '\0') continue;
    const char *part = format("%.*s", (int)end, path);
    int error = mkdir(part, 0777) == 0 ? 0 : errno == EEXIST ? ENOTDIR : errno;
    if (!is_folder(part)) refuse("cannot create the folder %s: %s", path, strerror(error));
  }
  const char *real = real_path(path);
  if (!real || access(real, W_OK) != 0) refuse("cannot write in %s: %s", path, strerror(errno));
  return real;
}

char *read_file(const char *path, size_t most_mib, size_t *length, const char **error) {
  FILE *file = fopen(path, "rb");
  if (!file) {
    *error = strerror(errno);
    return NULL;
  }
  size_t room = 1 << 12, most = most_mib << 20;
  char *bytes = NULL;
  *length = 0;
  do {  // The size is not asked for, since a pipe has none.
    room = room < most / 2 ? 2 * room : most + 1;
    bytes = or_exit(realloc(bytes, room + 1));
    *length += fread(bytes + *length, 1, room - *length, file);
  } while (*length == room && *length <= most);
  bytes[*length] = '\0';

  if (ferror(file) || *length > most) {
    *error = ferror(file) ? strerror(errno) : format("it is over the limit of %zu MiB", most_mib);
    free(bytes);
    bytes = NULL;
  }
  fclose(file);
  return bytes;
}

bool write_file(const char *folder, const char *name, void (*write)(FILE *, const void *),
                const void *content) {
  const char *path = format("%s/%s", folder, name);
  const char *draft = format("%s/.%s.%ld", folder, name, (long)getpid());
  FILE *out = fopen(draft, "w");
  bool written = out != NULL;
  if (out) {
    write(out, content);
    written = fflush(out) == 0 && !ferror(out) && fsync(fileno(out)) == 0;
    written = fclose(out) == 0 && written;
  }
  if (written && rename(draft, path) == 0) return true;
  fprintf(stderr, "run_tests: cannot write %s: %s\n", clean_line(path), strerror(errno));
  remove(draft);
  return false;
}
