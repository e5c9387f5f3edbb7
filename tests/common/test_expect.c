// The comparisons: above all, that they can fail.
#include <math.h>

#include "buffers.h"
#include "expect.h"
#include "inputs.h"
#include "product.h"
#include "testing.h"
#include "verdict.h"

TEST(tolerances_are_absolute_plus_relative) {
  float got[] = {1, 100.5F};
  double want[] = {1, 100}, tight[] = {1, 0.4}, wide[] = {0, 0.5};
  assert_true(expect_close("x", got, want, 2, 0.25, 0.0026));
  assert_false(expect_close("x", got, want, 2, 0.25, 0.0024));
  assert_true(expect_within("x", got, want, 2, wide));
  assert_false(expect_within("x", got, want, 2, tight));
}

TEST(nan_and_infinity_never_match) {
  const float odd[] = {NAN, INFINITY, -INFINITY};
  for (int i = 0; i < 3; i++) {
    float got[] = {1, odd[i]}, same[] = {1, odd[i]}, plain[] = {1, 2};
    assert_false(expect_equal("x", got, same, 2));
    assert_false(expect_close("x", got, plain, 2, 1e30, 1));
    assert_false(expect_close("x", plain, got, 2, 1e30, 1));
    assert_false(expect_near("x", 1, 1, odd[i]));
  }
}

TEST(large_integers_are_compared_exactly) {
  uint64_t got[] = {0, (1ULL << 60) + 1}, want[] = {0, 1ULL << 60};
  assert_true(expect_equal("x", got, want, 1));
  assert_false(expect_equal("x", got, want, 2));
  int8_t small[] = {-3};
  double wanted[] = {-3};
  assert_true(expect_close("x", small, wanted, 1, 0, 0));
}

TEST(empty_and_circular_checks_prove_nothing) {
  int ints[] = {0}, other[] = {0};
  float floats[] = {0};
  size_t before = verdict_checks();
  expect_equal("x", ints, other, 0);
  expect_close("x", floats, other, 0, 0, 0);
  assert_int_equal(verdict_checks(), before);
  assert_false(expect_equal("x", ints, ints, 1));
  assert_false(expect_equal("x", floats, floats, 1));
  assert_false(expect_equal("x", ints, floats, 1));
}

static void check_product(size_t m, size_t n, size_t k, bool in_runs) {
  float *a = random_floats(m * k, -1, 1), *b = random_floats(k * n, -1, 1);
  float *c = host_alloc(m * n, sizeof *c);
  for (size_t i = 0; i < m; i++) {
    for (size_t p = 0; p < k; p++) {
      for (size_t j = 0; j < n; j++) c[i * n + j] += a[i * k + p] * b[p * n + j];
    }
  }
  Product product = product_reference(a, b, m, n, k);
  assert_int_equal(product.run_length > 1, in_runs);
  assert_true(expect_product("c", c, &product, fp32_sum_error(k)));
  const float harm[] = {0.01F, NAN, INFINITY, 1e38F};
  for (size_t i = 0; i < 8; i++) {
    float *value = i < 4 ? &c[m * n - 1] : &c[random_below(m * n)], right = *value;
    *value += harm[i % 4];
    assert_false(expect_product("c", c, &product, fp32_sum_error(k)));
    *value = right;
  }
  release_all();
}

TEST(one_wrong_element_fails_a_product) {
  check_product(1, 1, 1, false);
  check_product(17, 5, 101, false);
  check_product(521, 523, 509, true);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(tolerances_are_absolute_plus_relative),
                                     cmocka_unit_test(nan_and_infinity_never_match),
                                     cmocka_unit_test(large_integers_are_compared_exactly),
                                     cmocka_unit_test(empty_and_circular_checks_prove_nothing),
                                     cmocka_unit_test(one_wrong_element_fails_a_product)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
