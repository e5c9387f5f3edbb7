// Reads Hugging Face's config.json.
#ifndef MODEL_CONFIG_H
#define MODEL_CONFIG_H

#include "model.h"

// A model with all but its weights. Refuses any setting that the decoder would not honour.
Model read_model_config(const char *path);

#endif
