#!/usr/bin/env python3
"""Turns a question into tokens for llmDecode, and its tokens into text as they come."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from common import Option, Sample

sample = Sample(
    __file__,
    model=Option("a model's folder; by default, random weights", kind="TEXT"),
    prompt=Option("the question", kind="TEXT"),
    tokens=Option("most tokens in the reply", 256),
    temperature=Option("0 takes the likeliest token; by default 0.8", kind="TEXT"),
    program=Option("the built llmDecode, if it is not on PATH or in build/", kind="TEXT"),
)
with sample.guard():
    from jinja2 import TemplateError
    from jinja2.sandbox import ImmutableSandboxedEnvironment
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

QUESTION = "Why is the sky blue?"


def find_program() -> str:
    if given := sample.texts.get("program"):
        return shutil.which(os.path.abspath(given)) or sample.refuse(f"{given!r} is no program")
    built = sample.folder / "../../../build/Samples/6_Performance/llmDecode"
    found = shutil.which("llmDecode") or shutil.which("llmDecode", path=built)
    return found or sample.waive("needs llmDecode: build it, or name it with --program")


def read_text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        sample.refuse(f"cannot read {str(file)!r}: {getattr(error, 'strerror', error)}")


def read_settings(file: Path) -> dict[str, Any]:
    """A model may lack any of these files."""
    try:
        return dict(json.loads(read_text(file))) if file.exists() else {}
    except (ValueError, TypeError) as error:
        sample.refuse(f"{str(file)!r} holds no JSON object: {error}")


def read_tokenizer(file: Path) -> Tokenizer:
    try:
        return Tokenizer.from_str(read_text(file))
    except Exception as error:  # The package has no class of its own for this.
        sample.refuse(f"{str(file)!r} holds no tokenizer: {error}")


def tokenizer_for_random_weights() -> Tokenizer:
    """Has a token for each of the 256 bytes, and no others."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel()
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator([], trainer)
    return tokenizer


def as_chat(folder: Path, question: str) -> str | None:
    """The question in the form that the model was trained on. None for a model with no template."""
    settings = read_settings(folder / "tokenizer_config.json")
    file = folder / "chat_template.jinja"
    template = read_text(file) if file.exists() else settings.get("chat_template")
    if not template:
        return None
    marks = {
        name: mark.get("content") if isinstance(mark, dict) else mark
        for name, mark in settings.items()
        if name.endswith("_token") and mark
    }
    # A template is a program that came with the model, so it runs in Jinja's sandbox.
    jinja = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    try:
        text: str = jinja.from_string(template).render(
            messages=[{"role": "user", "content": question}],
            add_generation_prompt=True,
            strftime_now=datetime.now().strftime,
            **marks,
        )
    except (TemplateError, TypeError) as error:
        sample.refuse(f"the model's chat template cannot be used: {error}")
    return text


def stop_tokens(folder: Path) -> list[int]:
    settings = read_settings(folder / "config.json")
    settings |= read_settings(folder / "generation_config.json")
    stops = settings.get("eos_token_id")
    return stops if isinstance(stops, list) else [] if stops is None else [stops]


def tokens_from(command: list[str], other_lines: list[str]) -> Iterator[int]:
    """Runs llmDecode, and yields each token as soon as it is printed."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as program:
        for line in program.stdout or []:
            if line.startswith("token "):
                yield int(line.split()[1])
            else:
                other_lines.append(line.rstrip())
    if program.returncode == 64:  # It has said why.
        sys.exit(64)
    if program.returncode not in (0, 2):
        print("", *other_lines[-20:], sep="\n")
        sample.fail(f"llmDecode ended with status {program.returncode}.")


def printable(text: str) -> str:
    """A model can write anything, and a terminal would obey its control characters."""
    return "".join(
        c if c in "\n\t" or not (c < " " or "\x7f" <= c <= "\x9f") else "?" for c in text
    )


def main() -> None:
    command = [find_program()]
    command += [f"--{name}={sample.options[name]}" for name in ("device", "seed", "tokens")]
    if "temperature" in sample.texts:
        command += [f"--temperature={sample.texts['temperature']}"]
    if "model" in sample.texts:
        folder = Path(sample.texts["model"])
        tokenizer = read_tokenizer(folder / "tokenizer.json")
        command += [f"--model={folder}", *(f"--stop={token}" for token in stop_tokens(folder))]
    else:
        print("With no --model, the weights are random, and so is the reply.")
        tokenizer = tokenizer_for_random_weights()
        command += [f"--vocabulary={tokenizer.get_vocab_size()}"]

    question = sample.texts.get("prompt", QUESTION)
    if any("\ud800" <= c <= "\udfff" for c in question):
        sample.refuse("--prompt is not in this terminal's encoding")
    chat = as_chat(folder, question) if "model" in sample.texts else None
    prompt = tokenizer.encode(chat or question, add_special_tokens=not chat).ids
    if not prompt:
        sample.refuse("the question has no tokens")

    # A token can end in the middle of a character. The stream holds such bytes back.
    stream = decoders.DecodeStream(skip_special_tokens=True)
    reply: list[int] = []
    lines: list[str] = []
    shown = ""
    for token in tokens_from([*command, "--prompt", *map(str, prompt)], lines):
        piece = stream.step(tokenizer, token) or ""
        print(printable(piece), end="", flush=True)
        reply.append(token)
        shown += piece

    verdict = lines.pop() if lines else ""
    print("\n", *lines, sep="\n")
    if verdict.startswith("Result = WAIVED"):
        sample.waive(verdict.partition("(")[2].removesuffix(")"))
    sample.expect_true(
        verdict == "Result = PASS" and bool(reply), "llmDecode should reply and pass"
    )
    unfinished = "\N{REPLACEMENT CHARACTER}"
    whole = tokenizer.decode(reply)
    is_all = shown == whole or (whole.startswith(shown) and whole.endswith(unfinished))
    sample.expect_true(is_all, "the pieces should add up to the whole reply")


with sample.guard():
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    main()
sample.end()
