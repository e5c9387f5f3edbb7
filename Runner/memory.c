// Memory that lasts until the runner exits.
#include "memory.h"

#include <search.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Blocks stay chained, so that a leak checker sees them as in use.
typedef union Block {
  union Block *next;
  max_align_t alignment;
} Block;
static Block *blocks;

void *or_exit(void *memory) {
  if (memory) return memory;
  fputs("run_tests: out of memory\n", stderr);
  exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size) {
  Block *block =
      or_exit(count < SIZE_MAX / 2 / size ? calloc(1, sizeof *block + count * size) : NULL);
  block->next = blocks;
  blocks = block;
  return block + 1;
}

char *format(const char *format, ...) {
  va_list args;
  va_start(args, format);
  size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
  va_end(args);
  char *text = allocate(size, 1);
  va_start(args, format);
  vsnprintf(text, size, format, args);
  va_end(args);
  return text;
}

void *grown(void *array, size_t count, size_t size) {
  if (count & (count - 1)) return array;  // An array is full when its count is a power of two.
  void *larger = allocate(count ? 2 * count : 1, size);
  return count ? memcpy(larger, array, count * size) : larger;
}

typedef struct {
  const char *key;
  void *value;
} Pair;

static int compare_pairs(const void *a, const void *b) {
  return strcmp(((const Pair *)a)->key, ((const Pair *)b)->key);
}

void *map_get(const Map *map, const char *key) {
  Pair **found = tfind(&(Pair){.key = key}, &map->root, compare_pairs);
  return found ? (*found)->value : NULL;
}

void map_put(Map *map, const char *key, void *value) {
  Pair *pair = allocate(1, sizeof *pair);
  pair->key = format("%s", key);
  // As with blocks, the tree is kept within a leak checker's reach.
  void **root = allocate(1, sizeof *root);
  (*(Pair **)or_exit(tsearch(pair, &map->root, compare_pairs)))->value = value;
  *root = map->root;
}
