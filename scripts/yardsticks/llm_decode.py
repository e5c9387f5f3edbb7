#!/usr/bin/env python3
"""Times llmDecode's launcher beside the same model in PyTorch, compiled and in a CUDA graph.

Both take one step of a random model, from a token to the next, and their logits are compared.
PyTorch gets every help: joined matrices, a context of fixed length, and the best of three ways.
"""

import argparse
import ctypes
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import torch
from beside_torch import Call, check, current_stream, load_launchers, time_in_turns
from torch import Tensor
from torch.nn import functional

EPSILON = 1e-5
# PyTorch rounds every result to bf16, by up to 0.4%, which over all layers adds up to a few %.
# Logits of another model or token differ by 140%.
TOLERANCE = 0.1


class Shape(NamedTuple):
    layers: int
    hidden: int
    intermediate: int
    heads: int
    kv_heads: int
    head_size: int
    vocabulary: int


SHAPES = {
    "135m": Shape(30, 576, 1536, 9, 3, 64, 49152),
    "1b": Shape(16, 2048, 8192, 32, 8, 64, 128256),
}


class LlmStep(ctypes.Structure):
    """As in llm_decode.h."""

    _fields_: ClassVar = [
        ("sizes", ctypes.c_int * len(Shape._fields)),
        ("epsilon", ctypes.c_float),
        ("weights", ctypes.c_void_p * 9),
        ("capacity", ctypes.c_int),
        *((name, ctypes.c_void_p) for name in ("cache", "rotations", "before", "after", "logits")),
        ("temperature", ctypes.c_float),
        ("seed", ctypes.c_uint),
        ("scratch", ctypes.c_void_p),
    ]


class LlmShape(ctypes.Structure):
    _fields_: ClassVar = LlmStep._fields_[:2]


class Model:
    """Random weights, in the order of LlmArray, and a cache that holds `context` positions."""

    def __init__(self, s: Shape, context: int) -> None:
        def matrix(*sizes: int) -> Tensor:
            return torch.randn(sizes, dtype=torch.bfloat16) * sizes[-1] ** -0.5

        def gain(*sizes: int) -> Tensor:
            return 1 + torch.randn(sizes, dtype=torch.bfloat16) / 4

        self.shape, self.context = s, context
        self.embedding, self.final_gain = matrix(s.vocabulary, s.hidden), gain(s.hidden)
        self.of_layers = [
            gain(s.layers, s.hidden),
            matrix(s.layers, (s.heads + 2 * s.kv_heads) * s.head_size, s.hidden),
            matrix(s.layers, s.hidden, s.heads * s.head_size),
            gain(s.layers, s.hidden),
            matrix(s.layers, 2 * s.intermediate, s.hidden),
            matrix(s.layers, s.hidden, s.intermediate),
        ]
        self.cache = torch.randn(context + 1, s.layers, 2, s.kv_heads, s.head_size).bfloat16()
        speeds = 10000 ** (-torch.arange(0, s.head_size, 2) / s.head_size)
        angles = torch.outer(torch.arange(context + 1), speeds)
        self.rotations = torch.stack([angles.cos(), angles.sin()], dim=-1)
        self.cursor = torch.tensor([s.vocabulary // 3, context], dtype=torch.int32)


def our_step(model: Model, library: ctypes.CDLL) -> Callable[[], Tensor]:
    library.llm_scratch_bytes.restype = ctypes.c_size_t
    scratch_bytes = library.llm_scratch_bytes(LlmShape(model.shape, EPSILON))
    scratch, after = torch.empty(scratch_bytes, dtype=torch.uint8), torch.empty_like(model.cursor)
    logits = torch.full([model.shape.vocabulary], torch.nan)
    weights = [model.embedding, *model.of_layers, model.final_gain, model.embedding]
    arrays = [model.cache, model.rotations, model.cursor, after, logits]

    def step() -> Tensor:
        description = LlmStep(
            model.shape,
            EPSILON,
            tuple(array.data_ptr() for array in weights),
            model.context + 1,
            *(array.data_ptr() for array in arrays),
            scratch=scratch.data_ptr(),
        )
        check(library.llm_decode(ctypes.byref(description), ctypes.c_void_p(current_stream())))
        return logits

    return step


def rms_norm(x: Tensor, gain: Tensor) -> Tensor:
    return functional.rms_norm(x, x.shape, gain, EPSILON)


def rotate(heads: Tensor, turn: Tensor) -> Tensor:
    (a, b), (cos, sin) = heads.chunk(2, dim=-1), turn.unbind(-1)
    return torch.cat([a * cos - b * sin, b * cos + a * sin], dim=-1).bfloat16()


def library_product(matrix: Tensor, x: Tensor) -> Tensor:
    return functional.linear(x[None], matrix)[0]


def generated_product(matrix: Tensor, x: Tensor) -> Tensor:
    """Spelled so, the compiler writes the kernel itself, and can fuse it with its neighbours."""
    return (matrix.float() * x.float()).sum(-1).bfloat16()


def library_attention(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    batch = queries[None, :, None], keys[None], values[None]
    return functional.scaled_dot_product_attention(*batch, enable_gqa=True)


def generated_attention(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    kv_heads, _, size = keys.shape
    scores = (queries.view(kv_heads, -1, 1, size).float() * keys[:, None]).sum(-1) * size**-0.5
    return (scores.softmax(-1)[..., None] * values[:, None]).sum(-2).bfloat16()


WAYS = {
    "library products and attention": (library_product, library_attention),
    "generated products": (generated_product, library_attention),
    "generated products and attention": (generated_product, generated_attention),
}


def torch_step(model: Model, way: str, tune: bool) -> Callable[[], Tensor]:
    """One layer is compiled, and serves for all. It hands on its last product apart from x, so that
    their sum can be fused with the next norm, as it would be if the whole model were compiled."""
    s, (product, attention) = model.shape, WAYS[way]
    options = {"coordinate_descent_tuning": tune}
    compiled = torch.compile(fullgraph=True, dynamic=False, options=options)

    @compiled
    def layer(x: Tensor, change: Tensor, turn: Tensor, at: Tensor, *own: Tensor) -> Any:
        attention_gain, qkv, out, mlp_gain, gate_up, down, keys, values = own
        x = x + change
        heads = product(qkv, rms_norm(x, attention_gain)).view(-1, s.head_size)
        queries, key, value = heads.split([s.heads, s.kv_heads, s.kv_heads])
        keys[:, at], values[:, at] = rotate(key, turn)[:, None], value[:, None]
        x = x + product(out, attention(rotate(queries, turn), keys, values).flatten())
        gate, up = product(gate_up, rms_norm(x, mlp_gain)).chunk(2)
        return x, product(down, functional.silu(gate) * up)

    @compiled
    def choose(x: Tensor, change: Tensor) -> Any:
        logits = product(model.embedding, rms_norm(x + change, model.final_gain))
        return logits, logits.argmax()

    layers = [
        [stack[i] for stack in model.of_layers]
        + [model.cache[:, i, part].transpose(0, 1).contiguous() for part in (0, 1)]
        for i in range(s.layers)
    ]
    token, at = model.cursor.long().split(1)
    at, turn, nothing = at.clone(), model.rotations[-1].clone(), model.final_gain * 0

    def step() -> Tensor:
        x, change = model.embedding[token].flatten(), nothing
        for own in layers:
            x, change = layer(x, change, turn, at, *own)
        return choose(x, change)[0]

    return step


def in_graph(step: Call) -> Call:
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    replay: Call = graph.replay
    return replay


def compare(ours: Callable[[], Tensor], theirs: dict[str, Callable[[], Tensor]]) -> None:
    want = ours()
    for way, step in theirs.items():
        error = float((step() - want).norm() / want.norm())
        if not error < TOLERANCE:
            sys.exit(f"With {way}, PyTorch's logits differ from ours by {error:.1%}")
        print(f"With {way}, PyTorch's logits are within {error:.1%} of ours")

    def ten(replay: Call) -> Call:  # In a row, as in a text, so that no replay waits for Python.
        return lambda: [replay() for _ in range(10)]

    texts = [ten(in_graph(step)) for step in (ours, *theirs.values())]
    rates = [10 / seconds for seconds in time_in_turns(texts, in_graph=False)]
    for name, rate in zip(["llm_decode", *(f"PyTorch, {w}" for w in theirs)], rates, strict=True):
        print(f"{name:44}{rate:8.0f} tokens/s")
    print(f"best_vs_yardstick {rates[0] / max(rates[1:]):.2f} on {torch.cuda.get_device_name()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shape", choices=SHAPES, default="135m")
    parser.add_argument("--context", type=int, default=256, help="tokens before the timed one")
    parser.add_argument("--tune", action="store_true", help="let the compiler search; minutes")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--library", type=Path, help="llm_decode.cu, built as a shared library")
    arguments = parser.parse_args()
    if arguments.context < 0:
        parser.error("--context cannot be negative")
    library = load_launchers(["6_Performance/llmDecode/llm_decode.cu"], arguments.library)
    torch.manual_seed(arguments.seed)
    with torch.device("cuda"):
        model = Model(SHAPES[arguments.shape], arguments.context)
        ours = our_step(model, library)
    compare(ours, {way: torch_step(model, way, arguments.tune) for way in WAYS})


if __name__ == "__main__":
    main()
