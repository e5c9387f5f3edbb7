// Finds out whether CUDA works here. It gathers evidence first, and only then judges it.
#include <limits.h>
#include <sys/stat.h>

#include "gather.h"
#include "judge.h"
#include "sample.h"
#include "show.h"

int main(int argc, char **argv) {
  double timeout = 45;  // Eight sleeping GPUs can take half of this to wake.
  const char *root = "/";
  int ignored = 0;
  sample_parse(
      argc, argv,
      (Option[]){
          real_option("timeout", &timeout, 0.1, 3600, "seconds to wait for the driver"),
          text_option("root", &root, "the folder that holds proc, sys and dev"),
          int_option("device", &ignored, 0, INT_MAX, "ignored: every visible GPU is checked"),
          {0}});
  struct stat folder;
  if (stat(root, &folder) != 0 || !S_ISDIR(folder.st_mode)) sample_refuse("%s is no folder", root);

  phase("gather");
  const Evidence *evidence = gather(root, timeout);

  phase("judge");
  show_evidence(evidence);
  warn_of_trouble(evidence);
  Diagnosis d;
  if (find_fault(evidence, &d)) {
    report_fact("cause", "%s", d.cause);
    report_fact("evidence", "%s", d.evidence);
    report_fact("fix", "%s", d.fix);
    printf("\n%s", has_no_gpu(evidence) ? "No GPU to run on.\n" : "");
    sample_fail("Most likely cause: %s\nEvidence: %s\nFix: %s", d.cause, d.evidence, d.fix);
  }
  for (int i = 0; i < evidence->gpu_count; i++) {
    expect_true(passed(&evidence->gpus[i].kernel), "GPU %d runs the kernel", i);
  }
  printf("\nCUDA works on every visible GPU.\n");
  return sample_end();
}
