// Lists and reads the tensors of safetensors files. Like all of CUDA's hosts, they are
// little-endian.
#include "safetensors.h"

#include <inttypes.h>

#include "buffers.h"
#include "half.h"
#include "json_file.h"
#include "verdict.h"

static Tensor *describe(const cJSON *entry, InputFile file, uint64_t data_start) {
  const char *dtype = cJSON_GetStringValue(json_member(entry, "dtype"));
  const cJSON *shape = json_member(entry, "shape"), *offsets = json_member(entry, "data_offsets");
  int64_t begin = json_count(cJSON_GetArrayItem(offsets, 0));
  int64_t end = json_count(cJSON_GetArrayItem(offsets, 1));
  if (!dtype || !cJSON_IsArray(shape) || begin < 0 || end < begin) {
    sample_refuse("%s is damaged: '%.200s' lacks a dtype, a shape or its offsets", file.path,
                  entry->string);
  }
  size_t name_size = strlen(entry->string) + 1;
  Tensor *tensor = host_alloc(1, sizeof *tensor + name_size);
  *tensor = (Tensor){.name = memcpy(tensor + 1, entry->string, name_size),
                     .path = file.path,
                     .offset = data_start + (uint64_t)begin,
                     .bytes = (uint64_t)(end - begin)};
  snprintf(tensor->dtype, sizeof tensor->dtype, "%s", dtype);
  for (const cJSON *size = shape->child; size; size = size->next) {
    size_t used = strlen(tensor->shape);
    snprintf(tensor->shape + used, sizeof tensor->shape - used, "%s%" PRId64, used ? " x " : "",
             json_count(size));
  }
  return tensor;
}

Tensor *list_tensors(const char *path, Tensor *list) {
  InputFile file = open_input(path);
  uint64_t header_bytes = 0;
  read_input(file, 0, &header_bytes, sizeof header_bytes);
  if (memcmp(&header_bytes, "version ", sizeof header_bytes) == 0) {
    sample_refuse("%s is only a Git LFS pointer: 'git lfs pull' fetches the weights", path);
  }
  if (header_bytes > file.size - sizeof header_bytes) {
    sample_refuse("%s is cut off, or is no safetensors file", path);
  }
  cJSON *header = read_json_part(file, sizeof header_bytes, header_bytes);
  fclose(file.stream);

  uint64_t data_start = sizeof header_bytes + header_bytes, end = data_start, total = data_start;
  for (const cJSON *entry = header->child; entry; entry = entry->next) {
    if (strcmp(entry->string, "__metadata__") == 0) continue;
    Tensor *tensor = describe(entry, file, data_start);
    if (tensor->offset + tensor->bytes > end) end = tensor->offset + tensor->bytes;
    total += tensor->bytes;
    tensor->next = list;
    list = tensor;
  }
  cJSON_Delete(header);
  if (end > file.size) {
    sample_refuse("%s is cut off: it has %" PRIu64 " of %" PRIu64 " bytes", path, file.size, end);
  }
  if (total != file.size) sample_refuse("%s is damaged: its tensors do not add up to it", path);
  return list;
}

typedef enum { BF16, F16, F32, OTHER_DTYPE } Dtype;

static Dtype dtype_of(const Tensor *tensor) {
  static const char *const names[] = {"BF16", "F16", "F32"};
  Dtype dtype = BF16;
  while (dtype < OTHER_DTYPE && strcmp(tensor->dtype, names[dtype]) != 0) dtype++;
  return dtype;
}

static size_t size_of(Dtype dtype) { return dtype == F32 ? 4 : 2; }

void require_floats(const Tensor *tensor, size_t count) {
  Dtype dtype = dtype_of(tensor);
  if (dtype == OTHER_DTYPE) {
    sample_refuse("%s has %s as %s, and only BF16, F16 and F32 are supported", tensor->path,
                  tensor->name, tensor->dtype);
  }
  if (tensor->bytes != count * size_of(dtype)) {
    sample_refuse("%s is damaged: the bytes of %s do not fit its shape", tensor->path,
                  tensor->name);
  }
}

void read_tensor(bf16 *to, const Tensor *tensor) {
  enum { CHUNK = 1 << 14, BF16_EXPONENT = 0x7F80 };
  union {
    uint16_t halves[CHUNK];
    float floats[CHUNK];
  } chunk;
  Dtype dtype = dtype_of(tensor);
  size_t size = size_of(dtype), count = tensor->bytes / size;
  InputFile file = open_input(tensor->path);
  for (size_t done = 0; done < count; done += CHUNK) {
    size_t n = count - done < CHUNK ? count - done : CHUNK;
    read_input(file, tensor->offset + done * size, &chunk, n * size);
    for (size_t i = 0; i < n; i++) {
      bf16 value = dtype == BF16  ? chunk.halves[i]
                   : dtype == F16 ? float_to_bf16(fp16_to_float(chunk.halves[i]))
                                  : float_to_bf16(chunk.floats[i]);
      if ((value & BF16_EXPONENT) == BF16_EXPONENT) {
        sample_refuse("%s has an infinity or a NaN in %s", tensor->path, tensor->name);
      }
      to[done + i] = value;
    }
  }
  fclose(file.stream);
}
