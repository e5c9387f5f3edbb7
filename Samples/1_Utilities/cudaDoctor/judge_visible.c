// Rules about CUDA_VISIBLE_DEVICES. CUDA reads the list up to its first bad entry, so a bad first
// entry hides every GPU. A repeated entry is an error wherever it stands.
#include <stdlib.h>
#include <string.h>

#include "judge.h"

typedef enum { ENTRY_GOOD, ENTRY_BAD, ENTRY_UNSURE } Fit;

static Fit fit(const Evidence *e, const char *entry, size_t length) {
  bool mig = strncmp(entry, "MIG-", 4) == 0;
  if (mig || strncmp(entry, "GPU-", 4) == 0) {
    if (!e->nvml.listed) return ENTRY_UNSURE;
    int matches = 0;  // A UUID may be cut short, as long as it fits one card only.
    for (const Card *card = e->cards; card < e->cards + e->card_count; card++) {
      if (card->status != NVML_OK || (mig && card->mig_instances)) return ENTRY_UNSURE;
      matches += strncmp(card->uuid, entry, length) == 0;
    }
    return matches == 1 ? ENTRY_GOOD : ENTRY_BAD;
  }
  char *end = NULL;
  long index = strtol(entry, &end, 10);
  if (end == entry || index < 0) return ENTRY_BAD;
  if (index == 0) return ENTRY_GOOD;  // If there is no GPU 0, the variable is not to blame.
  if (!e->nvml.listed) return ENTRY_UNSURE;
  return index < e->card_count ? ENTRY_GOOD : ENTRY_BAD;
}

static const char *next_entry(const char *entry) {
  const char *comma = strchr(entry, ',');
  return comma ? comma + 1 : NULL;
}

static const char *repeated_entry(const char *list) {
  for (const char *entry = list; entry; entry = next_entry(entry)) {
    size_t length = strcspn(entry, ",");
    for (const char *earlier = list; earlier < entry; earlier = next_entry(earlier)) {
      if (length && strncmp(earlier, entry, length) == 0 && earlier[length] == ',') return entry;
    }
  }
  return NULL;
}

bool judge_visible(const Evidence *e, Diagnosis *d) {
  int error = e->start.error;
  if (!e->environment.visible_is_set || (e->nvml.listed && e->card_count == 0) ||
      (error != cudaErrorNoDevice && error != cudaErrorInvalidDevice)) {
    return false;
  }
  const char *list = e->environment.visible, *twice = repeated_entry(list);
  size_t length = strcspn(list, ",");
  Fit first = fit(e, list, length);
  if (first == ENTRY_GOOD && error == cudaErrorNoDevice) return false;

  seen(d, "CUDA_VISIBLE_DEVICES is '%.160s'", list);
  if (e->nvml.listed) seen(d, "NVML counts %d GPU%s", e->card_count, e->card_count > 1 ? "s" : "");
  if (!*list || strcmp(list, "-1") == 0 || strcmp(list, "NoDevFiles") == 0) {
    cause(d, "CUDA_VISIBLE_DEVICES hides every GPU.");
    return fix(d, e->environment.scheduler
                      ? "Ask the scheduler for a GPU, as with --gpus=1 in Slurm."
                      : "Run unset CUDA_VISIBLE_DEVICES, or list GPUs in it.");
  }
  if (twice && error == cudaErrorInvalidDevice) {
    cause(d, "CUDA_VISIBLE_DEVICES names '%.*s' twice.", (int)strcspn(twice, ","), twice);
    return fix(d, "List each GPU once.");
  }
  if (first == ENTRY_BAD) {
    cause(d, "CUDA_VISIBLE_DEVICES begins with '%.*s', which names no GPU here.",
          length < 64 ? (int)length : 64, list);
  } else {
    cause(d, "CUDA_VISIBLE_DEVICES seems to name a GPU that is not here.");
  }
  return fix(d,
             "Use numbers or UUIDs from nvidia-smi -L, or unset it. Inside a job or container, "
             "the GPUs that it was given are numbered from 0.");
}
