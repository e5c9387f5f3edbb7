// Runs probes in processes of their own. A call into a sick driver may crash, or never return and
// ignore every signal, and only another process can live to tell of it.
#ifndef WATCH_H
#define WATCH_H

#include <sys/types.h>

#include "evidence.h"

typedef struct {
  pid_t pid;
  int output;  // What the probe prints comes through this pipe.
} Probe;

// `evidence` must be memory that is shared with the new process.
Probe probe_start(void (*probe)(Evidence *), Evidence *evidence);

// Waits until wall_seconds() reaches `deadline` at most, and then gives the probe up.
Ending probe_finish(Probe probe, double deadline);

#endif
