"""Whatever happens to the files, the cache and the program, every mark stays on its picture."""

import os
import shutil
import tempfile
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule
from PIL import Image, ImageEnhance

from goed_desktop.indexing.housekeeping import clear_cache
from goed_desktop.library.features import FEATURES
from goed_desktop.library.folders import Folders
from goed_desktop.search.index import Index
from goed_desktop.search.query.follow import moves_of
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.search import Search
from goed_desktop.storage.store import Store
from tests.pictures import exif, scenery

EDITS = {
    "brighten": lambda image: ImageEnhance.Brightness(image).enhance(1.12),
    "turn": lambda image: image.rotate(90, expand=True),
    "crop": lambda image: image.crop((9, 5, image.width - 12, image.height - 14)),
}
ANY = st.integers(0, 99)


@dataclass
class Photo:
    folder: str
    name: str
    answer: Answer | None = None
    unseen: str = ""
    """What has happened to it since the program last looked: a rename, or an edit."""


class Life(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch, self.numbers = Path(tempfile.mkdtemp()), count()
        self.home = os.environ["GOED_DESKTOP_HOME"]
        os.environ["GOED_DESKTOP_HOME"] = str(self.scratch / "home")
        self.roots = {"disk": self.scratch / "disk", "drive": self.scratch / "drive"}
        self.plugged = True
        self.photos = [self.new(folder, f"{n}.jpg") for folder in self.roots for n in range(3)]
        self.store = Store()
        self.search = self.store.add(Query(), [])
        for number in range(4):
            self.mark(number, Answer(number % 3 + 1))

    def teardown(self):
        try:
            if not self.plugged:
                self.unplug_or_plug_in()
            self.look()
        finally:
            self.store.close()
            os.environ["GOED_DESKTOP_HOME"] = self.home
            shutil.rmtree(self.scratch)

    def new(self, folder, name):
        seed, photo = next(self.numbers), Photo(folder, name)
        self.roots[folder].mkdir(exist_ok=True)
        scenery(seed).save(self.path(photo), exif=exif(seed % 2 and f"2020:01:02 03:{seed:02}:07"))
        return photo

    def path(self, photo):
        return self.roots[photo.folder] / photo.name

    def pick(self, number):
        present = [each for each in self.photos if self.plugged or each.folder == "disk"]
        return present[number % len(present)]

    @rule()
    def look(self):
        """What the window does after each scan."""
        index = Index(Folders(self.roots.values()), [FEATURES["moments"]])
        index.folders.scan()
        index.compute()
        moves = moves_of(self.store.load(self.search))
        query = self.store.change(self.search, partial(Query.followed, moves=moves))
        self.open = Search(corpus := index.corpus(), query)
        for photo in self.photos:
            if self.plugged or photo.folder == "disk":
                hash = int(corpus.photos.hash[corpus.photos.row_of(self.path(photo))])
                assert query.answer_to(hash) == photo.answer, photo
                photo.unseen = ""

    @rule(number=ANY, answer=st.sampled_from([*Answer, None]))
    def mark(self, number, answer):
        self.look()
        search, photo = self.open, self.pick(number)
        if answer:
            search.mark(self.path(photo), {Answer.YES: True, Answer.NO: False}.get(answer))
        else:
            search.unmark(self.path(photo))
        self.store.change(self.search, lambda _: search.query)
        photo.answer = answer

    @rule(number=ANY, edit=st.sampled_from(list(EDITS)))
    def edit(self, number, edit):
        if (photo := self.pick(number)).unseen == "rename":  # Both at once is past the promise.
            self.look()
        with Image.open(self.path(photo)) as image:
            if min(image.size) > 120:
                EDITS[edit](image).save(self.path(photo), exif=image.getexif(), quality=92)
                photo.unseen = "edit"

    @rule(number=ANY, taken_over=st.booleans())
    def rename(self, number, taken_over):
        if (photo := self.pick(number)).unseen == "edit":
            self.look()
        old, photo.name, photo.unseen = self.path(photo), f"r{next(self.numbers)}.jpg", "rename"
        old.rename(self.path(photo))
        if taken_over:
            self.photos.append(self.new(photo.folder, old.name))

    @precondition(lambda self: self.plugged)
    @rule(number=ANY)
    def move_to_the_disk(self, number):
        photo = self.pick(number)
        if not (target := self.roots["disk"] / photo.name).exists():
            shutil.copy2(self.path(photo), target)
            self.path(photo).unlink()
            photo.folder = "disk"

    @rule(number=ANY)
    def overwrite_with_another_photo(self, number):
        self.photos.remove(photo := self.pick(number))
        self.photos.append(self.new(photo.folder, photo.name))

    @rule()
    def rename_the_library(self):
        self.roots["disk"] = self.roots["disk"].rename(self.scratch / f"d{next(self.numbers)}")

    @rule()
    def unplug_or_plug_in(self):
        places = self.roots["drive"], self.scratch / "in a drawer"
        os.rename(*(places if self.plugged else places[::-1]))
        self.plugged = not self.plugged

    @rule()
    def clear_the_cache(self):
        clear_cache()

    @rule()
    def restart(self):
        self.store.close()
        self.store = Store()


TestLife = Life.TestCase
TestLife.settings = settings(
    max_examples=12, stateful_step_count=25, deadline=None, derandomize=True
)
