// Decides what to spoil, and how.
#include "spoil.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool mode_is(const char *mode) {
  const char *chosen = getenv("SPOIL");
  return chosen && strcmp(chosen, mode) == 0;
}

// Tells the test that this mode has found something to act on.
static void announce(void) {
  static atomic_flag done = ATOMIC_FLAG_INIT;
  if (!atomic_flag_test_and_set(&done)) fputs("[spoiled]\n", stderr);
}

bool spoils_copies(void) { return mode_is("wrong") || mode_is("nan"); }

bool drops_kernel(void) {
  if (mode_is("kernels")) announce();
  return mode_is("kernels");
}

// Changes 8 aligned bytes in the middle, which hold at least one whole value of any type.
void spoil_now(void *host, size_t bytes) {
  unsigned char *middle = (unsigned char *)host + bytes / 16 * 8;
  bool nan = mode_is("nan");
  for (size_t i = 0; i < 8 && i < bytes; i++) middle[i] = nan ? 0xFF : middle[i] ^ 0x40;
  announce();
}

typedef struct {
  void *host;
  size_t bytes;
} Order;

// Orders are not freed, since a graph may replay them. Past the last, old ones are reused.
void *spoil_order(void *host, size_t bytes) {
  static Order orders[1 << 16];
  static atomic_uint count;
  Order *order = &orders[count++ % (1 << 16)];
  *order = (Order){host, bytes};
  return order;
}

void spoil_later(void *order) { spoil_now(((Order *)order)->host, ((Order *)order)->bytes); }
