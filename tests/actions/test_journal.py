import os
import shutil
import sys
import threading
from itertools import count
from traceback import walk_stack

import pytest

from goed_desktop import actions
from goed_desktop.actions import move_photos, recover, undo, undoable_actions
from goed_desktop.actions.journal import ACTIONS_KEPT
from goed_desktop.base.errors import UserError
from goed_desktop.base.progress import Cancelled

WRITES = {"os.link", "os.rename", "os.remove", "os.symlink", "os.utime", "os.chmod"}


def watch(chance):
    """Call `chance` before each write, and after those that raise no audit event."""

    def after_calls(frame, event, function):
        if event == "c_return" and function.__name__ in ("moveToTrash", "unlink"):
            chance()

    sys.addaudithook(lambda event, _: event in WRITES and chance())
    sys.setprofile(after_calls)


def killed(at, work):
    """Run `work` in a process that dies at its nth chance. Whether it got that far."""
    if not hasattr(os, "fork"):
        return cut_off(at, work)
    if not (child := os.fork()):
        chances = count()
        try:
            watch(lambda: next(chances) == at and os._exit(1))
            work()
            os._exit(0)
        finally:
            os._exit(2)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 1)
    return bool(status)


def is_unlocking():
    return any("filelock" in frame.f_code.co_filename for frame, _ in walk_stack(None))


def cut_off(at, work):
    """Windows cannot fork, so there every write fails from the nth on, past any handler."""
    chances = count()

    def chance():
        # There, the lock's file is removed too, when the action is over.
        if chances and not is_unlocking() and next(chances) >= at:
            raise KeyboardInterrupt

    try:
        watch(chance)
        work()
    except KeyboardInterrupt:
        return True
    finally:
        chances = None
        sys.setprofile(None)
    return False


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("in_undo", [False, True])
@pytest.mark.parametrize("name", ["move", "move away", "trash", "keyword"])
def test_a_kill_at_any_point_is_taken_back(
    name, in_undo, do, make, tree, tmp_path, other_disk, bin_folder
):
    *photos, _, _ = make("in/a.cr2", "in/a-edited.cr2", "in/a.cr2.json", "in/a.xmp")
    (tmp_path / "in/a.xmp").write_bytes(b"")
    if os.name == "nt":
        (tmp_path / "in/link.cr2").hardlink_to(photos[0])
    else:
        (tmp_path / "in/link.cr2").symlink_to("a.cr2")
    action, *arguments = {
        "move": (move_photos, photos, tmp_path / "out"),
        "move away": (move_photos, photos, other_disk),
        "trash": (actions.trash_photos, [*photos, tmp_path / "in/link.cr2"]),
        "keyword": (actions.write_keyword, photos, "sea"),
    }[name]
    before = tree()
    do(undo, do(action, *arguments).action)
    for at in count():
        done = do(action, *arguments).action if in_undo else None
        if not killed(at, lambda done=done: do(undo, done) if in_undo else do(action, *arguments)):
            break
        if actions.is_unfinished():
            assert do(recover).endswith("Its photos are back as they were.")
        assert (tree(), tree(other_disk), tree(bin_folder)) == (before, {}, {}), at
        assert not actions.is_unfinished() and not undoable_actions()
    assert at > 2


@pytest.mark.parametrize("entry", ["a.jpg", "Xy12Ab"])
def test_a_kill_inside_the_systems_trash_leaves_nothing_there(entry, do, make, tree, bin_folder):
    [photo] = make("a.jpg")
    (bin_folder / "files").mkdir(parents=True)
    (bin_folder / "info").mkdir()

    def link_and_die(path):
        os.link(path, bin_folder / "files" / entry)
        (bin_folder / "info/a.jpg.trashinfo").touch()
        raise KeyboardInterrupt

    with (
        pytest.raises(KeyboardInterrupt),
        actions.exclusive_runner(link_and_die, [], print) as runner,
    ):
        actions.trash_photos(runner, [photo])
    do(recover)
    assert (tree(), tree(bin_folder)) == ({"a.jpg": "a.jpg"}, {})


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_killed_copy_leaves_whole_photos_and_is_topped_up(do, make, tree, tmp_path):
    *photos, _ = make("in/a.jpg", "in/b.jpg", "in/a.xmp")
    out, whole, topped_up = tmp_path / "out", tree(tmp_path / "in"), 0
    for at in count():
        if not killed(at, lambda: do(actions.copy_photos, photos, out)):
            break
        if not (notice := do(recover)):
            assert not tree(out)
            continue
        assert notice == "Copying was cut short last time. Do it again to add the rest."
        assert set(tree(out)) in ({"a.jpg", "a.xmp"}, set(whole)) and not actions.is_unfinished()
        do(actions.copy_photos, photos, out)
        assert tree(out) == whole
        shutil.rmtree(out)
        topped_up += 1
    assert topped_up


@pytest.mark.parametrize("stand_in", [True, False])
@pytest.mark.parametrize("unplugged", ["card", "disk"])
def test_an_undo_waits_for_its_drive(unplugged, stand_in, do, make, tree, tmp_path):
    photos = make("card/trip/a.jpg", "card/2019/trip/b.jpg")
    before, drive = tree(), tmp_path / unplugged
    (tmp_path / "disk").mkdir()
    moved = do(move_photos, photos, tmp_path / "disk/kept")
    drive.rename(away := tmp_path / "away")
    if stand_in:
        drive.mkdir()
    result = do(undo, moved.action)
    assert result.unplugged and not result.done and "a drive is not plugged in" in result.summary()
    if stand_in:
        drive.rmdir()  # Which proves that it is empty.
    assert [str(action) for action in undoable_actions()] == ["Moved 2 photos to kept"]
    away.rename(drive)
    do(undo, moved.action)
    assert tree() == before and not undoable_actions()


def test_an_empty_mount_point_is_told_from_an_emptied_card(do, make, tree, tmp_path, monkeypatch):
    photos, card = make("card/a.jpg"), tmp_path / "card"
    mounts, is_mount = {str(card.resolve())}, os.path.ismount
    monkeypatch.setattr(os.path, "ismount", lambda path: str(path) in mounts or is_mount(path))
    moved = do(move_photos, photos, tmp_path / "out")
    mounts.clear()
    assert do(undo, moved.action).unplugged and not os.listdir(card)
    card.rename(tmp_path / "old inode")
    card.mkdir()
    mounts.add(str(card.resolve()))
    assert do(undo, moved.action).done and set(tree()) == {"card/a.jpg"}


def test_a_drive_pulled_in_mid_move_gets_no_more_and_is_put_right_later(
    do, make, tree, tmp_path, monkeypatch
):
    *photos, _ = make("in/a.jpg", "in/b.jpg", "in/a.xmp")
    before, out, move = tree(), tmp_path / "out", actions.files.move_new

    def pull(source, target):
        if source.name != "a.xmp":
            return move(source, target)
        out.rename(tmp_path / "away")
        out.mkdir()
        raise OSError(5, "Input/output error")

    with monkeypatch.context() as patch:
        patch.setattr(actions.files, "move_new", pull)
        moved = do(move_photos, photos, out)
    do(recover)
    assert len(moved.failed) == 2 and not os.listdir(out)
    out.rmdir()
    (tmp_path / "away").rename(out)
    do(recover)
    assert set(tree()) == {"out/a.jpg", "out/a.xmp", "in/b.jpg"}
    do(undo, moved.action)
    assert tree() == before


def test_a_second_window_waits_and_takes_no_live_action_for_a_killed_one(do, make, tree, tmp_path):
    waiting, notices = threading.Event(), []
    second = threading.Thread(
        target=lambda: notices.append(do(recover, progress=lambda *_: waiting.set()))
    )

    def start_second(stage, done, total):
        if done == 1:
            second.start()
            assert waiting.wait(60) and second.is_alive()

    do(move_photos, make("a.jpg", "b.jpg"), tmp_path / "out", progress=start_second)
    second.join()
    assert notices == [""] and set(tree()) == {"out/a.jpg", "out/b.jpg"}


def test_a_cancelled_undo_can_be_taken_up_again(do, make, tmp_path):
    def stop_after_one(stage, done, total):
        if done:
            raise Cancelled

    moved = do(move_photos, make("a.jpg", "b.jpg", "c.jpg"), tmp_path / "out")
    assert do(undo, moved.action, progress=stop_after_one).cancelled
    assert not actions.is_unfinished()
    assert do(undo, moved.action).summary() == "Moved back 2 photos."


def test_only_the_latest_actions_are_kept_and_copies_push_none_out(do, make, tmp_path):
    made = []
    for photo in make(*(f"{number}.jpg" for number in range(ACTIONS_KEPT + 1))):
        do(actions.copy_photos, [photo], tmp_path / "copies")
        made.append(do(move_photos, [photo], tmp_path / "out").action)
    assert [action.id for action in undoable_actions()] == made[:0:-1]


def test_a_damaged_journal_is_set_aside(do, make, home, tmp_path):
    do(move_photos, make("a.jpg"), tmp_path / "out")
    (home / "data/journal.sqlite").write_bytes(b"damage" * 1000)
    with pytest.raises(UserError, match="journal was damaged"):
        do(move_photos, make("b.jpg"), tmp_path / "out")
    assert do(move_photos, [tmp_path / "b.jpg"], tmp_path / "out").done
