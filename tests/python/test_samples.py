"""What the Python samples do before they reach a GPU, and the verdicts of common.py."""

import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "Samples/python"
SAMPLES = sorted(FOLDER.glob("*/main.py"))
Run = subprocess.CompletedProcess[str]


def run(*command: str | Path, **environment: str) -> Run:
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def bare(sample: Path, *arguments: str, **environment: str) -> Run:
    """Runs a sample with none of the installed packages."""
    return run(sys.executable, "-S", "-E", "-B", sample, *arguments, **environment)


def script(code: str, *arguments: str, **environment: str) -> Run:
    start = "from common import *; s = Sample('toy/main.py', n=Option('', 1 << 20))\n"
    return run(
        sys.executable, "-c", start + code, *arguments, PYTHONPATH=str(FOLDER), **environment
    )


class Test(unittest.TestCase):
    def ends(self, done: Run, code: int, last_line: str) -> None:
        self.assertEqual(done.returncode, code, done)
        if code == 64:
            self.assertEqual((done.stdout, done.stderr.count("\n")), ("", 1))
        self.assertRegex((done.stderr if code == 64 else done.stdout).splitlines()[-1], last_line)

    def test_each_folder_is_complete(self) -> None:
        self.assertTrue(SAMPLES)
        for sample in SAMPLES:
            name = sample.parent.name
            record = json.loads(sample.with_name(f"{name}.sample.json").read_text())
            self.assertEqual((record["name"], record["program"]), (name, "main.py"))
            self.assertTrue(os.access(sample, os.X_OK))
            needs = sample.with_name("requirements.txt").read_text()
            self.assertEqual("cuda-core" in needs, "cuda.core" in sample.read_text())
            self.assertIn("## How it checks itself", sample.with_name("README.md").read_text())

    def test_help_and_usage_errors_need_nothing(self) -> None:
        for sample in SAMPLES:
            self.ends(bare(sample, "--help", NO_GPU="1"), 0, "^  --")
            self.ends(bare(sample, "--nope", NO_GPU="1"), 64, "unknown option '--nope'")

    def test_no_gpu_fails_even_with_packages_missing(self) -> None:
        for sample in SAMPLES:
            self.ends(bare(sample, NO_GPU="1"), 1, "^Result = FAIL$")
        waived = bare(SAMPLES[0], NO_GPU="1", SAMPLE_WAIVE_WITHOUT_GPU="1")
        self.ends(waived, 2, "^Result = WAIVED")

    def test_a_missing_package_is_waived_under_each_argument_set(self) -> None:
        config = json.loads((ROOT / "test_args.json").read_text())
        for sample in SAMPLES:
            entry = config.get(sample.parent.name, {})
            for one in entry.get("runs", [entry]):
                line = rf"^Result = WAIVED \(.*pip install -r .*{sample.parent.name}/req.*\)$"
                self.ends(bare(sample, *one.get("args", [])), 2, line)

    def test_the_runner_finds_them(self) -> None:
        listing = run(os.environ["RUN_TESTS"], "--dir", FOLDER, "--list")
        for sample in SAMPLES:
            self.assertIn(sample.parent.name, listing.stdout)

    def test_spellings(self) -> None:
        for words in "--n=2048", "--n 2048", "-n=2k", "N=2.048e3", "n=1 -N 2K":
            self.ends(script("print(s.options['n'])", *words.split()), 0, "^2048$")
        for word in "--n", "--n=", "n=0", "n=1.5", "n=1e999", "n=0x10", "n=nan", "n", "---n=1":
            self.ends(script("", word), 64, "--help")
        for word in "--seed=-1", "--seed=1K", "--json=1", "--device=1", "--a\nb":
            self.ends(script("", word), 64, "--help")

    def test_a_default_size_shrinks_and_a_given_one_is_refused(self) -> None:
        self.ends(script("print(s.size('n', 4))"), 0, f"^{1 << 18}$")
        self.ends(script("s.size('n', 4)", "--n=1M"), 64, "needs 4 MiB, and 1 MiB is free")

    def test_an_integrated_gpu_may_take_the_page_cache(self) -> None:
        with tempfile.NamedTemporaryFile("w") as meminfo:
            print("MemFree: 66560 kB\nMemAvailable:   67584 kB", file=meminfo, flush=True)
            code = f"import common; common.MEMINFO = Path({meminfo.name!r}); s.integrated = True\n"
            self.ends(script(code + "print(s.size('n', 4))"), 0, f"^{1 << 19}$")

    def test_no_check_or_an_error_fails(self) -> None:
        self.ends(script("s.end()"), 1, "^Result = FAIL$")
        self.ends(script("with s.guard(): 1 / 0"), 1, "^Result = FAIL$")

    def test_reports(self) -> None:
        with tempfile.NamedTemporaryFile("r") as file:
            done = script("print('hello'); s.waive('why')", "--json", SAMPLE_REPORT_FILE=file.name)
            self.assertEqual(json.loads(done.stdout), json.load(file))
        self.assertEqual(json.loads(done.stdout)["result"], "WAIVED")
        self.assertEqual(done.stderr, "hello\nResult = WAIVED (why)\n")
        self.ends(script("s.waive('why')", SAMPLE_REPORT_FILE=str(FOLDER)), 1, "^Result = FAIL$")

    @unittest.skipUnless(importlib.util.find_spec("numpy"), "needs numpy")
    def test_comparisons(self) -> None:
        def compare(arguments: str, then: str = "s.end()") -> Run:
            names = "from numpy import array as a, inf, nan, int8, uint32"
            return script(f"{names}; s.expect('x', {arguments}); {then}")

        for right in "a([1, 2]), a([1, 2])", "a([1.0, 2.5]), a([1, 2]), [0, 0.5]":
            self.ends(compare(right), 0, "^Result = PASS$")
        for wrong in (
            "a([1.0, 2.5]), a([1, 2]), [0.5, 0]",
            "a([nan]), a([nan]), inf",
            "a([inf]), a([inf])",
            "a([inf]), a([1.0]), inf",
            "a([1.0]), a([1.0]), nan",
            "uint32([1]), uint32([2])",
            "int8([127]), int8([-128])",
            "a([1]), a([1, 1])",
            "a([]), a([])",
        ):
            self.ends(compare(wrong), 1, "^Result = FAIL$")
        self.ends(compare("a([1]), a([2])", then="s.waive('why')"), 1, "^Result = FAIL$")


if __name__ == "__main__":
    unittest.main()
