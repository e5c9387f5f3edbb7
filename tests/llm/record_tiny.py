#!/usr/bin/env python3
"""Writes tests/llm/tiny: a model that transformers saves, and the logits that it gives for it.

With these, test_llm.py holds the CPU reference against transformers, and needs no torch.
"""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from against_transformers import save_random_model, their_logits

TINY = Path(__file__).with_name("tiny")
TOKENS = [3, 0, 18, 7, 7, 11, 2, 15, 9]
LLAMA3 = {"low_freq_factor": 1, "high_freq_factor": 4, "original_max_position_embeddings": 64}
# Changes to config.json. The last two are in the form that version 4 of transformers wrote.
CHANGES: list[dict[str, Any]] = [
    {},
    {"rms_norm_eps": 0.01},
    {"rope_parameters": {"rope_type": "linear", "factor": 3, "rope_theta": 500}},
    {"rope_parameters": None, "rope_theta": 50},
    {
        "rope_parameters": None,
        "rope_theta": 1000,
        "rope_scaling": {"rope_type": "llama3", "factor": 8, **LLAMA3},
    },
]


def main() -> None:
    save_random_model(
        TINY,
        num_hidden_layers=2,
        hidden_size=16,
        intermediate_size=24,
        num_attention_heads=4,
        num_key_value_heads=2,
        head_dim=8,
        vocab_size=19,
    )
    (TINY / "generation_config.json").unlink()
    config = json.loads((TINY / "config.json").read_text())
    cases = []
    for change in CHANGES:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(TINY / "model.safetensors", folder)
            Path(folder, "config.json").write_text(json.dumps(config | change))
            logits = [round(float(x), 6) for x in their_logits(Path(folder), TOKENS)[-1]]
        cases.append(json.dumps({"change": change, "tokens": TOKENS, "last_logits": logits}))
    (TINY / "logits.json").write_text("[\n" + ",\n".join(cases) + "\n]\n")


if __name__ == "__main__":
    main()
