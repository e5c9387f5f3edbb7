#!/usr/bin/env python3
"""Runs a simulation on two streams, then captures the same calls as a graph and replays it."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from common import POISON, Option, Sample

sample = Sample(
    __file__, n=Option("cells in each ring", 10007), rounds=Option("rounds of two time steps", 100)
)
with sample.guard():
    import numpy as np
    from cuda.core import Buffer, Device, LaunchConfig, Program, ProgramOptions, launch
    from numpy.typing import NDArray

# Heat spreads along a ring, and leaks into the ring that touches it.
SOURCE = """
extern "C" __global__ void step(float *next, const float *own, const float *other, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float neighbours = own[(i + n - 1) % n] + own[(i + 1) % n];
  next[i] = 0.25f * neighbours + 0.49f * own[i] + 0.01f * other[i];
}
"""


def on_cpu(rings: NDArray[np.float32], steps: int) -> NDArray[np.float32]:
    for _ in range(steps):
        neighbours = np.roll(rings, 1, axis=1) + np.roll(rings, -1, axis=1)
        rings = 0.25 * neighbours + 0.49 * rings + 0.01 * rings[::-1]
    return rings


def as_buffer(array: NDArray[np.float32]) -> Buffer:
    return Buffer.from_handle(array.ctypes.data, array.nbytes, owner=array)


def main(device: Device) -> None:
    n, rounds = sample.size("n", bytes_each=4 * 4), sample.options["rounds"]
    # Without fused multiply-adds the GPU rounds as NumPy does, so no tolerance is needed.
    program = Program(SOURCE, "c++", ProgramOptions(arch=f"sm_{device.arch}", fma=False))
    step = program.compile("cubin").get_kernel("step")
    config = LaunchConfig(grid=(n + 255) // 256, block=256)
    start = np.random.default_rng(sample.options["seed"]).random((2, n), dtype=np.float32)
    expected = on_cpu(start, 2 * rounds)

    stream, side = device.create_stream(), device.create_stream()
    rings = [device.allocate(4 * n, stream=stream) for _ in range(2)]
    spare = [device.allocate(4 * n, stream=stream) for _ in range(2)]

    def queue_round() -> None:
        for new, old in (spare, rings), (rings, spare):
            side.wait(stream)  # Fork: the two rings' steps may overlap.
            launch(stream, config, step, new[0], old[0], old[1], np.uint64(n))
            launch(side, config, step, new[1], old[1], old[0], np.uint64(n))
            stream.wait(side)  # Join: the next step reads both.

    def simulate(name: str, one_round: Callable[[], None]) -> None:
        for i in range(2):
            rings[i].copy_from(as_buffer(start[i]), stream=stream)
            spare[i].fill(POISON, stream=stream)
        stream.sync()
        began = time.perf_counter()  # The host's clock: the host's work is what a graph saves.
        for _ in range(rounds):
            one_round()
        stream.sync()
        microseconds = (time.perf_counter() - began) / rounds * 1e6
        result = np.zeros_like(start)
        for i in range(2):
            rings[i].copy_to(as_buffer(result[i]), stream=stream)
        stream.sync()
        if sample.expect(name, result, expected):
            print(f"{name:8} {microseconds:8.1f} us a round")
            sample.metrics.append({"name": name, "value": microseconds, "unit": "us"})

    simulate("streams", queue_round)

    # While a stream is captured, its work is recorded and not run. Waiting for it draws `side` in.
    builder = stream.create_graph_builder().begin_building()
    queue_round()
    graph = builder.end_building().complete()
    graph.upload(stream)
    simulate("graph", lambda: graph.launch(stream))


sample.run(main)
