"""An original that several readers look at, decoded no more often and no larger than they need."""

from pathlib import Path

from PIL.Image import Image

from goed_desktop.media.decode import decode

_NEAR_ENOUGH = 0.9
"""Of the side wanted. It spares a decoding at twice the size, for the sake of a few pixels."""


class Original:
    """Its images are rough, as `decode` has it: for finding shapes in, and not for showing."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._decoded: list[tuple[int, Image]] = []
        """Each with the longest short side that it serves for. The smallest is first."""
        self.size = 0, 0
        """Upright and in full, once it has been decoded."""

    def at(self, side: int) -> Image:
        """With a short side of about `side` or more, if it has one. Raises `UnreadablePhoto`."""
        least = round(side * _NEAR_ENOUGH)
        for serves, image in self._decoded:
            if serves >= min(least, *self.size):
                return image
        image, info = decode(self.path, least, rough=True)
        self.size = info.width, info.height
        self._decoded.append((max(least, min(image.size)), image))
        return image

    def reduced(self, side: int) -> Image:
        """The same, but shrunk to under twice that side."""
        image = self.at(side)
        factor = int(min(image.size) / (side * _NEAR_ENOUGH))
        return image.reduce(factor) if factor > 1 else image
