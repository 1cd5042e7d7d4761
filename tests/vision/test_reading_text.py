from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from goed_desktop.base.errors import UnreadablePhoto
from goed_desktop.media import original
from goed_desktop.media.decode import decode
from goed_desktop.vision.ocr import reader, transcript
from goed_desktop.vision.ocr.networks import Networks
from tests.writing import written


@pytest.fixture(scope="module")
def networks():
    return Networks()


@pytest.fixture
def read(networks, tmp_path):
    def read_image(image, name="photo.png", **options):
        image.save(tmp_path / name, **options)
        return reader.read(tmp_path / name, networks)

    return read_image


def texts(lines):
    return [line.text for line in lines]


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_lines_are_read_in_order_in_any_turn(read, turn):
    lines = ["Café Müller", "Total 69.18", "906"]
    found = read(written("\n".join(lines)).rotate(turn, expand=True))
    assert texts(found) == lines
    corner = {0: (40 / 480, 40 / 360), 90: (40 / 360, 1 - 40 / 480)}[turn % 180]
    assert found[0].corners[0] == pytest.approx(abs(turn // 180 - np.array(corner)), abs=0.03)


def test_places_are_those_of_the_upright_photo(read):
    exif = Image.Exif()
    exif[0x0112] = 6
    stored = written("Parking", at=(300, 280)).rotate(90, expand=True)
    (line,) = read(stored, "turned.jpg", exif=exif)
    assert np.mean(line.corners, axis=0) == pytest.approx((0.73, 0.82), abs=0.03)
    assert len(line.centres) == len("Parking")
    assert list(line.centres) == sorted(line.centres)


def test_chinese_and_japanese_are_read_across_and_down(networks):
    found = reader.read(Path(__file__).with_name("chinese-japanese.png"), networks)
    assert set(texts(found)) == {"欢迎光临火车站", "お弁当の領収書", "東京駅はこちらです"}


def test_small_print_and_huge_letters_are_read_from_one_large_photo(read):
    photo = written("Exit", (4000, 3000), (200, 100), 1500)
    photo.paste(written("warranty expires 2031", (400, 100), height=18), (3000, 2700))
    assert texts(read(photo, "large.jpg")) == ["Exit", "warranty expires 2031"]


def test_a_large_photo_is_decoded_in_full_only_for_small_print(networks, tmp_path, monkeypatch):
    sides, tiles, features = [], [], networks.features
    monkeypatch.setattr(original, "decode", lambda p, s, **o: sides.append(s) or decode(p, s, **o))
    monkeypatch.setattr(networks, "features", lambda t: tiles.append(t.size) or features(t))
    for height, decodings in (120, 1), (18, 2):
        written("Platform 12", (3200, 2400), (900, 700), height).save(tmp_path / "large.jpg")
        sides.clear(), tiles.clear()
        assert texts(reader.read(tmp_path / "large.jpg", networks)) == ["Platform 12"]
        assert len(sides) == decodings
        assert np.prod(tiles, axis=1).sum() < 0.2 * 640 * 864  # The screen rules out the rest.


def test_the_screens_hint_is_followed_where_a_glance_sees_nothing(read, networks, monkeypatch):
    features = networks.features
    monkeypatch.setattr(networks, "features", lambda tile: 0 * features(tile))
    lines = [f"order {7919 * n} arrived" for n in range(2, 6)]
    assert texts(read(written("\n".join(lines), (3200, 2400), (900, 700), 22), "a.jpg")) == lines


@pytest.mark.parametrize("is_close", [False, True])
def test_a_huge_illegible_box_earns_a_closer_look_only_from_afar(networks, tmp_path, is_close):
    Image.new("RGB", (400, 300)).save(tmp_path / "blank.png")
    (photo := original.Original(tmp_path / "blank.png")).at(300)
    so_far = transcript.Transcript(photo, 1, networks)
    so_far.add_thick([(np.array([(0, 0), (1, 0), (1, 0.5), (0, 0.5)]), 150)], is_close=is_close)
    hints = so_far.unexplained(np.ones((10, 10), bool))
    assert hints[:5].any() != is_close and hints[7:].all()


def test_dense_print_loses_no_line_and_cuts_none(read):
    lines = [f"the quick delivery of order {7919 * n} arrived" for n in range(2, 14)]
    page = written("\n".join(lines), (2400, 1800), (700, 500), 16).rotate(4, Image.BICUBIC)
    assert texts(read(page, "page.jpg", quality=92)) == lines


def test_a_long_screenshot_is_read_in_tiles_of_bounded_size(read, networks, monkeypatch):
    tiles, detect = [], networks.detect
    monkeypatch.setattr(networks, "detect", lambda tile: tiles.append(tile.size) or detect(tile))
    lines = [f"message {n}" for n in range(100, 160)]
    assert texts(read(written("\n".join(lines), (300, 2500)))) == lines
    assert len(tiles) > 2 and max(map(max, tiles)) <= 768


def test_only_so_many_boxes_are_read(read, monkeypatch):
    monkeypatch.setattr(transcript, "MOST_BOXES", 2)
    assert texts(read(written("the longest line\nshort\na longer one"))) == [
        "the longest line",
        "a longer one",
    ]


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (640, 480)])
def test_a_blank_picture_of_any_shape_has_no_lines(read, size):
    assert read(Image.new("RGB", size, "teal")) == []


@pytest.mark.parametrize("size", [(20_000, 25_000), (1080, 400_000), (1, 10**8), (60, 40)])
def test_the_closest_look_is_bounded(size):
    scales = reader._scales(size)
    assert scales == sorted(scales)
    assert size[0] * size[1] * scales[-1] ** 2 <= reader.MOST_PIXELS * 1.001
    assert max(size) * scales[-1] <= reader.LONGEST_SIDE * 1.001


def test_a_damaged_file_is_refused(networks, tmp_path):
    (tmp_path / "bad.jpg").write_bytes(b"\xff\xd8\xff nonsense")
    with pytest.raises(UnreadablePhoto):
        reader.read(tmp_path / "bad.jpg", networks)


def test_a_real_sign_is_read_and_most_scenes_get_only_a_glance(shared, networks, monkeypatch):
    photos = shared / "scenes" / "photos"
    assert "PENDRYL GENERAL STORE" in texts(reader.read(photos / "1385.jpg", networks))
    detect, pixels = networks.detect, []
    monkeypatch.setattr(
        networks, "detect", lambda tile: pixels.append(tile.width * tile.height) or detect(tile)
    )
    for number in range(100, 2000, 100):
        reader.read(photos / f"{number:04}.jpg", networks)
    assert sum(pixels) < 0.15 * 19 * 736 * 992
