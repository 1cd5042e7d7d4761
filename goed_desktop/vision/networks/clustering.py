"""Spherical k-means as a graph, where it runs on the caller's core without the interpreter."""

from goed_desktop.vision.networks.graph import Graph, ints

_STEPS = 3


def cluster(graph: Graph, tokens: str, count: int) -> str:
    """A 0/1 matrix of `count` clusters by tokens. A cluster may be empty.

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
    for _ in range(_STEPS):
        centres = graph("LpNormalization", graph("MatMul", members, points))
        members = graph("Hardmax", graph("Gemm", centres, points, transB=1), axis=0)
    return members
