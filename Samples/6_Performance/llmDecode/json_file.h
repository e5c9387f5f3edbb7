// Reading a model's files. Each call refuses, with the file's name, what it cannot read.
#ifndef JSON_FILE_H
#define JSON_FILE_H

#include <cJSON.h>
#include <stdint.h>
#include <stdio.h>

char *path_in(const char *folder, const char *name);  // From host_alloc().

typedef struct {
  const char *path;
  FILE *stream;
  uint64_t size;
} InputFile;

InputFile open_input(const char *path);
void read_input(InputFile file, uint64_t offset, void *to, size_t bytes);

// The JSON object that fills these bytes of a file, or the whole file. The caller deletes it.
cJSON *read_json_part(InputFile file, uint64_t offset, uint64_t bytes);
cJSON *read_json_file(const char *path);

// An object's member, or NULL if it is absent or null, or if `object` is.
const cJSON *json_member(const cJSON *object, const char *name);

// A whole number from 0 to 2^53, or -1 for anything else.
int64_t json_count(const cJSON *value);

#endif
