"""What both tests begin with: a copy of the tiny model, and ways to change its files."""

import json
import math
import os
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any, NamedTuple

TINY = Path(__file__).with_name("tiny")
PROGRAM = os.environ["LLMDECODE"]
Run = subprocess.CompletedProcess[str]


class Tensor(NamedTuple):
    dtype: str
    shape: list[int]
    data: bytes

    def as_dtype(self, dtype: str, struct_code: str) -> "Tensor":
        """From bf16, which is the upper half of a float."""
        count = math.prod(self.shape)
        wide = b"".join(b"\0\0" + self.data[2 * i : 2 * i + 2] for i in range(count))
        values = struct.unpack(f"<{count}f", wide)
        return Tensor(dtype, self.shape, struct.pack(f"<{count}{struct_code}", *values))


def read_tensors(file: Path) -> dict[str, Tensor]:
    whole = file.read_bytes()
    start = 8 + int.from_bytes(whole[:8], "little")
    return {
        name: Tensor(entry["dtype"], entry["shape"], whole[start:][slice(*entry["data_offsets"])])
        for name, entry in json.loads(whole[8:start]).items()
        if name != "__metadata__"
    }


def write_tensors(file: Path, tensors: dict[str, Tensor]) -> None:
    header, data = {}, b""
    for name, tensor in tensors.items():
        offsets = [len(data), len(data) + len(tensor.data)]
        header[name] = {"dtype": tensor.dtype, "shape": tensor.shape, "data_offsets": offsets}
        data += tensor.data
    text = json.dumps(header).encode()
    file.write_bytes(len(text).to_bytes(8, "little") + text + data)


class ModelTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "a model"
        shutil.copytree(TINY, self.folder)
        self.config, self.weights = self.folder / "config.json", self.folder / "model.safetensors"
        self.tensors = read_tensors(self.weights)

    def configure(self, **change: Any) -> None:
        self.config.write_text(json.dumps(json.loads((TINY / "config.json").read_text()) | change))

    def decode(self, *arguments: str) -> Run:
        command = [PROGRAM, f"--model={self.folder}", "--cpu", *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    def reply(self, *arguments: str) -> list[int]:
        done = self.decode(*arguments)
        self.assertEqual(done.returncode, 2, done)  # The reference alone never passes.
        return [int(line[6:]) for line in done.stdout.splitlines() if line.startswith("token ")]

    def assert_refusal(self, done: Run, words: str) -> None:
        self.assertEqual((done.returncode, done.stdout, done.stderr.count("\n")), (64, "", 1), done)
        self.assertIn(words, done.stderr)
        self.assertNotIn("\x1b", done.stderr)
