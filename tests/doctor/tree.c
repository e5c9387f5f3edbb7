// A made-up root folder.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier): for nftw().
#include "tree.h"

#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

#include "testing.h"

char tree[64];

const char *tree_path(const char *name) {
  static char path[512];
  snprintf(path, sizeof path, "%s/%s", tree, name);
  return path;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

void tree_remove(const char *name) { nftw(tree_path(name), remove_one, 16, FTW_DEPTH | FTW_PHYS); }

static const char *make_way(const char *name) {
  tree_remove(name);
  char path[512];
  snprintf(path, sizeof path, "%s", tree_path(name));
  for (char *slash = path + strlen(tree); (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(path, 0755);
    *slash = '/';
  }
  return tree_path(name);
}

void tree_write(const char *name, const char *text) {
  FILE *file = fopen(make_way(name), "w");
  assert_non_null(file);
  fputs(text, file);
  assert_int_equal(fclose(file), 0);
}

void tree_link(const char *name, const char *target) {
  assert_int_equal(symlink(target, make_way(name)), 0);
}

void tree_copy(const char *name, const char *source) {
  FILE *from = fopen(source, "r"), *to = fopen(make_way(name), "w");
  assert_true(from && to);
  for (int c; (c = getc(from)) != EOF;) putc(c, to);
  fclose(from);
  assert_int_equal(fclose(to), 0);
}

int tree_plant(void **state) {
  (void)state;
  umask(022);
  snprintf(tree, sizeof tree, "/tmp/doctor-test-XXXXXX");
  if (!mkdtemp(tree) || chmod(tree, 0755) != 0) return -1;
  tree_write("sys/bus/pci/devices/0000:00:00.0/vendor", "0x8086\n");
  tree_write("sys/bus/pci/devices/0000:00:00.0/class", "0x060000\n");
  tree_write(GPU_FOLDER "/vendor", "0x10de\n");
  tree_write(GPU_FOLDER "/class", "0x030200\n");
  tree_link(GPU_FOLDER "/driver", "../../../bus/pci/drivers/nvidia");
  tree_write("proc/driver/nvidia/version",
             "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  580.65.06  Release Build\n"
             "GCC version:  gcc version 13.3.0\n");
  tree_write("proc/modules",
             "nvidia_uvm 2097152 0 - Live 0x0\nnvidia 14368768 1 nvidia_uvm, Live\n");
  tree_write("proc/self/status", "Name:\tcudaDoctor\nSeccomp:\t0\n");
  tree_write("dev/nvidiactl", "");
  tree_write("dev/nvidia0", "");
  tree_write("dev/nvidia-uvm", "");
  return 0;
}

int tree_fell(void **state) {
  (void)state;
  tree_remove("");
  return 0;
}
