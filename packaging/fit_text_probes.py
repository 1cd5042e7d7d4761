"""Fits the two linear probes in resources/text-probes.json, on the tuning half alone.

`cells` tells from the detector's early layers whether a cell holds text. It learns from words
that are pasted on photos, most of them too small for the detector itself. `photos` tells from the
`visual` vector whether a photo does.
"""

import io
import json

import numpy as np
from PIL import Image
from scipy.ndimage import maximum_filter
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from benchmarks.harness import (
    COUNT,
    NUMBER,
    sized,
)
from benchmarks.text import cases
from benchmarks.text.pasting import backgrounds, paste_words, rng
from goed_desktop.library.features import FEATURES
from goed_desktop.media.decode import decode
from goed_desktop.media.preview import PREVIEW_SIDE
from goed_desktop.vision.ocr.networks import CELL, Networks

PRINTS = (
    rf"cells: {COUNT} weights, of length {NUMBER}",
    rf"photos: {COUNT} weights, of length {NUMBER}",
)


def cell_examples(data):
    networks = Networks()
    for image in backgrounds(data):
        mask = Image.new("L", image.size)
        for _ in range(rng.choice([0, 1, 3, 5])):
            paste_words(image, mask)
        image.save(saved := io.BytesIO(), "JPEG", quality=rng.randint(70, 98))
        features, cover = networks.features(Image.open(saved)), np.asarray(mask.reduce(CELL)) / 255
        yield features[cover > 0.15], True
        yield features[maximum_filter(cover, 3) == 0], False


def photo_examples(data, folder):
    signs, others = cases.scenes("tuning", data)
    kinds = {"receipt": 24, "screenshot": 24, "page": 16, "plain": 30}
    made = [
        p
        for kind, count in kinds.items()
        for p in cases.rendered(kind, sized(count, 1), "tuning", data, folder)
    ]
    FEATURES["visual"].prepare()
    for photo in (*signs, *others, *made):
        vector = FEATURES["visual"].extract([decode(photo.path, PREVIEW_SIDE).image])
        # A document holds many more words than a sign, so it counts for more.
        yield np.repeat(vector, 5 if photo.words else 1, 0), photo.kind not in ("scene", "plain")


def probe(examples, strength):
    """Logistic regression's weights, and last its bias."""
    blocks, answers = zip(*examples, strict=True)
    scaler = StandardScaler(copy=False)
    points = scaler.fit_transform(np.concatenate(blocks))
    model = LogisticRegression(C=strength, max_iter=200)
    model.fit(points, np.repeat(answers, [len(block) for block in blocks]))
    weights = model.coef_[0] / scaler.scale_
    return [float(f"{w:.5g}") for w in (*weights, model.intercept_[0] - weights @ scaler.mean_)]


def main(options):
    probes = {
        "cells": probe(cell_examples(options.data), 0.01),
        "photos": probe(photo_examples(options.data, options.keep), 0.003),
    }
    options.output("resources/text-probes.json").write_text(json.dumps(probes) + "\n")
    for name, weights in probes.items():
        print(f"{name}: {len(weights)} weights, of length {np.linalg.norm(weights):.3f}")
