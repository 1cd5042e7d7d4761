from datetime import date

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from goed_desktop import Library, Sample
from goed_desktop.library.features import FEATURES
from goed_desktop.search.query.query import Answer
from tests.described import ISTANBUL, LISBON, SEATTLE, photo, xmp

CAPTION = "<b>Before</b> the regatta & tea"


@pytest.fixture
def folder(tmp_path):
    made = tmp_path / "photos"
    photo(made / "IMG_1234.jpg", "2012:07:01 10:00:00", SEATTLE, "fields", 1)
    photo(made / "IMG_12345.jpg", "2012:08:31 23:00:00", ISTANBUL, "fields", 2)
    photo(made / "autumn.jpg", "2012:09:01 00:30:00", LISBON, "sunsets", 3, dc_description=CAPTION)
    photo(made / "tram.jpg", "2019:07:14 10:00:00", LISBON, "boats", 4, dc_subject=["Regatta"])
    photo(made / "plain.jpg", kind="boats", seed=5)
    (made / "plain.jpg.xmp").write_bytes(xmp(dc_subject=["Anna"], exif_DateTimeOriginal="1965-03"))
    return made


@pytest.fixture
def user(launch, folder):
    return launch(folder, features="classic")


def names(user):
    return [path.name for path in user.paths(user.results)]


def chips(user):
    buttons = user.window.query_bar.words.chip_row.findChildren(QPushButton)
    return {button.text(): button for button in buttons if button.isVisible() and button.text()}


def choose(user, chip, title):
    [action] = [a for a in chips(user)[chip].menu().actions() if title in a.text()]
    action.trigger()
    user.settle()


def test_a_keyword_a_place_a_name_and_a_season_each_give_an_exact_list(user):
    for typed, expected in {
        "Anna": ["plain.jpg"],
        "Seattle": ["IMG_1234.jpg"],
        "IMG_1234": ["IMG_1234.jpg"],
        "summer 2012": ["IMG_12345.jpg", "IMG_1234.jpg"],
    }.items():
        user.search_for(typed)
        assert names(user) == expected and len(chips(user)) == 1
        assert not user.questions.isVisible() and user.heading[0].isdigit()
    assert len(user.window.page.results.unselected_target()) == 2
    user.push("Remove the filter Jun – Aug 2012")
    assert len(names(user)) == 5 and not chips(user)


def test_favourites_are_a_chip_in_the_window_and_for_programs(user, folder):
    hearted = [Sample.of(folder / name) for name in ("tram.jpg", "IMG_1234.jpg")]
    user.workspace.favourites.toggle(hearted)
    user.settle()
    for typed, expected in {
        "favourites from 2019": ["tram.jpg"],
        "Lisbon but not my favorites": ["autumn.jpg"],
    }.items():
        user.search_for(typed)
        assert names(user) == expected and len(chips(user)) == 2
        found = Library(folder, "classic").search(query=typed).matches()
        assert [match.path.name for match in found] == expected


def test_suggestions_are_picked_by_key_or_click_and_add_up(user):
    box = user.window.query_bar.words
    user.press("Ctrl+F")
    user.type("lisb")
    user.settle()
    assert box.suggestions.isVisible() and box.suggestions.topLevelItem(0).text(2) == "2"
    user.press("Down", "Return")
    assert names(user) == ["tram.jpg", "autumn.jpg"] and not box.suggestions.isVisible()
    user.type("201")  # With no click: after a chip is made, the keys stay with the box.
    user.settle()
    assert [(each.label, each.number) for each in box.suggestions.offers] == [
        ("2019", 1),
        ("2012", 1),
    ]
    QTest.mouseClick(box.suggestions.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(40, 8))
    user.settle()
    assert names(user) == ["tram.jpg"] and list(chips(user)) == ["Lisbon", "2019"]
    QTest.mouseClick(box, Qt.MouseButton.LeftButton)
    user.press("Backspace")
    assert list(chips(user)) == ["Lisbon"] and len(names(user)) == 2
    user.press("Ctrl+F", "x")
    assert not chips(user)
    user.press("Esc")
    assert list(chips(user)) == ["Lisbon"] and not box.text()


def test_words_go_to_the_network_and_captions_lead(launch, folder):
    user = launch(folder)
    user.search_for("green stripes in Lisbon summer 2019")
    scope = user.query.scope
    assert (user.query.text, scope.place, scope.since) == (
        "green stripes",
        "Lisbon",
        date(2019, 6, 1),
    )
    assert names(user) == ["tram.jpg"]
    user.command("save")
    user.accept("Holiday")
    user.window.query_bar.words.clear()
    user.window.query_bar.words.setFocus()
    user.press("Return")
    assert user.query.is_empty and user.query.scope == scope
    user.search_for("dogs in 1999")
    assert (user.heading, user.questions.message) == ("0 matches", "Nothing to ask about")
    user.search_for("turkey")
    assert names(user) == ["IMG_12345.jpg"]
    choose(user, "Turkey", "as Words")
    assert user.query.text == "Turkey" and len(names(user)) == 5 and not chips(user)
    user.search_for("regatta")
    labels = dict(zip(names(user)[:3], map(user.results.label_of, range(3)), strict=True))
    assert (labels["tram.jpg"], labels["autumn.jpg"], [*labels.values()][2]) == (
        "Keyword",
        "Caption",
        "",
    )
    assert {"tram.jpg", "autumn.jpg"} <= {path.name for path in user.matches()}
    user.press("Ctrl+F")
    user.type("holi")
    user.settle()
    user.press("Down", "Return")
    assert user.query.scope == scope and list(chips(user)) == ["Lisbon", "Jun – Aug 2019"]


def test_a_chip_can_be_turned_into_its_opposite_and_typing_goes_on(user):
    box = user.window.query_bar.words
    user.search_for("Lisbon")
    choose(user, "Lisbon", "Leave These Out")
    assert list(chips(user)) == ["not Lisbon"] and len(names(user)) == 3
    user.type("2012")
    QTest.keyClick(box, Qt.Key.Key_Return)
    user.type("Seattle")  # Before the first has been read.
    user.settle()
    assert box.text() == "Seattle" and box.hasFocus() and len(names(user)) == 2
    user.press("Return", "Return")
    assert names(user) == ["IMG_1234.jpg"] and user.results.hasFocus()


def test_a_folder_is_offered_beside_an_everyday_word(launch, folder):
    photo(folder / "Wedding" / "cake.jpg", seed=8)
    user = launch(folder)
    user.search_for("wedding")
    assert user.query.text == "wedding" and len(names(user)) == 6
    user.push("In the folder “wedding” (1)")
    assert names(user) == ["cake.jpg"] and list(chips(user)) == ["wedding"]


def test_tagged_photos_seed_a_search(user):
    user.search_for("Anna")
    choose(user, "Anna", "More Like")
    assert [(m.sample.path.name, m.answer) for m in user.query.marks.values()] == [
        ("plain.jpg", Answer.YES)
    ]
    assert len(names(user)) == 5 and user.questions.isVisible()


def test_the_viewer_names_the_source_of_a_date_and_keeps_a_caption_as_text(user, folder):
    user.click(user.results, folder / "autumn.jpg")
    user.press("Space")
    user.press("I")
    details = user.dialog().details

    def said(fact):
        return f"{fact.text.text()} / {fact.note.text()}".lower()

    assert said(details.when) == "1 september 2012, 00:30 / from the camera"
    assert "lisbon, portugal" in said(details.place) and details.words.text.text() == CAPTION
    assert details.words.text.textFormat() == Qt.TextFormat.PlainText
    user.press("Right", "Right", "Right")
    assert said(details.when) == "1 march 1965 / from the .xmp file beside it"


def test_the_viewer_marks_what_is_inferred(launch, folder):
    between = photo(folder / "between.jpg", "2019:07:14 10:20:00", seed=6)
    scan = photo(folder / "Wedding 1987" / "scan.jpg", seed=7)
    user = launch(folder, features="classic")
    for typed, path, fact in (("Lisbon", between, "place"), ("1987", scan, "when")):
        user.search_for(typed)
        user.click(user.results, path)
        user.press("Space")
        assert "guessed" in getattr(user.dialog().details, fact).note.text().lower()
        user.press("Esc")
        user.activate(user.window)


def test_a_few_photos_from_many_years_share_a_row(launch, tmp_path):
    for n in range(4):
        photo(tmp_path / f"{n}.jpg", f"{2010 + n}:05:01 10:00:00", seed=n)
    page = launch(tmp_path, features="classic").results.page
    assert page.starts.tolist() == [0, 2, 4] and len(page.headings) == 4  # Two rows fill the view.


def test_headings_the_years_and_the_photos_around_one(launch, tmp_path):
    for n in range(72):
        photo(
            tmp_path / f"{n:02}.jpg",
            f"{2010 + n // 12}:05:0{1 + n // 6 % 2} 10:{n % 60}:00",
            seed=n,
        )
    user = launch(tmp_path, features="classic")
    grid, scrubber = user.results, user.window.page.results.scrubber
    assert grid.tiles.timeline.title(0) == "Saturday 2 May 2015"
    assert grid.page.rect(6).left() == grid.page.rect(0).left()
    QTest.mouseClick(scrubber, Qt.MouseButton.LeftButton, pos=QPoint(9, scrubber.height_of(2013)))
    assert (
        grid.tiles.path(grid.page.at(QPoint(40, grid.verticalScrollBar().value() + 60))).name
        == "47.jpg"
    )
    user.search_like(tmp_path / "20.jpg")
    assert not scrubber.isVisible()
    user.click(grid, tmp_path / "20.jpg")
    user.press("A")
    here = grid.selection.current
    assert names(user)[here - 1 : here + 2] == ["21.jpg", "20.jpg", "19.jpg"]
    assert grid.viewport().rect().contains(grid.tile_rect(here))
    user.press("Ctrl+Z")
    assert user.query.examples


def test_words_wait_for_consent_to_download_their_model(user, monkeypatch):
    monkeypatch.setattr(type(FEATURES["words"]), "is_ready", lambda each: each.name != "words")
    monkeypatch.setattr(user.workspace.library, "use_words", (used := []).append)
    user.search_for("green stripes")
    assert user.query.is_empty and not used
    user.push("Download", user.dialog())
    assert (user.query.text, used) == ("green stripes", [True])
