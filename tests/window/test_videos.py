import shutil

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from goed_desktop.views.grid import frame_scrubber
from tests.pictures import save, scenery
from tests.video.clips import SIZE, difference, shots, silence, write
from tests.window.compare_driver import Comparer
from tests.window.test_sorting import begin


@pytest.fixture
def user(launch, tmp_path, monkeypatch):
    silence(monkeypatch)
    write(tmp_path / "all" / "a.mp4", shots(4, 4, 4, 4, seeds=[0, 1, 2, 1]), tone=440)
    scenery(1, SIZE).save(tmp_path / "all" / "1.png")
    for seed in range(3):
        save(tmp_path / "all" / f"boat{seed}.jpg", seed=seed)
    return launch(tmp_path / "all")


def shows(widget, rect, seed):
    image = Image.fromqimage(widget.grab(rect).toImage()).convert("RGB").resize(SIZE)
    return min(range(3), key=lambda each: difference(image, scenery(each, SIZE))) == seed


def test_a_tile_shows_the_best_moment_and_a_yes_points_at_the_one_scrubbed_to(
    user, tmp_path, monkeypatch
):
    monkeypatch.setattr(frame_scrubber, "_DWELL", 0)
    assert user.window.status.text.text() == "4 photos and 1 video indexed"
    user.search_like(tmp_path / "all" / "1.png")
    grid = user.questions
    rect = grid.tile_rect(tile := user.paths(grid).index(tmp_path / "all" / "a.mp4"))
    user.wait_until(lambda: shows(grid.viewport(), rect, 1))
    for share in (0.3, 0.58):
        point = rect.topLeft() + QPoint(round(rect.width() * share), 30)
        QTest.mouseMove(grid.viewport(), point)
    user.wait_until(lambda: shows(grid.viewport(), rect, 2))
    QTest.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=point)
    assert 8 <= user.query.marks[grid.tiles.hash(tile)].sample.time < 12


def test_the_viewer_plays_from_the_moment_and_shows_where_else_it_matches(user, tmp_path):
    user.search_like(tmp_path / "all" / "1.png")
    user.click(user.results, tmp_path / "all" / "a.mp4", "yes")
    user.click(user.results, tmp_path / "all" / "a.mp4")
    user.results.view_wanted.emit()
    viewer, player = user.dialog(), user.workspace.pictures.player
    user.wait_until(lambda: player.time > 4.2)
    user.press("K")
    assert player.time < 8 and not player.is_playing
    assert shows(viewer.canvas, viewer.canvas.rect(), 1)
    timeline = viewer.controls.timeline
    assert [(round(start), round(end)) for start, end in timeline.matches] == [(4, 8), (12, 16)]
    middle = QPoint(round(timeline.x_of(10)), 10)
    QTest.mouseClick(timeline, Qt.MouseButton.LeftButton, pos=middle)
    user.wait_until(lambda: shows(viewer.canvas, viewer.canvas.rect(), 2))
    user.press("Y")
    assert [round(mark.sample.time) for mark in user.query.marks.values()] == [10]


def test_typing_videos_lists_only_those(user):
    user.search_for("videos")
    assert [path.name for path in user.paths(user.results)] == ["a.mp4"]
    assert user.query.scope.only == "videos" and not user.query.text


def test_a_video_that_has_gone_shows_its_preview_and_does_not_play(user, tmp_path):
    user.click(user.results, tmp_path / "all" / "a.mp4")
    shutil.move(tmp_path / "all", tmp_path / "elsewhere")
    user.press("Space")
    viewer = user.dialog()
    assert viewer.controls.isHidden() and "offline" in viewer.bar.problem.text()


def test_sorting_into_albums_asks_about_a_moment_and_the_yes_points_at_it(user, tmp_path):
    panel = begin(user, "A", "B", examples=[tmp_path / "all" / n for n in ("1.png", "boat0.jpg")])
    for _ in range(5):
        if panel.photo.tiles.path(0).name == "a.mp4":
            break
        user.press("0")
    shown = panel.photo.sample(0)
    user.press("1", "Return")
    assert shown.time is not None
    assert user.workspace.albums.all[0].query.marks[shown.hash].sample.time == shown.time


def test_compare_ranks_videos_in_every_column(user, tmp_path):
    user.search_like(tmp_path / "all" / "1.png")
    columns = Comparer(user).model.by_hand.ranked.values()
    assert len(columns) > 1
    for column in columns:
        row = column.tiles.photos.row_of(tmp_path / "all" / "a.mp4")
        assert 4 <= column.tiles.time_of(row) < 8


def test_an_open_question_keeps_its_frame_when_another_is_answered(launch, tmp_path):
    video = write(tmp_path / "all" / "a.mp4", shots(4, 4, seeds=[0, 2]))
    for seed in (0, 2):
        scenery(seed, SIZE).save(tmp_path / "all" / f"{seed}.png")
    scenery(0, SIZE).rotate(9).save(example := tmp_path / "example.png")
    user = launch(tmp_path / "all", features="moments")
    user.workspace.search.search_like([example])
    user.settle()

    def time_on(grid):
        return grid.tiles.sample(user.paths(grid).index(video)).time

    asked = time_on(user.questions)
    user.click(user.questions, video.with_name("2.png" if asked < 4 else "0.png"), "yes")
    user.click(user.questions, video.with_name("0.png" if asked < 4 else "2.png"), "no")
    user.settle()
    assert time_on(user.results) != asked == time_on(user.questions)
