"""A line of text in a photo."""

from typing import NamedTuple

Point = tuple[float, float]


class Line(NamedTuple):
    """What a line says, and where it is."""

    text: str
    corners: tuple[Point, ...]
    """Clockwise from the top of its first character, as shares of the photo's width and height."""
    centres: bytes
    """How far along the line each character is, from 0 to 255."""
