"""Usage: spoil.py MAIN_PY. Runs a Python sample, spoiled as spoil.c does for the C samples."""

import contextlib
import ctypes
import gc
import os
import runpy
import sys
from pathlib import Path
from typing import Any

MODE = os.environ["SPOIL"]


def announce(*_: Any) -> None:
    print("[spoiled]", file=sys.stderr)


def spoil(address: int, size: int) -> None:
    """Changes 8 aligned bytes in the middle, which hold at least one whole value of any type."""
    middle = (ctypes.c_ubyte * min(8, size)).from_address(address + size // 16 * 8)
    for i, byte in enumerate(middle):
        middle[i] = 0xFF if MODE == "nan" else byte ^ 0x40
    announce()


def wrap_cuda_core() -> None:
    import cuda.core

    if MODE == "kernels":
        cuda.core.launch = announce
        return
    # Buffer is an extension type, whose methods can be replaced only in the dict behind it.
    (methods,) = gc.get_referents(cuda.core.Buffer.__dict__)
    real_copy_to = methods["copy_to"]

    def copy_to(buffer: Any, host: Any, *, stream: Any) -> None:
        real_copy_to(buffer, host, stream=stream)
        stream.sync()
        spoil(int(host.handle), host.size)

    methods["copy_to"] = copy_to


def wrap_torch() -> None:
    import torch

    real_cpu = torch.Tensor.cpu

    def cpu(tensor: Any) -> Any:
        host = real_cpu(tensor)
        if tensor.is_cuda:
            spoil(host.data_ptr(), host.nbytes)
        return host

    torch.Tensor.cpu = cpu


del sys.argv[0]
with contextlib.suppress(ImportError):  # The sample names the missing package itself.
    wrap_cuda_core()
    if MODE != "kernels" and "import torch" in Path(sys.argv[0]).read_text():
        wrap_torch()
runpy.run_path(sys.argv[0], run_name="__main__")
