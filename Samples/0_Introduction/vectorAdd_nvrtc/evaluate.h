// Interprets an expression on the CPU, as a reference that owes nothing to the GPU's compiler.
#ifndef EVALUATE_H
#define EVALUATE_H

#include <stdbool.h>

#define EVALUATE_KNOWS \
  "a, b, numbers, + - * / ( ), sin, cos, tanh, exp, log, sqrt, fabs, fmin, fmax and pow"

typedef struct {
  double value;  // NaN if a step was undefined, or too large for a float.
  double error;  // How far rounding may take the same steps in floats from `value`.
  bool integer;  // Of an integer type, as in 1 / 2, which is 0.
} Estimate;

// False if the text holds anything but EVALUATE_KNOWS. The functions' names may end in f.
bool evaluate(const char *text, double a, double b, Estimate *result);

#endif
