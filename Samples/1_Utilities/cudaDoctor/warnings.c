// Warns of what does not stop a kernel from running, but is not as it should be.
#include <string.h>

#include "judge.h"
#include "report.h"

static void warn_of_unseen_gpus(const Evidence *e) {
  const Environment *environment = &e->environment;
  if (environment->visible_is_set) {
    const char *entry = environment->visible;  // Moves to the first that CUDA did not take.
    for (int i = 0; i < e->gpu_count && entry; i++) {
      entry = strchr(entry, ',');
      if (entry) entry++;
    }
    if (entry && *entry && strncmp(entry, "-1", 2) != 0) {
      report_warning(
          "CUDA ignores the end of CUDA_VISIBLE_DEVICES, from its first bad entry: '%.100s'.",
          entry);
    }
  }
  int reached = 0;
  for (int i = 0; i < e->card_count; i++) {
    const Card *card = &e->cards[i];
    Diagnosis d = {0};
    if (card->status != NVML_OK && judge_card(card, 0, &d)) {
      report_warning("Card %d: %s. %s", i, d.evidence, d.fix);
    }
    reached += card->status == NVML_OK && !card->mig;
  }
  if (!environment->visible_is_set && reached > e->gpu_count) {
    report_warning("NVML reaches %d GPUs, and CUDA sees only %d.", reached, e->gpu_count);
  }
}

void warn_of_trouble(const Evidence *e) {
  for (const Library *library = e->libraries; library < e->libraries + LIBRARY_COUNT; library++) {
    if (library->loaded) continue;
    report_warning("%s does not load (%s): install it, or put the folder of %s on LD_LIBRARY_PATH.",
                   library->title, library->error, library->soname);
  }
  if (!passed(&e->start) || e->gpu_count == 0) return;  // The diagnosis speaks for the rest.

  if (e->libcuda.cuda < e->toolkit) {
    report_warning(
        "The driver supports CUDA %d.%d and the toolkit is %d.%d: PTX will not compile, "
        "and the newest calls may be missing.",
        CUDA_RELEASE(e->libcuda.cuda), CUDA_RELEASE(e->toolkit));
  }
  if (e->nvml.ending.how != PROBE_RETURNED) {
    report_warning("NVML %s, so the cards' health is not known.",
                   e->nvml.ending.how == PROBE_HUNG ? "hangs" : "crashes");
  } else if (e->nvml.status == NVML_VERSION_MISMATCH) {
    report_warning("NVML and the kernel module are different versions: a reboot may be due.");
  }
  warn_of_unseen_gpus(e);
  for (int i = 0; i < e->gpu_count; i++) {
    const Card *card = card_of(e, &e->gpus[i]);
    if (e->gpus[i].on_pcie && card->width && card->width < card->max_width) {
      report_warning(
          "GPU %d has a PCIe link of x%u where x%u is possible: check its slot and riser.", i,
          card->width, card->max_width);
    }
    vitals_warn(i, &card->vitals);
  }
}
