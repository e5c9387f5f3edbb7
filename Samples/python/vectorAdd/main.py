#!/usr/bin/env python3
"""Adds two vectors with cuda.core: compile, allocate, copy in, launch, copy out, check."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from common import POISON, Option, Sample

sample = Sample(__file__, n=Option("elements in each vector", 1000003))
with sample.guard():
    import numpy as np
    from cuda.core import (
        Device,
        LaunchConfig,
        LegacyPinnedMemoryResource,
        Program,
        ProgramOptions,
        launch,
    )

SOURCE = """
extern "C" __global__ void add(float *sum, const float *a, const float *b, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}
"""


def main(device: Device) -> None:
    n = sample.size("n", bytes_each=3 * 4)
    program = Program(SOURCE, "c++", ProgramOptions(arch=f"sm_{device.arch}"))
    add = program.compile("cubin").get_kernel("add")

    # A Buffer is plain bytes. Through DLPack, NumPy sees the host's buffers with no copy.
    h_a, h_b, h_sum = (LegacyPinnedMemoryResource().allocate(4 * n) for _ in range(3))
    a, b, total = (np.from_dlpack(buffer).view(np.float32) for buffer in (h_a, h_b, h_sum))
    random = np.random.default_rng(sample.options["seed"])
    a[:], b[:] = random.uniform(-1, 1, (2, n))

    stream = device.create_stream()
    d_a, d_b, d_sum = (device.allocate(4 * n, stream=stream) for _ in range(3))
    d_sum.fill(POISON, stream=stream)  # An element that is never written stays NaN.
    d_a.copy_from(h_a, stream=stream)
    d_b.copy_from(h_b, stream=stream)
    # Nothing checks arguments against the kernel's parameters, so a scalar must say its C type.
    config = LaunchConfig(grid=(n + 255) // 256, block=256)
    launch(stream, config, add, d_sum, d_a, d_b, np.uint64(n))
    d_sum.copy_to(h_sum, stream=stream)
    stream.sync()  # Until here, all was only queued.

    # One addition rounds in the same way on both processors, so no tolerance is needed.
    if sample.expect("sum", total, a + b):
        print(f"Added {n} elements.\nTest PASSED")


sample.run(main)
