// The safetensors format: a header's length in 8 bytes, the header in JSON, and then the tensors.
#ifndef SAFETENSORS_H
#define SAFETENSORS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "bf16_type.h"

// All of it comes from host_alloc().
typedef struct Tensor {
  struct Tensor *next;
  const char *name, *path;
  char dtype[16];
  char shape[64];  // Such as "576 x 1536".
  uint64_t offset, bytes;
  bool is_used;  // For the caller.
} Tensor;

// Puts a file's tensors at the front of a list. Refuses a file that is cut off or damaged.
Tensor *list_tensors(const char *path, Tensor *list);

// Refuses a tensor that is not `count` numbers in bf16, fp16 or fp32.
void require_floats(const Tensor *tensor, size_t count);

// Reads such a tensor, and rounds it to bf16. Refuses an infinity or a NaN.
void read_tensor(bf16 *to, const Tensor *tensor);

#endif
