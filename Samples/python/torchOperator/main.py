#!/usr/bin/env python3
"""Makes two CUDA kernels into a PyTorch operator with a gradient."""

import functools
import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from common import Option, Sample

sample = Sample(__file__, n=Option("elements in each tensor", 100003))
with sample.guard():
    import numpy as np
    import torch
    from cuda.core import Device, LaunchConfig, ObjectCode, Program, ProgramOptions, Stream, launch
    from torch import Tensor

# SwiGLU, the activation in many transformers: out = x * gate * sigmoid(gate).
SOURCE = """
extern "C" __global__ void forward(float *out, const float *x, const float *gate, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = x[i] * gate[i] / (1 + expf(-gate[i]));
}

extern "C" __global__ void backward(float *x_grad, float *gate_grad, const float *out_grad,
                                    const float *x, const float *gate, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float s = 1 / (1 + expf(-gate[i]));
  x_grad[i] = out_grad[i] * gate[i] * s;
  gate_grad[i] = out_grad[i] * x[i] * s * (1 + gate[i] * (1 - s));
}
"""


@functools.cache
def compiled(arch: str) -> ObjectCode:
    return Program(SOURCE, "c++", ProgramOptions(arch=f"sm_{arch}")).compile("cubin")


def run_kernel(name: str, outputs: list[Tensor], inputs: list[Tensor]) -> None:
    first, n = inputs[0], inputs[0].numel()
    if any(
        (t.shape, t.dtype, t.device) != (first.shape, torch.float32, first.device) for t in inputs
    ):
        raise ValueError("swiglu needs float32 tensors of one shape on one GPU")
    if n == 0:
        return
    tensors = outputs + [t.contiguous() for t in inputs]
    with torch.cuda.device(first.device):
        device = Device(first.device.index)
        device.set_current()  # Autograd calls from a thread of its own.
        # PyTorch orders its work, and reuses freed memory, by its current stream: join that one.
        stream = Stream.from_handle(torch.cuda.current_stream().cuda_stream)
        config = LaunchConfig(grid=(n + 255) // 256, block=256)
        kernel = compiled(device.arch).get_kernel(name)
        launch(stream, config, kernel, *(t.data_ptr() for t in tensors), np.uint64(n))


@torch.library.custom_op("samples::swiglu", mutates_args=(), device_types="cuda")
def swiglu(x: Tensor, gate: Tensor) -> Tensor:
    out = x.new_empty(x.shape)
    run_kernel("forward", [out], [x, gate])
    return out


@torch.library.custom_op("samples::swiglu_backward", mutates_args=(), device_types="cuda")
def swiglu_backward(out_grad: Tensor, x: Tensor, gate: Tensor) -> tuple[Tensor, Tensor]:
    x_grad, gate_grad = x.new_empty(x.shape), x.new_empty(x.shape)
    run_kernel("backward", [x_grad, gate_grad], [out_grad, x, gate])
    return x_grad, gate_grad


def save_inputs(ctx: Any, inputs: tuple[Tensor, Tensor], output: Tensor) -> None:
    ctx.save_for_backward(*inputs)


swiglu.register_autograd(
    lambda ctx, grad: swiglu_backward(grad, *ctx.saved_tensors), setup_context=save_inputs
)
# Tracers such as torch.compile run these instead, to learn the outputs' shapes with no data.
swiglu.register_fake(lambda x, gate: x.new_empty(x.shape))
swiglu_backward.register_fake(lambda grad, x, gate: (x.new_empty(x.shape), x.new_empty(x.shape)))


def main(device: Device) -> None:
    if not torch.backends.cuda.is_built():
        sample.needs_packages("this PyTorch was built without CUDA")
    n = sample.size("n", bytes_each=8 * 4)
    torch.use_deterministic_algorithms(True)  # It also fills every new_empty() with NaN.
    torch.manual_seed(sample.options["seed"])
    x, gate, out_grad = (torch.empty(n).uniform_(-4, 4) for _ in range(3))

    x_ref, gate_ref = x.double().requires_grad_(), gate.double().requires_grad_()
    out_ref = x_ref * torch.nn.functional.silu(gate_ref)
    out_ref.backward(out_grad.double())

    gpu = torch.device("cuda", device.device_id)
    with torch.cuda.stream(torch.cuda.Stream(gpu)):
        d_x, d_gate = x.to(gpu).requires_grad_(), gate.to(gpu).requires_grad_()
        out = swiglu(d_x, d_gate)
        out.backward(out_grad.to(gpu))
        results = [t.detach().cpu() for t in (out, d_x.grad, d_gate.grad)]

    # expf is within 2 ulps and a few roundings follow, so each is within 8 ulps of its terms.
    # Only the gate's gradient has terms that cancel.
    references = [out_ref.detach(), x_ref.grad, gate_ref.grad]
    sizes = [references[0], references[1], out_grad * x * (1 + gate.abs())]
    for what, got, want, size in zip(
        ("out", "x.grad", "gate.grad"), results, references, sizes, strict=True
    ):
        sample.expect(what, got.numpy(), want.numpy(), 8 * 2**-23 * size.abs().numpy())

    # PyTorch's own test of the registration. It raises an error, which fails the sample.
    tests = ("test_schema", "test_autograd_registration", "test_faketensor")
    small = [t.detach()[:1000].requires_grad_() for t in (d_x, d_gate)]
    torch.library.opcheck(swiglu, tuple(small), test_utils=tests)
    print(f"Ran samples::swiglu forward and backward on {n} elements.")


sample.run(main)
