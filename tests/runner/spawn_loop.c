// The least that a runner could do, as a yardstick: start each program, log its output, wait.
// Usage: spawn_loop PROGRAMS LOGS
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>

extern char **environ;

int main(int argc, char **argv) {
  DIR *folder = argc == 3 ? opendir(argv[1]) : NULL;
  if (!folder) return 64;
  int failed = 0;
  for (struct dirent *entry; (entry = readdir(folder));) {
    if (entry->d_name[0] == '.') continue;
    char program[PATH_MAX], log[PATH_MAX];
    snprintf(program, sizeof program, "%s/%s", argv[1], entry->d_name);
    snprintf(log, sizeof log, "%s/APM_%s.txt", argv[2], entry->d_name);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, log, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_adddup2(&actions, 1, 2);
    pid_t child;
    int status = 1;
    if (posix_spawn(&child, program, &actions, NULL, (char *[]){program, NULL}, environ) == 0) {
      waitpid(child, &status, 0);
    }
    failed |= status != 0;
    posix_spawn_file_actions_destroy(&actions);
  }
  closedir(folder);
  return failed;
}
