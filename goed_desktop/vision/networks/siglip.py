"""SigLIP 2's image and text towers as graphs."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.fft import dct

from goed_desktop.arrays.quantised import Quantised
from goed_desktop.vision.networks.graph import FLOAT, Graph, Value, Weights, ints
from goed_desktop.vision.networks.transformer import (
    HEAD_WIDTH,
    LAYERS,
    Block,
    attend,
    embed_patches,
    feed_forward,
)

_WIDTH, _PATCH = 768, 16
_HALF = np.full(3, 0.5, np.float32)
_TOKENS_LEFT = {7: 144, 9: 96}
"""Of 196, after the attention of these layers. Merging any earlier costs quality."""

ROTATION = dct(np.eye(_WIDTH, dtype=np.float32), norm="ortho")
"""Both towers end in it, which changes no cosine. It spreads two very large numbers of each
vector over all the others, so that they survive being stored in a few bits."""

_BLOCK_PARTS = (
    "layer_norm1",
    "self_attn.q_proj",
    "self_attn.k_proj",
    "self_attn.v_proj",
    "self_attn.out_proj",
    "layer_norm2",
    "mlp.fc1",
    "mlp.fc2",
)


class Merger:
    """Token merging (Bolya and others, 2023): late layers need not see each patch of sky alone.

    It keeps count of how many patches each token stands for, in all and in each region.
    """

    def __init__(self, graph: Graph, grid: int, masks: str) -> None:
        self._graph = graph
        self._sizes: Value = np.ones((grid * grid, 1), np.float32)
        self.members = graph("Transpose", masks)
        """By token and region."""
        self._is_source = np.indices((grid, grid)).sum(axis=0).ravel() % 2 == 0  # A chessboard.
        self.log_sizes: str | None = None

    def merge(self, x: str, keys: str, left: int) -> str:
        """Average the tokens of one half that are most like one of the other, until `left`."""
        graph = self._graph
        sources, targets = np.flatnonzero(self._is_source), np.flatnonzero(~self._is_source)
        going = len(self._is_source) - left

        def rows(matrix: Value, which: Value) -> str:
            return graph("Gather", matrix, which)

        looks = graph("LpNormalization", graph("ReduceSum", keys, ints(0), keepdims=0))
        likeness = graph("Gemm", rows(looks, sources), rows(looks, targets), transB=1)
        best, partner = graph.several(2, "TopK", likeness, ints(1))
        _, order = graph.several(2, "TopK", graph("Reshape", best, ints(-1)), ints(len(sources)))
        merged, kept = graph.several(2, "Split", order, ints(going, len(sources) - going))

        joins = graph(
            "Cast", graph("Equal", rows(partner, merged), np.arange(len(targets))), to=FLOAT
        )

        def summed(matrix: Value) -> str:
            additions = rows(matrix, rows(sources, merged))
            grown = graph("Gemm", joins, additions, rows(matrix, targets), transA=1)
            return graph("Concat", rows(matrix, rows(sources, kept)), grown, axis=0)

        x = summed(graph("Mul", x, self._sizes))
        self._sizes, self.members = summed(self._sizes), summed(self.members)
        self._is_source = np.arange(left) % 2 == 0
        self.log_sizes = graph("Reshape", graph("Log", self._sizes), ints(-1))
        return graph("Div", x, self._sizes)


def image_tower(path: Path, side: int, exact: bool = False) -> bytes:
    """From "pixels" and regions' "masks" over patches to the photo's vector, then the regions'."""
    weights, grid, graph = Weights(path), side // _PATCH, Graph(exact)
    kernel = weights.layer("vision_model.embeddings.patch_embedding")
    x = embed_patches(graph, kernel, grid, _HALF, _HALF)
    x = graph("Add", x, weights["vision_model.embeddings.position_embedding.weight"])
    merger = Merger(graph, grid, graph.input("masks", np.float32, None, grid * grid))
    for layer in range(LAYERS):
        block = _block(weights, "vision_model", layer)
        x, keys = attend(graph, x, block, merger.log_sizes)
        if layer in _TOKENS_LEFT and not exact:
            x = merger.merge(x, keys, _TOKENS_LEFT[layer])
        x = feed_forward(graph, x, block.mlp_norm, block.up, block.down, gelu="tanh")
    x = graph.norm(x, weights.layer("vision_model.post_layernorm"))
    return _finish(graph, _pool(graph, weights, x, merger))


def token_table(path: Path) -> NDArray[Any]:
    """Each token's embedding in 8 bits. It is two thirds of the text tower, so it stays on disk."""
    record = np.dtype([("codes", np.int8, _WIDTH), ("scale", np.float32)])
    blocks = Weights(path).rows("text_model.embeddings.token_embedding.weight", 8192)
    return np.concatenate([np.rec.fromarrays(Quantised.of(block), record) for block in blocks])


def text_tower(path: Path, length: int, exact: bool = False) -> bytes:
    """From the embeddings of a text's "tokens" to its vector."""
    weights, graph = Weights(path), Graph(exact)
    x = graph.input("tokens", np.float32, length, _WIDTH)
    x = graph("Add", x, weights["text_model.embeddings.position_embedding.weight"])
    for layer in range(LAYERS):
        block = _block(weights, "text_model", layer)
        x, _ = attend(graph, x, block)
        x = feed_forward(graph, x, block.mlp_norm, block.up, block.down, gelu="tanh")
    x = graph.norm(graph("Gather", x, ints(-1)), weights.layer("text_model.final_layer_norm"))
    return _finish(graph, graph.linear(x, weights.layer("text_model.head")))


def _finish(graph: Graph, vectors: str) -> bytes:
    return graph.finish(graph("LpNormalization", graph("MatMul", vectors, ROTATION)))


def _block(weights: Weights, tower: str, layer: int) -> Block:
    return Block(*(weights.layer(f"{tower}.encoder.layers.{layer}.{p}") for p in _BLOCK_PARTS))


def _pool(graph: Graph, weights: Weights, x: str, merger: Merger) -> str:
    """Attention by one learnt query. As it is constant, no token's key or value is needed.

    Each region adds a row, with its mask in place of the attention weights.
    """
    head, heads = "vision_model.head", _WIDTH // HEAD_WIDTH
    matrices = weights[f"{head}.attention.in_proj_weight"].reshape(3, heads, HEAD_WIDTH, _WIDTH)
    biases = weights[f"{head}.attention.in_proj_bias"].reshape(3, heads, HEAD_WIDTH)
    query = (matrices[0] @ weights[f"{head}.probe"].ravel() + biases[0]) * HEAD_WIDTH**-0.5
    scores = graph("Gemm", np.einsum("hd,hdw->hw", query, matrices[1]), x, transB=1)
    if merger.log_sizes:
        scores = graph("Add", scores, merger.log_sizes)
    whole = graph("Reshape", graph("MatMul", graph("Softmax", scores), x), ints(heads, 1, _WIDTH))
    regions = graph("Gemm", graph("LpNormalization", merger.members, axis=0, p=1), x, transA=1)
    x = graph("Concat", whole, graph("Expand", regions, ints(heads, 1, 1)), axis=1)
    x = graph("Transpose", graph("MatMul", x, matrices[2].transpose(0, 2, 1)), perm=[1, 0, 2])
    x = graph("Reshape", x, ints(-1, _WIDTH))
    x = graph("Add", x, biases[2].ravel())
    x = graph.linear(x, weights.layer(f"{head}.attention.out_proj"))
    norm, up, down = (weights.layer(f"{head}.{p}") for p in ("layernorm", "mlp.fc1", "mlp.fc2"))
    return feed_forward(graph, x, norm, up, down, gelu="tanh")
