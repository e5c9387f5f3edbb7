// The evidence of a healthy machine with two GPUs, which each test then spoils.
#ifndef TESTS_DOCTOR_RECORD_H
#define TESTS_DOCTOR_RECORD_H

#include "judge.h"
#include "testing.h"

#define PUT(array, text) snprintf(array, sizeof(array), "%s", text)
#define RECORD_TEST(name) cmocka_unit_test_setup(name, record_health)

static Evidence e;

static inline int record_health(void **state) {
  (void)state;
  e = (Evidence){.toolkit = 13000,
                 .architectures = "80-real;90",
                 .timeout = 45,
                 .system = {.pci_listed = true,
                            .pci_gpus = 2,
                            .pci_gpus_driven = 2,
                            .module_loaded = true,
                            .module_version = "580.65.06"},
                 .libcuda = {.found = "/usr/lib/libcuda.so.1",
                             .real = "/usr/lib/libcuda.so.580.65.06",
                             .version = "580.65.06",
                             .cuda = 13000},
                 .start = {.state = FINISHED, .call = "cudaGetDeviceCount"},
                 .gpu_count = 2,
                 .nvml = {.listed = true},
                 .card_count = 2,
                 .libraries = {{.loaded = true}, {.loaded = true}, {.loaded = true}}};
  for (unsigned i = 0; i < 2; i++) {
    e.gpus[i] = (Gpu){.name = "NVIDIA H100",
                      .pci = {0, 0x17 + i, 0},
                      .capability = 90,
                      .on_pcie = true,
                      .total_bytes = 80ULL << 30,
                      .kernel = {.state = FINISHED, .call = "cudaSetDevice"}};
    Card *card = &e.cards[1 - i];  // NVML's order is not CUDA's.
    *card = (Card){.name = "NVIDIA H100",
                   .pci = e.gpus[i].pci,
                   .width = 16,
                   .max_width = 16,
                   .free_bytes = 79ULL << 30,
                   .total_bytes = 80ULL << 30};
    PUT(e.gpus[i].uuid, i ? "GPU-bbbb" : "GPU-aaaa");
    PUT(card->uuid, i ? "GPU-bbbb" : "GPU-aaaa");
  }
  return 0;
}

static inline void set_visible(const char *list) {
  e.environment.visible_is_set = true;
  PUT(e.environment.visible, list);
}

#endif
