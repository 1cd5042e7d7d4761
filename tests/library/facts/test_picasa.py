import pytest

from goed_desktop.cli import main
from goed_desktop.library.facts.picasa import picasa_entry
from goed_desktop.library.facts.reader import read_facts
from goed_desktop.media.metadata.fields import Facts
from tests.described import photo

INI = """[Picasa]
name=Holiday
[Café [1].JPG]
star=yes
caption=Tea; 100% = "crème" #1
backuphash=36003
[other.jpg]
keywords=wrong
[café [1].jpg]
Keywords=sea, Båt
faces=rect64(3f845bcb59418507),8e62;rect64(5bcb59418507),ffffffffffffffff
geotag=33.770556,-84.293055
[Contacts2]
8e62=Zoë Roy;zoe@example.com;
"""


@pytest.mark.parametrize(
    "data",
    [
        *(INI.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(INI.replace("\n", ending).encode() for ending in ("\r\n", "\r", "\r\r\n", " \n\n  ")),
        f"stray=1\nhalf a line\n{INI}\0\0\0".encode(),
    ],
)
def test_an_ini_is_read_however_it_was_saved(tmp_path, data):
    (ini := tmp_path / ".picasa.ini").write_bytes(data)
    assert read_facts("CAFE\u0301 [1].jpg", Facts(rating=0), [ini]) == Facts(
        position=(33.770556, -84.293055),
        caption='Tea; 100% = "crème" #1',
        keywords=("sea", "Båt"),
        people=("Zoë Roy",),
        rating=5,
    )
    assert read_facts("unknown.jpg", Facts(), [ini]) == Facts()


def test_the_newer_ini_and_the_photos_own_rating_win(tmp_path):
    (ini := tmp_path / ".picasa.ini").write_text("[a.jpg]\ncaption=New\nstar=yes\nbackuphash=1")
    (tmp_path / "PICASA.INI").write_text("[a.jpg]\ncaption=Old\nrotate=rotate(1)")
    expected = {"caption": "New", "star": "yes", "rotate": "rotate(1)"}
    assert picasa_entry(tmp_path / "a.jpg") == expected
    assert read_facts("a.jpg", Facts(rating=3), [ini]).rating == 3


def test_a_library_notices_an_ini_come_change_and_go(tmp_path, capsys):
    def starred():
        main(["search", str(tmp_path), "--features", "classic", "--rating", "5"])
        listed = capsys.readouterr().out
        return [name for name in ("a.jpg", "b.jpg") if name in listed]

    photo(tmp_path / "a.jpg"), photo(tmp_path / "b.jpg", seed=1)
    assert starred() == []
    (ini := tmp_path / ".picasa.ini").write_text("[a.jpg]\nstar=yes")
    assert starred() == ["a.jpg"]
    ini.write_text("[a.jpg]\n[b.jpg]\nstar=yes")
    assert starred() == ["b.jpg"]
    ini.unlink()
    assert starred() == []
