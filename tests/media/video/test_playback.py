import time

import numpy as np
import pytest

from goed_desktop.media.video.container import Container
from goed_desktop.media.video.playback import play
from goed_desktop.media.video.sound import RATE, Sound
from goed_desktop.media.video.video import Video
from tests.pictures import scenery
from tests.video.clips import SIZE, difference, shots, silence, write


def pitch(samples):
    return np.abs(np.fft.rfft(samples[:, 0])).argmax() * RATE / len(samples)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.mts"])
def test_sound_is_that_of_its_time_and_has_no_clicks(tmp_path, name):
    path = write(tmp_path / name, shots(2), tone=440)
    for start, hertz in ((0.2, 440), (1.3, 880)):
        with Container(path) as container:
            track = Sound(container, start)
            track.fill(start)
            jitter = np.random.default_rng(0).uniform(-0.02, 0.02, 10)
            taken = np.vstack([track.take(2400, start + n / 20 + jitter[n]) for n in range(10)])
        assert pitch(taken) == pytest.approx(hertz, abs=3)
        wave = taken[2400:, 0].astype(float)
        assert np.abs(np.diff(wave)).max() < 0.15 * wave.max()


def test_playing_shows_each_picture_no_sooner_than_its_time_and_feeds_the_device(
    tmp_path, monkeypatch
):
    silence(monkeypatch)
    heard, take = [], Sound.take
    monkeypatch.setattr(Sound, "take", lambda *args: heard.append(take(*args)) or heard[-1])
    path, began = write(tmp_path / "a.mp4", shots(1, 1), tone=440), time.monotonic()
    pictures = {}
    for at, image in play(path, 1.2, lambda: 48, lambda: False):
        assert time.monotonic() - began >= at - 1.2
        if image is not None:
            pictures[at] = image
    # A busy computer drops pictures, but never the first, nor all that follow it.
    assert min(pictures) == pytest.approx(1.2) and len(pictures) > 1
    assert max(difference(image, scenery(1, SIZE)) for image in pictures.values()) < 6
    assert time.monotonic() - began >= 0.75
    assert pitch(np.vstack(heard)) == pytest.approx(880, abs=20)


def test_decoding_that_falls_behind_goes_on_from_a_key_frame(tmp_path):
    with Video(write(tmp_path / "a.mp4", shots(6), keys=20)) as video:
        assert next(video.frames(0, lambda: 4.5)).time == 4
