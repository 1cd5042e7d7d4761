from pathlib import Path, PureWindowsPath

from hypothesis import given, settings
from hypothesis import strategies as st

from goed_desktop.actions import album_folders


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.text() | st.sampled_from(["..", "a/b", "A:B", "NUL", "con.x", "é" * 300, "x."])))
def test_every_album_gets_a_folder_of_its_own_on_any_system(names):
    folders = [Path("out", each) for each in album_folders(dict(enumerate(names)), {}).values()]
    assert len({folder.name.casefold() for folder in folders}) == len(names)
    for folder in folders:
        assert PureWindowsPath(folder).parts == ("out", folder.name)
        assert folder.name.partition(".")[0].upper() not in ("NUL", "CON")
        assert folder.name[-1] not in ". " and len(folder.name.encode()) < 255


def test_a_folder_never_passes_to_another_album():
    owners = {"a b": 1, "a b (2)": 2}
    assert album_folders({1: "a/b", 2: "a:b"}, {}) == {1: "a b", 2: "a b (2)"}
    renamed = album_folders({1: "c", 2: "a:b", 3: "A?B"}, owners)
    assert renamed == {1: "c", 2: "a b (2)", 3: "A B (3)"}
