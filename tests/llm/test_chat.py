"""llmChat with no GPU: on llmDecode's CPU reference, and on scripts that stand in for llmDecode."""

import json
import os
import shlex
import subprocess
import sys
import unittest
from pathlib import Path

from model_folder import PROGRAM, ModelTest, Run

try:
    import jinja2  # noqa: F401
    from tokenizers import Tokenizer, models, pre_tokenizers
except ImportError:
    sys.exit(77)

CHAT = Path(__file__).resolve().parents[2] / "Samples/python/llmChat/main.py"
ENVIRONMENT = os.environ | {"LD_LIBRARY_PATH": os.environ["FAKE_DRIVER"], "PYTHONUTF8": "1"}
WORDS = "abcdefghijklmnopqrs"  # The tiny model's tokens.
TEMPLATE = "{{ bos_token }} {{ messages[0].content }}{% if add_generation_prompt %} c{% endif %}"
# The tokens of the tokenizer for random weights.
LETTER_A, ESCAPE, FIRST_OF_E_ACUTE, SECOND_OF_E_ACUTE = 32, 215, 127, 102


class Chat(ModelTest):
    def setUp(self) -> None:
        super().setUp()
        tokenizer = Tokenizer(models.WordLevel({word: i for i, word in enumerate(WORDS)}, "a"))
        tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
        tokenizer.save(str(self.folder / "tokenizer.json"))
        self.program = self.folder / "program"
        self.stand_in(f'exec {shlex.quote(PROGRAM)} --cpu "$@"')
        self.command = [sys.executable, "-B", str(CHAT), f"--program={self.program}"]

    def stand_in(self, script: str) -> None:
        self.program.write_text(f"#!/bin/sh\n{script}\n")
        self.program.chmod(0o755)

    def chat(self, *arguments: str) -> Run:
        command = [*self.command, *arguments]
        return subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True)

    def assert_replies(self, want: list[int]) -> None:
        done = self.chat(f"--model={self.folder}", "--prompt=d e", "--tokens=9")
        self.assertEqual(done.stdout.splitlines()[0].split(), [WORDS[token] for token in want])
        self.assertEqual(done.returncode, 2)  # As llmDecode --cpu.

    def test_templates_and_stops(self) -> None:
        self.configure(eos_token_id=None)
        self.assert_replies(self.reply("--tokens=9", "--prompt", "3", "4"))
        settings = {"chat_template": TEMPLATE, "bos_token": {"content": "b"}}
        (self.folder / "tokenizer_config.json").write_text(json.dumps(settings))
        self.assert_replies(self.reply("--tokens=9", "--prompt", "1", "3", "4", "2"))
        (self.folder / "chat_template.jinja").write_text("s " + TEMPLATE)
        want = self.reply("--tokens=9", "--prompt", "18", "1", "3", "4", "2")
        self.assert_replies(want)
        (self.folder / "generation_config.json").write_text(f'{{"eos_token_id": [{want[4]}]}}')
        self.assert_replies(want[: want.index(want[4]) + 1])

    def test_text_comes_before_the_program_ends(self) -> None:
        tokens = f"{FIRST_OF_E_ACUTE} {SECOND_OF_E_ACUTE} {ESCAPE} {LETTER_A}"
        self.stand_in(f"printf 'token %s\\n' {tokens}; timeout 20 head -n 1 && echo Result = PASS")
        pipe = subprocess.PIPE
        with subprocess.Popen(self.command, env=ENVIRONMENT, stdin=pipe, stdout=pipe) as chat:
            assert chat.stdout
            chat.stdout.readline()
            self.assertEqual(chat.stdout.read(4).decode(), "é?A")
            chat.communicate(b"go on\n")
        self.assertEqual(chat.returncode, 0)

    def test_it_passes_only_if_llmdecode_replies_and_passes(self) -> None:
        for script in (
            "echo token 1; echo Result = FAIL; exit 1",
            "echo token 1; exit 139",
            "echo token 1; echo Result = PASS; exit 139",
            "echo Result = PASS",
        ):
            self.stand_in(script)
            self.assertEqual(self.chat().returncode, 1, script)

    def test_refusals(self) -> None:
        model = f"--model={self.folder}"
        self.assert_refusal(self.chat("--prompt="), "needs a value")
        self.assert_refusal(self.chat(f"--program={self.config}"), "is no program")
        self.assert_refusal(self.chat(model, "--prompt= "), "has no tokens")
        self.assert_refusal(self.chat(model, "--temperature=warm"), "--temperature")
        self.weights.write_bytes(self.weights.read_bytes()[:-1])
        self.assert_refusal(self.chat(model), "is cut off")
        for name, text, words in (
            ("chat_template.jinja", "{% if", "template cannot be used"),
            ("config.json", "{", "holds no JSON object"),
            ("tokenizer.json", "{}", "holds no tokenizer"),
        ):
            (self.folder / name).write_text(text)
            self.assert_refusal(self.chat(model), words)
        self.assert_refusal(self.chat(f"{model}/absent"), "No such file")


if __name__ == "__main__":
    unittest.main()
