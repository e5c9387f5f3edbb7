#!/usr/bin/env python3
"""Holds llmDecode's logits against those of Hugging Face's transformers, at every step of a text.

Needs torch and transformers, and so is no part of scripts/test. transformers runs on the CPU.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM

QUESTION = "Explain in three sentences why the sky is blue."
REPLY_TOKENS = 48
# As a share of the largest logit. The CPU reference works in double, so what is left is the
# rounding of transformers' floats.
CPU_TOLERANCE = 1e-4

SMOLLM2_135M = {
    "num_hidden_layers": 30,
    "hidden_size": 576,
    "intermediate_size": 1536,
    "num_attention_heads": 9,
    "num_key_value_heads": 3,
    "vocab_size": 49152,
    "rms_norm_eps": 1e-5,
    "rope_theta": 100000,
    "tie_word_embeddings": True,
}


def save_random_model(folder: Path, **settings: Any) -> None:
    """Every product keeps the size of its input, and no gain is 1, so each has its say."""
    torch.manual_seed(1)
    model = LlamaForCausalLM(LlamaConfig(**settings))
    for weights in model.parameters():
        mean, deviation = (1, 0.25) if weights.dim() == 1 else (0, weights.shape[1] ** -0.5)
        torch.nn.init.normal_(weights, mean, deviation)
    model.bfloat16().save_pretrained(folder)


def their_logits(folder: Path, tokens: list[int], dtype: Any = torch.float32) -> Any:
    model = LlamaForCausalLM.from_pretrained(folder, dtype=dtype)
    with torch.no_grad():
        return model(torch.tensor([tokens])).logits[0].float().numpy()


def our_reply(command: list[str], prompt: list[int], file: Path) -> tuple[list[int], Any]:
    """The likeliest continuation, and the logits of each step."""
    options = ["--temperature=0", f"--tokens={REPLY_TOKENS}", f"--logits={file}", "--prompt"]
    done = subprocess.run([*command, *options, *map(str, prompt)], capture_output=True, text=True)
    lines = done.stdout.splitlines()
    reply = [int(line.split()[1]) for line in lines if line.startswith("token ")]
    if done.returncode != (2 if "--cpu" in command else 0) or len(reply) != REPLY_TOKENS:
        sys.exit(done.stdout + done.stderr)
    print(*(line for line in lines if not line.startswith("token ")), sep="\n")
    return reply, np.fromfile(file, np.float32).reshape(len(prompt) + len(reply) - 1, -1)


def compare(program: str, folder: Path, on_cpu: bool, scratch: Path) -> bool:
    tokenizer = None
    if (folder / "tokenizer.json").exists():
        tokenizer = AutoTokenizer.from_pretrained(folder)
        chat = [{"role": "user", "content": QUESTION}]
        prompt = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_dict=False)
    else:
        vocabulary = LlamaConfig.from_pretrained(folder).vocab_size
        prompt = np.random.default_rng(1).integers(vocabulary, size=256).tolist()
    command = [program, f"--model={folder}", *(["--cpu"] if on_cpu else [])]
    reply, ours = our_reply(command, prompt, scratch / "logits")
    if tokenizer:
        print(repr(tokenizer.decode(reply)))

    text = prompt + reply[:-1]
    theirs = their_logits(folder, text)
    largest = np.abs(theirs).max()
    error = np.abs(ours - theirs).max() / largest
    same = np.sum(theirs[-len(reply) :].argmax(-1) == reply)
    print(f"{len(text)} steps: no logit is further from transformers' in float32 than", end=" ")
    print(f"{error:.1e} of the largest. It would choose {same} of the {len(reply)} tokens too.")
    if on_cpu:
        return bool(error <= CPU_TOLERANCE)

    # The GPU rounds its keys and values to bf16. transformers in bf16 rounds those and all else.
    their_error = np.abs(their_logits(folder, text, torch.bfloat16) - theirs).max() / largest
    print(f"transformers in bf16 is off by {their_error:.1e}, and the GPU must be nearer.")
    return bool(error <= their_error)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built llmDecode")
    parser.add_argument(
        "--model", type=Path, help="by default a random one of SmolLM2-135M's shape"
    )
    parser.add_argument("--cpu", action="store_true", help="prove the CPU reference, not the GPU")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if not arguments.model:
            save_random_model(Path(scratch), **SMOLLM2_135M)
        folder = arguments.model or Path(scratch)
        agree = compare(arguments.program, folder, arguments.cpu, Path(scratch))
    print("Result =", "PASS" if agree else "FAIL")
    sys.exit(not agree)


if __name__ == "__main__":
    main()
