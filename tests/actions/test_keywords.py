import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pillow_heif
import pytest
from PIL import Image, PngImagePlugin

from goed_desktop.actions import undo, write_keyword
from goed_desktop.base.errors import UserError
from tests.pictures import NO_POOL

KEYWORD = "Båt <old> & 'new'"
DC = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
LR = 'xmlns:lr="http://ns.adobe.com/lightroom/1.0/"'
XMP = 'xmlns:xmp="http://ns.adobe.com/xap/1.0/"'


def packet(body):
    return (
        '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?><!-- é -->\r\n'
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
        f'<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" {DC} {LR} {XMP}>{body}'
        '</r:RDF></x:xmpmeta><?xpacket end="w"?>'
    ).encode()


def described(properties):
    return packet(f'<r:Description r:about="" xmp:Rating="4">{properties}</r:Description>')


SEA = "<dc:subject><r:Bag><r:li>sea</r:li></r:Bag></dc:subject>"
PLACES = "<lr:hierarchicalSubject><r:Bag><r:li>places|sea</r:li></r:Bag></lr:hierarchicalSubject>"


def items(sidecar, name="subject"):
    return [li.text for li in ElementTree.parse(sidecar).iterfind(f".//{{*}}{name}/*/{{*}}li")]


@pytest.mark.parametrize(
    ("before", "kept"),
    [
        (packet(""), []),
        (packet('<r:Description r:about="" xmp:Label="a&#xA;b/>"/>'), []),
        (described("<dc:subject/>"), []),
        (described("<dc:subject><r:Bag/></dc:subject>"), []),
        (described("<dc:subject><r:Seq></r:Seq></dc:subject>"), []),
        (described("<xmp:Label/>"), []),
        (packet(f'<r:Description r:about=""/><r:Description>{SEA}</r:Description>'), ["sea"]),
    ],
)
def test_a_sidecar_only_gains_text(before, kept, do, make, tmp_path):
    photo, sidecar = make("a.jpg", "a.jpg.xmp")
    sidecar.write_bytes(before)
    first = do(write_keyword, [photo], KEYWORD)
    assert do(write_keyword, [photo], KEYWORD).summary() == "Tagged 0 photos; 1 needed no change."
    assert items(sidecar) == [*kept, KEYWORD]
    after = iter(sidecar.read_bytes())
    assert all(byte in after for byte in before)
    assert sorted(tmp_path.iterdir()) == [photo, sidecar]
    do(undo, first.action)
    assert sidecar.read_bytes() == before


def test_a_hierarchy_is_added_to_but_never_started(do, make):
    first, second, flat, nested = make("a.jpg", "b.jpg", "a.jpg.xmp", "b.jpg.xmp")
    flat.write_bytes(described(SEA))
    nested.write_bytes(described(SEA + PLACES))
    do(write_keyword, [first, second], "boat")
    assert items(flat, "hierarchicalSubject") == []
    assert items(nested, "hierarchicalSubject") == ["places|sea", "boat"]


def test_a_new_sidecar_repeats_what_it_hides(do, make, tmp_path):
    raw, lightroom, jpeg = make("a.cr2", "a.xmp", "b.jpg")
    lightroom.write_bytes(described(SEA))
    Image.new("RGB", (8, 8)).save(jpeg, xmp=described(SEA))
    original = jpeg.read_bytes()
    do(write_keyword, [raw, jpeg], "boat")
    for name in ("a.xmp", "a.cr2.xmp", "b.jpg.xmp"):
        assert items(tmp_path / name) == ["sea", "boat"]
    assert jpeg.read_bytes() == original


@pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool")
def test_exiftool_reads_the_result(do, tmp_path):
    Image.new("RGB", (8, 8)).save(photo := tmp_path / "a.jpg", xmp=described(SEA + PLACES))
    do(write_keyword, [photo], KEYWORD)
    sidecar = tmp_path / "a.jpg.xmp"
    [tags] = json.loads(subprocess.check_output(["exiftool", "-json", sidecar]))
    assert tags["Subject"] == ["sea", KEYWORD]
    assert tags["HierarchicalSubject"] == ["places|sea", KEYWORD]
    assert tags["Rating"] == 4
    assert "Warning" not in tags


@pytest.mark.parametrize(
    "content",
    [
        described(SEA)[:-40],
        b"<html/>",
        b"<!DOCTYPE x>" + described(SEA),
        described(SEA).decode().encode("utf-16"),
        described("<dc:subject>sea</dc:subject>"),
        packet('<r:Description dc:subject="sea"/>'),
    ],
)
def test_a_malformed_sidecar_is_left_alone_and_reported(content, do, make):
    bad, good, sidecar = make("a.jpg", "b.jpg", "a.jpg.xmp")
    sidecar.write_bytes(content)
    report = do(write_keyword, [bad, good], "boat")
    assert report.summary().startswith("Tagged 1 photo; 1 failed (its sidecar was left alone")
    assert sidecar.read_bytes() == content


@pytest.mark.parametrize("keyword", [" ", "a\x00b", "a\udce9"])
def test_a_keyword_that_xml_cannot_hold_is_refused(keyword, do, make):
    with pytest.raises(UserError):
        do(write_keyword, make("a.jpg"), keyword)


def test_each_program_gets_the_sidecar_that_it_reads(do, make, tree):
    photos = make("a.CR2", "a.jpg", "b.dng", "c.jpg")
    before = tree()
    result = do(write_keyword, photos, "boat")
    assert set(tree()) - set(before) == {"a.xmp", *(f"{photo.name}.xmp" for photo in photos)}
    assert do(undo, result.action).summary() == "Untagged 4 photos."
    assert tree() == before


def test_the_raw_of_a_tagged_jpeg_is_not_tagged(do, make, tmp_path):
    jpeg, _, lightroom = make("a.jpg", "a.cr2", "a.xmp")
    lightroom.write_bytes(described(SEA))
    do(write_keyword, [jpeg], "boat")
    assert (items(lightroom), items(tmp_path / "a.jpg.xmp")) == (["sea"], ["sea", "boat"])


def test_undo_keeps_a_sidecar_that_has_changed_since(do, make, tmp_path):
    [photo] = make("a.jpg")
    first, second = (do(write_keyword, [photo], keyword) for keyword in ("boat", "sea"))
    assert do(undo, first.action).failed == [(photo, "a.jpg.xmp has changed since")]
    assert items(tmp_path / "a.jpg.xmp") == ["boat", "sea"]
    assert do(undo, second.action).done and do(undo, first.action).done
    assert list(tmp_path.iterdir()) == [photo]


def rating(sidecar):
    return ElementTree.parse(sidecar).findtext(".//{*}Rating")


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "heic", "avif", "jxl"])
def test_a_new_sidecar_repeats_the_xmp_of_every_format(suffix, do, tmp_path):
    if suffix == "jxl":
        import pillow_jxl  # noqa: F401
    xmp = re.sub(rb"\br(?=[:=])", b"rdf", described(SEA + PLACES))  # As all programs write it.
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", xmp.decode())
    image, photo = Image.new("RGB", (64, 64)), tmp_path / f"a.{suffix}"
    if suffix == "heic":
        pillow_heif.from_pillow(image).save(photo, xmp=xmp, enc_params=NO_POOL)
    else:
        image.save(photo, xmp=xmp, pnginfo=text, tiffinfo={700: xmp})
    do(write_keyword, [photo], "boat")
    sidecar = tmp_path / f"a.{suffix}.xmp"
    assert items(sidecar) == ["sea", "boat"] and rating(sidecar) == "4"
    assert items(sidecar, "hierarchicalSubject") == ["places|sea", "boat"]


def test_a_new_sidecar_repeats_what_windows_wrote(do, tmp_path):
    tags = Image.Exif()
    tags.update({0x9C9E: "sea;Båt\0".encode("utf-16-le"), 0x4746: 3})
    Image.new("RGB", (8, 8)).save(photo := tmp_path / "a.jpg", exif=tags)
    do(write_keyword, [photo], "boat")
    assert items(sidecar := tmp_path / "a.jpg.xmp") == ["sea", "Båt", "boat"]
    assert rating(sidecar) == "3"


@pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool")
def test_a_raws_new_sidecars_repeat_its_iptc_and_xmp(do, shared, tmp_path):
    photo = shutil.copyfile(shared / "formats/nikon.nef", tmp_path / "a.nef")
    tags = ["-IPTC:Keywords=harbour", "-XMP:Subject=sea", "-XMP:Rating=5"]
    subprocess.run(["exiftool", "-q", "-m", "-overwrite_original", *tags, photo], check=True)
    do(write_keyword, [photo], "boat")
    for sidecar in (tmp_path / "a.xmp", tmp_path / "a.nef.xmp"):
        assert (items(sidecar), rating(sidecar)) == (["sea", "harbour", "boat"], "5")
