import random
import shutil
import threading

import numpy as np
import pytest

from goed_desktop import Library, Scope
from goed_desktop.arrays import Lookup
from goed_desktop.base.locations import cache_folder
from goed_desktop.base.progress import Cancelled, silent
from goed_desktop.cli import main
from goed_desktop.indexing import stages
from goed_desktop.indexing.forgetting import forget
from goed_desktop.indexing.runner import Runner
from goed_desktop.library.catalogue import catalogue
from goed_desktop.library.written import cache
from goed_desktop.media.hashing import hash_of
from goed_desktop.vision.ocr.boxes import Line
from tests.writing import written


def read_text(library, progress=silent, must_wait=bool):
    (
        runner := Runner(library.folders, [], [stages.TEXT], progress, must_wait=must_wait)
    ).run_extras()
    return runner.computed


@pytest.fixture
def papers(tmp_path):
    (folder := tmp_path / "papers").mkdir()
    written("Café Müller\nInvoice 48213\nTotal 12,50").save(folder / "receipt.jpg")
    written("password zebrafish").rotate(90, expand=True).save(folder / "note.png")
    written("").save(folder / "blank.jpg")
    return folder


def mentioning(library, words):
    return {match.path.name for match in library.search(scope=Scope(mentions=words)).results()}


def on_disk(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_text_is_read_only_when_named_and_then_used_by_every_search(papers, capfd):
    def search(words):
        assert main(["search", str(papers), "--features", "moments", "--mentions", words]) == 0
        return capfd.readouterr()

    before = search("invoice")
    assert not before.out and "read in 0 of 3 photos" in before.err
    assert main(["index", str(papers), "--features", "text"]) == 0
    assert capfd.readouterr().out == "3 photos, 3 computed\n"
    after = search("invoice")
    assert after.out == f"{papers / 'receipt.jpg'}\n" and "read in" not in after.err

    library = Library(papers, "moments")
    for words in "CAFE muller", "invoise", "48213", "12.50 cafe", "receipt total":
        assert mentioning(library, words) == {"receipt.jpg"}
    for words in "48218", "4821", "12.5", "invoice zebrafish":
        assert mentioning(library, words) == set()


def test_nothing_is_read_twice(papers):
    library = Library(papers, "moments,text")
    assert mentioning(library, "zebrafish") == {"note.png"}
    shutil.copy(papers / "note.png", papers / "copy.png")
    (papers / "blank.jpg").rename(papers / "moved.jpg")
    assert library.index().computed == 0
    assert library.text_coverage() == (4, 4)
    assert mentioning(library, "zebrafish") == {"note.png", "copy.png"}


def test_text_goes_with_a_redacted_photo_and_with_a_forgotten_folder(papers, home):
    library = Library(papers, "moments,text")
    library.index()
    assert b"zebrafish" in on_disk(home) and b"48213" in on_disk(home)
    written("password hidden").save(papers / "note.png")
    library.index()
    assert b"zebrafish" not in on_disk(home)
    assert mentioning(library, "hidden") == {"note.png"}
    forget(str(papers))
    assert b"Invoice" not in on_disk(home) and b"invoice" not in on_disk(home)


def test_a_folder_forgotten_while_it_is_read_leaves_nothing(papers, home, monkeypatch):
    (library := Library(papers, "moments")).index()
    read, found = stages.read, []

    def forgetting(*arguments):
        forget(str(papers))
        found.extend(lines := read(*arguments))
        return lines

    monkeypatch.setattr(stages, "read", forgetting)
    read_text(library)
    assert any("zebrafish" in line.text for line in found)
    assert b"zebrafish" not in on_disk(home)


def test_no_byte_of_dropped_text_stays_in_a_large_cache(home):
    hashes = random.Random(0).sample(range(10**9), 600)
    with catalogue() as db:
        db.executemany("INSERT INTO hashes (hash) VALUES (?)", zip(hashes))
    for some in np.reshape(hashes, (12, 50)).tolist():
        texts = {h: ("secret " if h % 2 else "public ") * (1 + h % 700) for h in some}
        cache.store({h: [Line(text, ((0, 0),) * 4, b"")] for h, text in texts.items()})
    assert len(cache.holding("secret")) > 200
    cache.keep_only(Lookup(np.array([h for h in hashes if not h % 2])))
    assert b"secret" not in on_disk(home) and not len(cache.holding("secret"))
    assert set(cache.holding("public")) == {h for h in hashes if not h % 2}


def test_a_damaged_cache_is_read_again(papers):
    Library(papers, "text").index()
    (cache_folder() / cache.TEXT_CACHE).write_bytes(b"nonsense" * 1000)
    assert Library(papers, "moments").text_coverage() == (0, 3)
    assert mentioning(Library(papers, "moments,text"), "zebrafish") == {"note.png"}


def test_a_photo_that_changed_or_went_since_the_scan_is_left_unread(papers):
    (library := Library(papers, "moments")).index()
    written("something else").save(papers / "note.png")
    (papers / "blank.jpg").unlink()
    assert read_text(library) == 1
    assert list(cache.already_read()) == [hash_of(papers / "receipt.jpg")]


def test_reading_waits_when_told_and_can_be_stopped_meanwhile(papers):
    (library := Library(papers, "moments")).index()
    reports = iter(range(5))

    def progress(stage, done, total):
        if next(reports, None) is None:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_text(library, progress, must_wait=lambda: True)
    assert library.text_coverage() == (0, 3)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("indexing")]


def test_a_document_is_read_before_newer_scenes(papers, shared, monkeypatch):
    (papers / "blank.jpg").unlink()
    for number in range(100, 1000, 100):
        shutil.copy(shared / "scenes" / "photos" / f"{number:04}.jpg", papers)
    (library := Library(papers, "visual")).index()
    order = []
    monkeypatch.setattr(stages, "read", lambda photo, _: order.append(photo.path.name) or [])
    read_text(library)
    assert set(order[:2]) == {"receipt.jpg", "note.png"}
