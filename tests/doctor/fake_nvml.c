// An NVML with FAKE_GPUS cards, listed in the reverse of CUDA's order. What ails a card ails only
// the one that is CUDA's GPU FAKE_SICK. Many functions are left out, as in an old driver.
#include <stdbool.h>
#include <stdio.h>

#include "fake.h"
#include "nvml_loader.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

struct NvmlDeviceState {
  int gpu;
};
static struct NvmlDeviceState cards[] = {{0}, {1}, {2}, {3}};

static unsigned ailment(NvmlDevice card, const char *name, int healthy) {
  return card->gpu == order("FAKE_SICK", 0) ? order(name, healthy) : healthy;
}

// Defines a function whose last parameter is `out`, and that only sets it.
#define ANSWER(name, value, ...) \
  int nvml##name(__VA_ARGS__) {  \
    *out = (value);              \
    return NVML_OK;              \
  }

int nvmlInit_v2(void) { return obey(order("FAKE_NVML_INIT", NVML_OK)); }

int nvmlDeviceGetHandleByIndex_v2(unsigned index, NvmlDevice *out) {
  *out = &cards[order("FAKE_GPUS", 1) - 1 - index];
  return (int)ailment(*out, "FAKE_CARD_STATUS", NVML_OK);
}

int nvmlDeviceGetUUID(NvmlDevice card, char *uuid, unsigned size) {
  snprintf(uuid, size, "GPU-a%d000000-0000-0000-0000-000000000000", card->gpu);
  return NVML_OK;
}

int nvmlDeviceGetMigDeviceHandleByIndex(NvmlDevice card, unsigned slot, NvmlDevice *out) {
  return slot < ailment(card, "FAKE_MIG_INSTANCES", 0) ? NVML_OK : 6;  // Not found.
}

// A slowdown shows in the first FAKE_REASON_READINGS readings.
static unsigned reasons(NvmlDevice card) {
  static int readings[4];
  bool lasts = readings[card->gpu]++ < order("FAKE_REASON_READINGS", 1000);
  return lasts ? ailment(card, "FAKE_REASONS", 0) : 0;
}

// clang-format off
ANSWER(DeviceGetCount_v2, order("FAKE_GPUS", 1), unsigned *out)
ANSWER(DeviceGetHandleByPciBusId_v2, &cards[address[6] - '0'], const char *address, NvmlDevice *out)
ANSWER(DeviceGetPciInfo_v3, ((NvmlPci){.bus = 0xa0 + card->gpu}), NvmlDevice card, NvmlPci *out)
ANSWER(DeviceGetMemoryInfo, ((NvmlMemory){16ULL << 30, 9 << 20, 0}), NvmlDevice card, NvmlMemory *out)
ANSWER(DeviceGetMigMode, ailment(card, "FAKE_MIG", 0), NvmlDevice card, unsigned *out, unsigned *next)
ANSWER(DeviceGetMaxMigDeviceCount, 7, NvmlDevice card, unsigned *out)
ANSWER(DeviceGetGpuFabricInfo, ((NvmlFabric){.state = ailment(card, "FAKE_FABRIC", 0)}),
       NvmlDevice card, NvmlFabric *out)
ANSWER(DeviceGetCurrPcieLinkGeneration, 1, NvmlDevice card, unsigned *out)  // Idle.
ANSWER(DeviceGetMaxPcieLinkGeneration, 4, NvmlDevice card, unsigned *out)
ANSWER(DeviceGetCurrPcieLinkWidth, ailment(card, "FAKE_WIDTH", 16), NvmlDevice card, unsigned *out)
ANSWER(DeviceGetMaxPcieLinkWidth, 16, NvmlDevice card, unsigned *out)
ANSWER(DeviceGetTemperature, 91, NvmlDevice card, unsigned sensor, unsigned *out)
ANSWER(DeviceGetCurrentClocksThrottleReasons, reasons(card), NvmlDevice card, unsigned long long *out)
ANSWER(DeviceGetTotalEccErrors, ailment(card, kind ? "FAKE_UNCORRECTED" : "FAKE_CORRECTED", 0),
       NvmlDevice card, unsigned kind, unsigned since, unsigned long long *out)
// GPUs 0 and 1 share two NVLinks. The others meet across the sockets.
ANSWER(DeviceGetNvLinkState, card->gpu < 2 && link < 2, NvmlDevice card, unsigned link, unsigned *out)
ANSWER(DeviceGetP2PStatus, a->gpu + b->gpu != 1, NvmlDevice a, NvmlDevice b, unsigned what, unsigned *out)
ANSWER(DeviceGetTopologyCommonAncestor, 50, NvmlDevice a, NvmlDevice b, unsigned *out)
// clang-format on

// NOLINTEND(misc-unused-parameters)
