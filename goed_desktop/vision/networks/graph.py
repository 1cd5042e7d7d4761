"""Writing an ONNX graph as plain calls, with matrices in 8 or 32 bits."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from safetensors import safe_open

from goed_desktop.arrays import Floats, Ints

Value = str | NDArray[Any]
"""A node's output, by name, or a constant."""

FLOAT = onnx.TensorProto.FLOAT

LARGEST_WEIGHT = 64
"""Without VNNI, x86 adds two products of a byte and a weight in 16 bits: 2 × 255 × 64 just fits."""

_RUNTIME_DOMAIN = "com.microsoft"


class Affine(NamedTuple):
    """A linear layer, its weight laid out (outputs, inputs); or a layer norm's gain and bias."""

    weight: Floats
    bias: Floats

    def scaled(self, factors: Floats) -> "Affine":
        return Affine(self.weight * factors[:, None], self.bias * factors)


class Weights:
    """A safetensors file, read one tensor at a time."""

    def __init__(self, path: Path) -> None:
        self._file: Any = safe_open(path, "numpy")

    def __getitem__(self, name: str) -> Floats:
        return np.asarray(self._file.get_tensor(name))

    def rows(self, name: str, count: int) -> Iterator[Floats]:
        """A large matrix, `count` rows at a time."""
        matrix = self._file.get_slice(name)
        height = matrix.get_shape()[0]
        return (matrix[start : min(start + count, height)] for start in range(0, height, count))

    def layer(self, name: str) -> Affine:
        return Affine(self[f"{name}.weight"], self[f"{name}.bias"])


def ints(*values: int) -> Ints:
    return np.array(values, np.int64)


def quantised(rows: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Whole numbers, and for each row the scale that brings them back."""
    scales = np.maximum(np.abs(rows).max(axis=1), 1e-12) / LARGEST_WEIGHT
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


class Graph:
    """An ONNX graph being written. With `exact`, all its arithmetic has 32 bits."""

    def __init__(self, exact: bool) -> None:
        self.exact = exact
        self._model = helper.make_model(
            helper.make_graph([], "tower", [], []),
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME_DOMAIN, 1)],
            ir_version=9,
        )
        self._graph = self._model.graph

    def __call__(self, kind: str, *inputs: Value, **attributes: Any) -> str:
        return self.several(1, kind, *inputs, **attributes)[0]

    def input(self, name: str, dtype: type, *shape: int | None) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def several(self, count: int, kind: str, *inputs: Value, **attributes: Any) -> list[str]:
        """Add a node that has `count` outputs."""
        outputs = [f"{kind}{len(self._graph.node)}.{place}" for place in range(count)]
        names = [self._name(value) for value in inputs]
        self._graph.node.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs

    def linear(self, x: str, layer: Affine) -> str:
        if self.exact:
            return self("Gemm", x, layer.weight, layer.bias, transB=1)
        whole, scales = quantised(layer.weight)
        inputs = x, whole.T, scales, "", layer.bias
        return self("DynamicQuantizeMatMul", *inputs, domain=_RUNTIME_DOMAIN)

    def norm(self, x: str, layer: Affine) -> str:
        return self("LayerNormalization", x, layer.weight, layer.bias, epsilon=1e-6)

    def finish(self, *outputs: str) -> bytes:
        self._graph.output.extend(helper.make_tensor_value_info(o, FLOAT, None) for o in outputs)
        return bytes(self._model.SerializeToString())

    def _name(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        name = f"constant{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(value, name))
        return name
