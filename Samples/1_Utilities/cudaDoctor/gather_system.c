// Reads what the kernel and the environment show. It needs no root, and writes nothing.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "gather.h"

void set_text(char *to, size_t size, const char *text) {
  size_t length = text ? strnlen(text, size - 1) : 0;
  for (size_t i = 0; i < length; i++) to[i] = (char)((unsigned char)text[i] < ' ' ? '?' : text[i]);
  to[length] = '\0';
}

// Valid until the next call.
static const char *join(const char *folder, const char *name) {
  static char path[2 * PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return path;
}

static bool exists(const char *folder, const char *name) {
  return access(join(folder, name), F_OK) == 0;
}

// A file's text, or "". Valid until the next call.
static const char *contents(const char *folder, const char *name) {
  static char text[1 << 16];
  memset(text, 0, sizeof text);
  FILE *file = fopen(join(folder, name), "r");
  if (!file) return text;
  text[fread(text, 1, sizeof text - 1, file)] = '\0';
  fclose(file);
  return text;
}

static int open_errno(const char *folder, const char *name) {
  int node = open(join(folder, name), O_RDWR | O_NONBLOCK);
  if (node < 0) return errno;
  close(node);
  return 0;
}

static void read_pci_device(System *system, const char *devices, const char *address) {
  char folder[PATH_MAX], link[PATH_MAX] = "";
  SET_TEXT(folder, join(devices, address));
  // NVIDIA's display controllers: not the sound or USB functions on the same card.
  if (strtol(contents(folder, "vendor"), NULL, 16) != 0x10de ||
      strtol(contents(folder, "class"), NULL, 16) >> 16 != 3) {
    return;
  }
  system->pci_gpus++;
  system->iommu_translates |= strncmp(contents(folder, "iommu_group/type"), "DMA", 3) == 0;
  bool bound = readlink(join(folder, "driver"), link, sizeof link - 1) > 0;
  const char *driver = bound && strrchr(link, '/') ? strrchr(link, '/') + 1 : link;
  if (strcmp(driver, "nvidia") == 0) {
    system->pci_gpus_driven++;
  } else if (!system->stray_driver[0]) {
    SET_TEXT(system->stray_address, address);
    SET_TEXT(system->stray_driver, driver);
  }
}

static void read_pci(System *system, const char *root) {
  char devices[PATH_MAX];
  SET_TEXT(devices, join(root, "sys/bus/pci/devices"));
  DIR *listing = opendir(devices);
  if (!listing) return;
  for (const struct dirent *entry; (entry = readdir(listing));) {
    if (entry->d_name[0] == '.') continue;
    system->pci_listed = true;
    read_pci_device(system, devices, entry->d_name);
  }
  closedir(listing);
}

static void read_modules(System *system, const char *root) {
  system->module_loaded = exists(root, "proc/driver/nvidia") || exists(root, "sys/module/nvidia");
  // The version is the first word of digits and dots, in the open and the closed module alike.
  for (const char *word = contents(root, "proc/driver/nvidia/version"); *word && *word != '\n';) {
    size_t length = strcspn(word, " \n");
    if (length > 3 && length < NAME_SIZE && strspn(word, "0123456789.") == length) {
      set_text(system->module_version, length + 1, word);
      break;
    }
    word += length + strspn(word + length, " ");
  }
  const char *modules = contents(root, "proc/modules");
  system->uvm_unloaded = *modules && !strstr(modules, "nvidia_uvm ");
  const char *variable = "sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c";
  system->secure_boot = contents(root, variable)[4] == 1;  // After four bytes of attributes.
}

// A job is often denied the GPUs that are not its own, so one node that opens is enough.
static int open_any_gpu(const char *root) {
  int error = ENOENT;
  for (int i = 0; i < MOST_GPUS && error; i++) {
    char name[32];
    snprintf(name, sizeof name, "dev/nvidia%d", i);
    int result = open_errno(root, name);
    if (result != ENOENT) error = result;
  }
  return error;
}

void gather_system(System *system, const char *root, bool open_gpus) {
  system->wsl = exists(root, "dev/dxg");
  system->jetson = exists(root, "etc/nv_tegra_release") || exists(root, "dev/nvmap");
  system->container = exists(root, ".dockerenv") || exists(root, "run/.containerenv") ||
                      exists(root, ".singularity.d") || exists(root, "run/systemd/container") ||
                      strstr(contents(root, "proc/self/mountinfo"), " /etc/hosts ");
  system->seccomp = strstr(contents(root, "proc/self/status"), "Seccomp:\t2") != NULL;
  // The driver makes nvidia-nvswitchctl on machines with no switch too, so it shows nothing.
  system->nvswitch = exists(root, "dev/nvidia-nvswitch0");
  read_pci(system, root);
  read_modules(system, root);

  system->control_errno = open_errno(root, "dev/nvidiactl");
  system->module_loaded |= system->control_errno == 0;  // Some sandboxes show nothing else.
  system->uvm_errno = open_errno(root, "dev/nvidia-uvm");
  if (system->jetson) system->nvmap_errno = open_errno(root, "dev/nvmap");
  if (open_gpus) system->gpu_errno = open_any_gpu(root);
}

void gather_environment(Environment *environment) {
  const char *visible = getenv("CUDA_VISIBLE_DEVICES"), *force = getenv("CUDA_FORCE_PTX_JIT");
  environment->visible_is_set = visible != NULL;
  SET_TEXT(environment->visible, visible);
  environment->force_ptx = force && strcmp(force, "1") == 0;
  environment->scheduler = getenv("SLURM_JOB_ID") || getenv("PBS_JOBID") || getenv("LSB_JOBID");
  SET_TEXT(environment->library_path, getenv("LD_LIBRARY_PATH"));
  SET_TEXT(environment->mps_folder, getenv("CUDA_MPS_PIPE_DIRECTORY"));
  SET_TEXT(environment->capabilities, getenv("NVIDIA_DRIVER_CAPABILITIES"));
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    environment->address_limit = limit.rlim_cur;
  }
}
