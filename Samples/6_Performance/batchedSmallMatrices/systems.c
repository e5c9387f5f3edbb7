// Makes linear systems, and checks their solutions.
#include "systems.h"

#include <float.h>
#include <math.h>

#include "pool.h"
#include "sample.h"

const char *system_kind_name(SystemKind kind) {
  static const char *const names[SYSTEM_TIMED_KINDS] = {"dense", "permuted", "scaled"};
  return names[kind];
}

static double random_sign(void) { return random_below(2) ? 1 : -1; }

static Matrix permuted_matrix(int n) {
  int columns[SMALL_MAX_N] = {0};
  for (int i = 0; i < n; i++) {
    int other = (int)random_below(i + 1);
    columns[i] = columns[other];
    columns[other] = i;
  }
  Matrix a = {0};
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) a.at[i][j] = random_real(-1e-7, 1e-7);
    a.at[i][columns[i]] = random_sign() * random_real(0.5, 1);
  }
  return a;
}

static Matrix regular_matrix(SystemKind kind, int n) {
  if (kind == SYSTEM_PERMUTED) return permuted_matrix(n);
  double singular_values[SMALL_MAX_N];
  double scale = kind == SYSTEM_SCALED ? pow(10, random_real(-30, 30)) : 1;
  for (int k = 0; k < n; k++) {
    singular_values[k] =
        kind == SYSTEM_ILL_CONDITIONED ? pow(1e-4, k / (n - 1.0)) : scale * random_real(0.25, 1);
  }
  Matrix left = random_orthogonal(n), right = random_orthogonal(n);
  return compose(n, &left, singular_values, &right);
}

// Returns the step at which elimination must then fail, or 0.
static int damage(Matrix *a, SystemKind kind, int n) {
  int row = (int)random_below(n), column = (int)random_below(n);
  for (int k = 0; k < n; k++) {
    if (kind == SYSTEM_ZERO_COLUMN) a->at[k][column] = 0;
    if (kind == SYSTEM_ZERO_ROW) a->at[row][k] = 0;
  }
  if (kind == SYSTEM_NAN) a->at[row][column] = NAN;
  if (kind == SYSTEM_INFINITY) a->at[row][column] = random_sign() * INFINITY;
  return kind < SYSTEM_ZERO_COLUMN ? 0 : kind == SYSTEM_ZERO_ROW ? n : column + 1;
}

// No unknown is near 0, so each one matters to the residual.
Systems make_systems(SystemKind kind, int n, int count, bool misaligned) {
  size_t pool = pool_size(count);
  Systems s = {.a = host_alloc(pool * n * n, sizeof *s.a),
               .b = host_alloc(pool * n, sizeof *s.b),
               .info = host_alloc(pool, sizeof *s.info)};
  for (size_t m = 0; m < pool; m++) {
    SystemKind own_kind = kind == SYSTEM_ALL_KINDS ? m % SYSTEM_ALL_KINDS : kind;
    Matrix a = regular_matrix(own_kind, n);
    for (int column = 0; column < n; column++) {
      double unknown = random_sign() * random_real(0.5, 1);
      for (int row = 0; row < n; row++) s.b[m * n + row] += (float)(a.at[row][column] * unknown);
    }
    s.info[m] = damage(&a, own_kind, n);
    store_by_columns(s.a + m * n * n, n, &a);
  }
  s.on_gpu = (SmallSystems){.n = n, .count = count};
  s.on_gpu.a = batch_of_pool(s.a, count, n * n, misaligned);
  s.on_gpu.b = batch_of_pool(s.b, count, n, misaligned);
  s.on_gpu.x = batch_alloc(count, n, misaligned);
  s.on_gpu.info = batch_alloc(count, 1, misaligned);
  return s;
}

// |b - A x| / (|A| |x|), in the maximum norm: the least relative change of A that makes x exact.
static double backward_error(int n, const float *a, const float *b, const float *x) {
  double residual = 0, norm_of_a = 0, norm_of_x = 0;
  for (int row = 0; row < n; row++) {
    double left = b[row], magnitudes = 0;
    for (int column = 0; column < n; column++) {
      left -= (double)a[column * n + row] * x[column];
      magnitudes += fabsf(a[column * n + row]);
    }
    if (!isfinite(left)) return INFINITY;
    residual = fmax(residual, fabs(left));
    norm_of_a = fmax(norm_of_a, magnitudes);
    norm_of_x = fmax(norm_of_x, fabsf(x[row]));
  }
  return residual / (norm_of_a * norm_of_x);
}

// Wilkinson's bound for partial pivoting is 1.5 n epsilons, times the growth of the elements, which
// is seldom over 2.
double expect_solutions(const char *what, Origin origin, const Systems *s) {
  int n = s->on_gpu.n, count = s->on_gpu.count;
  float *x = results_of_pool(what, origin, s->on_gpu.x, count, n);
  int *info = results_of_pool(what, origin, s->on_gpu.info, count, 1);
  expect_equal(what, info, s->info, pool_size(count));
  double worst = 0, allowed = 3 * n;
  bool failures_are_nan = true;
  for (size_t m = 0; m < (size_t)pool_size(count); m++) {
    if (s->info[m]) {
      for (int i = 0; i < n; i++) failures_are_nan &= isnan(x[m * n + i]) != 0;
    } else {
      worst =
          fmax(worst, backward_error(n, s->a + m * n * n, s->b + m * n, x + m * n) / FLT_EPSILON);
    }
  }
  expect_true(failures_are_nan, "%s must give NaN for a system that it cannot solve", what);
  expect_true(worst <= allowed, "%s must have a backward error of %g epsilons at most, not %g",
              what, allowed, worst);
  release(x);
  release(info);
  return worst;
}
