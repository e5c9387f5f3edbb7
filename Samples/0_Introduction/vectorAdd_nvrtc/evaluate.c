// A recursive-descent interpreter that carries a bound on the rounding error with each value.
#include "evaluate.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *next;
  double a, b;
  bool lost;
} Parser;

static double add(double x, double y) { return x + y; }
static double subtract(double x, double y) { return x - y; }
static double multiply(double x, double y) { return x * y; }
static double divide(double x, double y) { return x / y; }

// A function of one argument or of two, and its error on the GPU in units in the last place.
typedef struct {
  const char *name;
  double ulps, (*one)(double), (*two)(double, double);
} Function;

// The errors are those in the CUDA Programming Guide's table of mathematical functions.
static const Function functions[] = {{"sin", 2, sin, NULL},   {"cos", 2, cos, NULL},
                                     {"tanh", 2, tanh, NULL}, {"exp", 2, exp, NULL},
                                     {"log", 1, log, NULL},   {"sqrt", 0, sqrt, NULL},
                                     {"fabs", 0, fabs, NULL}, {"fmin", 0, NULL, fmin},
                                     {"fmax", 0, NULL, fmax}, {"pow", 4, NULL, pow}};

static double call(Function f, double x, double y) { return f.two ? f.two(x, y) : f.one(x); }

// The result inherits as much error as moving the arguments by theirs can cause, and adds its own.
static Estimate apply(Function f, Estimate x, Estimate y) {
  double value = call(f, x.value, y.value), error = 0;
  if (!(fabs(value) <= FLT_MAX) || isnan(x.value + y.value)) return (Estimate){.value = NAN};
  if (!f.name && x.integer && y.integer) return (Estimate){trunc(value), 0, true};
  for (int corner = 0; corner < 4; corner++) {
    double moved = call(f, x.value + (corner & 1 ? x.error : -x.error),
                        y.value + (corner & 2 ? y.error : -y.error));
    error = fmax(error, fabs(moved - value));
  }
  // Every result is rounded, and a whole power may be computed as that many multiplications.
  double ulps = f.ulps + 1 + (f.two == pow && y.integer ? fabs(y.value) : 0);
  return (Estimate){value, error + ulps * FLT_EPSILON * fmax(fabs(value), FLT_MIN), false};
}

static bool take(Parser *p, const char *word) {
  while (isspace((unsigned char)*p->next)) p->next++;
  if (strncmp(p->next, word, strlen(word)) != 0) return false;
  p->next += strlen(word);
  return true;
}

static Estimate sum(Parser *p);

static Estimate sum_between(Parser *p, const char *before, const char *after) {
  p->lost |= !take(p, before);
  Estimate x = sum(p);
  p->lost |= !take(p, after);
  return x;
}

static Estimate number(Parser *p) {
  char *end, *whole_end;
  double value = strtod(p->next, &end), whole = (double)strtoll(p->next, &whole_end, 0);
  p->next = end;
  if (end == whole_end) return (Estimate){whole, 0, true};
  take(p, "f");
  return (Estimate){value, FLT_EPSILON * value, false};
}

static Estimate factor(Parser *p) {
  if (take(p, "+")) return factor(p);
  if (take(p, "-")) {
    Estimate x = factor(p);
    return (Estimate){-x.value, x.error, x.integer};
  }
  if (*p->next == '(') return sum_between(p, "(", ")");
  if (*p->next == '.' || isdigit((unsigned char)*p->next)) return number(p);
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
    Function f = functions[i];
    if (!take(p, f.name)) continue;
    take(p, "f");
    Estimate x = sum_between(p, "(", f.two ? "," : ")");
    return apply(f, x, f.two ? sum_between(p, "", ")") : x);
  }
  if (take(p, "a")) return (Estimate){.value = p->a};
  p->lost |= !take(p, "b");
  return (Estimate){.value = p->b};
}

static Estimate product(Parser *p) {
  Estimate x = factor(p);
  for (bool times; (times = take(p, "*")) || take(p, "/");) {
    x = apply((Function){.two = times ? multiply : divide}, x, factor(p));
  }
  return x;
}

static Estimate sum(Parser *p) {
  Estimate x = product(p);
  for (bool plus; (plus = take(p, "+")) || take(p, "-");) {
    x = apply((Function){.two = plus ? add : subtract}, x, product(p));
  }
  return x;
}

bool evaluate(const char *text, double a, double b, Estimate *result) {
  Parser parser = {text, a, b, false};
  *result = sum(&parser);
  return !parser.lost && *parser.next == '\0';
}
