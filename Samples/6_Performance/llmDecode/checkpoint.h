// Reads a Llama model from a folder, as Hugging Face publishes it.
#ifndef CHECKPOINT_H
#define CHECKPOINT_H

#include "model.h"

// The folder has config.json, and model.safetensors or the shards that
// model.safetensors.index.json names. Anything amiss is refused.
Model load_checkpoint(const char *folder);

#endif
