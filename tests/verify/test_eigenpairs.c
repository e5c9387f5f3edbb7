// batchedSmallMatrices' check of eigenpairs: only the one flaw of cusolverDnXsyevBatched, on two
// calls alike, is laid to the library.
#include <math.h>

#include "sample.h"
#include "spectra.h"
#include "testing.h"
#include "verdict.h"

enum { N = 4, NULL_VECTOR = 1, OTHER_VECTOR = 3 };

// A diagonal matrix and its exact eigenpairs. The fake GPU's memory is the host's.
static Spectra solved(void) {
  const float values[N] = {-1, 0, 0, 1};
  Spectra s = make_spectra(SPECTRUM_ZERO, N, 1, false);
  for (int i = 0; i < N * N; i++) s.on_gpu.vectors[i] = i / N == i % N ? 1 : 0;
  for (int k = 0; k < N; k++) s.values[k] = s.a[k * N + k] = s.on_gpu.values[k] = values[k];
  s.on_gpu.info[0] = 0;
  return s;
}

static float *element(const Spectra *s, int vector, int row) {
  return &s->on_gpu.vectors[vector * N + row];
}

static cudaError_t give_the_same(const void *spectra) {
  (void)spectra;
  return cudaSuccess;
}

static cudaError_t give_a_right_length(const void *spectra) {
  *element(spectra, NULL_VECTOR, NULL_VECTOR) = 1;
  return cudaSuccess;
}

static bool passes(const Spectra *s, cudaError_t (*second_call)(const void *)) {
  size_t before = verdict_failures();
  SecondCall again = {second_call, s};
  expect_eigenpairs("a solver", FROM_LIBRARY, s, second_call ? &again : NULL);
  return verdict_failures() == before;
}

TEST(a_null_vector_of_the_wrong_length_is_excused_only_if_it_repeats) {
  Spectra s = solved();
  assert_true(passes(&s, NULL));
  *element(&s, NULL_VECTOR, NULL_VECTOR) = 1.03F;
  assert_true(passes(&s, give_the_same));
  assert_false(passes(&s, NULL));
  assert_false(passes(&s, give_a_right_length));
  release_all();
}

TEST(null_vectors_that_are_not_independent_fail_though_they_repeat) {
  Spectra s = solved();
  *element(&s, NULL_VECTOR, NULL_VECTOR) = 0;
  assert_false(passes(&s, give_the_same));
  *element(&s, NULL_VECTOR, NULL_VECTOR + 1) = 1;  // It is now the other null vector.
  assert_false(passes(&s, give_the_same));
  release_all();
}

TEST(any_other_error_fails_though_it_repeats) {
  const struct {
    int vector, row;
    float value;
  } mistakes[] = {{OTHER_VECTOR, OTHER_VECTOR, 1.00001F},
                  {OTHER_VECTOR, NULL_VECTOR, 1e-5F},
                  {NULL_VECTOR, OTHER_VECTOR, 1e-5F},
                  {NULL_VECTOR, NULL_VECTOR, NAN}};
  for (size_t i = 0; i < COUNT(mistakes); i++) {
    Spectra s = solved();
    *element(&s, mistakes[i].vector, mistakes[i].row) = mistakes[i].value;
    assert_false(passes(&s, give_the_same));
  }
  Spectra s = solved();
  s.on_gpu.values[NULL_VECTOR] = -1e-5F;
  assert_false(passes(&s, give_the_same));
  release_all();
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_null_vector_of_the_wrong_length_is_excused_only_if_it_repeats),
      cmocka_unit_test(null_vectors_that_are_not_independent_fail_though_they_repeat),
      cmocka_unit_test(any_other_error_fails_though_it_repeats)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
