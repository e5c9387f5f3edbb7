// Makes symmetric matrices, and checks their eigenvalues and eigenvectors.
#include "spectra.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "pool.h"
#include "sample.h"

const char *spectrum_kind_name(SpectrumKind kind) {
  static const char *const names[SPECTRUM_TIMED_KINDS] = {"random", "repeated", "graded",
                                                          "singular"};
  return names[kind];
}

static double draw_value(SpectrumKind kind, int k, int n) {
  if (kind == SPECTRUM_REPEATED) return k % 2 ? 1 : -0.5;
  if (kind == SPECTRUM_GRADED) return pow(1e-8, k / (n - 1.0));
  if (kind == SPECTRUM_CLUSTERED) return 1 + random_real(-1e-6, 1e-6);
  if (kind == SPECTRUM_ZERO || (kind == SPECTRUM_SINGULAR && k % 2)) return 0;
  return random_real(-1, 1);
}

static int compare_doubles(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

static Matrix draw_matrix(double *values, SpectrumKind kind, int n) {
  double scale = kind == SPECTRUM_SCALED ? pow(10, random_real(-36, 38)) : 1;
  for (int k = 0; k < n; k++) values[k] = scale * draw_value(kind, k, n);
  Matrix vectors = {0};
  for (int k = 0; k < n; k++) vectors.at[k][k] = 1;
  if (kind != SPECTRUM_DIAGONAL) vectors = random_orthogonal(n);
  Matrix a = compose(n, &vectors, values, &vectors);
  qsort(values, n, sizeof *values, compare_doubles);

  size_t row = random_below(n), column = random_below(row + 1);
  if (kind == SPECTRUM_NAN) a.at[row][column] = NAN;
  if (kind == SPECTRUM_INFINITY) a.at[row][column] = -INFINITY;
  return a;
}

Spectra make_spectra(SpectrumKind kind, int n, int count, bool misaligned) {
  size_t pool = pool_size(count);
  Spectra s = {.a = host_alloc(pool * n * n, sizeof *s.a),
               .values = host_alloc(pool * n, sizeof *s.values),
               .info = host_alloc(pool, sizeof *s.info)};
  for (size_t m = 0; m < pool; m++) {
    SpectrumKind own_kind = kind == SPECTRUM_ALL_KINDS ? m % SPECTRUM_ALL_KINDS : kind;
    Matrix a = draw_matrix(s.values + m * n, own_kind, n);
    for (int row = 0; row < n && kind == SPECTRUM_ALL_KINDS; row++) {
      for (int column = row + 1; column < n; column++) a.at[row][column] = NAN;
    }
    s.info[m] = own_kind >= SPECTRUM_NAN;
    store_by_columns(s.a + m * n * n, n, &a);
  }
  s.on_gpu = (SmallEigenproblems){.n = n, .count = count};
  s.on_gpu.a = batch_of_pool(s.a, count, n * n, misaligned);
  s.on_gpu.values = batch_alloc(count, n, misaligned);
  s.on_gpu.vectors = batch_alloc(count, n * n, misaligned);
  s.on_gpu.info = batch_alloc(count, 1, misaligned);
  return s;
}

static void worsen(double *epsilons, double error) {
  *epsilons = isnan(error) ? INFINITY : fmax(*epsilons, fabs(error) / FLT_EPSILON);
}

// In units of FLT_EPSILON. Vectors are not unique, so there are none to compare with.
typedef struct {
  // The largest of: a value's error and an element of A v - w v, both over the largest |w|; and an
  // element of transpose(V) V - I.
  double most;
  double in_null_space;  // Those elements of the last whose vectors both have the eigenvalue 0.
} Errors;

static void add_errors(Errors *errors, int n, const float *a, const double *known,
                       const float *values, const float *vectors) {
  double norm = fmax(fmax(-known[0], known[n - 1]), DBL_MIN);
  for (int j = 0; j < n; j++) {
    const float *vector = vectors + (ptrdiff_t)j * n;
    if (j > 0 && values[j] < values[j - 1]) errors->most = INFINITY;
    worsen(&errors->most, (values[j] - known[j]) / norm);
    for (int i = 0; i < n; i++) {
      double residual = -(double)values[j] * vector[i], overlap = i == j ? -1 : 0;
      for (int k = 0; k < n; k++) {
        residual += (double)a[i > k ? k * n + i : i * n + k] * vector[k];
        overlap += (double)vectors[i * n + k] * vector[k];
      }
      worsen(&errors->most, residual / norm);
      worsen(known[i] == 0 && known[j] == 0 ? &errors->in_null_space : &errors->most, overlap);
    }
  }
}

static bool all_nan(const float *values, int count) {
  while (count > 0 && isnan(values[count - 1])) count--;
  return count == 0;
}

static bool gives_same_vectors(const char *what, const SecondCall *again, const Spectra *s,
                               const float *vectors) {
  int n = s->on_gpu.n, count = s->on_gpu.count;
  CHECK(again->call(again->argument));
  CHECK(cudaDeviceSynchronize());
  void *second = results_of_pool(what, FROM_LIBRARY, s->on_gpu.vectors, count, n * n);
  bool same = memcmp(second, vectors, (size_t)pool_size(count) * n * n * sizeof *vectors) == 0;
  release(second);
  return same;
}

// A vector passes through about 8 n rotations, and each may round it by an epsilon.
double expect_eigenpairs(const char *what, Origin origin, const Spectra *s,
                         const SecondCall *again) {
  int n = s->on_gpu.n, count = s->on_gpu.count;
  float *values = results_of_pool(what, origin, s->on_gpu.values, count, n);
  float *vectors = results_of_pool(what, origin, s->on_gpu.vectors, count, n * n);
  int *info = results_of_pool(what, origin, s->on_gpu.info, count, 1);
  expect_equal(what, info, s->info, pool_size(count));
  Errors errors = {0};
  bool failures_are_nan = true;
  for (size_t m = 0; m < (size_t)pool_size(count); m++) {
    const float *own_values = values + m * n, *own_vectors = vectors + m * n * n;
    if (s->info[m]) {
      failures_are_nan &= all_nan(own_values, n) && all_nan(own_vectors, n * n);
    } else {
      add_errors(&errors, n, s->a + m * n * n, s->values + m * n, own_values, own_vectors);
    }
  }
  expect_true(failures_are_nan, "%s must give NaN for a matrix that is not finite", what);
  double worst = fmax(errors.most, errors.in_null_space), allowed = 8 * n;
  // With no element of transpose(V) V - I as large as 1 / n, V has an inverse.
  bool are_independent = worst * FLT_EPSILON < 1.0 / n;
  if (again && worst > allowed && errors.most <= allowed && are_independent &&
      gives_same_vectors(what, again, s, vectors)) {
    printf(
        "%s is off by %.0f epsilons in the vectors of eigenvalue 0, on two calls alike:\n"
        "  a flaw of the library, and not of the GPU\n",
        what, worst);
  } else {
    expect_true(worst <= allowed, "%s must give rising eigenpairs within %g epsilons, not %g", what,
                allowed, worst);
  }
  release(values);
  release(vectors);
  release(info);
  return worst;
}
