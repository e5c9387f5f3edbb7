// Rules about one GPU that CUDA sees but that did not run the kernel, or ran it wrongly.
#include <stdlib.h>
#include <string.h>

#include "judge.h"

bool judge_card(const Card *card, int error, Diagnosis *d) {
  const Vitals *vitals = &card->vitals;
  if (card->status == NVML_NO_POWER) {
    cause(d, "A GPU lacks power.");
    seen(d, "NVML reports a power cable that is not attached");
    return fix(d, "Shut down, and attach all of the card's power cables.");
  }
  if (card->status == NVML_GPU_LOST || card->status == NVML_NEEDS_RESET) {
    cause(d, "The hardware is failing.");
    seen(d, "NVML reports a GPU that %s",
         card->status == NVML_GPU_LOST ? "has fallen off the bus" : "needs a reset");
  } else if (error == cudaErrorECCUncorrectable || error == cudaErrorNvlinkUncorrectable ||
             vitals->uncorrected || vitals->repair_failed) {
    cause(d, "The hardware is failing.");
    if (vitals->uncorrected) seen(d, "%llu uncorrectable ECC errors", vitals->uncorrected);
    if (vitals->repair_failed) seen(d, "a row of bad memory could not be remapped");
  } else {
    return false;
  }
  return fix(d, vitals->repair_failed ? "Drain the machine, and have the GPU replaced."
                                      : "Drain the machine and reboot it. If the fault returns, "
                                        "have the GPU replaced.");
}

// Machine code runs on later GPUs of its major version, unless it is marked as in 90a.
static bool has_machine_code(const char *architectures, int capability) {
  for (const char *entry = architectures; *entry;) {
    char *suffix = NULL;
    long built = strtol(entry, &suffix, 10);
    size_t length = strcspn(suffix, ";");
    bool fits =
        *suffix == 'a' ? built == capability : built / 10 == capability / 10 && built <= capability;
    const char *ptx_only = strstr(suffix, "-virtual");
    if (fits && (!ptx_only || ptx_only >= suffix + length)) return true;
    entry = suffix + length + (suffix[length] == ';');
  }
  return false;
}

static bool judge_code(const Evidence *e, const Gpu *gpu, Diagnosis *d) {
  int error = gpu->kernel.error, capability = gpu->capability;
  bool has_code = has_machine_code(e->architectures, capability);
  if (has_code && !e->environment.force_ptx) return false;
  seen(d, "it has compute capability %d.%d, and the build is for %s", CAPABILITY(capability),
       strcmp(e->architectures, "OFF") == 0 ? "nvcc's default" : e->architectures);
  if (has_code) {
    cause(d, "CUDA_FORCE_PTX_JIT makes the driver pass over the machine code for this GPU.");
    return fix(d, "Run unset CUDA_FORCE_PTX_JIT.");
  }
  if (capability < (e->toolkit >= 13000 ? 75 : 50)) {
    cause(d, "It is too old for CUDA %d.", e->toolkit / 1000);
    if (capability < 50)
      return fix(d, "Use a newer GPU: CUDA 12 needs 5.0, and CUDA 13 needs 7.5.");
    return fix(d, "Rebuild with CUDA 12 and -DCMAKE_CUDA_ARCHITECTURES=%d.", capability);
  }
  if (error == cudaErrorUnsupportedPtxVersion) {
    cause(d, "The build has only PTX for it, which the driver is too old to compile.");
    seen(d, "the driver supports CUDA %d.%d, and the toolkit is %d.%d",
         CUDA_RELEASE(e->libcuda.cuda), CUDA_RELEASE(e->toolkit));
  } else if (error == cudaErrorJitCompilerNotFound || error == cudaErrorJitCompilationDisabled) {
    cause(d, "The build has only PTX for it, and the driver's compiler is missing or turned off.");
  } else {
    cause(d, "The build has no code for this GPU.");
  }
  fix(d, "Rebuild with -DCMAKE_CUDA_ARCHITECTURES=%d.", capability);
  if (capability >= 100 && e->toolkit < 12080) fix(d, "That takes a newer toolkit than this one.");
  return true;
}

static void see_users(const Card *card, Diagnosis *d) {
  if (!card->processes) return;
  seen(d, "processes on it: %u, the largest with pid %u", card->processes, card->largest_pid);
}

static bool judge_memory(const Evidence *e, const Gpu *gpu, Diagnosis *d) {
  const Card *card = card_of(e, gpu);
  if (gpu->mig_slice) {
    cause(d, "Its MIG slice has too little memory free.");
    seen(d, "the slice has %zu MiB in all", gpu->total_bytes >> 20);
    return fix(d, "End what else runs on the slice, or use a larger one.");
  }
  const size_t ample = (size_t)2 << 30;  // Several times what a context takes.
  if (card->total_bytes) {
    seen(d, "%zu of %zu MiB are free", card->free_bytes >> 20, card->total_bytes >> 20);
  }
  if (card->free_bytes >= ample || (!card->total_bytes && e->environment.address_limit)) {
    return false;
  }
  cause(d, "Its memory is taken.");
  see_users(card, d);
  return fix(d, "End the programs that hold it (nvidia-smi lists them), or use another GPU.");
}

bool judge_gpu(const Evidence *e, const Gpu *gpu, Diagnosis *d) {
  const Card *card = card_of(e, gpu);
  switch (gpu->kernel.error) {
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorJitCompilerNotFound:
    case cudaErrorJitCompilationDisabled:
      return judge_code(e, gpu, d);
    case cudaErrorMemoryAllocation:
      return judge_memory(e, gpu, d);
    case cudaErrorDevicesUnavailable:
    case cudaErrorInvalidDevice:
      if (gpu->mode == MODE_PROHIBITED) {
        cause(d, "Its compute mode is prohibited, which admits no program.");
        return fix(d, "An administrator can lift that: nvidia-smi -i %s -c DEFAULT.", gpu->uuid);
      }
      if (gpu->mode != MODE_EXCLUSIVE) break;
      cause(d, "It is in exclusive compute mode, and another process has it.");
      see_users(card, d);
      return fix(d, "Wait for that process, and run one program at a time on this GPU.");
    case cudaErrorLaunchTimeout:
      if (!gpu->watchdog) break;
      cause(d, "The display's watchdog stopped the kernel.");
      seen(d, "this GPU limits a kernel's run time");
      return fix(d, "Keep kernels short and the GPU less busy, or use a GPU with no display.");
    default:
      break;
  }
  if (judge_card(card, gpu->kernel.error, d)) return true;
  if (!gpu->kernel.wrong) return false;
  cause(d, "It computes wrong results, and reports no error.");
  return fix(d,
             "Take it out of use, undo any overclocking, and run memoryTest and burnTest on it.");
}
