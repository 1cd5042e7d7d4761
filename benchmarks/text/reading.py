"""Reading text, beside RapidOCR at its defaults on every photo: the same models, in one run.

Each runs on one thread, and is timed in CPU seconds, decoding included. A word counts as found if
a search for it finds the photo. On real signs nobody wrote the words down, so they are those that
RapidOCR reads with a confidence of 0.9 or more, misspelt or not. An unlabelled photo in which it
reads such words holds text after all, and counts among the signs.
"""

import os
import re
from collections import Counter, defaultdict

import numpy as np

from benchmarks.harness import (
    COUNT,
    NUMBER,
    TUNING_FLAG,
    fail_unless,
    sized,
)
from benchmarks.meters import cpu_timed
from benchmarks.text import cases
from goed_desktop.base.opencv import opencv
from goed_desktop.library.features import FEATURES
from goed_desktop.library.written.phrase import Phrase, searchable
from goed_desktop.media.decode import decode
from goed_desktop.media.preview import PREVIEW_SIDE
from goed_desktop.vision.ocr.networks import Networks, photo_odds
from goed_desktop.vision.ocr.reader import read

WITH_TEXT = {"receipt": 16, "screenshot": 16, "page": 8, "label": 16, "sign": 150}
WITHOUT = {"scene": 300, "plain": 20}
MIX = "receipt", "screenshot", "sign"
"""One photo in ten is one of these, in equal shares."""

SPEED_TARGET, WORDS_TARGET = 3, 0.95

OPTIONS = TUNING_FLAG
PRINTS = (rf"receipt( +{COUNT})+\n", rf"{NUMBER} × the speed, {NUMBER}% of its words")


def photos(half, data, folder):
    real = dict(zip(("sign", "scene"), cases.scenes(half, data), strict=True))
    for kind, count in (WITH_TEXT | WITHOUT).items():
        count = sized(count, 1)
        yield from real.get(kind, [])[:count] or cases.rendered(kind, count, half, data, folder)


def rapidocr():
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    opencv()  # Limits it to one thread.
    one_thread = {"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"}
    engine = RapidOCR(params=one_thread)

    def lines(path):
        result = engine(path)
        return (
            list(zip(result.txts, result.scores, strict=True))
            if hasattr(result, "txts") and result.txts
            else []
        )

    return lines


def measure(photo, peer, networks):
    theirs, their_time = cpu_timed(peer, photo.path)
    ours, our_time = cpu_timed(read, photo.path, networks)
    sure = [word for text, score in theirs if score >= 0.9 for word in re.findall(r"\w{3,}", text)]
    texts = searchable(text for text, _ in theirs), searchable(line.text for line in ours)
    tally = Counter(photos=1, their_time=their_time, our_time=our_time)
    for word in set(photo.words or sure):
        by_them, by_us = map(Phrase(word).is_in, texts)
        tally.update(words=1, theirs=int(by_them), ours=int(by_us), both=int(by_them and by_us))
    return tally


def mixed(tallies, without, field):
    """The mean for a photo of the mix."""
    means = [tallies[kind][field] / tallies[kind]["photos"] for kind in (without, *MIX)]
    return 0.9 * means[0] + 0.1 * np.mean(means[1:])


def report_order(every, found):
    FEATURES["visual"].prepare()
    odds = photo_odds(
        FEATURES["visual"].extract([decode(p.path, PREVIEW_SIDE).image for p in every])
    )
    kinds = np.array([photo.kind for photo in every])
    without = odds[np.isin(kinds, list(WITHOUT)) & ~found]
    print("\nOf the photos without text, the share that is read before the median one with:")
    for kind in WITH_TEXT:
        print(f"  {kind:11}{np.mean(without > np.median(odds[(kinds == kind) & found])):.1%}")


def main(options):
    every = list(photos("tuning" if options.tuning else "reporting", options.data, options.keep))
    peer, networks = rapidocr(), Networks()
    measure(every[0], peer, networks)  # Loads the models.
    tallies, found = defaultdict(Counter), []
    for photo in every:
        tally = measure(photo, peer, networks)
        has_text = photo.kind in WITHOUT and sized(tally["words"], False)
        tallies["sign" if has_text else photo.kind].update(tally)
        found.append(tally["ours"] > 0)

    print("kind        photos  RapidOCR ms  ours ms   words  RapidOCR   ours   both")
    for kind, t in tallies.items():
        times = [1000 * t[field] / t["photos"] for field in ("their_time", "our_time")]
        print(
            f"{kind:11}{t['photos']:7}{times[0]:13.0f}{times[1]:9.0f}"
            f"{t['words']:8}{t['theirs']:10}{t['ours']:7}{t['both']:7}"
        )
    met = True
    for without, title in ("scene", "small scenes"), ("plain", "camera originals"):
        speed = mixed(tallies, without, "their_time") / mixed(tallies, without, "our_time")
        words = mixed(tallies, without, "both") / mixed(tallies, without, "theirs")
        print(f"One in ten, among {title}: {speed:.2f} × the speed, {words:.1%} of its words")
        met &= speed >= SPEED_TARGET and words >= WORDS_TARGET
    report_order(every, np.array(found))
    fail_unless(met)
