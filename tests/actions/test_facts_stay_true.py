"""Writing a keyword, moving and copying leave a photo's other facts as its user has them."""

import pytest

from goed_desktop.actions import copy_photos, move_photos, undo, write_keyword
from goed_desktop.actions.sidecars import Sidecars
from goed_desktop.library.facts.picasa import picasa_entry
from goed_desktop.library.facts.reader import read_facts
from goed_desktop.media.metadata.embedded import embedded_facts
from tests.described import photo, xmp


def said(path):
    facts = read_facts(path.name, embedded_facts(path), Sidecars().named_for(path))
    return set(facts.keywords), facts.rating


def replace_in(file, old, new):
    file.write_bytes(file.read_bytes().replace(old, new, 1))


def test_later_changes_in_the_photo_show_through_the_sidecar(do, tmp_path):
    path = photo(tmp_path / "a.jpg", dc_subject=["sea", "ex", "mine"], xmp_Rating=2)
    for keyword in ("boat", "mine"):
        do(write_keyword, [path], keyword)
    assert said(path) == ({"sea", "ex", "mine", "boat"}, 2)
    assert said(photo(path, dc_subject=["sea"], xmp_Rating=5)) == ({"sea", "mine", "boat"}, 5)
    assert said(photo(path)) == ({"mine", "boat"}, None)


def test_changes_that_another_program_makes_in_our_sidecar_count(do, tmp_path):
    path = photo(tmp_path / "a.jpg", lr_hierarchicalSubject=["A|sea", "ex"], xmp_Rating=2)
    do(write_keyword, [path], "boat")
    replace_in(tmp_path / "a.jpg.xmp", b">2</xmp:Rating>", b">4</xmp:Rating>")
    replace_in(tmp_path / "a.jpg.xmp", b"<rdf:li>ex</rdf:li>", b"")
    assert said(path) == ({"A", "sea", "boat"}, 4)


def test_later_changes_in_lightrooms_sidecar_show(do, make):
    raw, lightroom = make("a.cr2", "a.xmp")
    lightroom.write_bytes(xmp(dc_subject=["sea", "ex"], xmp_Rating=2))
    for keyword in ("boat", "oops"):
        do(write_keyword, [raw], keyword)
    assert said(raw) == ({"sea", "ex", "boat", "oops"}, 2)
    lightroom.write_bytes(xmp(dc_subject=["sea", "boat"], xmp_Rating=5))
    assert said(raw) == ({"sea", "boat"}, 5)


def test_either_sidecar_of_a_raw_can_go_or_lose_the_keyword(do, make, tmp_path):
    first, second, third = raws = make("a.cr2", "b.cr2", "c.cr2")
    do(write_keyword, raws, "boat")
    (tmp_path / "a.xmp").unlink()
    (tmp_path / "b.cr2.xmp").unlink()
    replace_in(tmp_path / "c.cr2.xmp", b"<rdf:li>boat</rdf:li>", b"")
    assert [said(raw)[0] for raw in (first, second, third)] == [{"boat"}, {"boat"}, set()]


RELEASED = b"""<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="">
<xmp:Rating xmlns:xmp="http://ns.adobe.com/xap/1.0/">2</xmp:Rating>
<dc:subject xmlns:dc="http://purl.org/dc/elements/1.1/"><rdf:Bag><rdf:li>boat</rdf:li>
</rdf:Bag></dc:subject>
</rdf:Description>
</rdf:RDF>
</x:xmpmeta>
"""


def test_a_sidecar_from_an_earlier_version_freezes_no_rating(do, tmp_path):
    (tmp_path / "a.jpg.xmp").write_bytes(RELEASED)
    do(write_keyword, [path := photo(tmp_path / "a.jpg", xmp_Rating=5)], "sea")
    assert said(path) == ({"boat", "sea"}, 5)


@pytest.mark.parametrize("action", [copy_photos, move_photos])
def test_picasas_facts_go_along_under_a_new_name(action, do, tmp_path):
    path, plain = photo(tmp_path / "a.jpg"), photo(tmp_path / "b.jpg", seed=1)
    ini = b"[a.jpg]\r\nstar=yes\r\nkeywords=B\xe5t\r\nfaces=rect64(1),ab\r\n[Contacts2]\r\nab=Bo;;"
    (tmp_path / ".picasa.ini").write_bytes(ini)
    entry, there = picasa_entry(path), tmp_path / "there"
    there.mkdir()
    photo(there / "a.jpg", seed=2)
    do(action, [path, plain], there)
    assert said(there / "a (2).jpg") == ({"Båt"}, 5) and said(there / "a.jpg") == (set(), None)
    assert len(list(there.iterdir())) == 4 and (tmp_path / ".picasa.ini").read_bytes() == ini
    do(action, [there / "a (2).jpg"], tmp_path / "further")
    assert picasa_entry(tmp_path / "further/a (2).jpg") == entry
    assert entry["faces"] == "rect64(1),Bo"


def test_undoing_a_move_leaves_nothing_of_picasas_behind(do, tmp_path, tree):
    path = photo(tmp_path / "a.jpg")
    (tmp_path / "Picasa.ini").write_text("[a.jpg]\nstar=yes")
    (tmp_path / "there").mkdir()
    before = tree()
    action = do(move_photos, [path], tmp_path / "there").action
    moved = tree()
    for _ in range(2):
        do(undo, action)
        assert tree() == before
        do(lambda runner: undo(runner, action, redo=True))
        assert tree() == moved
