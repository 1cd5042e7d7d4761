import pytest
from PIL import ExifTags, Image

from goed_desktop.media import original
from goed_desktop.media.colour import ADOBE_RGB, Coded, to_srgb
from goed_desktop.media.decode import decode
from goed_desktop.media.original import Original
from goed_desktop.media.photo import reader
from tests.writing import written


@pytest.fixture
def decodings(monkeypatch):
    sides = []

    def noted(*given, **options):
        sides.append(min((decoded := decode(*given, **options)).image.size))
        return decoded

    monkeypatch.setattr(original, "decode", noted)
    return sides


@pytest.mark.parametrize(("name", "sides"), [("a.jpg", [200, 400]), ("a.png", [400])])
def test_it_is_decoded_again_only_for_more_detail(tmp_path, decodings, name, sides):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    written("Exit", (600, 400)).save(tmp_path / name, exif=exif)
    photo = Original(tmp_path / name)
    assert photo.at(160).width == photo.at(210).width == sides[0]
    assert photo.reduced(100).size == (100, 150)
    assert photo.at(300).size == photo.at(5000).size == photo.size == (400, 600)
    assert decodings == sides


def test_a_huge_photo_is_held_at_a_bounded_size(tmp_path, monkeypatch, decodings):
    monkeypatch.setattr(reader, "_ROUGH_PIXELS", 10_000)
    written("Exit", (800, 200)).save(tmp_path / "long.png")
    photo = Original(tmp_path / "long.png")
    assert photo.at(120).size == photo.at(100).size == (200, 50)
    assert photo.size == (800, 200) and len(decodings) == 1


def test_rough_colours_ignore_a_gamut_but_not_high_dynamic_range():
    image, hdr = Image.new("RGB", (2, 2), (40, 140, 90)), Coded(9, 16)
    assert to_srgb(image, ADOBE_RGB, rough=True) == image != to_srgb(image, ADOBE_RGB)
    assert to_srgb(image, hdr, rough=True) == to_srgb(image, hdr) != image
