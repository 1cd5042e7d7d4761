import json

import pytest

from goed_desktop.cli import main
from goed_desktop.evaluation.protocols import PROTOCOLS


@pytest.fixture
def run(folder, capsys):
    def run(*options):
        status = main(["evaluate", str(folder), "--features", "moments", *map(str, options)])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize("protocol", PROTOCOLS.values(), ids=PROTOCOLS)
def test_every_protocol_runs_on_a_small_folder(run, protocol):
    status, out, _ = run("--protocol", protocol.name, "--queries", 6, "--json")
    result = json.loads(out, parse_constant=pytest.fail)
    assert (status, result["photos"], result["queries"]) == (0, 18, 6)
    assert tuple(result["methods"]) == protocol.methods
    for figures in result["methods"].values():
        assert len(figures["map"]["mean"]) == protocol.rounds + 1
        assert figures["map"]["mean"][-1] > 0.8


def test_the_table_the_plots_and_settings_over_the_protocols(run, tmp_path):
    status, out, _ = run(
        *("--protocol", "tsvm-sal", "--queries", 4, "--rounds", 1, "--set", "round_size=2"),
        *("--plots", tmp_path / "plots"),
    )
    assert status == 0
    assert "Selection efficiency, from 4 first marks" in out and "2 asked" in out
    written = {path.name for path in (tmp_path / "plots").iterdir()}
    assert {"figures.csv", "quality.png", "precision.svg", "topics.png", "cycles.png"} <= written


def test_the_text_and_the_json_end_in_the_same_verdict(run):
    options = "--methods", "svm,rocchio", "--queries", 6, "--rounds", 1
    verdict = json.loads(run(*options, "--json")[1])["verdict"]
    assert verdict["winner"] is None and verdict["text"].startswith("A tie.")
    assert " ".join(run(*options)[1].split()).endswith(verdict["text"])


def test_labels_give_the_topics_and_unknown_rows_are_reported(run, tmp_path):
    labels = tmp_path / "labels.csv"
    labels.write_text("file,label\nr0.png,Warm\nr1.png,Warm\ng0.png,x\ng1.png,x\ngone.png,x\n")
    _, out, err = run("--labels", labels, "--topics", "warm", "--methods", "svm", "--json")
    assert list(json.loads(out)["topics"]) == ["Warm"]
    assert "line 6: gone.png" in err


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--protocol", "daily", "everyday"),
        ("--methods", "svm,magic", "'magic'"),
        ("--queries", 0, "queries"),
        ("--rounds", -1, "rounds"),
        ("--seed", -1, "seed"),
        ("--wrong-rate", "nan", "wrong marks"),
        ("--set", "gamma=much", "gamma"),
        ("--labels", "missing.csv", "missing.csv"),
        ("--topics", "blue", "'blue'"),
    ],
)
def test_a_mistake_gets_one_line(run, option, value, cause):
    status, out, err = run(option, value)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
