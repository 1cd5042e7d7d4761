"""The face models, and what they find."""

import shutil

import numpy as np
import pytest
from PIL import Image

from goed_desktop import Library
from goed_desktop.base import locations
from goed_desktop.base.errors import ModelUnavailable
from goed_desktop.library.faces.portraits import portrait
from goed_desktop.media import original
from goed_desktop.media.decode import decode
from goed_desktop.vision.faces import networks
from tests.faces import ANNA, BEN, face_file, photo_of
from tests.writing import written


def test_a_close_up_and_a_face_of_40_pixels_are_one_person(shared, face_models, tmp_path):
    face = Image.open(face_file(shared, ANNA, 1))
    face.resize((2000, 2000 * face.height // face.width)).save(tmp_path / "close.jpg")
    photo = Image.open(shared / "camera" / "Nikon D90.jpg")
    photo.save(tmp_path / "nobody.jpg")
    photo.paste(face.resize((50, 50 * face.height // face.width), Image.LANCZOS), (3000, 700))
    photo.save(tmp_path / "far.jpg", quality=92)
    faces = Library(tmp_path).people().faces
    boxes = {faces[row].path.name: faces[row].box for row in range(len(faces))}
    assert len(faces) == 2 and faces.vectors[0] @ faces.vectors[1] > 0.75
    assert np.abs(np.multiply(boxes["far.jpg"], photo.size * 2) - (3005, 695, 3045, 745)).max() < 12


def test_odd_sizes_have_no_faces(face_models, tmp_path):
    for size in ((1, 1), (1, 3000), (3000, 2), (33, 31)):
        Image.effect_noise(size, 60).save(tmp_path / f"{size}.png")
    people = Library(tmp_path).people()
    assert len(people.faces.photos) == 4 and not people.groups(least=1)


def test_a_videos_moments_have_faces(shared, face_models, tmp_path):
    import av

    with av.open(tmp_path / "party.mp4", "w") as file:
        stream = file.add_stream("mpeg4", rate=2, width=480, height=360, bit_rate=10**6)
        for photo in [Image.new("RGB", (480, 360), "orange")] * 8 + [photo_of(shared, 1, BEN)] * 8:
            file.mux(stream.encode(av.VideoFrame.from_image(photo)))
        file.mux(stream.encode())
    photo_of(shared, 2, BEN).save(tmp_path / "ben.jpg")
    people = Library(tmp_path).people()
    [group] = people.groups(least=1)
    times = {f.path.name: f for f in map(people.faces.__getitem__, people.rows_of(group))}
    assert group.photos == 2 and times["party.mp4"].time >= 4
    assert portrait(times["party.mp4"], 64).size == (64, 64)


def test_text_and_faces_share_one_decoding(shared, face_models, tmp_path, monkeypatch):
    photo = photo_of(shared, 1, ANNA, size=(800, 600))
    photo.paste(written("Bakery").resize((400, 300)), (380, 280))
    photo.save(tmp_path / "both.png")
    decoded = []
    monkeypatch.setattr(original, "decode", lambda *a, **k: decoded.append(a) or decode(*a, **k))
    (library := Library(tmp_path, "text,faces")).index()
    assert library.inventory().photos.finder.mentioning("bakery").all()
    assert len(library.people().faces) == len(decoded) == 1


def test_a_chosen_folder_is_checked_by_hashes_under_any_names(shared, tmp_path, monkeypatch):
    monkeypatch.setattr(locations, "models_folder", lambda: tmp_path / "models")
    monkeypatch.delenv(networks.FOLDER_VARIABLE, raising=False)
    chosen, [detector], [describer] = tmp_path / "chosen", *(m.sources for m in networks.MODELS)
    with pytest.raises(ModelUnavailable, match="cannot read"):
        networks.prepare(folder=chosen)
    chosen.mkdir()
    shutil.copy(shared / "face-models" / detector.name, chosen / "download (1).onnx")
    with pytest.raises(ModelUnavailable, match=f"does not hold the model {describer.name}"):
        networks.prepare(folder=chosen)
    (chosen / describer.name).write_bytes(bytes(describer.size))
    with pytest.raises(ModelUnavailable, match="damaged"):
        networks.prepare(folder=chosen)
    assert networks.needs_download()
    shutil.copyfile(shared / "face-models" / describer.name, chosen / describer.name)
    networks.prepare(folder=chosen)
    assert not networks.needs_download()


def test_a_found_face_counts_against_a_photo_when_people_are_avoided(shared, face_models, tmp_path):
    for number, file in enumerate(sorted((shared / "corel80" / "sc_sunset").iterdir())[:6]):
        photo = Image.open(file).resize((900, 600))
        if number == 2:
            photo.paste(Image.open(face_file(shared, ANNA, 1)).resize((56, 50)), (800, 500))
        photo.save(tmp_path / f"{number}.jpg")

    def score(library, avoid):
        results = library.search(text="sunset", avoid=avoid).results()
        return next(each.score for each in results if each.path.name == "2.jpg")

    library = Library(tmp_path, "words")
    before = [score(library, avoid) for avoid in ("cars or any people", "police")]
    library.people()
    assert (
        score(library, "cars or any people") < before[0] and score(library, "police") == before[1]
    )
