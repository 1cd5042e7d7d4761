"""A few of the reference photos, in the same layout, for tiny runs."""

import csv
import shutil
from collections import defaultdict

from PIL import Image

LABELS, A_LABEL = ("bathtub", "bed", "car", "flower", "signboard", "sofa"), 4
COREL = "bld_lighthse obj_bus obj_cards pet_cat pet_dog pl_flower sc_sunset wl_fox wl_horse"
A_FOLDER = 4
CAMERA, CAMERA_SIDE = ("Apple iPhone 5.jpg", "Nikon D90.jpg"), 640


def make(source, folder):
    """Fill `folder`, unless it is there."""
    if folder.exists():
        return folder
    topics = labels_of(source)
    rows = [(path, label) for label in LABELS for path in topics[label][:A_LABEL]]
    corel = (sorted((source / "corel80" / name).iterdir())[:A_FOLDER] for name in COREL.split())
    for path in (*(path for path, _ in rows), *(path for some in corel for path in some)):
        (copy := folder / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    lines = (f"photos/{path.name},{label}\n" for path, label in rows)
    (folder / "scenes" / "labels.csv").write_text("file,label\n" + "".join(lines))
    (folder / "camera").mkdir()
    for name in CAMERA:
        with Image.open(source / "camera" / name) as photo:
            photo.thumbnail((CAMERA_SIDE, CAMERA_SIDE))
            photo.save(folder / "camera" / name, exif=photo.getexif())
    return folder


def labels_of(data):
    """The photos of `scenes` that carry each label, without indexing them."""
    topics = defaultdict(list)
    with (data / "scenes" / "labels.csv").open() as file:
        for row in csv.DictReader(file):
            topics[row["label"]].append(data / "scenes" / row["file"])
    return dict(topics)
