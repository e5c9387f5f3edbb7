// Ends the descendants that left their run's process group, as daemons do.
#ifndef RUNNER_STRAYS_LINUX_H
#define RUNNER_STRAYS_LINUX_H

// Makes orphans children of the runner, where it can find them.
void strays_begin(void);

// Kills the children that have `mark` in their environment, or with NULL all of them.
void strays_end(const char *mark);

#endif
