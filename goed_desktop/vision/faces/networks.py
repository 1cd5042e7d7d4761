"""The two face networks of OpenCV's model zoo, from the hub or from a folder."""

import copy
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from goed_desktop.base.errors import ModelUnavailable
from goed_desktop.base.progress import Progress, silent
from goed_desktop.vision.networks.download import Source
from goed_desktop.vision.networks.model import Model
from goed_desktop.vision.networks.runtime import Network

FOLDER_VARIABLE = "GOED_DESKTOP_FACE_MODELS"
_GRAPH = "graph.onnx"


def _detector(sources: Mapping[str, Path]) -> Iterator[tuple[str, bytes]]:
    """YuNet, with two more outputs: its finest heads, run on the finest features alone.

    Its own outputs draw on wide surroundings, and overlook a small face that has no shoulders
    under it, as at a window, in a frame or behind others.
    """
    nodes, weights, outputs = _plain(*sources.values())
    top_down = [node for node in nodes if node.op_type == "Add"][-1]
    renamed = {top_down.output[0]: top_down.input[0]}
    for node in map(copy.deepcopy, list(nodes)):
        if renamed.keys() & set(node.input):
            renamed |= {name: f"local_{name}" for name in node.output}
            node.input[:] = [renamed.get(name, name) for name in node.input]
            node.output[:] = [renamed[name] for name in node.output]
            node.name = node.output[0]
            nodes.append(node)
    yield _GRAPH, _graph(nodes, weights, "input", [*outputs, "local_obj_8", "local_bbox_8"])


def _describer(sources: Mapping[str, Path]) -> Iterator[tuple[str, bytes]]:
    """SFace, with each PRelu as a·x + (1 − a)·relu(x): the runtime's own took 60% of the time."""
    from onnx.helper import make_node

    (original, weights, outputs), nodes = _plain(*sources.values()), []
    for node in original:
        if node.op_type != "PRelu":
            nodes.append(node)
            continue
        (x, slopes), [y] = node.input, node.output
        a = weights[slopes].reshape(-1, 1, 1, 1)
        weights |= {f"{y}_a": a, f"{y}_rest": 1 - a}
        nodes += [
            make_node("Relu", [x], [f"{y}_relu"]),
            make_node("Conv", [x, f"{y}_a"], [f"{y}_linear"], group=len(a)),
            make_node("Conv", [f"{y}_relu", f"{y}_rest"], [f"{y}_bent"], group=len(a)),
            make_node("Add", [f"{y}_linear", f"{y}_bent"], [y]),
        ]
    yield _GRAPH, _graph(nodes, weights, "data", outputs)


def _plain(path: Path) -> tuple[list[Any], dict[str, Any], list[str]]:
    """Its nodes, weights and outputs, with the weights dequantised so that layers can be fused."""
    import onnx

    graph, nodes = onnx.load(path).graph, []
    weights = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear":  # In blocks along the last axis.
            codes, *blocks = (weights[name] for name in node.input)
            [size] = (each.i for each in node.attribute if each.name == "block_size")
            scale, zero = (np.repeat(each, size, -1)[..., : codes.shape[-1]] for each in blocks)
            weights[node.output[0]] = (codes.astype(np.float32) - zero) * scale
        elif node.op_type == "Reshape" and node.input[0] in weights:
            weights[node.output[0]] = weights[node.input[0]].reshape(weights[node.input[1]])
        else:
            nodes.append(node)
    return nodes, weights, [each.name for each in graph.output]


def _graph(nodes: list[Any], weights: dict[str, Any], picture: str, outputs: list[str]) -> bytes:
    """Only what the outputs need, for a picture of any size."""
    from onnx import TensorProto, helper, numpy_helper

    needed, real = set(outputs), TensorProto.FLOAT
    for node in reversed(nodes):
        if node.output[0] in needed:
            needed.update(node.input)
    graph = helper.make_graph(
        [node for node in nodes if node.output[0] in needed],
        "faces",
        [helper.make_tensor_value_info(picture, real, [1, 3, "rows", "columns"])],
        [helper.make_tensor_value_info(name, real, None) for name in outputs],
        [numpy_helper.from_array(value, name) for name, value in weights.items() if name in needed],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 21)], ir_version=10)
    return bytes(model.SerializeToString())


_YUNET = Source(
    "face_detection_yunet_2023mar_int8bq.onnx",
    122_489,
    "49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
)
_SFACE = Source(
    "face_recognition_sface_2021dec_int8bq.onnx",
    10_667_852,
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)
MODELS = (
    Model("yunet-1", "opencv/face_detection_yunet", "main", (_YUNET,), _detector),
    Model("sface-1", "opencv/face_recognition_sface", "main", (_SFACE,), _describer),
)
DOWNLOAD_BYTES = sum(model.download_bytes for model in MODELS)

DETECTOR = Network(lambda: MODELS[0].path(_GRAPH, _named_folder()))
DESCRIBER = Network(lambda: MODELS[1].path(_GRAPH, _named_folder()))


def needs_download() -> bool:
    return not (_named_folder() or all(model.is_ready() for model in MODELS))


def prepare(progress: Progress = silent, folder: Path | None = None) -> None:
    """Take the two files from `folder`, or the one in the environment, or else the hub."""
    try:
        for model in MODELS:
            model.prepare(progress, folder := folder or _named_folder())
    except ModelUnavailable as error:
        if folder:
            raise
        raise ModelUnavailable(
            f"{error}; {FOLDER_VARIABLE} can name a folder that holds it"
        ) from error


def _named_folder() -> Path | None:
    return Path(name).expanduser() if (name := os.environ.get(FOLDER_VARIABLE)) else None
