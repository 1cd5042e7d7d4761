import csv
import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest

from goed_desktop.actions import write_csv, write_path_list
from goed_desktop.base.errors import UserError

NAMES = ["=1+1.jpg", "@x.jpg", "-a;=2.jpg", 'say "hi", é.jpg', "two\n=lines.jpg"]


def test_no_cell_is_a_formula_and_every_name_comes_back(tmp_path):
    rows = [(Path(name), np.float32(-0.5)) for name in NAMES] + [(Path("plain.jpg"), None)]
    with write_csv(rows, tmp_path / "list.csv").open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file))
    assert [row["path"] for row in table] == [str(path.absolute()) for path, _ in rows]
    assert [row["score"] for row in table] == ["-0.5"] * len(NAMES) + [""]


def test_a_path_list_has_one_line_a_photo(tmp_path):
    paths = [tmp_path / name for name in NAMES]
    *plain, quoted = write_path_list(paths, tmp_path / "list.txt").read_text("utf-8").splitlines()
    assert [*plain, json.loads(quoted)] == list(map(str, paths))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_undecodable_names(tmp_path):
    path = Path(os.fsdecode(b"/caf\xe9.jpg"))
    assert write_path_list([path], tmp_path / "list.txt").read_bytes() == b"/caf\xe9.jpg\n"
    assert r"/caf\xe9.jpg" in write_csv([(path, 1)], tmp_path / "list.csv").read_text("utf-8")


def test_an_existing_file_is_kept(make, tree):
    [taken] = make("list.txt")
    assert write_path_list([], taken).name == "list (2).txt"
    assert tree() == {"list.txt": "list.txt", "list (2).txt": ""}


def test_a_missing_folder_is_one_message(tmp_path):
    with pytest.raises(UserError, match="Could not write"):
        write_csv([], tmp_path / "gone" / "list.csv")
