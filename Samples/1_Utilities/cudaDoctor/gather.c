// Runs the probes side by side, and notes how each of them ended.
#include "gather.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "platform.h"
#include "sample.h"
#include "watch.h"

static const char *system_root;

static void probe_system(Evidence *e) {
  gather_system(&e->system, system_root, !passed(&e->start));
}

// The work that CUDA's probe left unfinished, if any.
static Trial *unfinished(Evidence *e) {
  if (e->start.state != FINISHED) return &e->start;
  for (int i = 0; i < e->gpu_count; i++) {
    Gpu *gpu = &e->gpus[i];
    if (gpu->kernel.state == STARTED && !gpu->kernel.ending.how) return &gpu->kernel;
    if (gpu->peer_copy.state == STARTED) return &gpu->peer_copy;
  }
  return NULL;
}

static void try_every_gpu(Evidence *e, double deadline) {
  for (int round = 0; round < MOST_GPUS; round++) {  // A new process after each GPU that fails.
    Ending ending = probe_finish(probe_start(gather_cuda, e), deadline);
    Trial *trial = unfinished(e);
    if (trial) trial->ending = ending.how ? ending : (Ending){PROBE_DIED, 0};
    if (ending.how == PROBE_HUNG || !passed(&e->start) || e->gpu_count == 0) return;
    if (e->gpus[e->gpu_count - 1].kernel.state != NOT_TRIED) return;
  }
}

const Evidence *gather(const char *root, double timeout) {
  Evidence *e = mmap(NULL, sizeof *e, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (e == MAP_FAILED) sample_fail("Cannot map memory for the probes: %s", strerror(errno));
  e->toolkit = CUDART_VERSION;
  e->architectures = sample_info.architectures;
  e->timeout = timeout;
  gather_environment(&e->environment);
  name_libraries(e->libraries);

  double deadline = wall_seconds() + timeout;
  Probe management = probe_start(gather_nvml, e), libraries = probe_start(gather_libraries, e);
  try_every_gpu(e, deadline);
  // Only now, since starting CUDA is what loads the modules and makes the nodes on many machines.
  system_root = root;
  e->system.ending = probe_finish(probe_start(probe_system, e), wall_seconds() + 2);
  e->nvml.ending = probe_finish(management, deadline);
  probe_finish(libraries, deadline);

  static Evidence copy;  // Out of the reach of a probe that was left behind.
  copy = *e;
  munmap(e, sizeof *e);
  return &copy;
}
