// Writes the syntax tree as NVVM IR. It is naive on purpose: libNVVM does the optimising.
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "language.h"
#include "sample.h"

extern const char map_ll[];  // The text of map.ll, which the build links in.

static char text[256 * LONGEST_PROGRAM];
static size_t length;
static int names;  // IR assigns each name once, so every value gets a new one: %v1, %v2...

static void put(const char *format, ...) PRINTF_LIKE(1);
static void put(const char *format, ...) {
  va_list args;
  va_start(args, format);
  length += (size_t)vsnprintf(text + length, sizeof text - length, format, args);
  va_end(args);
  if (length >= sizeof text) sample_fail("The IR outgrew its buffer.");
}

// Writes "%vN = <instruction>", and gives N.
#define VALUE(...) (put("  %%v%d = ", ++names), put(__VA_ARGS__), put("\n"), names)

static int value_of(const Node *node);

// The counter lives in a phi, which picks its value by the block that control came from.
static int loop(const Node *node) {
  int id = ++names;
  put("  br label %%before%d\nbefore%d:\n  br label %%loop%d\nloop%d:\n", id, id, id, id);
  put("  %%count%d = phi i32 [1, %%before%d], [%%next%d, %%again%d]\n", id, id, id, id);
  int body = value_of(node->left);
  put("  br label %%again%d\nagain%d:\n  %%next%d = add i32 %%count%d, 1\n", id, id, id, id);
  int more = VALUE("icmp ult i32 %%count%d, %.0f", id, node->number);
  put("  br i1 %%v%d, label %%loop%d, label %%after%d\nafter%d:\n", more, id, id, id);
  return body;
}

static int value_of(const Node *node) {
  if (node->kind == REPEAT) return loop(node);
  int left = node->left ? value_of(node->left) : 0, right = node->right ? value_of(node->right) : 0;
  uint64_t bits;
  switch (node->kind) {
    case NUMBER:
      memcpy(&bits, &node->number, sizeof bits);
      return VALUE("bitcast i64 %" PRIu64 " to double", bits);
    case VARIABLE:
      return VALUE("load double, double* %%%c", 'a' + node->variable);
    case ASSIGN:
      put("  store double %%v%d, double* %%%c\n", left, 'a' + node->variable);
      return left;
    case NEGATE:
      return VALUE("fsub double -0.0, %%v%d", left);
    case CALL:
      return VALUE("call double @__nv_%s(double %%v%d)", node->function->name, left);
    case '<':
      left = VALUE("fcmp olt double %%v%d, %%v%d", left, right);
      return VALUE("uitofp i1 %%v%d to double", left);
    case ';':
      return right;
    default: {
      static const char *const words[] = {
          ['+'] = "add", ['-'] = "sub", ['*'] = "mul", ['/'] = "div"};
      return VALUE("f%s double %%v%d, %%v%d", words[node->kind], left, right);
    }
  }
}

const char *generate(const Node *program) {
  length = 0;
  put("%s\ndefine internal double @formula(double %%x0, double %%y0) {\nentry:\n", map_ll);
  // Variables change, so they get memory. The optimiser moves them into registers.
  for (int name = 'a'; name <= 'z'; name++) {
    const char *value = name == 'x' ? "%x0" : name == 'y' ? "%y0" : "0.0";
    put("  %%%c = alloca double\n  store double %s, double* %%%c\n", name, value, name);
  }
  int result = value_of(program);
  put("  ret double %%v%d\n}\n", result);
  return text;
}
