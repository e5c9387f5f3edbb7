// Follows a GPU's vital signs through a burn.
#include "monitor.h"

#include <stdio.h>

#include "report.h"

Monitor monitor_of(int gpu) { return (Monitor){.gpu = gpu, .card = nvml_device(gpu)}; }

void monitor_read(Monitor *monitor) {
  Vitals now = vitals_read(monitor->card);
  monitor->slowdown |= now.slowdown & monitor->now.slowdown;
  if (now.celsius > monitor->hottest) monitor->hottest = now.celsius;
  monitor->now = now;
}

void monitor_print(const Monitor *monitor) {
  const Vitals *now = &monitor->now;
  if (now->celsius) printf(", %d C", now->celsius);
  if (now->mhz) printf(", %u of %u MHz", now->mhz, now->max_mhz);
  if (now->watts) printf(", %u W", now->watts);
  printf("%s\n", now->slowdown ? ", throttled" : now->power_capped ? ", at its power cap" : "");
}

void monitor_conclude(Monitor *monitor) {
  if (!monitor->card) {
    printf("NVML does not report on this GPU: temperature, clocks and ECC were not watched.\n");
    return;
  }
  Vitals worst = monitor->now;
  worst.celsius = monitor->hottest;
  worst.slowdown = monitor->slowdown;
  if (worst.celsius) report_fact("hottest", "%d C", worst.celsius);
  if (worst.mhz) report_fact("last_clock", "%u MHz", worst.mhz);
  vitals_warn(monitor->gpu, &worst);
}
