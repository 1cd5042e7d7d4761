"""The method table. Menus, `--help` and the common tests all read it."""

from dataclasses import dataclass, replace

from goed_desktop.base.errors import UserError
from goed_desktop.retrieval import auto
from goed_desktop.retrieval.evidence import Ranker, Selector
from goed_desktop.retrieval.rankers import (
    bda,
    gbda,
    goed,
    linear_svm,
    nearest,
    ridge,
    rocchio,
    svm,
    tsvm,
)
from goed_desktop.retrieval.selectors import boundary, design, top
from goed_desktop.retrieval.settings import Settings
from goed_desktop.retrieval.witnesses import ranker_with_regions, selector_with_regions


@dataclass(frozen=True)
class Method:
    """A way to order the library, paired with a way to choose questions."""

    name: str
    title: str
    summary: str
    """One sentence on how it picks its questions."""
    ranker: Ranker
    selector: Selector
    settings: tuple[str, ...]
    """The names of the settings that it reads."""
    modules: tuple[str, ...] = ()
    """The slow imports that it needs, which are loaded before it is timed."""

    def under(self, settings: Settings) -> "Method":
        """With regions, if they are asked for and it has no use of its own for them."""
        if settings.regions != "on" or self.ranker is auto.rank:
            return self
        ranker, selector = ranker_with_regions(self.ranker), selector_with_regions(self.selector)
        return replace(self, ranker=ranker, selector=selector)


_SCIPY, _SKLEARN = ("scipy.linalg", "scipy.sparse"), ("sklearn.svm",)
_ROUND = ("round_size", "regions")
_KERNEL = (*_ROUND, "kernel", "width", "degree")
_DESIGN = (*_KERNEL, "ridge", "pool_size", "sparsity")

METHODS: dict[str, Method] = {
    method.name: method
    for method in (
        Method(
            "auto",
            "Automatic",
            "Asks where it thinks the matches end, about photos unlike those already seen.",
            auto.rank,
            auto.select,
            _ROUND,
        ),
        Method(
            "goed",
            "GOED",
            "Asks about photos that stand for its best results, following chains of look-alikes.",
            goed.rank,
            design.select,
            (*_DESIGN, "gamma", "neighbours"),
            _SCIPY,
        ),
        Method(
            "ted",
            "TED",
            "Asks about photos that stand for its best results, without GOED's chains.",
            ridge.rank,
            design.select_undeformed,
            _DESIGN,
            _SCIPY,
        ),
        Method(
            "svm-active",
            "SVM active",
            "Draws a boundary between yes and no, and asks about the photos nearest to it.",
            svm.rank,
            boundary.select,
            (*_KERNEL, "cost"),
            _SKLEARN,
        ),
        Method(
            "tsvm-sal",
            "TSVM-SAL",
            "Asks near its boundary, which unmarked photos help to place at first.",
            tsvm.rank,
            boundary.select,
            (*_KERNEL, "cost", "yes_share"),
            _SKLEARN,
        ),
        Method(
            "svm",
            "SVM",
            "Draws a boundary between yes and no, and asks about its best results.",
            svm.rank,
            top.select,
            (*_KERNEL, "cost"),
            _SKLEARN,
        ),
        Method(
            "lsrr",
            "LSRR",
            "Fits a smooth score to the marks, and asks about its best results.",
            ridge.rank,
            top.select,
            (*_KERNEL, "ridge"),
        ),
        Method(
            "bda",
            "BDA",
            "Looks for what the yeses share and the noes lack, and asks about its best results.",
            bda.rank,
            top.select,
            (*_ROUND, "shrinkage"),
            _SCIPY,
        ),
        Method(
            "gbda",
            "GBDA",
            "Parts each yes from the noes most like it, and asks about its best results.",
            gbda.rank,
            top.select,
            (*_ROUND, "near_noes", "neighbours"),
        ),
        Method(
            "rocchio",
            "Rocchio",
            "Moves towards the yeses and away from the noes, and asks about its best results.",
            rocchio.rank,
            top.select,
            (*_ROUND, "no_weight"),
        ),
        Method(
            "linear-svm",
            "Linear SVM",
            "Draws a flat boundary between yes and no, and asks about its best results.",
            linear_svm.rank,
            top.select,
            (*_ROUND, "linear_cost"),
            _SKLEARN,
        ),
        Method(
            "nearest",
            "Nearest",
            "Asks about the photos most like the example or the words, and learns nothing.",
            nearest.rank,
            top.select,
            _ROUND,
        ),
    )
}


def method_named(name: str) -> Method:
    if (method := METHODS.get(str(name).strip().lower())) is None:
        raise UserError(f"Unknown method {name!r}. Choose from {', '.join(METHODS)}.")
    return method
