"""The parts that DINOv2 and both towers of SigLIP share. Tokens are the rows of a matrix."""

from typing import NamedTuple

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.vision.networks.graph import FLOAT, Affine, Graph, ints

HEAD_WIDTH = 64
LAYERS = 12


class Block(NamedTuple):
    attention_norm: Affine
    query: Affine
    key: Affine
    value: Affine
    mix: Affine
    mlp_norm: Affine
    up: Affine
    down: Affine


def embed_patches(graph: Graph, kernel: Affine, grid: int, mean: Floats, spread: Floats) -> str:
    """From the input "pixels" to a token for each patch; the pixels' scaling joins the kernel."""
    width, _, patch, _ = kernel.weight.shape
    weight = kernel.weight.transpose(0, 2, 3, 1) / spread
    bias = kernel.bias + (weight * (128 / 255 - mean)).sum(axis=(1, 2, 3))
    x = graph.input("pixels", np.uint8, grid * patch, grid * patch, 3)
    x = graph("Reshape", x, ints(grid, patch, grid, patch * 3))
    x = graph("Reshape", graph("Transpose", x, perm=[0, 2, 1, 3]), ints(grid * grid, -1))
    x = graph("Sub", graph("Cast", x, to=FLOAT), np.array(128, np.float32))
    return graph.linear(x, Affine(weight.reshape(width, -1) / 255, bias))


def attend(graph: Graph, x: str, block: Block, log_sizes: str | None = None) -> tuple[str, str]:
    """The tokens after attention, and their keys as (head, token, width).

    `log_sizes` makes a token that stands for several patches count as many.
    """
    width = len(block.query.bias)
    query = block.query.scaled(np.full(width, HEAD_WIDTH**-0.5, np.float32))
    joined = Affine(*map(np.concatenate, zip(query, block.key, block.value, strict=True)))
    y = _norm_then_linear(graph, x, block.attention_norm, joined)
    y = graph("Transpose", graph("Reshape", y, ints(0, -1, HEAD_WIDTH)), perm=[1, 0, 2])
    queries, keys, values = graph.several(3, "Split", y, num_outputs=3)
    scores = graph("MatMul", queries, graph("Transpose", keys, perm=[0, 2, 1]))
    if log_sizes:
        scores = graph("Add", scores, log_sizes)
    y = graph("Transpose", graph("MatMul", graph("Softmax", scores), values), perm=[1, 0, 2])
    return graph("Add", x, graph.linear(graph("Reshape", y, ints(0, width)), block.mix)), keys


def feed_forward(graph: Graph, x: str, norm: Affine, up: Affine, down: Affine, gelu: str) -> str:
    y = graph("Gelu", _norm_then_linear(graph, x, norm, up), approximate=gelu)
    # A few tokens grow a hundred times larger here than the rest, and would set the 8-bit scale
    # for all. So each is divided by its own peak first. GELU never falls below -0.17.
    peaks = graph("Max", graph("ReduceMax", y, ints(1)), np.array(0.2, np.float32))
    y = graph("Mul", y, graph("Reciprocal", peaks))
    y = graph("Mul", graph.linear(y, Affine(down.weight, np.zeros_like(down.bias))), peaks)
    return graph("Add", x, graph("Add", y, down.bias))


def _norm_then_linear(graph: Graph, x: str, norm: Affine, layer: Affine) -> str:
    """Share each channel's range evenly between the norm's output and the next weights.

    The product is unchanged, and both round better to 8 bits. This is SmoothQuant, with the
    ranges taken from the norm's own gain and bias, so that it needs no sample photos.
    """
    reach = np.maximum(np.abs(norm.bias) + 4 * np.abs(norm.weight), 1e-3)
    shift = np.sqrt(reach / np.maximum(np.abs(layer.weight).max(axis=0), 1e-5))
    x = graph.norm(x, Affine(norm.weight / shift, norm.bias / shift))
    return graph.linear(x, Affine(layer.weight * shift, layer.bias))
