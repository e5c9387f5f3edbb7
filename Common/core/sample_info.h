// What add_sample() declared. The build writes the definition.
#ifndef COMMON_SAMPLE_INFO_H
#define COMMON_SAMPLE_INFO_H

typedef struct {
  const char *name, *summary;
  int min_arch;               // 80 for compute capability 8.0; 0 for any.
  const char *architectures;  // As built, such as "80-real;90".
} SampleInfo;
extern const SampleInfo sample_info;

#endif
