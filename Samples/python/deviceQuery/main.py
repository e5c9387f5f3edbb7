#!/usr/bin/env python3
"""Lists the GPUs that CUDA sees, and runs a checked kernel on each."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from common import POISON, Option, Sample

sample = Sample(__file__, device=Option("this GPU alone, instead of all", -1, "N"))
with sample.guard():
    import numpy as np
    from cuda.core import Buffer, Device, LaunchConfig, Program, ProgramOptions, launch, system

SOURCE = """
extern "C" __global__ void probe(unsigned *out, unsigned seed, unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = (i + seed) * (i + seed) + i;
}
"""


def describe(device: Device) -> None:
    p, total = device.properties, sample.memory()[1]  # Each property is asked for when it is read.
    rows = {
        "CUDA Capability Major/Minor version number": "{}.{}".format(*device.compute_capability),
        "Total amount of global memory": f"{round(total / 2**20)} MBytes ({total} bytes)",
        "Multiprocessors": p.multiprocessor_count,
        "GPU clock": f"{p.clock_rate // 1000} MHz",
        "Memory clock": f"{p.memory_clock_rate // 1000} MHz",
        "Memory bus width": f"{p.global_memory_bus_width} bits",
        "L2 cache": f"{p.l2_cache_size} bytes",
        "Shared memory per block, with opt-in": f"{p.max_shared_memory_per_block_optin} bytes",
        "Threads per block": p.max_threads_per_block,
        "Threads per multiprocessor": p.max_threads_per_multiprocessor,
        "Copy engines": p.async_engine_count,
        "ECC": "on" if p.ecc_enabled else "off",
        "PCI bus ID": device.pci_bus_id,
        "UUID": device.uuid,
    }
    print(f'\nDevice {device.device_id}: "{device.name}"')
    for label, value in rows.items():
        print(f"  {label + ':':46} {value}")
    sample.gpus.append({"index": device.device_id, "name": device.name, **rows})


def run_kernel(device: Device) -> None:
    n, seed = np.uint32(100003), np.uint32(sample.options["seed"])
    program = Program(SOURCE, "c++", ProgramOptions(arch=f"sm_{device.arch}"))
    probe = program.compile("cubin").get_kernel("probe")
    stream, out = device.create_stream(), np.zeros(n, np.uint32)
    d_out = device.allocate(out.nbytes, stream=stream)
    d_out.fill(POISON, stream=stream)
    launch(stream, LaunchConfig(grid=(out.size + 255) // 256, block=256), probe, d_out, seed, n)
    d_out.copy_to(Buffer.from_handle(out.ctypes.data, out.nbytes), stream=stream)
    stream.sync()
    i = np.arange(n, dtype=np.uint32)
    if sample.expect(f"GPU {device.device_id}", out, (i + seed) ** 2 + i):
        print("  A kernel ran, and its results are right.")


def main(chosen: Device) -> None:
    devices = Device.get_all_devices()
    print("CUDA Driver Version: {}.{}".format(*system.get_user_mode_driver_version()))
    print(f"Detected {len(devices)} CUDA Capable device(s)")
    for device in [chosen] if "device" in sample.given else devices:
        device.set_current()  # Streams and memory come from the thread's current GPU.
        describe(device)
        run_kernel(device)


sample.run(main)
