"""A file is spare only when all that it holds is in a kept one."""

import io
import os
import struct

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms, ImageEnhance, ImageFilter, PngImagePlugin

from goed_desktop import Library
from goed_desktop.organise.clean_up.names import said_by_name
from goed_desktop.organise.clean_up.proposals import groups_of_copies
from tests.described import add_iptc, tags, xmp
from tests.library.files import dng
from tests.pictures import NO_POOL
from tests.scenes import landscape

GRAIN = Image.fromarray(np.random.default_rng(0).integers(0, 256, (120, 160), np.uint8))
PHOTO = Image.blend(landscape(0, size=(320, 240)), GRAIN.resize((320, 240)).convert("RGB"), 0.2)
DEVELOP = 'xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/" crs:Exposure2012="+0.5"'


def encoded(image=PHOTO, format="JPEG", **options):
    image.save(data := io.BytesIO(), format, **{"quality": 88} | options)
    return data.getvalue()


JPEG = encoded()
SHOWN = Image.open(io.BytesIO(JPEG)).convert("RGB")
SMALL = SHOWN.resize((240, 180))


@pytest.fixture
def going(tmp_path):
    """Writes the files, which must all have copies, and names the spare ones."""

    def going(files=()):
        for name, data in dict(files).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(data)
        (library := Library(tmp_path, "moments")).index()
        groups = groups_of_copies(library.inventory().photos)
        going.reasons = [g.objection(m, g.members[0]) for g in groups for m in g.kept[1:]]
        paths = (os.path.relpath(m.path, tmp_path) for group in groups for m in group.going)
        return sorted(path.replace(os.sep, "/") for path in paths)

    return going


@pytest.mark.parametrize(
    ("name", "image", "options"),
    [
        ("b.png", SHOWN, {"format": "PNG"}),
        ("b.tif", SHOWN, {"format": "TIFF", "quality": None}),
        ("b.jpg", SHOWN, {"quality": 100}),
        ("b.jpg", SHOWN, {"quality": 100, "subsampling": 0}),
        ("b.jpg", SHOWN.rotate(90, expand=True), {"quality": 97}),
        ("b.webp", SHOWN, {"format": "WebP", "quality": 100}),
        ("b.jpg", SHOWN.resize((400, 300), Image.Resampling.LANCZOS), {}),
        ("b.png", SHOWN.resize((640, 480)), {"format": "PNG"}),
    ],
)
def test_more_bytes_or_pixels_do_not_make_a_source(going, name, image, options):
    if name.endswith("tif"):
        image.save(data := io.BytesIO(), "TIFF")
    made = data.getvalue() if name.endswith("tif") else encoded(image, **options)
    assert len(made) > len(JPEG)
    assert going({name: made, "z.jpg": JPEG}) == [name]


def test_a_lossless_source_is_kept_rather_than_its_jpeg(going):
    assert going({"a.jpg": encoded(quality=100), "b.png": encoded(format="PNG")}) == ["a.jpg"]


def test_an_enlargement_by_unknown_means_never_costs_the_source(going):
    sharp = encoded(Image.blend(PHOTO.resize(GRAIN.size), GRAIN.convert("RGB"), 0.2))
    large = Image.open(io.BytesIO(sharp)).resize((200, 150), Image.Resampling.HAMMING)
    assert going({"a.jpg": encoded(large, quality=70), "z.jpg": sharp}) == []


def enlarged(image, how):
    """Not as any of the usual ways would."""
    if how == "blocks":
        return Image.fromarray(cv2.resize(np.asarray(image), (480, 360), interpolation=0))
    return image.resize((400, 300), how).filter(ImageFilter.GaussianBlur(0.3))


@pytest.mark.parametrize("format", ["JPEG", "WebP", "PNG"])
@pytest.mark.parametrize("how", ["blocks", Image.Resampling.HAMMING, Image.Resampling.BICUBIC])
def test_a_soft_source_outlasts_any_enlargement(going, how, format):
    soft = encoded(PHOTO.filter(ImageFilter.GaussianBlur(1)), quality=92)
    large = encoded(enlarged(Image.open(io.BytesIO(soft)), how), format, quality=80)
    assert "z.jpg" not in going({f"a.{format}": large, "z.jpg": soft})


@pytest.mark.parametrize(("format", "quality"), [("JPEG", 70), ("JPEG", 80), ("WebP", 80)])
def test_a_source_outlasts_a_larger_file_that_was_saved_twice(going, format, quality):
    source = encoded(quality=95)
    between = encoded(Image.open(io.BytesIO(source)), format, quality=quality)
    twice = encoded(Image.open(io.BytesIO(between)), quality=100)
    assert len(twice) > len(source)
    assert "z.jpg" not in going({"a.jpg": twice, "z.jpg": source})


def test_a_copy_shrunk_twice_by_unknown_means_goes(going):
    between = encoded(SHOWN.resize((256, 192), Image.Resampling.HAMMING), quality=90)
    small = Image.open(io.BytesIO(between)).resize((160, 120), Image.Resampling.HAMMING)
    assert going({"a.jpg": encoded(small), "z.jpg": JPEG}) == ["a.jpg"]


def test_real_camera_photos_outlast_what_is_made_from_them(going, shared):
    original = (shared / "camera" / "Apple iPhone 5.jpg").read_bytes()
    image = Image.open(io.BytesIO(original))
    exif, larger = image.info["exif"], (image.width * 5 // 4, image.height * 5 // 4)
    made = {"a.jpg": encoded(image.resize(larger), exif=exif), "b.jpg": encoded(image.reduce(4))}
    assert going({"z.jpg": original, **made}) == ["a.jpg", "b.jpg"]


def with_segment(jpeg, kind, body):
    return jpeg[:2] + bytes([0xFF, kind]) + struct.pack(">H", len(body) + 2) + body + jpeg[2:]


def png_with_text(image):
    (texts := PngImagePlugin.PngInfo()).add_text("parameters", "how it was made")
    return encoded(image, "PNG", pnginfo=texts)


def deep(suffix):
    pixels = np.asarray(SMALL)[..., ::-1].astype(np.uint16) * 256 + 77
    return cv2.imencode(suffix, pixels)[1].tobytes()


def deep_heic():
    pixels = np.asarray(SMALL).astype(np.uint16) * 257
    heic = pillow_heif.from_bytes("RGB;16", SMALL.size, pixels.tobytes())
    heic.save(data := io.BytesIO(), quality=90, enc_params=NO_POOL)
    return data.getvalue()


def see_through():
    (image := SMALL.convert("RGBA")).putalpha(254)
    return encoded(image, "PNG")


def renamed_profile():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace("sRGB".encode("utf-16-be"), "Wide".encode("utf-16-be"))


OWN = {
    "motion clip": lambda: encoded(SMALL) + b"\0\0\0\x18ftypmp42" + bytes(range(200)),
    "further picture": lambda: encoded(SMALL) + encoded(GRAIN),
    "cannot read": lambda: with_segment(encoded(SMALL), 0xEB, b"JP content credentials"),
    "develop settings": lambda: encoded(SMALL, xmp=xmp(attributes=DEVELOP)),
    "colour label": lambda: encoded(SMALL, xmp=xmp(xmp_Label="Red")),
    "copyright": lambda: encoded(SMALL, exif=tags(main={0x8298: "Anna"})),
    "author": lambda: encoded(SMALL, "WebP", exif=tags(main={0x13B: "Anna"})),
    "comment": lambda: encoded(SMALL, comment="The last summer"),
    "camera details": lambda: encoded(SMALL, exif=tags(photo={0x927C: b"maker's notes"})),
    "other details": lambda: png_with_text(SMALL),
    "colour profile": lambda: encoded(SMALL, icc_profile=renamed_profile()),
    "finer or print colours, as TIFF": lambda: deep(".tif"),
    "finer or print colours, as PNG": lambda: deep(".png"),
    "finer or print colours, as HEIC": deep_heic,
    "transparent": see_through,
    "cannot read, being damaged": lambda: encoded(SMALL, xmp=b"<x:xmpmeta><unfinished"),
}


@pytest.mark.parametrize("what", OWN)
def test_a_copy_with_anything_of_its_own_stays_but_its_own_copy_goes(going, what):
    own = OWN[what]()
    assert going({"a.jpg": JPEG, "b": own, "b copy": own}) == ["b copy"]
    assert what.partition(",")[0] in going.reasons[0]


def test_a_stereo_pair_stays(going):
    stereo = encoded(SMALL, "MPO", save_all=True, append_images=[SMALL.rotate(2)])
    assert going({"a.jpg": JPEG, "b.mpo": stereo}) == []


def test_any_iptc_entry_counts(going, tmp_path):
    (tmp_path / "b.jpg").write_bytes(encoded(SMALL))
    add_iptc(tmp_path / "b.jpg", (40, b"Not for print"))
    assert going({"a.jpg": JPEG}) == []


def test_metadata_that_the_kept_file_has_too_is_no_loss(going):
    said = {"xmp": xmp(xmp_Label="Red"), "exif": tags(main={0x8298: "Anna"}), "comment": "Ours"}
    files = {"a.jpg": encoded(**said), "b.jpg": encoded(SMALL, dpi=(300, 300), **said)}
    assert going(files | {"c.jpg": JPEG}) == ["b.jpg", "c.jpg"]


@pytest.mark.parametrize("orientation", [3, 6])
def test_a_corrected_orientation_stays(going, orientation):
    turned = with_segment(JPEG, 0xE1, tags(main={0x112: orientation}))
    assert "z.jpg" not in going({"a.jpg": JPEG, "z.jpg": turned})
    assert going({"a.jpg": with_segment(JPEG, 0xE1, tags(main={0x112: 1}))}) == []


@pytest.mark.skipif(not hasattr(os, "setxattr"), reason="Python sets them only on Linux")
def test_a_file_managers_tags_count_and_a_browsers_note_does_not(going, tmp_path):
    for name, key in (("b.jpg", "user.xdg.tags"), ("c.jpg", "user.xdg.origin.url")):
        (tmp_path / name).write_bytes(JPEG)
        os.setxattr(tmp_path / name, key, b"family")
    assert going({"a.jpg": JPEG}) == ["a.jpg", "c.jpg"]


def test_picasas_edits_keep_their_photo(going):
    files = {"a.jpg": JPEG, "b.jpg": encoded(SMALL), ".picasa.ini": b"[b.jpg]\nfilters=bw=1;\n"}
    assert going(files) == []


def test_a_voice_memo_keeps_its_photo(going):
    assert going({"a.jpg": JPEG, "b.jpg": encoded(SMALL), "b.WAV": b"spoken"}) == []


@pytest.mark.parametrize(
    ("stays", "goes"),
    [
        ("Pictures/2019 Wedding/a.jpg", "Downloads/a.jpg"),
        ("Pictures/2019/a.jpg", "Downloads/a.jpg"),
        ("Pictures/a.jpg", "Downloads/a.jpg"),
        ("Pictures/Best/a.jpg", "Pictures/a.jpg"),
        ("Grandma at the lake.jpg", "plain.jpg"),
        ("海.jpg", "a.jpg"),
        ("1975-06-01.jpg", "scan1.jpg"),
        ("Wedding/Photos/IMG_2019.jpg", "DCIM/100CANON/IMG_2019.jpg"),
        ("Pictures/Rome/a.jpg", "Seagate backup 2018/Rome/a.jpg"),
        ("Pictures/Rome/a.jpg", "Seagate/Pictures/Rome/a.jpg"),
    ],
)
def test_of_exact_copies_the_one_whose_path_says_more_stays(going, stays, goes):
    assert going({goes: JPEG, stays: JPEG}) == [goes]


def test_names_and_folders_that_each_say_something_stay(going):
    files = {"Wedding/a.jpg": JPEG, "For the wall/a.jpg": JPEG, "Wedding/Anna.jpg": encoded(SMALL)}
    assert going(files) == []
    assert "Its name says “anna”, and the kept one’s does not" in going.reasons


@pytest.mark.parametrize(
    "name",
    [
        "IMG_1987 (2).JPG",
        "DSC02019_small.jpg",
        "P1010001 - Copy.jpg",
        "9f8ab3cdef01ee.jpg",
        "x@2x.png",
    ],
)
def test_names_from_devices_and_programs_say_nothing(name):
    assert not said_by_name(name)


def test_raw_and_jpeg_are_kept_in_one_folder(going, tmp_path):
    raw = dng((600, 400), landscape(1), 1)
    going({"a/1.jpg": JPEG, "a/1.dng": raw, "b/1.jpg": JPEG, "b/1.dng": raw})
    for older in ("a/1.jpg", "b/1.dng"):
        os.utime(tmp_path / older, (1e9, 1e9))
    assert going() == ["b/1.dng", "b/1.jpg"]
    assert going({"b/1.jpg": encoded(landscape(2))}) == []
    assert going({"b/1.jpg": JPEG, "b/1.xmp": xmp(), "a/1.dng.pp3": b"edits"}) == []


def spotted(image):
    image = image.copy()
    image.paste(image.crop((99, 99, 104, 104)).point(lambda value: value - 14), (99, 99))
    return image


SLIGHT_EDITS = {
    "softer": lambda image: image.filter(ImageFilter.GaussianBlur(0.5)),
    "sharper": lambda image: image.filter(ImageFilter.UnsharpMask(1, 20, 0)),
    "brighter": lambda image: image.point(lambda value: value + 1),
    "more contrast": lambda image: ImageEnhance.Contrast(image).enhance(1.04),
    "spotted": spotted,
    "spotted and shrunk": lambda image: spotted(image).resize((240, 180)),
}


@pytest.mark.parametrize("quality", [75, 95])
@pytest.mark.parametrize("edit", SLIGHT_EDITS)
def test_neither_a_slight_edit_nor_its_original_goes(going, edit, quality):
    assert (
        going({"a.jpg": JPEG, "b.jpg": encoded(SLIGHT_EDITS[edit](SHOWN), quality=quality)}) == []
    )


def test_one_changed_pixel_that_no_preview_shows_counts(going):
    (changed := (page := Image.new("RGB", (2400, 1800), "grey")).copy()).putpixel(
        (9, 9), (127,) * 3
    )
    assert going({"a.png": encoded(page, "PNG"), "b.png": encoded(changed, "PNG")}) == []
