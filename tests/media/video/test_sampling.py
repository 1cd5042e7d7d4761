from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from goed_desktop.media.preview import Storyboard
from goed_desktop.media.video import sampling
from goed_desktop.media.video.sampling import sample
from goed_desktop.media.video.video import Video
from tests.video.clips import RATE, SIZE, shots, write


def steps(path, storyboard=None, previews=()):
    with Video(path) as video:
        return list(sample(video, storyboard or Storyboard(), previews))


def storyboard_of(path):
    return steps(path)[-1][0]


@pytest.mark.parametrize("keys", [1, 9, 10, 14, 18, 27, 29, 45, 250])
def test_each_shot_gets_one_moment_wherever_the_key_frames_fall(tmp_path, keys):
    lengths = [3.1, 3, 7, 3, 3, 4.3, 3]
    times = storyboard_of(write(tmp_path / "a.mp4", shots(*lengths), keys=keys)).times
    assert list(np.searchsorted(np.cumsum(lengths) - 0.01, times)) == list(range(len(lengths)))


def test_a_slide_that_is_one_long_frame_is_not_missed(tmp_path):
    frames = [av.VideoFrame.from_image(image) for image in shots(*[0.1] * 4)]
    for frame, seconds in zip(frames, (0, 1, 6, 12), strict=True):
        frame.pts, frame.time_base = seconds * RATE, Fraction(1, RATE)
    path = write(tmp_path / "a.mp4", frames, keys=250, max_b_frames=0)
    assert storyboard_of(path).times == (0, 1, 6, 12)


def test_a_long_take_gets_more_only_if_it_moves(tmp_path):
    assert len(storyboard_of(write(tmp_path / "still.mp4", shots(30))).times) == 1
    assert 3 <= len(storyboard_of(write(tmp_path / "pan.mp4", shots(30, pan=1))).times) <= 10


def test_something_small_that_enters_a_still_view_is_seen(tmp_path):
    frames = list(shots(40))
    for frame in frames[350:380]:
        frame.paste("white", (10, 10, 40, 40))
    assert 35 <= storyboard_of(write(tmp_path / "a.mp4", frames)).times[1] < 38


def test_a_view_that_returns_is_kept_once(tmp_path):
    storyboard = storyboard_of(write(tmp_path / "a.mp4", shots(4, 4, 4, 4, seeds=[0, 1, 0, 2])))
    assert len(storyboard.times) == 3
    assert [storyboard.moment_at(time) for time in (0, 3, 7, 11, 15)] == [0, 0, 1, 0, 2]


def test_black_is_a_moment_only_if_there_is_nothing_else(tmp_path):
    black = [Image.new("RGB", SIZE)] * 30
    assert storyboard_of(write(tmp_path / "a.mp4", [*black, *shots(3), *black])).times == (4,)
    assert storyboard_of(write(tmp_path / "b.mp4", black)).times == (0,)


def test_the_cap_leaves_moments_for_the_end(tmp_path, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_MOMENTS", 10)
    times = storyboard_of(write(tmp_path / "a.mp4", shots(*[2] * 30))).times
    assert 8 <= len(times) <= 10 and times[-1] > 50


@pytest.mark.parametrize(("name", "keys"), [("a.mp4", 10), ("a.mkv", 70), ("a.mts", 35)])
def test_resuming_anywhere_changes_nothing(tmp_path, name, keys):
    path = write(tmp_path / name, shots(3, 8, 3, 3, seeds=[0, 1, 0, 2], pan=1), keys=keys)
    whole = steps(path)
    assert len(whole) > 2
    for done, (storyboard, _) in enumerate(whole[:-1], 1):
        previews = [still[1] for _, still in whole[:done] if still and still[0] in storyboard.times]
        assert steps(path, storyboard, previews) == whole[done:]
