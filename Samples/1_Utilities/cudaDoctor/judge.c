// Finds the first thing that failed, and hands it to the rules in order, from the most telling
// evidence to the least. Where no rule fits, it says so and does not guess.
#include "judge.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append(char *line, size_t size, const char *separator, const char *format,
                   va_list args) {
  size_t used = strlen(line);
  if (used) snprintf(line + used, size - used, "%s", separator);
  used = strlen(line);
  vsnprintf(line + used, size - used, format, args);
}

bool cause(Diagnosis *d, const char *format, ...) {
  va_list args;
  va_start(args, format);
  append(d->cause, sizeof d->cause, " ", format, args);
  va_end(args);
  return true;
}

bool seen(Diagnosis *d, const char *format, ...) {
  va_list args;
  va_start(args, format);
  append(d->evidence, sizeof d->evidence, "; ", format, args);
  va_end(args);
  return true;
}

bool fix(Diagnosis *d, const char *format, ...) {
  va_list args;
  va_start(args, format);
  append(d->fix, sizeof d->fix, " ", format, args);
  va_end(args);
  return true;
}

const Card *card_of(const Evidence *e, const Gpu *gpu) {
  static const Card unknown;
  for (const Card *card = e->cards; card < e->cards + e->card_count; card++) {
    if (card->uuid[0] && memcmp(&card->pci, &gpu->pci, sizeof gpu->pci) == 0) return card;
  }
  return &unknown;
}

const char *outcome(const Evidence *e, const Trial *trial) {
  static char text[160];
  const char *call = trial->call;
  if (trial->ending.how == PROBE_HUNG) {
    snprintf(text, sizeof text, "%s had not returned after %g s", call, e->timeout);
  } else if (trial->ending.how == PROBE_DIED) {
    snprintf(text, sizeof text, "%s ended the process (%s)", call,
             trial->ending.signal ? strsignal(trial->ending.signal) : "it exited");
  } else if (trial->error) {
    snprintf(text, sizeof text, "%s failed with %s (%d)", call, trial->error_name, trial->error);
  } else if (trial->wrong) {
    snprintf(text, sizeof text, "%zu values came back wrong", trial->wrong);
  } else {
    return passed(trial) ? "ok" : "not tried";
  }
  return text;
}

bool has_no_gpu(const Evidence *e) {
  return e->start.state == FINISHED &&
         (e->libcuda.error[0] || e->start.error == cudaErrorNoDevice ||
          (!e->start.error && e->gpu_count == 0));
}

static bool judge_ending(const Evidence *e, Ending ending, Diagnosis *d) {
  if (ending.how == PROBE_HUNG) {
    cause(d, "The driver hangs.");
    if (e->nvml.ending.how == PROBE_HUNG) seen(d, "NVML hangs too");
    return fix(d,
               "Look for Xid lines in the kernel's log (dmesg), then reset the GPU or reboot. If "
               "the machine is only slow to start CUDA, raise --timeout.");
  }
  if (ending.how != PROBE_DIED) return false;
  if (ending.signal == SIGSYS) return judge_services(e, cudaErrorOperatingSystem, d);
  if (ending.signal == SIGKILL) {
    cause(d, "Something killed the process, such as a memory limit.");
    return fix(d, "Look in the kernel's log (dmesg) and at this job's or container's limits.");
  }
  cause(d, "The driver's library crashes.");
  if (e->libcuda.real[0]) seen(d, "it is %s", e->libcuda.real);
  return fix(d, "Run with nothing in LD_PRELOAD; if it still crashes, reinstall the driver.");
}

static bool give_up(Diagnosis *d) {
  cause(d, "CUDA fails, and the evidence fits no known cause.");
  return fix(d, "Look for NVRM lines in the kernel's log (dmesg), and run nvidia-bug-report.sh.");
}

static bool judge_any_card(const Evidence *e, Diagnosis *d) {
  for (int i = 0; i < e->card_count; i++) {
    const Card *card = &e->cards[i];
    if (judge_card(card, 0, d)) return seen(d, "it is NVML's card %d %s", i, card->uuid);
  }
  const Card all = {.status = e->nvml.status};
  return judge_card(&all, e->start.error, d);
}

static bool judge_start(const Evidence *e, Diagnosis *d) {
  if (e->start.state != FINISHED) {
    return judge_any_card(e, d) || judge_ending(e, e->start.ending, d);
  }
  if (judge_library(e, d) || judge_devices(e, d) || judge_visible(e, d)) return true;
  // A code that names its cause outweighs a card's old errors; a vague code does not.
  int error = e->start.error;
  bool vague = error == cudaErrorUnknown || error == cudaErrorNoDevice ||
               error == cudaErrorInitializationError;
  return (vague && judge_any_card(e, d)) || judge_services(e, error, d) || judge_any_card(e, d);
}

static bool judge_peer_copy(const Evidence *e, int from, Diagnosis *d) {
  cause(d, "Copies from GPU %d to GPU %d do not arrive.", from, (from + 1) % e->gpu_count);
  seen(d, "CUDA reports peer access, yet %s", outcome(e, &e->gpus[from].peer_copy));
  if (e->system.iommu_translates) {
    seen(d, "the IOMMU translates the GPUs' addresses");
    return fix(d, "On bare metal, boot with iommu=pt or turn the IOMMU off in the firmware.");
  }
  return fix(d,
             "Check ACS on the PCIe switches between them (lspci -vvv) and their NVLinks "
             "(nvidia-smi nvlink -s). p2pBandwidthLatencyTest tries every pair.");
}

bool find_fault(const Evidence *e, Diagnosis *d) {
  *d = (Diagnosis){0};
  if (!passed(&e->start) || e->gpu_count == 0) {
    seen(d, "%s", passed(&e->start) ? "CUDA counts no GPU" : outcome(e, &e->start));
    return judge_start(e, d) || give_up(d);
  }
  for (int i = 0; i < e->gpu_count; i++) {
    const Gpu *gpu = &e->gpus[i];
    if (passed(&gpu->kernel)) continue;
    cause(d, "GPU %d (%s):", i, gpu->name);
    seen(d, "on %s, %s", gpu->uuid, outcome(e, &gpu->kernel));
    if (!judge_gpu(e, gpu, d) && !judge_ending(e, gpu->kernel.ending, d) &&
        !judge_services(e, gpu->kernel.error, d)) {
      give_up(d);
    }
    for (int other = i + 1; other < e->gpu_count; other++) {
      const Trial *trial = &e->gpus[other].kernel;
      if (trial->state != NOT_TRIED && !passed(trial)) seen(d, "GPU %d fails too", other);
    }
    return true;
  }
  for (int i = 0; i < e->gpu_count; i++) {
    const Trial *copy = &e->gpus[i].peer_copy;
    if (copy->state != NOT_TRIED && !passed(copy)) return judge_peer_copy(e, i, d);
  }
  return false;
}
