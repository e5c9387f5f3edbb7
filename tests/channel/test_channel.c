// Messages and open files over a socket pair.
#include <sys/socket.h>
#include <unistd.h>

#include "channel/channel.h"
#include "testing.h"

static int ends[2];

static int open_ends(__attribute__((unused)) void **state) {
  return socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends);
}

TEST(a_file_travels_only_with_its_own_message) {
  int pipe_ends[2], file = 0;
  char got[4];
  assert_int_equal(pipe(pipe_ends), 0);
  assert_true(channel_send(ends[0], "one", 4, -1));
  assert_true(channel_send(ends[0], "two", 4, pipe_ends[1]));
  close(pipe_ends[1]);

  assert_true(channel_receive(ends[1], got, sizeof got, &file));
  assert_string_equal(got, "one");
  assert_int_equal(file, -1);
  assert_true(channel_receive(ends[1], got, sizeof got, &file));
  assert_string_equal(got, "two");
  assert_int_equal(write(file, "abc", 4), 4);
  assert_int_equal(read(pipe_ends[0], got, sizeof got), 4);
  assert_string_equal(got, "abc");
}

TEST(a_side_that_has_gone_gives_false_and_no_signal) {
  int file = 0;
  char got[4];
  close(ends[1]);
  assert_false(channel_receive(ends[0], got, sizeof got, &file));
  assert_false(channel_send(ends[0], "one", 4, -1));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup(a_file_travels_only_with_its_own_message, open_ends),
      cmocka_unit_test_setup(a_side_that_has_gone_gives_false_and_no_signal, open_ends),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
