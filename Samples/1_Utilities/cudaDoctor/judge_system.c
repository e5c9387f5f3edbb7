// Rules about what lies under libcuda: the bus, kernel modules, device nodes and daemons.
#include <errno.h>
#include <string.h>

#include "judge.h"

// WSL and Jetson have neither a PCI GPU, nor the usual modules and nodes.
static bool is_ordinary(const System *system) { return !system->wsl && !system->jetson; }

bool bus_has_no_gpu(const System *system) {
  return is_ordinary(system) && system->pci_listed && !system->pci_gpus && !system->module_loaded;
}

bool blame_absent_gpu(Diagnosis *d) {
  cause(d, "This machine has no NVIDIA GPU.");
  seen(d, "the PCI bus lists none");
  return fix(d,
             "Run on a machine that has one. If this one should, check that the card is seated "
             "and powered, or passed through to this virtual machine.");
}

static bool judge_module(const System *system, Diagnosis *d) {
  if (system->pci_gpus_driven) return false;
  if (system->stray_driver[0]) {
    cause(d, "The GPU is held by %s, not by NVIDIA's kernel module.", system->stray_driver);
    seen(d, "PCI device %s is bound to it", system->stray_address);
    if (strstr(system->stray_driver, "vfio") || strstr(system->stray_driver, "stub")) {
      return fix(d, "It is set aside for a virtual machine: run there, or bind it to nvidia.");
    }
    return fix(d, "Blacklist %s in /etc/modprobe.d, rebuild the initramfs and reboot.",
               system->stray_driver);
  }
  if (system->module_loaded) {
    if (!system->pci_gpus) return false;
    cause(d, "NVIDIA's kernel module has not taken the GPU.");
    seen(d, "the module is loaded, and PCI device %s has no driver", system->stray_address);
    return fix(d,
               "Read why in the kernel's log (dmesg | grep NVRM): this driver may not support "
               "the GPU.");
  }
  if (system->container && !system->pci_gpus) return false;  // The host may just be out of sight.
  cause(d, "NVIDIA's kernel module is not loaded.");
  seen(d, "there is no /proc/driver/nvidia");
  fix(d, "Run modprobe nvidia%s; after a kernel upgrade, first rebuild it (dkms autoinstall).",
      system->container ? " on the host" : "");
  if (!system->secure_boot) return true;
  seen(d, "Secure Boot is on");
  return fix(d, "Under Secure Boot, sign the module and enrol the key (mokutil).");
}

static bool judge_node(const Evidence *e, const char *node, int error, Diagnosis *d) {
  if (error != EACCES && error != EPERM && error != ENOENT) return false;
  seen(d, "opening %s: %s", node, strerror(error));
  if (error == EACCES) {
    cause(d, "This user may not open the GPU's device nodes.");
    return fix(d, "Join the group that owns them (ls -l %s) and log in again, or widen their mode.",
               node);
  }
  if (e->environment.scheduler && (error == EPERM || e->system.control_errno == 0)) {
    cause(d, "This job was given no GPU.");
    return fix(d, "Ask the scheduler for one, as with --gpus=1 in Slurm.");
  }
  if (error == EPERM) {
    cause(d, "A device cgroup denies access to the GPU.");
    return fix(d, e->system.container ? "Recreate the container with the GPU: a systemctl "
                                        "daemon-reload on the host can revoke it."
                                      : "Run inside a job or service that is allowed the GPU.");
  }
  cause(d, "The GPU's device nodes are missing.");
  return fix(d, e->system.container ? "Recreate the container with the GPU passed in (--gpus all)."
                                    : "Create them: install nvidia-modprobe, or run nvidia-smi "
                                      "once as root.");
}

bool judge_devices(const Evidence *e, Diagnosis *d) {
  const System *system = &e->system;
  if (system->jetson && system->nvmap_errno == EACCES) {
    cause(d, "This user may not use the Jetson's GPU.");
    seen(d, "opening /dev/nvmap: %s", strerror(EACCES));
    return fix(d, "Join the video and render groups (usermod -aG video,render), and log in again.");
  }
  // These codes come from a driver that has reached its devices, or never tried to.
  int error = e->start.error;
  if (error == cudaErrorMemoryAllocation || error == cudaErrorDevicesUnavailable ||
      (error >= cudaErrorSystemNotReady && error <= cudaErrorMpsMaxConnectionsReached)) {
    return false;
  }
  if (!is_ordinary(system) || system->ending.how != PROBE_RETURNED) return false;
  if (bus_has_no_gpu(system)) return blame_absent_gpu(d);
  return judge_module(system, d) || judge_node(e, "/dev/nvidiactl", system->control_errno, d) ||
         judge_node(e, "/dev/nvidia[0-9]*", system->gpu_errno, d);
}

static bool judge_uvm(const Evidence *e, int error, Diagnosis *d) {
  const System *system = &e->system;
  if (!is_ordinary(system) || system->ending.how != PROBE_RETURNED) return false;
  const char *where = system->container ? " on the host, and recreate the container" : "";
  if (system->uvm_errno == EACCES || system->uvm_errno == EPERM) {
    return judge_node(e, "/dev/nvidia-uvm", system->uvm_errno, d);
  }
  if (system->uvm_errno == ENOENT || (system->uvm_errno && system->uvm_unloaded)) {
    cause(d, "The nvidia_uvm %s missing: nvidia-smi works without it, and CUDA does not.",
          system->uvm_unloaded ? "module is" : "module's device node is");
    seen(d, "opening /dev/nvidia-uvm: %s", strerror(system->uvm_errno));
    return fix(d, "Run nvidia-modprobe -u -c 0 as root%s.", where);
  }
  if (error != cudaErrorUnknown) return false;
  cause(d, "The nvidia_uvm module is in a bad state, as it can be after a suspend.");
  seen(d, "opening /dev/nvidia-uvm: %s", strerror(system->uvm_errno));
  return fix(d,
             "Stop all CUDA programs and run rmmod nvidia_uvm && modprobe nvidia_uvm%s; or "
             "reboot.",
             where);
}

static bool judge_mig(const Evidence *e, Diagnosis *d) {
  for (int i = 0; i < e->card_count; i++) {
    if (!e->cards[i].mig || e->cards[i].mig_instances) continue;
    cause(d, "MIG is on, and the GPU has no instance that this process can use.");
    seen(d, "NVML shows MIG mode and no instance on card %d", i);
    return fix(d, "Create one (nvidia-smi mig -cgi PROFILE -C), or turn MIG off.");
  }
  return false;
}

static bool judge_fabric(const Evidence *e, Diagnosis *d) {
  bool has_fabric = e->system.nvswitch, waiting = false, ready = false;
  for (const Card *card = e->cards; card < e->cards + e->card_count; card++) {
    waiting |= card->has_fabric && !card->fabric_ready;
    ready |= card->fabric_ready;
  }
  if (waiting || (has_fabric && !ready)) {
    cause(d, "The fabric manager is not running, or does not match the driver.");
    seen(d, waiting ? "NVML shows a GPU that has not joined its fabric" : "there is an NVSwitch");
    return fix(d,
               "Install the nvidia-fabricmanager of the driver's exact version%s%s, and start "
               "it on the machine that holds the switches.",
               e->system.module_version[0] ? ", " : "", e->system.module_version);
  }
  cause(d, "The driver is waiting for the system to become ready.");
  seen(d, ready ? "the NVLink fabric is up" : "no NVSwitch or fabric shows");
  return fix(d,
             "Look in the kernel's log (dmesg | grep NVRM). Under confidential computing, set "
             "the GPU's ready state (nvidia-smi conf-compute -srs 1).");
}

static bool judge_mps(const Evidence *e, int error, Diagnosis *d) {
  const char *folder = e->environment.mps_folder;
  if (*folder) seen(d, "CUDA_MPS_PIPE_DIRECTORY is %s", folder);
  if (!*folder) seen(d, "CUDA_MPS_PIPE_DIRECTORY is unset, which means /tmp/nvidia-mps");
  if (error >= cudaErrorMpsMaxClientsReached) {
    cause(d, "The MPS server has no room for another client.");
    return fix(d, "Wait for a client to end.");
  }
  cause(d, "The MPS daemon cannot be reached.");
  return fix(d, "Name the folder that the daemon uses, or restart nvidia-cuda-mps-control.");
}

bool judge_services(const Evidence *e, int error, Diagnosis *d) {
  if (error >= cudaErrorMpsConnectionFailed && error <= cudaErrorMpsMaxConnectionsReached) {
    return judge_mps(e, error, d);
  }
  switch (error) {
    case cudaErrorSystemNotReady:
      return judge_fabric(e, d);
    case cudaErrorNoDevice:
    case cudaErrorInitializationError:
      return judge_mig(e, d) || judge_uvm(e, error, d);
    case cudaErrorUnknown:
      return judge_uvm(e, error, d);
    case cudaErrorOperatingSystem:
      if (judge_uvm(e, error, d)) return true;
      if (!e->system.seccomp) return false;
      cause(d, "A sandbox denies a system call that the driver needs.");
      seen(d, "a seccomp filter is on");
      return fix(d, "Find the call with strace -f, and allow it in the sandbox's profile.");
    case cudaErrorMemoryAllocation:
      if (!e->environment.address_limit) return false;
      cause(d, "A limit on address space stops CUDA, which reserves far more than it uses.");
      seen(d, "ulimit -v is %zu MiB", e->environment.address_limit >> 20);
      return fix(d, "Lift it: ulimit -v unlimited, or the scheduler's limit on virtual memory.");
    case cudaErrorDevicesUnavailable:
      cause(d, "The GPU is busy or unavailable.");
      return fix(d, "See what holds it with nvidia-smi, and try again when that has ended.");
    case cudaErrorDeviceNotLicensed:
      cause(d, "This virtual GPU has no licence.");
      return fix(d, "Check nvidia-gridd and its licence server (nvidia-smi -q).");
    default:
      return false;
  }
}
