// The settings of a Llama model. What is absent has the default of transformers' LlamaConfig,
// except that the sizes must be there.
#include "model_config.h"

#include <float.h>
#include <limits.h>
#include <string.h>

#include "json_file.h"
#include "verdict.h"

// A JSON object, with its file's name for messages.
typedef struct {
  const char *path;
  const cJSON *object;
} Settings;

enum { REQUIRED = 0 };  // In place of a default.

static int whole_number(Settings settings, const char *name, int absent) {
  const cJSON *value = json_member(settings.object, name);
  int64_t number = value ? json_count(value) : absent;
  if (number < 1 || number > INT_MAX) {
    sample_refuse("%s needs a whole number from 1 up as \"%s\"", settings.path, name);
  }
  return (int)number;
}

static double positive_number(Settings settings, const char *name, double absent) {
  const cJSON *value = json_member(settings.object, name);
  double number = !value ? absent : cJSON_IsNumber(value) ? value->valuedouble : 0;
  if (number < FLT_MIN || number > FLT_MAX) {
    sample_refuse("%s needs a positive number as \"%s\"", settings.path, name);
  }
  return number;
}

static const char *text(Settings settings, const char *name, const char *absent) {
  const cJSON *value = json_member(settings.object, name);
  const char *found = value ? cJSON_GetStringValue(value) : absent;
  if (!found) sample_refuse("%s needs a string as \"%s\"", settings.path, name);
  return found;
}

static bool flag(Settings settings, const char *name) {
  const cJSON *value = json_member(settings.object, name);
  if (value && !cJSON_IsBool(value)) {
    sample_refuse("%s needs true or false as \"%s\"", settings.path, name);
  }
  return cJSON_IsTrue(value);
}

static void require_text(Settings settings, const char *name, const char *only,
                         const char *absent) {
  const char *found = text(settings, name, absent);
  if (strcmp(found, only) != 0) {
    sample_refuse("%s has the %s '%.80s', and only '%s' is supported", settings.path, name, found,
                  only);
  }
}

static void refuse_feature(Settings settings, const char *name, bool is_used) {
  if (is_used) sample_refuse("%s sets \"%s\", which is not supported", settings.path, name);
}

static void refuse_other_architectures(Settings config) {
  require_text(config, "model_type", "llama", NULL);
  require_text(config, "hidden_act", "silu", "silu");
  static const char *const flags[] = {"attention_bias", "mlp_bias", "rope_interleaved"};
  for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
    refuse_feature(config, flags[i], flag(config, flags[i]));
  }
  refuse_feature(config, "quantization_config", json_member(config.object, "quantization_config"));
}

// Version 4 of transformers writes "rope_theta" beside "rope_scaling". Version 5 writes all of it
// into "rope_parameters".
static Rope read_rope(Settings config) {
  const char *name =
      json_member(config.object, "rope_scaling") ? "rope_scaling" : "rope_parameters";
  Settings own = {config.path, json_member(config.object, name)};
  if (own.object && !cJSON_IsObject(own.object)) {
    sample_refuse("%s needs an object as \"%s\"", config.path, name);
  }
  const char *share = "partial_rotary_factor";
  refuse_feature(config, share,
                 positive_number(own, share, positive_number(config, share, 1)) != 1);

  Rope rope = {.factor = 1};
  rope.theta = positive_number(own, "rope_theta", positive_number(config, "rope_theta", 10000));
  const char *type = text(own, "rope_type", text(own, "type", "default"));
  if (strcmp(type, "default") == 0) return rope;
  if (strcmp(type, "linear") != 0 && strcmp(type, "llama3") != 0) {
    sample_refuse("%s has the rope_type '%.80s', and only default, linear and llama3 are supported",
                  config.path, type);
  }
  rope.factor = positive_number(own, "factor", REQUIRED);
  if (strcmp(type, "linear") == 0) return rope;
  rope.original_positions = whole_number(own, "original_max_position_embeddings", REQUIRED);
  rope.few_turns = positive_number(own, "low_freq_factor", REQUIRED);
  rope.many_turns = positive_number(own, "high_freq_factor", REQUIRED);
  if (rope.many_turns < rope.few_turns) {
    sample_refuse("%s has a high_freq_factor under its low_freq_factor", config.path);
  }
  return rope;
}

Model read_model_config(const char *path) {
  cJSON *json = read_json_file(path);
  Settings config = {path, json};
  refuse_other_architectures(config);

  LlmShape s = {0};
  s.layers = whole_number(config, "num_hidden_layers", REQUIRED);
  s.hidden = whole_number(config, "hidden_size", REQUIRED);
  s.intermediate = whole_number(config, "intermediate_size", REQUIRED);
  s.heads = whole_number(config, "num_attention_heads", REQUIRED);
  s.kv_heads = whole_number(config, "num_key_value_heads", s.heads);
  s.head_size = whole_number(config, "head_dim", s.hidden / s.heads);
  s.vocabulary = whole_number(config, "vocab_size", REQUIRED);
  s.epsilon = (float)positive_number(config, "rms_norm_eps", 1e-6);
  if (llm_broken_rule(s)) sample_refuse("In %s, %s", path, llm_broken_rule(s));

  int positions = whole_number(config, "max_position_embeddings", 2048);
  Model model = {.shape = s,
                 .rope = read_rope(config),
                 .most_positions = positions < LLM_MAX_CAPACITY ? positions : LLM_MAX_CAPACITY,
                 .is_tied = flag(config, "tie_word_embeddings")};
  cJSON_Delete(json);
  return model;
}
