// Files of any size, and the JSON in them.
#include "json_file.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "buffers.h"
#include "verdict.h"

#ifdef _WIN32
#define fseeko _fseeki64
#define stat _stat64
#endif

char *path_in(const char *folder, const char *name) {
  size_t size = strlen(folder) + strlen(name) + 2;
  char *path = host_alloc(size, 1);
  snprintf(path, size, "%s/%s", folder, name);
  return path;
}

InputFile open_input(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0) sample_refuse("Cannot open %s: %s", path, strerror(errno));
  if ((status.st_mode & S_IFMT) != S_IFREG) sample_refuse("%s is not a regular file", path);
  InputFile file = {path, fopen(path, "rb"), (uint64_t)status.st_size};
  if (!file.stream) sample_refuse("Cannot open %s: %s", path, strerror(errno));
  return file;
}

void read_input(InputFile file, uint64_t offset, void *to, size_t bytes) {
  if (fseeko(file.stream, (int64_t)offset, SEEK_SET) != 0 ||
      fread(to, 1, bytes, file.stream) != bytes) {
    if (feof(file.stream)) sample_refuse("%s is cut off", file.path);
    sample_refuse("Cannot read %s: %s", file.path, strerror(errno));
  }
}

cJSON *read_json_part(InputFile file, uint64_t offset, uint64_t bytes) {
  if (bytes > 100000000) sample_refuse("%s has more than 100 MB of JSON", file.path);
  char *text = host_alloc(bytes + 1, 1);
  read_input(file, offset, text, bytes);
  cJSON *json = strlen(text) == bytes ? cJSON_ParseWithOpts(text, NULL, 1) : NULL;
  release(text);
  if (!cJSON_IsObject(json)) {
    sample_refuse("%s is cut off or damaged: it holds no whole JSON object in UTF-8", file.path);
  }
  return json;
}

cJSON *read_json_file(const char *path) {
  InputFile file = open_input(path);
  cJSON *json = read_json_part(file, 0, file.size);
  fclose(file.stream);
  return json;
}

// Of two members with one name the last counts, as it does in Python.
const cJSON *json_member(const cJSON *object, const char *name) {
  const cJSON *found = NULL;
  for (const cJSON *item = cJSON_IsObject(object) ? object->child : NULL; item; item = item->next) {
    if (strcmp(item->string, name) == 0) found = item;
  }
  return cJSON_IsNull(found) ? NULL : found;
}

int64_t json_count(const cJSON *value) {
  double number = value && cJSON_IsNumber(value) ? value->valuedouble : -1;
  return number >= 0 && number <= 0x1p53 && number == floor(number) ? (int64_t)number : -1;
}
