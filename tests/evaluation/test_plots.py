import csv
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from goed_desktop.base.errors import UserError
from goed_desktop.evaluation import export, plots
from goed_desktop.evaluation.arena import Contender
from goed_desktop.evaluation.pool_map import map_pool
from goed_desktop.evaluation.protocols import PROTOCOLS
from goed_desktop.evaluation.race import evaluate
from goed_desktop.search.query.query import Answer, Query
from goed_desktop.search.search import Search

LABELS = ["=1+1", r"_costs $\bad{ $5"]


@pytest.fixture
def report(corpus, truth):
    contenders = [Contender(label, corpus, "rocchio") for label in LABELS]
    return evaluate(contenders, truth, replace(PROTOCOLS["everyday"], queries=4, rounds=2))


def test_redrawing_shows_the_reports_means_and_bands(report):
    figure = Figure()
    plots.draw_quality(figure, replace(report, trials=report.trials[:1]))
    axes = plots.draw_quality(figure, report)
    assert figure.axes == [axes]
    mean, margin = report.mean("map")[0], report.margin("map")[0]
    np.testing.assert_allclose(axes.lines[0].get_xydata(), np.c_[[0, 10, 20], mean])
    assert axes.collections[0].get_paths()[0].vertices[:, 1].min() == (mean - margin).min()
    assert [text.get_text() for text in axes.get_legend().get_texts()] == LABELS
    line = plots.draw_precision(figure, report).lines[1]
    assert dict(line.get_xydata())[20] == report.mean("precision@20")[1, -1]


def test_exports_open_and_labels_stay_text(report, tmp_path):
    for name in ("race.png", "race.SVG", "race.csv"):
        export.save(report, tmp_path / name)
    assert Image.open(tmp_path / "race.png").format == "PNG"
    assert "<svg" in (tmp_path / "race.SVG").read_text(encoding="utf-8")
    rows = csv.DictReader((tmp_path / "race.csv").read_text(encoding="utf-8-sig").splitlines())
    means = [
        float(row["mean"]) for row in rows if (row["method"], row["metric"]) == ("'=1+1", "map")
    ]
    assert means == pytest.approx(report.mean("map")[0], abs=1e-5)


@pytest.mark.parametrize("name", ["race.doc", "file/race.csv"])
def test_a_bad_target_is_refused(report, tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match=name.split("/")[-1]):
        export.save(report, tmp_path / name)


def test_the_map_shows_svm_active_on_the_boundary_and_goed_spread_out(corpus):
    picks = {}
    for method in ("goed", "svm-active"):
        search = Search(corpus, Query(method=method))
        search.mark_rows([0, 8, 16], Answer.YES)
        search.mark_rows([1, 2, 3, 4], Answer.NO)
        picks[method] = search.ask_rows()
    pool = map_pool(search.outcome().evidence, picks, size=200)
    goed, active = (abs(pool.positions[picked, 0]).mean() for picked in pool.picks.values())
    assert active < goed / 5
    assert pool.positions[pool.no, 0].max() < 0 < pool.positions[pool.yes, 0].min()
    outlined = plots.draw_pool(Figure(), pool).collections[1].get_offsets()
    np.testing.assert_array_equal(outlined, pool.positions[np.isin(pool.rows, picks["goed"])])


@pytest.mark.parametrize("size", [1, 2, 5])
def test_a_tiny_pool_has_a_map(corpus, size):
    search = Search(corpus.subset(np.arange(size)), Query((corpus.example(9),)))
    for _ in range(2):
        pool = map_pool(search.outcome().evidence, {"auto": search.ask_rows()})
        assert pool.positions.shape == (size, 2) and np.isfinite(pool.positions).all()
        search.mark_rows([0], Answer.NO)
