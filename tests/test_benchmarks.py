"""Every benchmark and fitting script runs on a tiny input, and has something to show for it."""

import os
import re
import subprocess
import sys

import pytest

from benchmarks import harness

SCRIPTS = harness.scripts()


def shipped():
    paths = (path for name in ("docs", "resources") for path in (harness.ROOT / name).rglob("*"))
    return {path: path.stat().st_mtime_ns for path in paths}


def run(*words, **variables):
    command, variables = [sys.executable, "-m", "benchmarks", *words], os.environ | variables
    return subprocess.run(
        command, cwd=harness.ROOT, env=variables, capture_output=True, text=True, timeout=600
    )


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks are written for Linux")
@pytest.mark.parametrize("name", SCRIPTS)
def test_a_tiny_run_prints_figures_and_changes_nothing_that_ships(name, common_folder):
    before, cache = shipped(), common_folder / "benchmarks"  # The miniature is indexed once.
    ended = run(name, "--tiny", GOED_DESKTOP_HOME=str(cache), OPENBLAS_NUM_THREADS="1")
    if ended.returncode == harness.MISSING and not os.environ.get("REQUIRE_REFERENCE_PHOTOS"):
        pytest.skip(ended.stderr.strip())
    assert ended.returncode == 0, ended.stderr
    assert "Traceback" not in ended.stderr  # Qt prints a slot's exception, and goes on.
    expected = harness.load(name).PRINTS
    assert expected
    for pattern in expected:
        assert re.search(pattern, ended.stdout), f"{pattern} is not in:\n{ended.stdout}"
    assert shipped() == before


def test_every_module_is_run_or_serves_one_that_is():
    modules = {*harness.ROOT.glob("benchmarks/**/*.py"), *SCRIPTS.values()}
    texts = {path: path.read_text(encoding="utf-8") for path in modules}
    for path in modules - {*SCRIPTS.values(), harness.ROOT / "benchmarks" / "__main__.py"}:
        used = re.compile(rf"benchmarks[\w.]*(\.| import .*\b){path.stem}\b")
        assert any(used.search(texts[other]) for other in modules - {path}), path


def test_the_docs_name_only_benchmarks_that_exist():
    pages = [*harness.ROOT.glob("*.md"), *harness.ROOT.glob("*/*.md")]
    text = " ".join(page.read_text(encoding="utf-8") for page in pages)
    named = set(re.findall(r"-m\s+benchmarks\s+(\w+/\w+)", text))
    figures = (harness.ROOT / "docs" / "measurements.md").read_text(encoding="utf-8")
    named |= set(re.findall(r"`(\w+/\w+)[ `]", figures))
    assert named and named <= set(SCRIPTS)


def test_a_wrong_name_brings_the_list_and_missing_photos_are_named(tmp_path):
    ended = run("nothing")
    assert ended.returncode == 1
    assert all(name in ended.stdout for name in SCRIPTS)
    ended = run("papers/shortlist", "--data", tmp_path / "gone")
    assert (ended.returncode, "gone" in ended.stderr) == (harness.MISSING, True)
