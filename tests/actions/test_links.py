import os
import shutil

import pytest

from goed_desktop.actions import (
    copy_photos,
    exclusive_runner,
    link_photos,
    move_photos,
    preview,
    trash_photos,
    undo,
    write_keyword,
)
from goed_desktop.base.errors import UserError
from goed_desktop.base.progress import silent


@pytest.fixture
def link(tmp_path, symlinks):
    def link(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).symlink_to(text)
        return tmp_path / name

    return link


@pytest.mark.parametrize("moved", ["a", "b", "c", "ab", "ba", "abc", "cba", "ac"])
def test_no_link_breaks_whichever_end_moves(moved, do, make, link, tree, tmp_path):
    [photo] = make("in/a.jpg")
    files = {
        "a": photo,
        "b": link("album/b.jpg", "../in/a.jpg"),
        "c": link("in/c.jpg", "../album/b.jpg"),
    }
    absolute = link("album/d.jpg", photo)
    texts = {path: os.readlink(path) for path in (files["b"], files["c"], absolute)}
    result = do(move_photos, [files[name] for name in moved], tmp_path / "album/deep")
    assert len(result.done) == len(moved) and list(tree().values()) == ["in/a.jpg"] * 4
    assert not os.path.isabs(os.readlink(dict(result.done).get(files["b"], files["b"])))
    with exclusive_runner(None, [], silent) as elsewhere:
        assert not undo(elsewhere, result.action).failed
    assert {path: os.readlink(path) for path in texts} == texts and len(tree()) == 4


@pytest.mark.parametrize(("action", "name"), [(move_photos, "a.jpg"), (copy_photos, "best.jpg")])
def test_a_photo_keeps_its_name_when_a_link_to_it_goes_too(action, name, do, make, link, tmp_path):
    photo, _ = make("in/a.jpg", "in/a.xmp")
    do(action, [link(f"album/{name}", photo), photo], tmp_path / "out")
    assert {p.name for p in (tmp_path / "out").iterdir() if not p.is_symlink()} == {
        "a.jpg",
        "a.xmp",
    }


def test_a_sidecar_that_is_a_link_to_another_follows_a_new_number(do, make, link, tree, tmp_path):
    photo, *_ = make("in/a.cr2", "in/a.cr2.xmp", "out/a.cr2")
    link("in/a.xmp", "a.cr2.xmp")
    do(move_photos, [photo], tmp_path / "out")
    assert os.readlink(tmp_path / "out/a (2).xmp") == "a (2).cr2.xmp"
    assert not os.listdir(tmp_path / "in")


def test_exported_links_follow_a_move_from_outside_the_library(make, tmp_path):
    photos = make("in/a.jpg")
    for action, folder in ((link_photos, "links"), (move_photos, "out")):
        with exclusive_runner(None, [], silent) as runner:
            action(runner, photos, tmp_path / folder)
    assert (tmp_path / "links/a.jpg").samefile(tmp_path / "out/a.jpg")


def test_a_link_is_not_taken_for_a_copy(do, make, link, tmp_path):
    photo, sidecar = make("in/a.jpg", "in/a.xmp")
    link("copies/a.jpg", photo), link("out/a.xmp", sidecar)
    for action, folder in ((copy_photos, "copies"), (move_photos, "out")):
        assert do(action, [photo], tmp_path / folder).done[0][1].name == "a (2).jpg"
        assert not (tmp_path / folder / "a (2).xmp").is_symlink()


def test_the_trash_takes_a_link_alone_and_never_empties_one(do, make, link, tree, tmp_path):
    [photo], pointer = make("in/a.jpg"), link("album/a.jpg", "../in/a.jpg")
    refused = preview([photo], [str(pointer.parent)], silent).refused
    assert do(trash_photos, [photo]).failed == refused and "only a link" in refused[0][1]
    for going, left in (([pointer], {"in/a.jpg"}), ([photo, pointer], set())):
        result = do(trash_photos, going)
        assert not result.failed and set(tree()) == left and not os.path.lexists(pointer)
        do(undo, result.action)
        assert pointer.read_text() == "in/a.jpg"


@pytest.mark.parametrize("way", ["Mine.photoslibrary/originals", "shortcut"])
def test_a_photos_library_is_only_read(way, do, make, tmp_path, request):
    outside, *_ = make("b.jpg", "Mine.photoslibrary/originals/a.jpg")
    if way == "shortcut":
        request.getfixturevalue("link")("shortcut", "Mine.photoslibrary/originals")
    package, inside = tmp_path / "Mine.photoslibrary", tmp_path / way / "a.jpg"
    before = sorted(package.rglob("*"))
    for action, *more in ((move_photos, tmp_path / "out"), (trash_photos,), (write_keyword, "sea")):
        assert "Mine.photoslibrary is another" in do(action, [inside], *more).summary()
    assert preview([inside, outside], [], silent).photos == [outside]
    for action in (copy_photos, link_photos, move_photos):
        with pytest.raises(UserError, match="is only read"):
            do(action, [outside], tmp_path / way / "new")
    assert do(copy_photos, [inside], tmp_path / "out").done
    assert sorted(package.rglob("*")) == before


def test_a_linked_sidecar_does_not_lead_into_a_photos_library(do, make, link, tmp_path):
    photo, other = make("a.jpg", "b.jpg")
    do(write_keyword, [other], "sea")
    (package := tmp_path / "Mine.PhotosLibrary").mkdir()
    inside = shutil.move(tmp_path / "b.jpg.xmp", package / "a.xmp")
    link("a.jpg.xmp", inside)
    assert do(write_keyword, [photo], "boat").failed and "boat" not in inside.read_text()
