"""The table of features: the ways to turn a photo's preview into numbers."""

from goed_desktop.base.errors import UserError
from goed_desktop.library.features.classic import CLASSIC, COLOUR_MOMENTS
from goed_desktop.library.features.feature import Description, Feature
from goed_desktop.library.features.visual import VISUAL
from goed_desktop.library.features.words import WORDS

__all__ = ["FEATURES", "Description", "Feature", "feature_key", "feature_named"]

FEATURES = {feature.name: feature for feature in (VISUAL, WORDS, CLASSIC, COLOUR_MOMENTS)}


def feature_key(name: str) -> str:
    return FEATURES[name].key if name in FEATURES else name


def feature_named(name: str) -> Feature:
    if name not in FEATURES:
        raise UserError(f"unknown features {name!r}: choose from {', '.join(FEATURES)}")
    return FEATURES[name]
