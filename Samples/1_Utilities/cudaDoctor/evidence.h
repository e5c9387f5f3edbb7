// All that the doctor learns: plain data, written by gather_*.c and read by judge_*.c.
// Zero means unknown, absent or fine.
#ifndef EVIDENCE_H
#define EVIDENCE_H

#include <stdbool.h>
#include <stddef.h>

#include "vitals.h"

enum { MOST_GPUS = 128, LIBRARY_COUNT = 3, NAME_SIZE = 96, PATH_SIZE = 256 };

// How a probe's process ended.
typedef struct {
  enum { PROBE_RETURNED, PROBE_HUNG, PROBE_DIED } how;
  int signal;  // 0 if it died without one.
} Ending;

// A piece of work for the driver.
typedef struct {
  enum { NOT_TRIED, STARTED, FINISHED } state;
  char call[32];        // The last one made: the one that failed, hung or crashed, if any did.
  int error;            // A cudaError_t.
  char error_name[48];  // Noted by the probe, since even cudaGetErrorName() starts the driver.
  size_t wrong;         // Values that came back wrong.
  Ending ending;        // Where the work stayed at STARTED.
} Trial;

static inline bool passed(const Trial *trial) {
  return trial->state == FINISHED && !trial->error && !trial->wrong;
}

typedef struct {
  unsigned domain, bus, device;
} PciAddress;

typedef enum { MODE_DEFAULT, MODE_EXCLUSIVE, MODE_PROHIBITED } ComputeMode;

// A GPU as CUDA sees it.
typedef struct {
  char name[NAME_SIZE], uuid[NAME_SIZE];
  PciAddress pci;
  int capability;  // 90 for 9.0.
  ComputeMode mode;
  bool watchdog, mig_slice, on_pcie;
  size_t free_bytes, total_bytes;
  Trial kernel;
  Trial peer_copy;  // To the next GPU, where CUDA reports peer access.
} Gpu;

// A card as NVML sees it, in NVML's order.
typedef struct {
  int status;  // NVML's code for reaching it.
  char name[NAME_SIZE], uuid[NAME_SIZE];
  PciAddress pci;
  bool mig, has_fabric, fabric_ready;
  unsigned mig_instances, width, max_width;
  unsigned processes, largest_pid;
  size_t free_bytes, total_bytes;
  Vitals vitals;
} Card;

typedef struct {
  bool pci_listed;                // /sys shows the PCI bus at all.
  int pci_gpus, pci_gpus_driven;  // NVIDIA's, and those bound to the nvidia module.
  char stray_address[NAME_SIZE], stray_driver[NAME_SIZE];  // One of the rest; "" for no driver.
  bool module_loaded, uvm_unloaded, secure_boot, nvswitch, iommu_translates;
  char module_version[NAME_SIZE];
  int control_errno, gpu_errno, uvm_errno, nvmap_errno;  // From opening the device nodes.
  bool container, wsl, jetson, seccomp;
  Ending ending;
} System;

typedef struct {
  bool visible_is_set, force_ptx, scheduler;
  char visible[4096], library_path[4096], mps_folder[PATH_SIZE], capabilities[NAME_SIZE];
  size_t address_limit;  // ulimit -v
} Environment;

typedef struct {
  char found[PATH_SIZE], real[PATH_SIZE];  // Before and after links; "" if it did not load.
  char error[PATH_SIZE];
  char version[NAME_SIZE];  // From the file's name.
  int cuda;                 // 13000 for 13.0.
} Libcuda;

typedef struct {
  char title[16], soname[32], error[PATH_SIZE];
  bool loaded;
} Library;

typedef struct {
  int toolkit;  // 13000 for 13.0.
  const char *architectures;
  double timeout;
  Environment environment;
  System system;
  Libcuda libcuda;
  Trial start;
  int gpu_count;
  Gpu gpus[MOST_GPUS];
  struct {
    bool listed;  // `cards` is complete.
    int status;
    char driver[NAME_SIZE];
    Ending ending;
  } nvml;
  int card_count;
  Card cards[MOST_GPUS];
  Library libraries[LIBRARY_COUNT];
} Evidence;

// For printing with "%d.%d".
#define CUDA_RELEASE(version) (version) / 1000, (version) % 1000 / 10
#define CAPABILITY(number) (number) / 10, (number) % 10

#endif
