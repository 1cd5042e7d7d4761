"""One folder has many spellings on Windows."""

import os

import pytest

from goed_desktop import Library, Scope
from goed_desktop.indexing.forgetting import forget

pytestmark = pytest.mark.skipif(os.name != "nt", reason="only Windows has drive letters")


@pytest.fixture(params=["local", "mapped"], autouse=True)
def drive(request, tmp_path, monkeypatch):
    """A mapped drive's real paths are on another. Wine cannot map one."""
    realpath = os.path.realpath
    if request.param == "mapped":
        monkeypatch.setattr(
            os.path,
            "realpath",
            lambda path, **_: realpath(path).replace(str(tmp_path), f"Q:\\{tmp_path.name}"),
        )


@pytest.mark.parametrize("spelt", [str, str.upper, lambda path: path.lower().replace("\\", "/")])
def test_any_spelling_names_the_same_photos(album, spelt):
    library, photo = Library(spelt(str(album)), "moments"), album / "boats" / "03.jpg"
    search = library.search(scope=Scope(folder=spelt(str(photo.parent))))
    search.mark(spelt(str(photo)), True)
    found = [str(match.path) for match in search.results()]
    assert (found[0], len(found)) == (str(photo), 8)
    forget(str(album))
    assert not len(library.inventory().photos)
