"""Ridge regression in a kernel deformed along the neighbour graph.

Zhang, Wang and Lin, "Geometric optimum experimental design for collaborative image retrieval",
Eq. 12, 18 and 19.
"""

import numpy as np

from goed_desktop.arrays import Floats
from goed_desktop.retrieval.evidence import Evidence
from goed_desktop.retrieval.kernels import deformation, laplacian
from goed_desktop.retrieval.marks import learner, unmarked
from goed_desktop.retrieval.order import best_rows
from goed_desktop.retrieval.rankers import ridge
from goed_desktop.retrieval.settings import Settings
from goed_desktop.retrieval.shortlist import Expansion


@learner
def rank(evidence: Evidence, settings: Settings) -> Floats:
    """f(x) = Σᵢ vᵢ k̃(x, zᵢ) + ȳ, with v = (K̃ + ridge·I)⁻¹ (y − ȳ) and y = ±1

    The graph joins the marks and a pool. The paper's pool is the top of the previous round's
    ranking; ours is the top of the undeformed ranking, so that the marks alone decide the result.
    """
    space, marks = evidence.space, len(evidence.points)
    plain = ridge.fit(evidence, settings)
    scores = plain.scores(space, evidence.allowed)
    if settings.gamma == 0:
        return scores
    pool = best_rows(scores, unmarked(evidence), settings.pool_size)
    nodes = np.concatenate([evidence.points, space.vectors[pool]])
    gram = plain.kernel(nodes, nodes)
    deforming = deformation(gram, laplacian(nodes, settings.neighbours), settings.gamma, marks)
    weights, offset = ridge.solve(gram[:marks] @ deforming, evidence.relevant, settings.ridge)
    deformed = Expansion(plain.kernel, nodes, deforming @ weights, offset)
    return deformed.scores(space, evidence.allowed, guide=scores)
