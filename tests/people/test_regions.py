"""Names that other programs wrote, and writing ours."""

import exiv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from goed_desktop import Library, UserError
from goed_desktop.actions.names import write_names
from goed_desktop.actions.undo import undo
from goed_desktop.media.metadata.regions import Layout, box_of, named_in_xmp
from goed_desktop.organise.people import edits
from goed_desktop.storage.people import Editor
from tests.faces import ANNA, BEN, LEFT, RIGHT, is_at, microsoft, mwg, photo_of

T = Image.Transpose
STORING = {2: T.FLIP_LEFT_RIGHT, 3: T.ROTATE_180, 4: T.FLIP_TOP_BOTTOM, 5: T.TRANSPOSE}
STORING |= {6: T.ROTATE_90, 7: T.TRANSVERSE, 8: T.ROTATE_270}


def stored(image, orientation):
    return image.transpose(STORING[orientation]) if orientation > 1 else image


def stored_box(box, orientation):
    """By turning a picture of the box, so that it does not rest on the code under test."""
    mask = Image.new("L", (100, 100))
    mask.paste(255, tuple(round(100 * side) for side in box))
    return tuple(side / 100 for side in stored(mask, orientation).getbbox())


def save(photo, path, orientation, **more):
    (exif := Image.Exif())[274] = orientation
    stored(photo, orientation).save(path, exif=exif, **more)
    assert ImageOps.exif_transpose(Image.open(path)).size == photo.size


def names(folder):
    """By file, from left to right. A name that is not confirmed has a question mark."""
    people = Library(folder).people()
    photos = people.faces.photos
    return {
        photos.path(row).name: [
            person and f"{person.name}{'' if is_confirmed else '?'}"
            for _, person, is_confirmed in sorted(people.in_file(hash), key=lambda s: s.face.box)
        ]
        for row, hash in enumerate(photos.hash)
    }


@pytest.mark.parametrize("orientation", range(1, 9))
def test_boxes_turn_as_pictures_do(orientation):
    layout, turned = Layout(orientation, (4, 3)), stored_box(LEFT, orientation)
    assert np.allclose([layout.stored(LEFT), layout.upright(turned)], [turned, LEFT])


@pytest.mark.parametrize(
    "fields",
    [
        {"Rectangle": "0.1,0.2,0.2,0.4"},
        {"Rectangle": "0,1, 0,2, 0,2, 0,4"},
        {"x": "200", "y": "200", "w": "200", "h": "200", "unit": "pixel"},
    ],
)
def test_other_spellings_of_a_box(fields):
    assert np.allclose(box_of(fields, (1000, 500)), (0.1, 0.2, 0.3, 0.6))


@pytest.mark.parametrize(
    "text", ["", "nan, 0, 1, 1", "0, 0, 0, 0", "2, 2, 1, 1", "a, b, c, d", "1"]
)
def test_a_box_that_is_none_is_left_out(text):
    assert box_of({"Rectangle": text}, (10, 10)) is None


def test_each_programs_regions_under_each_orientation(shared, face_models, tmp_path):
    ini = "[Contacts2]\nab=Anna;;\ncd=Ben;;\n"
    for turn in range(1, 9):
        photo, path = photo_of(shared, turn, ANNA, BEN), tmp_path / f"{turn}.jpg"
        boxes = {"Anna": stored_box(LEFT, turn), "Ben": stored_box(RIGHT, turn)}
        writer = (mwg, microsoft)[turn % 2]
        save(photo, path, turn, **({"xmp": writer(**boxes)} if turn in (2, 5, 8) else {}))
        if turn in (1, 4, 7):
            path.with_suffix((".xmp", ".jpg.xmp")[turn % 2]).write_bytes(writer(**boxes))
        elif turn in (3, 6):
            one, two = ("".join(f"{int(s * 65535):04x}" for s in b) for b in boxes.values())
            ini += f"[{path.name}]\nfaces=rect64({one.lstrip('0')}),ab;rect64({two}),cd\n"
    (tmp_path / ".picasa.ini").write_text(ini)
    save(photo_of(shared, 9, ANNA, BEN), tmp_path / "9.jpg", 6, xmp=mwg(Anna=LEFT, Ben=RIGHT))
    assert names(tmp_path) == {f"{number}.jpg": ["Anna", "Ben"] for number in range(1, 10)}


def test_written_names_teach_and_the_user_overrules_them(family, store):
    (family / "1.jpg.xmp").write_bytes(mwg(Anna=LEFT, Rex=RIGHT))
    (family / "5.jpg.xmp").write_bytes(mwg(Bob=LEFT))
    (family / "6.jpg.xmp").write_bytes(mwg(Anna=LEFT))
    assert names(family)["1.jpg"] == ["Anna", "Rex"]
    (family / "5.jpg.xmp").write_bytes(mwg(Benedict=LEFT))
    editor = Editor(store, people := Library(family).people())
    [(cara, anna, _)] = people.in_file(people.faces.photos.hash[5])
    group = people.group_of(anna)
    editor.apply(edits.take_out(people, group, [cara]), edits.name(people, group, "Anna Lee"))
    (family / "2.jpg.xmp").write_bytes(microsoft(anna=LEFT))
    now = names(family)
    assert [now[f"{number}.jpg"] for number in (2, 3, 5, 6)] == [
        ["Anna Lee"],
        ["Anna Lee?", "Benedict?"],
        ["Benedict"],
        [None],
    ]


def test_confirmed_names_are_written_as_regions_and_undone(shared, family, store, do):
    save(photo_of(shared, 3, ANNA, BEN), family / "3.jpg", 6)
    before = mwg(Wrong=LEFT, Rex=(0.5, 0, 0.7, 0.2))
    (sidecar := family / "1.jpg.xmp").write_bytes(before)
    people = Library(family).people()
    faces = {(f.path.name, f.box[0] > 0.4): f for f in map(people.faces.__getitem__, range(9))}
    anna = [faces[name, False] for name in ("1.jpg", "3.jpg")]
    people = Editor(store, people).apply(edits.name_faces(people, anna, name := 'Zoë <"A&B">'))
    with pytest.raises(UserError, match="confirmed"):
        do(write_names, people, [family / "2.jpg"])
    result = do(write_names, people, family.glob("*.jpg"))

    assert sorted(path.name for path in family.glob("*.xmp")) == ["1.jpg.xmp", "3.jpg.xmp"]
    assert [each.name for each in named_in_xmp(sidecar.read_bytes(), (1, 1))] == ["Rex", name]
    (image := exiv2.ImageFactory.open(str(family / "3.jpg.xmp"))).readMetadata()
    said = {each.key().rpartition(":")[2]: each.toString() for each in image.xmpData()}
    x, y, w, h = (float(said[key]) for key in "xywh")
    assert is_at((x - w / 2, y - h / 2, x + w / 2, y + h / 2), stored_box(LEFT, 6))
    assert said["Name"] == said["Xmp.dc.subject"] == name
    assert not do(write_names, people, family.glob("*.jpg")).done
    do(undo, result.action)
    assert [path.read_bytes() for path in family.glob("*.xmp")] == [before]
