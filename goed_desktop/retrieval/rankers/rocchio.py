"""Rocchio's moving query."""

from goed_desktop.arrays import Floats
from goed_desktop.retrieval.evidence import Evidence
from goed_desktop.retrieval.marks import learner
from goed_desktop.retrieval.settings import Settings


@learner
def rank(evidence: Evidence, settings: Settings) -> Floats:
    """f(x) = −‖x − q‖², with q = mean(yes) + w (mean(yes) − mean(no))

    The default w = 1 gives 2·mean(yes) − mean(no). On unit vectors, the order is that of cosine.
    """
    yes = evidence.points[evidence.relevant].mean(axis=0)
    no = evidence.points[~evidence.relevant].mean(axis=0)
    return -evidence.space.squared_distances(yes + settings.no_weight * (yes - no))
