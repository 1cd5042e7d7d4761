import json
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from PIL import Image

from goed_desktop.actions import write_keyword
from goed_desktop.errors import UserError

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
def test_a_sidecar_only_gains_text(before, kept, make, tmp_path):
    photo, sidecar = make("a.jpg", "a.jpg.xmp")
    sidecar.write_bytes(before)
    for _ in range(2):
        assert write_keyword([photo], KEYWORD).done == ((photo, sidecar),)
    assert items(sidecar) == [*kept, KEYWORD]
    after = iter(sidecar.read_bytes())
    assert all(byte in after for byte in before)
    assert sorted(tmp_path.iterdir()) == [photo, sidecar]


def test_a_hierarchy_is_added_to_but_never_started(make):
    first, second, flat, nested = make("a.jpg", "b.jpg", "a.jpg.xmp", "b.jpg.xmp")
    flat.write_bytes(described(SEA))
    nested.write_bytes(described(SEA + PLACES))
    write_keyword([first, second], "boat")
    assert items(flat, "hierarchicalSubject") == []
    assert items(nested, "hierarchicalSubject") == ["places|sea", "boat"]


def test_a_new_sidecar_repeats_what_it_hides(make, tmp_path):
    raw, lightroom, jpeg = make("a.cr2", "a.xmp", "b.jpg")
    lightroom.write_bytes(described(SEA))
    Image.new("RGB", (8, 8)).save(jpeg, xmp=described(SEA))
    original = jpeg.read_bytes()
    write_keyword([raw, jpeg], "boat")
    for name in ("a.xmp", "a.cr2.xmp", "b.jpg.xmp"):
        assert items(tmp_path / name) == ["sea", "boat"]
    assert jpeg.read_bytes() == original


@pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool")
def test_exiftool_reads_the_result(tmp_path):
    Image.new("RGB", (8, 8)).save(photo := tmp_path / "a.jpg", xmp=described(SEA + PLACES))
    [(_, sidecar)] = write_keyword([photo], KEYWORD).done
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
def test_a_malformed_sidecar_is_left_alone_and_reported(content, make):
    bad, good, sidecar = make("a.jpg", "b.jpg", "a.jpg.xmp")
    sidecar.write_bytes(content)
    report = write_keyword([bad, good], "boat")
    assert report.summary().startswith("Tagged 1 photo; 1 failed (its sidecar was left alone")
    assert sidecar.read_bytes() == content


@pytest.mark.parametrize("keyword", [" ", "a\x00b", "a\udce9"])
def test_a_keyword_that_xml_cannot_hold_is_refused(keyword, make):
    with pytest.raises(UserError):
        write_keyword(make("a.jpg"), keyword)
