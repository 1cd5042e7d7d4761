"""Labelled faces pasted into photos."""

import json
import os

import numpy as np
from PIL import Image

from benchmarks.harness import require, sized
from goed_desktop.base.errors import ModelUnavailable
from goed_desktop.vision.faces import networks
from goed_desktop.vision.faces.pictures import overlaps

PEOPLE = sized(75, 3)
SIZE, ACROSS, DOWN = (960, 720), 3, 2


def use_models(data):
    """Those among the reference photos, or else the hub's."""
    require((data / "faces").is_dir(), f"the reference faces in {data}")
    if (folder := data / "face-models").is_dir():
        os.environ.setdefault(networks.FOLDER_VARIABLE, str(folder))
    try:
        networks.prepare()
    except ModelUnavailable as error:
        require(False, f"the face models: {error}")


def halves(data):
    """Each person's files: of the half that was tuned on, and of the other."""
    people = [sorted(each.iterdir()) for each in sorted((data / "faces").iterdir())]
    return people[:75][:PEOPLE], people[75:][:PEOPLE]


def paste(photo, file, side, middle):
    """With its longer side so many pixels. Returns its box, from 0 to 1."""
    with Image.open(file) as face:
        size = np.rint(np.multiply(face.size, side / max(face.size))).astype(int)
        corner = np.subtract(middle, size // 2).astype(int)
        photo.paste(face.resize(tuple(size), Image.Resampling.LANCZOS), tuple(corner))
    return (np.r_[corner, corner + size] / (photo.size * 2)).tolist()


def make(data, people, strangers, folder):
    """Two to six faces of 48 to 240 pixels in each scene. Returns each file's people and boxes."""
    if (labels := folder / "labels.json").exists():
        return json.loads(labels.read_text())
    folder.mkdir(parents=True, exist_ok=True)
    chance, scenes = np.random.default_rng(0), sorted((data / "scenes" / "photos").iterdir())
    waiting = [(person, file) for person, files in enumerate(people) for file in files]
    waiting += [(-1 - each, chance.choice(files)) for each, files in enumerate(strangers)]
    waiting, truth = [waiting[each] for each in chance.permutation(len(waiting))], {}
    while waiting:
        chosen = list(dict(waiting[: chance.integers(2, 7)]).items())
        waiting = [each for each in waiting if each not in chosen]
        photo = Image.open(chance.choice(scenes)).convert("RGB").resize(SIZE)
        truth[name := f"{len(truth):04}.jpg"] = []
        for (person, file), cell in zip(chosen, chance.permutation(ACROSS * DOWN), strict=False):
            middle = np.add(divmod(cell, DOWN), 0.5) * SIZE / (ACROSS, DOWN)
            side = np.exp(chance.uniform(np.log(48), np.log(240)))
            truth[name].append(
                (person, paste(photo, file, side, middle + chance.uniform(-30, 30, 2)))
            )
        photo.save(folder / name, quality=88)
    labels.write_text(json.dumps(truth))
    return truth


def is_at(boxes, pasted):
    """Which of the boxes are this pasted face, and not something small within it."""
    boxes, pasted = np.reshape(boxes, (-1, 4)), np.array(pasted)
    is_large = boxes[:, 3] - boxes[:, 1] > (pasted[3] - pasted[1]) / 2
    return (overlaps(pasted, boxes)[0] > 0.5) & is_large


def who(faces, labels):
    """Each face's person, or less than 0 for a stranger or for someone in the scene itself."""
    truth = np.full(len(faces), -1)
    for row in range(len(faces.photos)):
        rows = np.flatnonzero(faces.file == row)
        for person, box in labels[faces.photos.path(row).name]:
            truth[rows[is_at(faces.records["box"][rows], box)][:1]] = person
    return truth
