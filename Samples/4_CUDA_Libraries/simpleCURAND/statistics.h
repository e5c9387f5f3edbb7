// Statistical tests. Each is a check, which a sound generator fails less than once in 10^9 runs.
// Each returns the largest gap between the values' distribution function and the ideal one.
#ifndef STATISTICS_H
#define STATISTICS_H

#include <stddef.h>

double expect_uniform(const float *values, size_t n);            // Between 0 and 1.
double expect_independent_pairs(const float *values, size_t n);  // Of uniform values; n is even.
double expect_normal(const float *values, size_t n);             // Mean 0, deviation 1.

#endif
