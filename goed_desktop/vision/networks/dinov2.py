"""DINOv2-small as a graph."""

from pathlib import Path

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.vision.networks.graph import Affine, Graph, Weights, ints
from goed_desktop.vision.networks.transformer import (
    LAYERS,
    Block,
    attend,
    embed_patches,
    feed_forward,
)

_PATCH = 14
_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
_SPREAD = np.array([0.229, 0.224, 0.225], np.float32)
_PATCH_WEIGHT = 0.6
"""The class token names the subject; the mean patch adds what else is in the frame."""
_K_MEANS_STEPS = 3


def image_tower(path: Path, side: int, regions: int, exact: bool = False) -> bytes:
    """From "pixels" to the photo's vector, its regions' vectors, and their masks over patches."""
    weights, grid, graph = Weights(path), side // _PATCH, Graph(exact)
    kernel = weights.layer("embeddings.patch_embeddings.projection")
    positions = weights["embeddings.position_embeddings"][0]
    x = embed_patches(graph, kernel, grid, _MEAN, _SPREAD)
    x = graph("Add", x, _resized(graph, positions[1:], grid))
    x = graph("Concat", weights["embeddings.cls_token"][0] + positions[:1], x, axis=0)
    for layer in range(LAYERS):
        block = _block(weights, f"encoder.layer.{layer}")
        x, _ = attend(graph, x, block)
        x = feed_forward(graph, x, block.mlp_norm, block.up, block.down, gelu="none")
    x = graph.norm(x, weights.layer("layernorm"))
    subject, patches = graph.several(2, "Split", x, ints(1, grid * grid))
    both = graph("Concat", subject, graph("ReduceMean", patches, ints(0)), axis=0)
    shares = np.array([[1, _PATCH_WEIGHT]], np.float32)
    whole = graph("MatMul", shares, graph("LpNormalization", both))
    masks = cluster(graph, patches, regions)
    parts = graph("MatMul", masks, patches)
    return graph.finish(graph("LpNormalization", whole), graph("LpNormalization", parts), masks)


def _resized(graph: Graph, positions: Floats, grid: int) -> str:
    """Positions were learnt on a larger grid. The runtime resizes them once, as it loads."""
    learnt, width = round(len(positions) ** 0.5), positions.shape[1]
    planes = positions.T.reshape(1, width, learnt, learnt)
    x = graph("Resize", planes, "", "", ints(1, width, grid, grid), mode="cubic")
    return graph("Transpose", graph("Reshape", x, ints(width, -1)))


def _block(weights: Weights, name: str) -> Block:
    def layer(part: str) -> Affine:
        return weights.layer(f"{name}.{part}")

    return Block(
        attention_norm=layer("norm1"),
        query=layer("attention.attention.query"),
        key=layer("attention.attention.key"),
        value=layer("attention.attention.value"),
        mix=layer("attention.output.dense").scaled(weights[f"{name}.layer_scale1.lambda1"]),
        mlp_norm=layer("norm2"),
        up=layer("mlp.fc1"),
        down=layer("mlp.fc2").scaled(weights[f"{name}.layer_scale2.lambda1"]),
    )


def cluster(graph: Graph, tokens: str, count: int) -> str:
    """A 0/1 matrix of `count` clusters by tokens. A cluster may be empty.

    This is spherical k-means, as a graph so that it runs without the interpreter.
    The seeds are the most typical token and then, each time, the one least like any seed so far.
    That gives a small, distinct thing a cluster of its own.
    """
    points = graph("LpNormalization", tokens)
    cosines = graph("Gemm", points, points, transB=1)
    seed = graph("ArgMax", graph("ReduceSum", cosines, ints(0)), axis=1, keepdims=0)
    to_seeds = [graph("Gather", cosines, seed)]
    nearest = to_seeds[0]
    for _ in range(count - 1):
        to_seeds.append(graph("Gather", cosines, graph("ArgMin", nearest, axis=1, keepdims=0)))
        nearest = graph("Max", nearest, to_seeds[-1])
    members = graph("Hardmax", graph("Concat", *to_seeds, axis=0), axis=0)
    for _ in range(_K_MEANS_STEPS):
        centres = graph("LpNormalization", graph("MatMul", members, points))
        members = graph("Hardmax", graph("Gemm", centres, points, transB=1), axis=0)
    return members
