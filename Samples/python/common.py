"""What the Python samples share: options, checks and the Result line, as Common does for C.

It imports nothing that might be missing, so --help and usage errors work with Python alone.
"""

from __future__ import annotations

import ctypes
import json
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

if TYPE_CHECKING:
    from cuda.core import Device
    from numpy.typing import ArrayLike, NDArray

POISON = 0xFF  # Every byte of an unwritten output: NaN as a float.
MEMINFO = Path("/proc/meminfo")


class Option(NamedTuple):
    help: str
    default: int = 0
    kind: str = "SIZE"  # Or "N" for a whole number from 0, "TEXT", or "" for a flag.


COMMON_OPTIONS = {
    "device": Option("the GPU to use", 0, "N"),
    "seed": Option("seed of the random inputs", 1, "N"),
    "benchmark": Option("accepted, as by every sample; changes nothing here", kind=""),
    "json": Option("print the results as JSON, and all else to stderr", kind=""),
    "help": Option("print this text", kind=""),
}


def read_number(name: str, kind: str, text: str) -> int:
    match = re.fullmatch(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:E[+-]?\d+)?)([KMGT]?)", text.upper())
    if match and (kind == "SIZE" or not match[2]):
        number: float = float(match[1]) * 1024 ** ["", "K", "M", "G", "T"].index(match[2])
        if number.is_integer() and (
            1 <= number <= 2**48 if kind == "SIZE" else 0 <= number < 2**31
        ):
            return int(number)
    size, whole = "a size from 1 to 2^48 (1000, 1e6, 64M)", "a whole number from 0 to 2147483647"
    raise ValueError(f"--{name} needs {size if kind == 'SIZE' else whole}, not {text!r}")


def parse(words: list[str], options: dict[str, Option]) -> tuple[dict[str, int], dict[str, str]]:
    """The numbers and the texts given. --n=5, --n 5, -n=5 and n=5 mean the same, in any case."""
    given, texts = {}, {}
    while words:
        word, *words = words
        spelling, equals, text = ("--help" if word == "-h" else word).partition("=")
        name = spelling.lstrip("-").lower()
        if spelling.startswith("---") or not (spelling.startswith("-") or equals):
            raise ValueError(f"unexpected {word!r}")
        if name not in options:
            raise ValueError(f"unknown option {word!r}")
        kind = options[name].kind
        if equals and not kind:
            raise ValueError(f"--{name} takes no value")
        if kind and not equals and words:
            text, *words = words
        if kind != "TEXT":
            given[name] = read_number(name, kind, text) if kind else 1
        elif text:
            texts[name] = text
        else:
            raise ValueError(f"--{name} needs a value")
    return given, texts


def host_memory_available() -> int:
    """Linux's estimate of the bytes that can be allocated without swapping, or 0."""
    meminfo = MEMINFO.read_text() if MEMINFO.exists() else ""
    found = re.search(r"^MemAvailable: *(\d+)", meminfo, re.MULTILINE)
    return int(found[1]) * 1024 if found else 0


class Sample:
    """Making one reads the command line, and fails the sample if there is no GPU."""

    def __init__(self, script: str, **own: Option) -> None:
        self.folder = Path(script).resolve().parent
        self.name = self.folder.name
        self.facts: dict[str, str] = {}
        self.gpus: list[dict[str, Any]] = []
        self.metrics: list[dict[str, Any]] = []
        self.integrated = False  # Whether the GPU in use shares the host's memory.
        self._checks = self._failures = 0
        options = {**COMMON_OPTIONS, **own}
        try:
            self.given, self.texts = parse(sys.argv[1:], options)
        except ValueError as error:
            self.refuse(str(error))
        self.options = {name: option.default for name, option in options.items()} | self.given
        if self.options["help"]:
            self._print_help(options)
        self._stdout = sys.stdout
        if self.options["json"]:
            sys.stdout = sys.stderr
        sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
        self._start_driver()

    def _print_help(self, options: dict[str, Option]) -> NoReturn:
        record = json.loads((self.folder / f"{self.name}.sample.json").read_text())
        print(f"{self.name}: {record['summary']}\n\nUsage: {self.name}/main.py [options]")
        for name, (text, default, kind) in options.items():
            shape = f"--{name}={kind}".rstrip("=")
            has_default = kind in ("SIZE", "N") and default >= 0
            print(f"  {shape:20}  {text}" + (f" (default {default})" if has_default else ""))
        sys.exit(0)

    # The driver is asked directly, so that a missing package cannot hide a missing GPU.
    def _start_driver(self) -> None:
        try:
            self._driver = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
        except OSError:
            self._no_gpu("no NVIDIA driver was found (libcuda did not load)")
        count = ctypes.c_int()
        error = self._driver.cuInit(0) or self._driver.cuDeviceGetCount(ctypes.byref(count))
        if error or not count.value:
            self._no_gpu(f"the driver gives code {error}. cudaDoctor can say more")
        if (chosen := self.options["device"]) >= count.value:
            self.refuse(f"there is no GPU {chosen}: CUDA sees {count.value}, from 0")

    def _no_gpu(self, why: str) -> NoReturn:
        if os.environ.get("SAMPLE_WAIVE_WITHOUT_GPU") == "1":
            self.waive("no GPU to run on")
        self.fail(f"No GPU to run on: {why}.")

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Waives the sample for a missing package or library, and fails it for any other error."""
        try:
            yield
        except Exception as error:
            if isinstance(error, ImportError) or type(error).__name__ == "DynamicLibNotFoundError":
                self.needs_packages(str(error).partition("\n")[0])
            traceback.print_exc()
            self.fail(f"{type(error).__name__}: {error}")

    def needs_packages(self, why: str) -> NoReturn:
        self.waive(f"{why}; pip install -r {self.folder / 'requirements.txt'}")

    def run(self, main: Callable[[Device], None]) -> NoReturn:
        """Calls main() with the chosen GPU current, and ends with the verdict."""
        with self.guard():
            import cuda.core

            if cuda.core.__version__.startswith("0."):
                self.needs_packages(f"cuda.core {cuda.core.__version__} is too old")
            device = cuda.core.Device(max(self.options["device"], 0))
            device.set_current()
            print(f"{self.name} on GPU {device.device_id}: {device.name}")
            self.facts["gpu"] = device.name
            self.integrated = device.properties.integrated
            main(device)
            device.sync()  # An error that no call has reported yet must not end in a PASS.
        self.end()

    def memory(self) -> tuple[int, int]:
        """The free and the total bytes of the current GPU, which cuda.core does not tell."""
        free, total = ctypes.c_size_t(), ctypes.c_size_t()
        if error := self._driver.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total)):
            self.fail(f"cuMemGetInfo failed with code {error}.")
        return free.value, total.value

    def size(self, name: str, bytes_each: int) -> int:
        """A size option, fitted to the GPU's free memory: a default shrinks, yours is refused."""
        free, total = self.memory()
        if self.integrated:  # CUDA counts the page cache as used, but it gives way.
            free = min(host_memory_available(), total) or free
        n, room = self.options[name], free - (64 << 20)  # Some is for kernels' code.
        if bytes_each > room:
            self.fail("Too little of the GPU's memory is free.")
        if n * bytes_each > room and name in self.given:
            self.refuse(f"--{name} needs {n * bytes_each >> 20} MiB, and {room >> 20} MiB is free")
        return min(n, room // bytes_each)

    def expect(
        self, what: str, got: NDArray[Any], want: NDArray[Any], bound: ArrayLike = 0
    ) -> bool:
        """Checks |got - want| <= bound for every element. NaN and infinity never match."""
        import numpy as np

        if got.shape != want.shape or not got.size:
            self.fail(f"Check failed: {what}: the shape is {got.shape}, against {want.shape}.")
        with np.errstate(invalid="ignore"):
            off = np.maximum(got, want) - np.minimum(got, want)  # Unsigned types have no abs().
            right = np.isfinite(off) & (0 <= off) & (off <= np.asarray(bound))
        wrong = np.flatnonzero(~right)
        self._checks += 1
        if wrong.size:
            self._failures += 1
            i = wrong[0]
            print(f"Check failed: {what}: {wrong.size} of {got.size} are wrong.", end=" ")
            print(f"Element {i} is {got.flat[i]}, not {want.flat[i]}.")
        return not wrong.size

    def expect_true(self, holds: bool, what_should_hold: str) -> None:
        self._checks += 1
        if not holds:
            self._failures += 1
            print(f"Check failed: {what_should_hold}.")

    def end(self) -> NoReturn:
        if self._failures:
            self.fail(f"{self._failures} of {self._checks} checks failed.")
        if not self._checks:
            self.fail("Nothing was checked.")
        self._finish("PASS", "")

    def fail(self, reason: str) -> NoReturn:
        print(reason, file=sys.stderr)
        self._finish("FAIL", reason)

    def waive(self, reason: str) -> NoReturn:
        if self._failures:
            self.end()
        self._finish("WAIVED", reason)

    def refuse(self, reason: str) -> NoReturn:
        print(f"{self.name}: {reason}. For usage, run with --help.", file=sys.stderr)
        sys.exit(64)

    def _finish(self, result: str, reason: str) -> NoReturn:
        report = {"format": 1, "sample": self.name, "result": result, "reason": reason}
        report |= {"facts": self.facts, "gpus": self.gpus, "metrics": self.metrics, "warnings": []}
        try:
            if path := os.environ.get("SAMPLE_REPORT_FILE"):  # The runner sets it.
                Path(path).write_text(json.dumps(report))
        except OSError as error:
            print(f"Cannot write the report: {error}", file=sys.stderr)
            report["result"] = result = "FAIL"
        if self.options["json"]:
            print(json.dumps(report), file=self._stdout, flush=True)
        print(f"Result = {result}" + (f" ({reason})" if result == "WAIVED" else ""), flush=True)
        if result == "FAIL":  # Finalisers in a ruined context would print below the Result line.
            os._exit(1)
        sys.exit(2 if result == "WAIVED" else 0)
