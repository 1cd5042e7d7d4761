"""Photos with real faces pasted in, made-up face vectors, and other programs' regions."""

from dataclasses import replace

import numpy as np
from PIL import Image

from goed_desktop.library.faces import cache
from goed_desktop.library.photos import Photos
from goed_desktop.vision.faces.description import FOUND

ANNA, BEN, CARA = "201", "205", "208"
LEFT, RIGHT = (0.08, 0.1, 0.38, 0.5), (0.55, 0.3, 0.85, 0.7)
YEAR = 365.25 * 86400


def face_file(shared, person, number):
    return shared / "faces" / person / f"frontal-{number:02}.jpg"


def photo_of(shared, number, *people, size=(480, 360)):
    """The first person is on the `LEFT`, and the second on the `RIGHT`."""
    photo = Image.new("RGB", size, (40 + 20 * number, 120, 160))
    for person, box in zip(people, (LEFT, RIGHT), strict=False):
        left, top, right, bottom = np.rint(np.multiply(box, size * 2)).astype(int)
        with Image.open(face_file(shared, person, number)) as face:
            photo.paste(face.resize((right - left, bottom - top)), (left, top))
    return photo


def family(shared, folder):
    """Anna is in 1 to 4, with Ben in 3 and 4. Ben is alone in 5, Cara in 6, and nobody in 7."""
    folder.mkdir()
    cast = [ANNA], [ANNA], [ANNA, BEN], [ANNA, BEN], [BEN], [CARA], []
    for number, people in enumerate(cast, 1):
        photo_of(shared, number, *people).save(folder / f"{number}.jpg", quality=92)
    return folder


def is_at(box, wanted):
    return np.abs(np.subtract(box, wanted)).max() < 0.12


def packet(properties):
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description'
        ' xmlns:m="http://www.metadataworkinggroup.com/schemas/regions/"'
        ' xmlns:a="http://ns.adobe.com/xmp/sType/Area#"'
        ' xmlns:MP="http://ns.microsoft.com/photo/1.2/"'
        ' xmlns:RI="http://ns.microsoft.com/photo/1.2/t/RegionInfo#"'
        f' xmlns:R="http://ns.microsoft.com/photo/1.2/t/Region#">{properties}'
        "</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def mwg(**boxes):
    items = "".join(
        f'<rdf:li><rdf:Description m:Name="{name}" m:Type="Face"><m:Area a:x="{(x + right) / 2}"'
        f' a:y="{(y + bottom) / 2}" a:w="{right - x}" a:h="{bottom - y}" a:unit="normalized"/>'
        "</rdf:Description></rdf:li>"
        for name, (x, y, right, bottom) in boxes.items()
    )
    return packet(
        '<m:Regions rdf:parseType="Resource">'
        f"<m:RegionList><rdf:Bag>{items}</rdf:Bag></m:RegionList></m:Regions>"
    )


def microsoft(**boxes):
    items = "".join(
        f'<rdf:li R:Rectangle="{x}, {y}, {right - x}, {bottom - y}" R:PersonDisplayName="{name}"/>'
        for name, (x, y, right, bottom) in boxes.items()
    )
    return packet(
        '<MP:RegionInfo rdf:parseType="Resource">'
        f"<RI:Regions><rdf:Bag>{items}</rdf:Bag></RI:Regions></MP:RegionInfo>"
    )


class MadeUp:
    """Face vectors in the cache, for photos that have no files."""

    def __init__(self, seed=0):
        self._chance, self._dates = np.random.default_rng(seed), []

    def someone(self, like=0, share=0):
        """With this cosine to another."""
        own = self._chance.standard_normal(128)
        own -= np.sum(own * like) * like
        return share * like + (1 - share**2) ** 0.5 * own / np.linalg.norm(own)

    def add(self, *looks, count=1, year=None, weight=1, steadiness=0.8):
        """Photos with a face of each of the looks. Returns their hashes."""
        hashes = range(len(self._dates), len(self._dates) + count)
        found = np.zeros((count, len(looks)), FOUND)
        found["box"], found["weight"] = (LEFT, RIGHT)[: len(looks)], weight
        vectors = np.array([[self.someone(look, steadiness) for look in looks] for _ in hashes])
        found["code"] = np.rint(vectors * 127 / np.abs(vectors).max(axis=2, keepdims=True))
        cache.store(dict(zip(hashes, found, strict=True)))
        self._dates += [np.nan if year is None else (year + 30) * YEAR] * count
        return list(hashes)

    @property
    def photos(self):
        return replace(Photos.unnamed(len(self._dates)), date=np.array(self._dates))
