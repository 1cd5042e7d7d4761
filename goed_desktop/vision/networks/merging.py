"""Token merging (Bolya and others, 2023): late layers need not see each patch of sky alone."""

import numpy as np

from goed_desktop.vision.networks.graph import FLOAT, Graph, Value, ints


class Merger:
    """Keeps count of how many patches each token stands for, in all and in each region."""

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
