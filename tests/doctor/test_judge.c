// Judging recorded evidence: the cause that is named, the fix, and the advice that is ruled out.
#include <errno.h>
#include <signal.h>

#include "record.h"

static Diagnosis d;
static Gpu *const gpu = &e.gpus[1];
static Card *const card = &e.cards[0];  // The same GPU.

// `never` is advice that the evidence rules out, or NULL.
#define JUDGED(in_cause, in_fix, never) \
  do {                                  \
    assert_true(find_fault(&e, &d));    \
    assert_contains(d.cause, in_cause); \
    assert_contains(d.fix, in_fix);     \
    assert_well_formed(never);          \
  } while (0)

static void assert_well_formed(const char *never) {
  if (never) assert_lacks(d.cause, never);
  if (never) assert_lacks(d.fix, never);
  assert_true(d.evidence[0]);
  assert_int_equal(d.cause[strlen(d.cause) - 1], '.');  // Neither line was cut short.
  assert_int_equal(d.fix[strlen(d.fix) - 1], '.');
}

static void start_fails(int error) {
  e.start.error = error;
  e.gpu_count = 0;
}

static void no_nvml(int status) {
  e.nvml.listed = false;
  e.nvml.status = status;
  e.card_count = 0;
}

static void no_module(void) {
  e.system = (System){.pci_listed = true,
                      .pci_gpus = 2,
                      .stray_address = "0000:17:00.0",
                      .control_errno = ENOENT,
                      .gpu_errno = ENOENT,
                      .uvm_errno = ENOENT,
                      .uvm_unloaded = true};
  no_nvml(NVML_NO_DRIVER);
}

static void no_library(void) {
  start_fails(35);
  no_nvml(NVML_NO_LIBRARY);
  e.libcuda =
      (Libcuda){.error = "libcuda.so.1: cannot open shared object file: No such file or directory"};
}

static void library_in(const char *folder, const char *version) {
  snprintf(e.libcuda.found, PATH_SIZE, "%s/libcuda.so.1", folder);
  snprintf(e.libcuda.real, PATH_SIZE, "%s/libcuda.so.%s", folder, *version ? version : "1");
  PUT(e.libcuda.version, version);
}

TEST(healthy) {
  assert_false(find_fault(&e, &d) || has_no_gpu(&e));
  no_module();  // A kernel that ran outweighs all else.
  e.system.wsl = true;
  assert_false(find_fault(&e, &d));
}

TEST(nothing_passes_unseen) {
  gpu->kernel.state = NOT_TRIED;
  JUDGED("GPU 1", "dmesg", NULL);
  e.gpu_count = 0;
  assert_true(find_fault(&e, &d) && has_no_gpu(&e));
}

TEST(library_absent) {
  no_library();
  JUDGED("does not find libcuda", "LD_LIBRARY_PATH", "reboot");
  assert_true(has_no_gpu(&e));
  no_module();
  JUDGED("No NVIDIA driver", "Install", "If this machine");
  e.system.pci_gpus = 0;
  JUDGED("no NVIDIA GPU", "machine that has one", "nstall");
  e.system.pci_listed = false;
  JUDGED("No NVIDIA driver", "If this machine has", NULL);
  e.system.wsl = e.system.pci_listed = true;
  JUDGED("WSL", "in Windows", "distribution");
  e.system.wsl = false;
  e.system.jetson = true;
  JUDGED("Jetson", "JetPack", "distribution");
}

TEST(library_absent_in_container) {
  no_library();
  e.system.container = true;
  PUT(e.environment.capabilities, "utility");
  JUDGED("not the driver's library", "=compute,utility", "nstall");
  PUT(e.environment.capabilities, "all");
  JUDGED("not the driver's library", "LD_LIBRARY_PATH", "CAPABILITIES");
  e.system.control_errno = ENOENT;
  JUDGED("without the GPU", "--gpus all", "host has");
  no_module();
  e.system.container = true;
  JUDGED("without the GPU", "host has a GPU and a driver", NULL);
  e.system.pci_gpus = 0;
  JUDGED("no NVIDIA GPU", "machine that has one", "--gpus");
}

TEST(driver_too_old) {
  start_fails(35);
  e.libcuda.cuda = 12080;
  library_in("/usr/lib", "570.86.10");
  JUDGED("old libcuda hides", "Remove /usr/lib/libcuda.so.1", "Install");
  PUT(e.system.module_version, "570.86.10");
  JUDGED("too old",
         "driver 580 or later. Or build with CUDA 12. A data centre GPU can use "
         "cuda-compat-13-0",
         NULL);
  assert_false(has_no_gpu(&e));
  PUT(card->name, "NVIDIA GeForce RTX 4090");
  e.system.container = true;
  JUDGED("too old", "on the host", "compat");
  e.toolkit = 12040;
  e.libcuda.cuda = 11080;
  PUT(e.system.module_version, "520.61.05");
  JUDGED("too old", "driver 525", "build with");
}

TEST(stub) {
  start_fails(34);
  library_in("/usr/local/cuda/lib64/stubs", "");
  PUT(e.environment.library_path, "/opt/lib::/usr/local/cuda/lib64/stubs/");
  JUDGED("stub", "Take /usr/local/cuda/lib64/stubs off LD_LIBRARY_PATH", "nstall");
  assert_false(has_no_gpu(&e));
  PUT(e.environment.library_path, "/usr/local/cuda/lib64");
  JUDGED("stub", "ldconfig", "LD_LIBRARY_PATH");
}

TEST(gpus_hidden) {
  start_fails(100);
  set_visible("");
  JUDGED("hides every GPU", "unset", "scheduler");
  set_visible("-1");
  e.environment.scheduler = true;
  JUDGED("hides every GPU", "Ask the scheduler", "unset");
  no_module();  // Showing the GPUs would not help.
  JUDGED("not loaded", "modprobe", "CUDA_VISIBLE_DEVICES");
}

TEST(bad_entries) {
  const char *bad[] = {"2", "7,0", "gpu0", "GPU-cccc", "GPU-", "MIG-aaaa", ",0"};
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
    start_fails(i % 2 ? 100 : 101);
    set_visible(bad[i]);
    JUDGED("names no GPU here", "numbered from 0", NULL);
  }
  start_fails(101);
  set_visible("0,1,0");
  JUDGED("'0' twice", "once", NULL);
  set_visible("10,1");
  JUDGED("'10'", "nvidia-smi -L", "twice");
  start_fails(100);
  const char *good[] = {"0", "1,0", "GPU-bb", "1,9"};
  for (size_t i = 0; i < sizeof good / sizeof *good; i++) {
    set_visible(good[i]);
    JUDGED("no known cause", "dmesg", "CUDA_VISIBLE_DEVICES");
  }
  no_nvml(NVML_NO_LIBRARY);
  JUDGED("seems to name", "nvidia-smi -L", NULL);
}

TEST(kernel_module) {
  start_fails(100);
  no_module();
  JUDGED("not loaded", "dkms", "Secure Boot");
  e.system.secure_boot = true;
  JUDGED("not loaded", "sign the module", NULL);
  e.system.module_loaded = true;
  JUDGED("has not taken", "dmesg", "modprobe");
  PUT(e.system.stray_driver, "nouveau");
  JUDGED("held by nouveau", "Blacklist nouveau", "dkms");
  PUT(e.system.stray_driver, "vfio-pci");
  JUDGED("held by vfio-pci", "virtual machine", "Blacklist");
  e.system.pci_gpus_driven = 1;  // One GPU for a guest is no fault while the host has another.
  JUDGED("nodes are missing", "nvidia-modprobe", "vfio");
}

TEST(device_nodes) {
  start_fails(100);
  e.system.control_errno = ENOENT;
  JUDGED("missing", "nvidia-modprobe", "container");
  e.system.container = true;
  JUDGED("missing", "Recreate the container", "nvidia-modprobe");
  e.system.control_errno = EACCES;
  JUDGED("may not open", "group", "container");
  e.system.control_errno = EPERM;
  JUDGED("cgroup", "Recreate the container", "mode");
  e.system.control_errno = 0;
  e.system.gpu_errno = EPERM;
  e.environment.scheduler = true;
  JUDGED("given no GPU", "scheduler", "container");
}

TEST(wsl) {
  start_fails(100);
  no_module();
  e.system.wsl = true;
  e.system.pci_gpus = 0;
  JUDGED("Linux libcuda", "Remove the Linux driver", "modprobe");
  library_in("/usr/lib/wsl/lib", "");
  JUDGED("no known cause", "dmesg", "modprobe");
  library_in("/usr/lib/x86_64-linux-gnu", "");
  e.system.container = true;
  JUDGED("no known cause", "dmesg", "Remove");
}

TEST(mig_without_instance) {
  card->mig = true;
  start_fails(100);
  JUDGED("MIG is on", "nvidia-smi mig", NULL);
  start_fails(3);
  set_visible("0");
  JUDGED("MIG is on", "nvidia-smi mig", "CUDA_VISIBLE_DEVICES");
  card->mig_instances = 1;
  JUDGED("no known cause", "dmesg", "MIG");
}

TEST(compute_modes) {
  gpu->kernel.error = 46;
  JUDGED("GPU 1 (NVIDIA H100): The GPU is busy", "nvidia-smi", "mode");
  gpu->mode = MODE_EXCLUSIVE;
  card->processes = 1;
  card->largest_pid = 4242;
  JUDGED("exclusive", "one program at a time", NULL);
  assert_contains(d.evidence, "4242");
  gpu->mode = MODE_PROHIBITED;
  JUDGED("prohibited", "-i GPU-bbbb -c DEFAULT", "Wait");
}

TEST(memory) {
  gpu->kernel.error = 2;
  JUDGED("no known cause", "dmesg", "taken");  // Most of it is free.
  e.environment.address_limit = 4ULL << 30;
  JUDGED("address space", "ulimit -v", "taken");
  card->free_bytes = 9 << 20;
  JUDGED("memory is taken", "End the programs", NULL);
  assert_contains(d.evidence, "9 of 81920 MiB");
  gpu->mig_slice = true;
  JUDGED("MIG slice", "larger", NULL);
  start_fails(2);
  JUDGED("address space", "ulimit -v", NULL);
}

TEST(no_code_for_gpu) {
  gpu->kernel.error = 209;
  const char *lacking[] = {"80-real", "120", "OFF", "80-real;100a", "90-virtual;120"};
  for (size_t i = 0; i < sizeof lacking / sizeof *lacking; i++) {
    e.architectures = lacking[i];
    JUDGED("no code for this GPU", "-DCMAKE_CUDA_ARCHITECTURES=90.", "CUDA 12");
  }
  const char *having[] = {"90", "90a", "90-real;100-virtual", "75-virtual;90a-real"};
  for (size_t i = 0; i < sizeof having / sizeof *having; i++) {
    e.architectures = having[i];
    JUDGED("no known cause", "dmesg", "Rebuild");
  }
  e.environment.force_ptx = true;
  JUDGED("CUDA_FORCE_PTX_JIT", "unset", "Rebuild");
  e.environment.force_ptx = false;
  gpu->capability = 103;
  e.architectures = "100a";
  JUDGED("no code", "=103.", NULL);
  gpu->capability = 70;
  JUDGED("too old for CUDA 13", "CUDA 12 and -DCMAKE_CUDA_ARCHITECTURES=70", NULL);
  gpu->capability = 37;
  JUDGED("too old", "newer GPU", "Rebuild");
}

TEST(ptx_too_new) {
  gpu->kernel.error = 222;
  e.toolkit = 13010;
  e.architectures = "75";
  JUDGED("only PTX", "ARCHITECTURES=90", NULL);
  assert_contains(d.evidence, "CUDA 13.0, and the toolkit is 13.1");
  gpu->kernel.error = 223;
  JUDGED("turned off", "ARCHITECTURES=90", "too old");
}

TEST(sandbox) {
  start_fails(304);
  JUDGED("no known cause", "dmesg", "sandbox");
  e.system.seccomp = true;
  JUDGED("sandbox", "allow it", NULL);
  e.system.control_errno = EACCES;  // Most containers have a filter; this says more.
  JUDGED("may not open", "group", "sandbox");
}

TEST(jetson) {
  no_module();
  e.system.pci_gpus = 0;
  e.system.jetson = true;
  for (int i = 0; i < 2; i++) {
    start_fails(i ? 801 : 999);
    e.system.nvmap_errno = EACCES;
    JUDGED("Jetson", "video and render", "modprobe");
    e.system.nvmap_errno = 0;
    JUDGED("no known cause", "dmesg", "modprobe");
  }
}

TEST(fabric_manager) {
  start_fails(802);
  JUDGED("waiting", "dmesg", "fabric");
  e.system.nvswitch = true;
  JUDGED("fabric manager", "exact version, 580.65.06", NULL);
  card->has_fabric = card->fabric_ready = true;
  JUDGED("waiting", "dmesg", "fabric");
  e.system.nvswitch = card->fabric_ready = false;
  JUDGED("fabric manager", "580.65.06", NULL);
}

TEST(compat_library) {
  library_in("/usr/local/cuda/compat", "575.51.03");
  PUT(e.environment.library_path, "/usr/local/cuda/compat");
  start_fails(803);
  JUDGED("kernel module", "Take /usr/local/cuda/compat off", "Reboot");
  start_fails(804);
  JUDGED("this GPU cannot use it", "Take /usr/local/cuda/compat off", "Reboot");
  start_fails(100);
  set_visible("");
  JUDGED("hides every GPU", "unset", "compat");
  library_in("/usr/lib", "575.51.03");  // It may be mounted under any name.
  JUDGED("hides every GPU", "unset", "version");
}

TEST(upgrade_without_reboot) {
  start_fails(803);
  JUDGED("no known cause", "dmesg", "Reboot");  // The versions agree.
  library_in("/usr/lib", "580.95.05");
  JUDGED("another driver version", "Remove", "Reboot");  // NVML agrees with the module.
  no_nvml(NVML_VERSION_MISMATCH);
  JUDGED("different versions", "Reboot", "LD_LIBRARY_PATH");
  start_fails(804);
  JUDGED("different versions", "Reboot", "compat");
  assert_contains(d.evidence, "580.95.05; the kernel module is 580.65.06");
  e.system.container = true;
  JUDGED("different versions", "out of the image", NULL);
}

TEST(mps) {
  start_fails(805);
  PUT(e.environment.mps_folder, "/run/mps");
  JUDGED("MPS daemon", "restart", NULL);
  assert_contains(d.evidence, "/run/mps");
  start_fails(808);
  JUDGED("no room", "Wait", "restart");
}

TEST(uvm) {
  start_fails(999);
  JUDGED("suspend", "rmmod nvidia_uvm", NULL);
  e.system.uvm_errno = ENOENT;
  JUDGED("device node is missing", "nvidia-modprobe -u", "rmmod");
  e.system.uvm_unloaded = true;
  JUDGED("module is missing", "nvidia-modprobe -u", "rmmod");
}

TEST(failing_hardware) {
  gpu->kernel.error = 214;
  JUDGED("GPU 1 (NVIDIA H100): The hardware", "Drain", NULL);
  gpu->kernel.error = 999;
  card->vitals.uncorrected = 3;
  JUDGED("hardware", "reboot", "nvidia_uvm");
  card->vitals.repair_failed = true;
  JUDGED("hardware", "replaced", "reboot");
  card->vitals = (Vitals){0};
  card->status = NVML_GPU_LOST;
  start_fails(999);
  JUDGED("hardware", "Drain", "nvidia_uvm");
  assert_contains(d.evidence, "fallen off the bus");
}

TEST(another_cards_errors_are_not_blamed) {
  e.cards[1].vitals.uncorrected = 3;
  gpu->kernel.error = 719;
  JUDGED("no known cause", "dmesg", "hardware");
}

TEST(wrong_results) {
  e.gpus[0].kernel.wrong = gpu->kernel.wrong = 1;
  JUDGED("GPU 0 (NVIDIA H100): It computes wrong", "memoryTest", NULL);
  assert_contains(d.evidence, "GPU 1 fails too");
}

TEST(watchdog) {
  gpu->kernel.error = 702;
  JUDGED("no known cause", "dmesg", "display");
  gpu->watchdog = true;
  JUDGED("watchdog", "short", NULL);
}

TEST(peer_copies_lost) {
  e.system.iommu_translates = true;
  assert_false(find_fault(&e, &d));
  gpu->peer_copy = (Trial){.state = FINISHED, .wrong = 99};
  JUDGED("from GPU 1 to GPU 0", "iommu=pt", NULL);
  gpu->peer_copy = (Trial){.state = STARTED, .ending = {PROBE_HUNG, 0}};
  e.system.iommu_translates = false;
  JUDGED("from GPU 1 to GPU 0", "ACS", "IOMMU");
}

TEST(hangs_and_crashes) {
  e.gpu_count = 0;
  e.start.state = STARTED;
  e.start.ending = (Ending){PROBE_HUNG, 0};
  JUDGED("hangs", "Xid", NULL);
  assert_false(has_no_gpu(&e));
  e.start.ending = (Ending){PROBE_DIED, SIGSEGV};
  JUDGED("crashes", "reinstall", NULL);
  e.start.ending.signal = SIGKILL;
  JUDGED("killed", "limits", "reinstall");
  e.start.ending.signal = SIGSYS;
  e.system.seccomp = true;
  JUDGED("sandbox", "allow it", "reinstall");
}

int main(void) {
  const struct CMUnitTest tests[] = {RECORD_TEST(healthy),
                                     RECORD_TEST(nothing_passes_unseen),
                                     RECORD_TEST(library_absent),
                                     RECORD_TEST(library_absent_in_container),
                                     RECORD_TEST(driver_too_old),
                                     RECORD_TEST(stub),
                                     RECORD_TEST(gpus_hidden),
                                     RECORD_TEST(bad_entries),
                                     RECORD_TEST(kernel_module),
                                     RECORD_TEST(device_nodes),
                                     RECORD_TEST(wsl),
                                     RECORD_TEST(mig_without_instance),
                                     RECORD_TEST(compute_modes),
                                     RECORD_TEST(memory),
                                     RECORD_TEST(no_code_for_gpu),
                                     RECORD_TEST(ptx_too_new),
                                     RECORD_TEST(sandbox),
                                     RECORD_TEST(jetson),
                                     RECORD_TEST(fabric_manager),
                                     RECORD_TEST(compat_library),
                                     RECORD_TEST(upgrade_without_reboot),
                                     RECORD_TEST(mps),
                                     RECORD_TEST(uvm),
                                     RECORD_TEST(failing_hardware),
                                     RECORD_TEST(another_cards_errors_are_not_blamed),
                                     RECORD_TEST(wrong_results),
                                     RECORD_TEST(watchdog),
                                     RECORD_TEST(peer_copies_lost),
                                     RECORD_TEST(hangs_and_crashes)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
