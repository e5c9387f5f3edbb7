// The option parser.
#include "options.h"
#include "seeded.h"
#include "testing.h"

static struct {
  size_t n;
  int count, memory;
  double share;
  bool csv;
  const char *file;
  Words only, rest;
  char error[200];
} got;

static bool parse_words(char **argv) {
  free(got.only.items);
  free(got.rest.items);
  memset(&got, 0, sizeof got);
  Option options[] = {size_option("n", &got.n, ""),
                      int_option("count", &got.count, -5, 100, ""),
                      real_option("share", &got.share, 0, 1, ""),
                      choice_option("memory", &got.memory, "pinned|pageable", ""),
                      flag_option("csv", &got.csv, ""),
                      text_option("file", &got.file, ""),
                      list_option("only", &got.only, ""),
                      rest_option("args", &got.rest, ""),
                      {0}};
  int argc = 0;
  while (argv[argc]) argc++;
  return options_parse(argc, argv, options, got.error, sizeof got.error);
}
#define PARSE(...) parse_words((char *[]){"program", __VA_ARGS__, NULL})

TEST(reads_each_kind) {
  assert_true(PARSE("--count", "-3", "-share=.5", "MEMORY=Pageable", "-csv", "--file=a=b c"));
  assert_int_equal(got.count, -3);
  assert_true(got.share == 0.5 && got.csv);
  assert_int_equal(got.memory, 1);
  assert_string_equal(got.file, "a=b c");
}

TEST(sizes_take_exponents_and_suffixes) {
  const struct {
    char *text;
    size_t size;
  } cases[] = {{"1", 1}, {"1e6", 1000000}, {"64M", 64 << 20}, {"1.5k", 1536}, {"256T", 1ULL << 48}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    assert_true(PARSE("--n", cases[i].text));
    assert_int_equal(got.n, cases[i].size);
  }
}

TEST(bad_values_are_refused_by_name) {
  char *bad[] = {"--n=0",      "--n=-1",      "--n=1.5",     "--n=",       "--n=5x",    "--n=0x10",
                 "--n=inf",    "--n=nan",     "--n= 5",      "--n=1e999",  "--n=257T",  "--n=1MM",
                 "--n",        "--count=101", "--count=1.5", "--count=1K", "--share=2", "--csv=1",
                 "--memory=p", "--file=",     "--only",      "--n=1,000"};
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
    assert_false(PARSE(bad[i]));
    assert_memory_equal(got.error, bad[i], strcspn(bad[i], "="));
  }
  assert_false(PARSE("--file", "--csv"));
}

TEST(strangers_are_refused) {
  char *bad[] = {"--nn=5", "--c", "csv", "5", "---n=5", "-", "--", "", "x=1"};
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) assert_false(PARSE(bad[i]));
}

TEST(lists_repeat_and_the_rest_is_not_read) {
  assert_true(PARSE("--only", "a", "b", "--only=c", "--args", "--n=0", "", "--args"));
  assert_int_equal(got.only.count, 3);
  assert_string_equal(got.only.items[2], "c");
  assert_int_equal(got.rest.count, 3);
  assert_string_equal(got.rest.items[0], "--n=0");
}

TEST(every_spelling_gives_the_same_size) {
  for (int i = 0; i < 5000; i++) {
    size_t size = 1 + pick((size_t)1 << (1 + pick(38))), shift = 10 * pick(2);
    char value[32], word[64], name = pick(2) ? 'n' : 'N';
    snprintf(value, sizeof value, "%zu%s", size, shift ? "K" : "");
    const char *dashes[] = {"", "-", "--"};
    snprintf(word, sizeof word, "%s%c=%s", PICK(dashes), name, value);
    assert_true(pick(4) ? PARSE("--n=7", word) : PARSE("--n", value));
    assert_int_equal(got.n, size << shift);
  }
}

TEST(any_words_give_values_in_range_or_one_line) {
  const char *pieces[] = {"-", "--", "n", "count", "share", "only", "args", "=",  "=", "1",
                          "0", "e",  "9", ".",     "M",     "\n",   "\xff", "%s", " "};
  int accepted = 0;
  for (int i = 0; i < 50000; i++) {
    char words[2][64] = {""};
    for (size_t w = 0; w < 2; w++) {
      for (size_t used = 0, left = pick(6); left; left--) {
        used += (size_t)sprintf(words[w] + used, "%s", PICK(pieces));
      }
    }
    if (PARSE(words[0], pick(2) ? words[1] : NULL)) {
      accepted++;
      assert_true(got.n <= 1ULL << 48 && got.count <= 100 && got.share >= 0 && got.share <= 1);
    } else {
      assert_true(got.error[0] && !strchr(got.error, '\n'));
    }
  }
  assert_true(accepted > 50);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(reads_each_kind),
                                     cmocka_unit_test(sizes_take_exponents_and_suffixes),
                                     cmocka_unit_test(bad_values_are_refused_by_name),
                                     cmocka_unit_test(strangers_are_refused),
                                     cmocka_unit_test(lists_repeat_and_the_rest_is_not_read),
                                     cmocka_unit_test(every_spelling_gives_the_same_size),
                                     cmocka_unit_test(any_words_give_values_in_range_or_one_line)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
