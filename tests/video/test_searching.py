import json
import os
import pickle
import shutil
from datetime import date

import pytest

from goed_desktop import Library, Scope, UserError
from goed_desktop.base.locations import cache_folder
from goed_desktop.base.progress import Cancelled
from goed_desktop.cli import main
from goed_desktop.indexing import videos
from goed_desktop.indexing.forgetting import forget
from goed_desktop.library.cache.stills import STILLS
from goed_desktop.library.cache.vectors import VectorCache
from goed_desktop.library.features import FEATURES
from goed_desktop.media.video.video import Video
from goed_desktop.retrieval.methods import METHODS
from goed_desktop.search.query.sample import Sample
from goed_desktop.storage.exchange import export_search, import_search
from tests.pictures import exif, save
from tests.video.clips import shots, write


@pytest.fixture
def folder(tmp_path):
    """Two videos of three shots, with the scenery 0 to 5, and eight photos."""
    write(tmp_path / "all" / "a.mp4", shots(3, 3, 3), keys=250)
    write(tmp_path / "all" / "b.mkv", shots(3, 3, 3, seeds=[3, 4, 5]))
    for seed in range(6, 14):
        save(tmp_path / "all" / f"{seed}.png", "fields", seed)
    return tmp_path / "all"


def still(folder, seed):
    """As a video holds it: simple features notice compression."""
    with Video(write(folder.parent / "still.mp4", shots(1, seeds=[seed]))) as video:
        video.render(video.first.pixels).save(path := folder.parent / f"{seed}.png")
    return path


@pytest.mark.parametrize("features", ["visual", "classic"])
def test_every_method_finds_the_clip_and_the_time_of_a_still(folder, features):
    library = Library(folder, features)
    for method in METHODS if features == "visual" else ["auto"]:
        search = library.search(still(folder, 4), method=method)
        [best] = search.results(1)
        assert (best.path.name, best.time // 3) == ("b.mkv", 1), method
        assert sorted(search.ask(99)) == sorted(folder.iterdir())


def test_a_match_is_still_a_pair(folder):
    results = Library(folder, "moments").search(still(folder, 2)).results()
    path, score = best = results[0]
    assert best == (path, score) and pickle.loads(pickle.dumps(best)).time == best.time >= 6
    assert {match.time for match in results if match.path.suffix == ".png"} == {None}


def test_the_command_line_counts_apart_gives_times_and_narrows(folder, capsys):
    def run(*arguments):
        assert not main([*map(str, arguments), str(folder), "--features", "moments", "--json"])
        return json.loads(capsys.readouterr().out)

    (folder / "cut.mp4").write_bytes((folder / "a.mp4").read_bytes()[:2000])
    report = run("index")
    assert (report["photos"], report["videos"], report["computed"]) == (8, 2, 10)
    assert [each["reason"] for each in report["skipped"]] == ["a video that is cut short"]
    assert run("index")["computed"] == 0
    videos = run("search", "--like", still(folder, 1), "--only", "videos")["results"]
    assert len(videos) == 2 and 3 <= videos[0]["time"] < 6
    photos = run("search", "--like", still(folder, 1), "--only", "photos")["results"]
    assert [set(each) for each in photos] == [{"path", "score"}] * 8
    with pytest.raises(UserError, match="photos"):
        Scope(only="films")


def test_a_yes_teaches_by_its_moment_here_and_in_another_library(folder, tmp_path):
    shutil.copy(still(folder, 1), folder)
    shutil.copy(still(folder, 2), folder)
    library = Library(folder, "visual")
    for second, name in ((4.5, "1.png"), (7.5, "2.png")):
        search = library.search(scope=Scope(only="photos"))
        search.mark(Sample.of(folder / "a.mp4", second))
        assert search.results(1)[0].path.name == name
    (file := tmp_path / "a.goedsearch").write_text(export_search("a", search.query, search.corpus))
    (folder / "a.mp4").unlink()
    shutil.rmtree(cache_folder() / STILLS)
    assert Library(folder, "visual").resume(import_search(file)[1]).results(1)[0].path.name == name


def test_a_mark_by_path_points_at_the_moment_that_was_shown(folder):
    search = Library(folder, "moments").search(still(folder, 5))
    [shown] = search.results(1)
    search.mark(shown.path)
    assert [mark.sample.time for mark in search.query.marks.values()] == [shown.time]


def test_a_yes_on_the_command_line_means_the_moment_that_was_offered(folder, capsys):
    like = ["--like", still(folder, 2), "--features", "moments", "--json"]
    assert not main(list(map(str, ["search", folder, *like, "--yes", folder / "a.mp4"])))
    best = json.loads(capsys.readouterr().out)["results"][0]
    assert best["path"] == str(folder / "a.mp4") and best["time"] >= 6
    search = Library(folder, "moments").search(still(folder, 2))
    search.mark(folder / "a.mp4")
    assert [mark.sample.time for mark in search.query.marks.values()] == [best["time"]]


def test_a_long_video_does_not_beat_a_short_one_with_the_same_shot(folder):
    write(folder / "0-long.mp4", shots(*[2] * 12, seeds=range(20, 32)))
    write(folder / "short.mp4", shots(2, seeds=[25]))
    results = Library(folder, "visual").search(still(folder, 25), method="nearest").results(2)
    assert [match.path.name for match in results] == ["short.mp4", "0-long.mp4"]


def test_indexing_that_is_stopped_inside_a_video_goes_on_from_there(tmp_path, monkeypatch):
    write(tmp_path / "all" / "a.mp4", shots(*[3] * 12))

    def stop_half_way(stage, done, total):
        if stage == videos.STAGE and done > total / 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        Library(tmp_path / "all", "moments").index(stop_half_way)
    starts, packets = [], Video.packets
    monkeypatch.setattr(Video, "packets", lambda *args: starts.append(args[2:]) or packets(*args))
    library = Library(tmp_path / "all", "moments")
    assert library.index().computed == 1 and starts[-1][0] >= 18
    for seed in range(12):
        assert library.search(still(tmp_path / "all", seed)).results(1)[0].time // 3 == seed


def test_another_feature_needs_no_decoding_and_forgetting_leaves_nothing(folder, monkeypatch):
    Library(folder, "moments").index()
    monkeypatch.setattr(Video, "__init__", None)
    corpus = Library(folder, "classic").search(folder / "6.png").corpus
    hashes = corpus.moments.hashes(corpus.photos)
    assert VectorCache(FEATURES["classic"]).has(hashes).sum() == 8 + 6
    del corpus
    forget(str(folder))
    assert not VectorCache(FEATURES["moments"]).has(hashes).any()
    assert not list(cache_folder().glob(f"{STILLS}/*"))


def test_a_live_photo_is_one_file_until_its_photo_goes(tmp_path):
    for name, seconds in (("live", 2), ("namesake", 6)):
        save(tmp_path / f"{name}.jpg")
        write(tmp_path / f"{name}.MP4", shots(seconds))

    def videos():
        library = Library(tmp_path, "moments")
        return sorted(m.path.stem for m in library.search(scope=Scope(only="videos")).results())

    assert videos() == ["namesake"]
    os.rename(tmp_path / "live.jpg", tmp_path / "other.jpg")
    assert videos() == ["live", "namesake"]
    os.rename(tmp_path / "other.jpg", tmp_path / "live.jpg")
    assert videos() == ["namesake"]


def test_dates_and_places_come_from_the_container_or_a_companion(tmp_path):
    tags = {"creation_time": "2019-07-15T03:00:00Z", "location": "+47.6062-122.3321/"}
    write(tmp_path / "phone.mp4", shots(1), tags=tags)
    write(tmp_path / "camera.avi", shots(2), "mpeg4")
    save(tmp_path / "camera.THM", format="JPEG", exif=exif("2004:05:06 07:08:09"))
    write(tmp_path / "takeout.mp4", shots(3))
    taken = {"title": "takeout.mp4", "photoTakenTime": {"timestamp": "1262347200"}}
    (tmp_path / "takeout.mp4.json").write_text(json.dumps(taken))
    library = Library(tmp_path, "moments")
    for name, day, place in (
        ("phone", date(2019, 7, 14), "Seattle"),
        ("camera", date(2004, 5, 6), None),
        ("takeout", date(2010, 1, 1), None),
    ):
        [found] = library.search(scope=Scope(since=day, until=day, place=place)).results()
        assert found.path.stem == name
