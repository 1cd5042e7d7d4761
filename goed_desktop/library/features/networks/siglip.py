"""SigLIP's image and text towers as graphs."""

from pathlib import Path

import numpy as np

from goed_desktop.library.features.networks.graph import (
    FLOAT,
    Graph,
    Weights,
    ints,
    quantised,
)
from goed_desktop.library.features.networks.merging import Merger
from goed_desktop.library.features.networks.transformer import (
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


def image_tower(path: Path, side: int, exact: bool = False) -> bytes:
    weights, grid = Weights(path), side // _PATCH
    graph = Graph(np.uint8, (side, side, 3), exact)
    kernel = weights.layer("vision_model.embeddings.patch_embedding")
    x = embed_patches(graph, kernel, grid, _HALF, _HALF)
    x = graph("Add", x, weights["vision_model.embeddings.position_embedding.weight"])
    merger = Merger(graph, grid, _WIDTH)
    for layer in range(LAYERS):
        block = _block(weights, "vision_model", layer)
        x, keys = attend(graph, x, block, merger.log_sizes)
        if layer in _TOKENS_LEFT and not exact:
            x = merger.merge(x, keys, _TOKENS_LEFT[layer])
        x = feed_forward(graph, x, block.mlp_norm, block.up, block.down, gelu="tanh")
    x = graph.norm(x, weights.layer("vision_model.post_layernorm"))
    return graph.finish(_pool(graph, weights, x, merger.log_sizes))


def text_tower(path: Path, length: int, exact: bool = False) -> bytes:
    weights, graph = Weights(path), Graph(np.int64, (length,), exact)
    table = weights["text_model.embeddings.token_embedding.weight"]
    if exact:
        x = graph("Gather", table, "input")
    else:
        whole, scales = quantised(table)
        x = graph("Cast", graph("Gather", whole, "input"), to=FLOAT)
        x = graph("Mul", x, graph("Gather", scales[:, None], "input"))
    x = graph("Add", x, weights["text_model.embeddings.position_embedding.weight"])
    for layer in range(LAYERS):
        block = _block(weights, "text_model", layer)
        x, _ = attend(graph, x, block)
        x = feed_forward(graph, x, block.mlp_norm, block.up, block.down, gelu="tanh")
    x = graph.norm(graph("Gather", x, ints(-1)), weights.layer("text_model.final_layer_norm"))
    return graph.finish(graph.linear(x, weights.layer("text_model.head")))


def _block(weights: Weights, tower: str, layer: int) -> Block:
    return Block(*(weights.layer(f"{tower}.encoder.layers.{layer}.{p}") for p in _BLOCK_PARTS))


def _pool(graph: Graph, weights: Weights, x: str, log_sizes: str | None) -> str:
    """Attention by one learnt query. As it is constant, no token's key or value is needed."""
    head, heads = "vision_model.head", _WIDTH // HEAD_WIDTH
    matrices = weights[f"{head}.attention.in_proj_weight"].reshape(3, heads, HEAD_WIDTH, _WIDTH)
    biases = weights[f"{head}.attention.in_proj_bias"].reshape(3, heads, HEAD_WIDTH)
    query = (matrices[0] @ weights[f"{head}.probe"].ravel() + biases[0]) * HEAD_WIDTH**-0.5
    scores = graph("Gemm", np.einsum("hd,hdw->hw", query, matrices[1]), x, transB=1)
    if log_sizes:
        scores = graph("Add", scores, log_sizes)
    x = graph("Reshape", graph("MatMul", graph("Softmax", scores), x), ints(heads, 1, _WIDTH))
    x = graph("Reshape", graph("MatMul", x, matrices[2].transpose(0, 2, 1)), ints(1, _WIDTH))
    x = graph("Add", x, biases[2].ravel())
    x = graph.linear(x, weights.layer(f"{head}.attention.out_proj"))
    norm, up, down = (weights.layer(f"{head}.{p}") for p in ("layernorm", "mlp.fc1", "mlp.fc2"))
    return feed_forward(graph, x, norm, up, down, gelu="tanh")
