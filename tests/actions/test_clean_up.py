import os
import shutil
import subprocess
import sys
from pathlib import Path

import pillow_heif
import pytest
from PIL import ImageFilter

from goed_desktop import Library, Scope, actions
from goed_desktop.actions.spares import trash_spares
from goed_desktop.actions.undo import undo
from goed_desktop.base.progress import silent
from goed_desktop.media.decode import decode
from goed_desktop.models.file_jobs import send_to_trash
from goed_desktop.organise.clean_up.marks import with_marks_passed
from goed_desktop.organise.clean_up.proposals import groups_of_copies, groups_of_shots, ranked_shots
from goed_desktop.organise.shots import near_identical, sharpness
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.query.sample import Sample
from tests.described import xmp
from tests.library.files import dng
from tests.pictures import NO_POOL
from tests.scenes import invoice, landscape, shot_at

PHOTO = landscape(0, size=(320, 240))
SMALL = PHOTO.resize((200, 150))


@pytest.fixture
def save(tmp_path):
    def save(name, image=PHOTO, **options):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        image.save(path, **{"quality": 90} | options)
        return path

    return save


@pytest.fixture
def copies(tmp_path):
    def copies(*folders):
        (library := Library(folders or tmp_path, "moments")).index()
        return groups_of_copies(library.inventory().photos)

    return copies


def names(members):
    return sorted(os.path.basename(member.path) for member in members)


def trash(do, *groups):
    paths = [group.photos.path(row) for group in groups for row in group.rows_going()]
    return do(trash_spares, paths, groups)


@pytest.mark.parametrize(
    ("best", "other", "reason"),
    [
        ({}, {"image": SMALL, "quality": 100}, "resolution"),
        ({"exif": shot_at(0)}, {}, "camera"),
        ({}, {"name": "IMG-20200517-WA0001.jpg"}, "messenger"),
        ({}, {"quality": 60}, "Made from"),
        ({"xmp": xmp(dc_subject=["boat"])}, {"comment": "Lavc60.3.100"}, "details"),
        ({}, {"name": "a copy.jpg"}, "name"),
        ({}, {"name": "Backup/a.jpg"}, "backup"),
    ],
)
def test_the_best_is_kept_and_the_reason_given(save, copies, best, other, reason):
    save("the original.jpg", **best)
    save(**{"name": "a.jpg"} | other)
    [group] = copies()
    assert names(group.kept) == ["the original.jpg"] == names(group.members[:1])
    assert reason in " ".join([group.reason, *group.flaws.values()])


@pytest.mark.parametrize(
    ("options", "companion", "what"),
    [
        ({"xmp": xmp(dc_subject=["boat", "Anna"])}, None, "keywords"),
        ({"xmp": xmp(xmp_Rating=5)}, None, "rating"),
        ({"exif": shot_at(0)}, None, "date"),
        ({}, ("small.jpg.pp3", b"edits"), "sidecar"),
        ({}, ("small.jpg.json", b"{}"), "JSON"),
        ({}, ("small.dng", dng((600, 400), landscape(1), 1)), "RAW"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_copy_that_has_more_is_never_proposed(save, copies, tmp_path, options, companion, what):
    save("large.jpg", xmp=xmp(dc_subject=["boat"]))
    save("small.jpg", SMALL, **options)
    save("spare.jpg", SMALL, quality=70, xmp=xmp(dc_subject=["Boat"]))
    if companion:
        (tmp_path / companion[0]).write_bytes(companion[1])
    [group] = copies()
    assert names(group.going) == ["spare.jpg"]
    assert what in group.objection(group.kept[1], group.kept[0])


def test_a_phones_heic_is_kept_rather_than_its_larger_conversion(save, copies, tmp_path):
    heic, exif = tmp_path / "a.heic", shot_at(0).tobytes()
    pillow_heif.from_pillow(PHOTO).save(heic, quality=60, exif=exif, enc_params=NO_POOL)
    jpeg = save("b.jpg", decode(heic, 320).image, quality=98, exif=exif)
    assert jpeg.stat().st_size > heic.stat().st_size
    [group] = copies()
    assert names(group.kept) == ["a.heic"]


def test_a_corrected_date_is_not_given_up(save, copies):
    save("a.jpg", exif=shot_at(0)), save("b.jpg", exif=shot_at(30))
    [group] = copies()
    assert not group.going


def test_the_same_sidecar_is_no_loss_but_an_embedded_clip_is(save, copies, tmp_path):
    for name in ("a.jpg", "b.jpg"):
        save(name).with_suffix(".pp3").write_text("edits")
    (tmp_path / "motion.jpg").write_bytes((tmp_path / "a.jpg").read_bytes() + b"....ftypmp42 clip")
    [group] = copies()
    assert names(group.kept) == ["a.jpg", "motion.jpg"]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_is_not_a_copy_and_what_it_leads_to_stays(save, copies, tmp_path, link):
    link(save("small.jpg", SMALL), tmp_path / "z link.jpg")
    assert copies() == []
    save("large.jpg")
    [group] = copies()
    assert names(group.kept) == names(group.members) == ["large.jpg", "small.jpg"]
    assert not group.toggled(group.members[1]).going


def test_a_copy_on_an_unplugged_drive_does_not_count(save, copies, tmp_path):
    save("drive/a.jpg")
    save("here/a.jpg", SMALL)
    folders = tmp_path / "drive", tmp_path / "here"
    assert len(copies(*folders)) == 1
    folders[0].rename(tmp_path / "away")
    assert copies(*folders) == []


def test_another_programs_library_is_only_read(save, copies):
    save("Photos.photoslibrary/originals/a.jpg", SMALL)
    save("b.jpg")
    assert not copies()[0].going


def test_the_last_one_cannot_be_let_go(save, copies):
    save("a.jpg"), save("b.jpg")
    [group] = copies()
    assert group.toggled(group.members[0]).kept == [group.members[0]]
    assert group.keeping_only(group.members[1]).kept == [group.members[1]]


def test_marks_and_places_in_albums_pass_to_the_kept_file(save, copies, tmp_path):
    paths = save("a.jpg"), save("sent/b.jpg", SMALL), save("sent/c.jpg", SMALL, quality=70)
    kept, first, second = map(Sample.of, paths)
    groups = copies()

    def passed(query):
        return with_marks_passed(groups, query).marks.get(kept.hash)

    assert passed(Query(text="boat")) is None
    assert passed(no := Query().marked([first], Answer.NO)).answer == Answer.NO
    assert passed(no.marked([second], Answer.YES)).answer == Answer.YES
    assert passed(Query((first,))).answer == Answer.YES
    assert passed(Query((first,)).marked([kept], Answer.NO)).answer == Answer.NO
    assert passed(Query(takes_all=True, scope=Scope(str(tmp_path)))) is None
    album = Query().keeping([first]).marked([second], Answer.NO)
    assert with_marks_passed(groups, album).holds(kept.hash) and passed(album) is None
    assert not with_marks_passed(groups, album.marked([kept], Answer.NO)).holds(kept.hash)
    trip = with_marks_passed(groups, Query(takes_all=True, scope=Scope(str(tmp_path / "sent"))))
    shutil.rmtree(tmp_path / "sent")
    assert [match.path for match in Library(tmp_path, "moments").resume(trip).matches()] == [
        kept.path
    ]


def rewrite_in_place(path):
    status = path.stat()
    path.write_bytes(path.read_bytes()[:-10] + bytes(10))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize(
    "mishap",
    [
        lambda kept, spare: kept.unlink(),
        lambda kept, spare: shutil.rmtree(kept.parent),
        lambda kept, spare: rewrite_in_place(kept),
        lambda kept, spare: rewrite_in_place(spare),
        lambda kept, spare: kept.unlink() or os.link(spare, kept),
        lambda kept, spare: spare.with_suffix(".wav").write_bytes(b"a voice memo"),
        lambda kept, spare: spare.with_suffix(".xmp").write_bytes(xmp(dc_subject=["new"])),
    ],
)
def test_nothing_goes_if_the_disk_has_changed_since(save, copies, do, mishap):
    kept, spare = save("a/a.jpg"), save("b/a copy.jpg")
    [group] = copies()
    mishap(kept, spare)
    result = trash(do, group)
    assert spare.exists()
    assert [path for path, _ in result.failed] == [spare]


def test_nothing_goes_if_the_kept_file_has_lost_its_sidecar(save, copies, do):
    kept, spare = save("a/a.jpg"), save("b/a copy.jpg")
    for photo in (kept, spare):
        photo.with_suffix(".pp3").write_text("edits")
    [group] = copies()
    kept.with_suffix(".pp3").unlink()
    assert [path for path, _ in trash(do, group).failed] == [spare]


def test_a_spare_comes_back_if_the_kept_file_goes_with_it(save, copies, tmp_path):
    kept, spare = save("pool/a.jpg"), save("pool/disk/a.jpg")
    [group] = copies()

    def trash_from_a_pool(path):
        kept.unlink()
        return send_to_trash(path)

    with actions.exclusive_runner(trash_from_a_pool, [str(tmp_path)], silent) as runner:
        result = trash_spares(runner, [spare], [group])
    assert spare.exists() and not result.done
    assert "very file that was to be kept" in result.failed[0][1]


@pytest.mark.parametrize(
    "mount", ["--bind disk pool", "-t overlay -o lowerdir=disk:lower none pool"]
)
def test_one_disk_in_two_places_has_no_spare_copies(save, tmp_path, mount):
    save("disk/a.jpg")
    for name in ("pool", "lower"):
        (tmp_path / name).mkdir()

    def run(script):
        inside = ["unshare", "-rm", "sh", "-c", f"mount {mount} && {script}", sys.executable]
        return subprocess.run(inside, cwd=tmp_path, capture_output=True, env=environment)

    environment = os.environ | {"PYTHONPATH": str(Path(actions.__file__).parents[2])}
    if not shutil.which("unshare") or run("true").returncode:
        pytest.skip("needs to mount a folder")
    listed = run(
        'ls pool/a.jpg >&2 && "$0" -m goed_desktop duplicates disk pool --features moments'
    )
    assert listed.stdout.startswith(b"0 spare copies"), listed


def test_exported_links_pass_to_the_kept_file_and_back(save, copies, do, tmp_path, symlinks):
    kept, spare = save("in/a.jpg"), save("in/small.jpg", SMALL)
    with actions.exclusive_runner(send_to_trash, [str(kept.parent)], silent) as runner:
        for album in ("one", "two"):
            actions.link_photos(runner, [spare], tmp_path / album)
        result = trash_spares(runner, [spare], copies(kept.parent))
    link = tmp_path / "one" / "small.jpg"
    assert not spare.exists() and link.samefile(kept)
    (tmp_path / "two" / "small.jpg").unlink()
    do(undo, result.action)
    assert link.samefile(spare)


def test_two_windows_that_keep_opposite_copies_leave_one(save, copies, do):
    first, second = save("a.jpg"), save("a copy.jpg")
    [group] = copies()
    assert len(trash(do, group).done) == 1
    assert len(trash(do, group.keeping_only(group.members[1])).failed) == 1
    assert first.exists() and not second.exists()


def test_shots_keep_the_sharpest_and_spare_no_edit(save, do, tmp_path):
    soft = landscape(0, shift=6).filter(ImageFilter.GaussianBlur(2))
    save("1.jpg", soft, exif=shot_at(0))
    (tmp_path / "1.dng").write_bytes(dng((600, 400), landscape(5), 1))
    save("2.jpg", landscape(0), exif=shot_at(20))
    save("2 small.jpg", landscape(0).resize((320, 240)))
    save("2 soft.jpg", landscape(0).filter(ImageFilter.GaussianBlur(3)), exif=shot_at(20))
    save("other.jpg", landscape(1), exif=shot_at(21))
    for total in (10, 20):
        save(f"invoice {total}.jpg", invoice(total), exif=shot_at(total + 30))
    (library := Library(tmp_path)).index()
    corpus = library.corpus()
    [group] = groups_of_shots(corpus.photos, near_identical(corpus), silent)
    assert not group.going
    group = ranked_shots(
        group, {m: sharpness(decode(tmp_path / m.path).image) for m in group.members}
    )
    assert (names(group.members[:1]), group.reason) == (["2.jpg"], "The sharpest")
    assert names(group.kept) == ["2 soft.jpg", "2.jpg"]
    assert sorted(path.name for path, _ in trash(do, group).done) == ["1.dng", "1.jpg"]
