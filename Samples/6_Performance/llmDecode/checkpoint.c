// Finds each of a model's matrices among the tensors of its files.
#include "checkpoint.h"

#include <string.h>

#include "json_file.h"
#include "model_config.h"
#include "safetensors.h"
#include "verdict.h"

static bool exists(const char *path) {
  FILE *file = fopen(path, "rb");
  if (file) fclose(file);
  return file != NULL;
}

static bool has_tensors_of(const Tensor *list, const char *name) {
  while (list && strcmp(strrchr(list->path, '/') + 1, name) != 0) list = list->next;
  return list != NULL;
}

static Tensor *list_all_tensors(const char *folder) {
  const char *single = path_in(folder, "model.safetensors");
  const char *index_path = path_in(folder, "model.safetensors.index.json");
  if (exists(single) || !exists(index_path)) return list_tensors(single, NULL);

  cJSON *index = read_json_file(index_path);
  const cJSON *map = json_member(index, "weight_map");
  if (!cJSON_IsObject(map)) sample_refuse("%s has no \"weight_map\"", index_path);
  Tensor *list = NULL;
  for (const cJSON *entry = map->child; entry; entry = entry->next) {
    const char *shard = cJSON_GetStringValue(entry);
    if (!shard || strpbrk(shard, "/\\")) {
      sample_refuse("%s must name a file of its own folder for %.200s", index_path, entry->string);
    }
    if (!has_tensors_of(list, shard)) list = list_tensors(path_in(folder, shard), list);
  }
  cJSON_Delete(index);
  return list;
}

static Tensor *find(Tensor *list, const char *name) {
  while (list && strcmp(list->name, name) != 0) list = list->next;
  return list;
}

// A tensor that is some rows of one of our arrays, in each layer if the array has layers.
typedef struct {
  const char *name;
  LlmArray array;
  int first_row, rows;  // 0 rows for a vector.
} Part;

// Checks that the part is there, and reads it if the model has its arrays.
static void take_part(Model *model, Part part, int layer, Tensor *list, const char *folder) {
  char name[96], shape[32];
  bool in_layer = part.array > LLM_EMBEDDING && part.array < LLM_FINAL_GAIN;
  if (in_layer) {
    snprintf(name, sizeof name, "model.layers.%d.%s.weight", layer, part.name);
  } else {
    snprintf(name, sizeof name, "%s.weight", part.name);
  }
  Tensor *tensor = find(list, name);
  if (!tensor) sample_refuse("The model in %s lacks %s", folder, name);

  int cols = llm_extent(model->shape, part.array).cols;
  if (part.rows) {
    snprintf(shape, sizeof shape, "%d x %d", part.rows, cols);
  } else {
    snprintf(shape, sizeof shape, "%d", cols);
  }
  if (strcmp(tensor->shape, shape) != 0) {
    sample_refuse("%s has %s as %s, where config.json makes it %s", tensor->path, name,
                  tensor->shape, shape);
  }
  require_floats(tensor, (size_t)(part.rows ? part.rows : 1) * cols);
  tensor->is_used = true;

  bf16 *array = model->weights[part.array];
  size_t start = llm_layer_start(model->shape, part.array, layer) + (size_t)part.first_row * cols;
  if (array) read_tensor(array + start, tensor);
}

static void take_parts(Model *model, Tensor *list, const char *folder) {
  LlmShape s = model->shape;
  int queries = s.heads * s.head_size, keys = s.kv_heads * s.head_size;
  const Part parts[] = {{"model.embed_tokens", LLM_EMBEDDING, 0, s.vocabulary},
                        {"input_layernorm", LLM_ATTENTION_GAIN, 0, 0},
                        {"self_attn.q_proj", LLM_QKV, 0, queries},
                        {"self_attn.k_proj", LLM_QKV, queries, keys},
                        {"self_attn.v_proj", LLM_QKV, queries + keys, keys},
                        {"self_attn.o_proj", LLM_OUT, 0, s.hidden},
                        {"post_attention_layernorm", LLM_MLP_GAIN, 0, 0},
                        {"mlp.gate_proj", LLM_GATE_UP, 0, s.intermediate},
                        {"mlp.up_proj", LLM_GATE_UP, s.intermediate, s.intermediate},
                        {"mlp.down_proj", LLM_DOWN, 0, s.hidden},
                        {"model.norm", LLM_FINAL_GAIN, 0, 0},
                        {"lm_head", LLM_UNEMBEDDING, 0, s.vocabulary}};
  for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
    if (parts[i].array == LLM_UNEMBEDDING && model->is_tied) continue;
    for (int layer = 0; layer < llm_extent(s, parts[i].array).layers; layer++) {
      take_part(model, parts[i], layer, list, folder);
    }
  }
}

Model load_checkpoint(const char *folder) {
  Model model = read_model_config(path_in(folder, "config.json"));
  Tensor *list = list_all_tensors(folder);
  if (find(list, "lm_head.weight")) model.is_tied = false;

  // All is checked before memory is taken, so that wrong sizes in config.json cost nothing.
  take_parts(&model, list, folder);
  for (const Tensor *tensor = list; tensor; tensor = tensor->next) {
    // Old files keep RoPE's frequencies, which follow from config.json.
    if (!tensor->is_used && !strstr(tensor->name, "rotary_emb.inv_freq")) {
      sample_refuse("%s has a tensor that the model of config.json has no place for: %.200s",
                    tensor->path, tensor->name);
    }
  }
  allocate_weights(&model);
  take_parts(&model, list, folder);
  return model;
}
