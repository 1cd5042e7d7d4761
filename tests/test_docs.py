"""The docs' examples run, and their links lead somewhere."""

import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from goed_desktop.cli import main

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "benchmarks" / "README.md"])
COMMAND_PAGES = [ROOT / "docs" / "reference.md", ROOT / "docs" / "evaluation.md"]


def examples(language, pages):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in pages
        for number, code in enumerate(pattern.findall(page.read_text(encoding="utf-8")))
    ]


@pytest.mark.parametrize("code", examples("python", PAGES))
def test_python_examples_run(code, album):
    subprocess.run([sys.executable, "-c", code], cwd=album.parent, check=True)


@pytest.mark.parametrize("script", examples("sh", COMMAND_PAGES))
def test_commands_run(script, album, monkeypatch):
    monkeypatch.chdir(album.parent)
    for line in script.splitlines():
        assert main(shlex.split(line)[1:]) == 0, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_code_names_only_pages_that_exist():
    folders = ("goed_desktop", "benchmarks", "packaging")
    sources = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    text = " ".join(path.read_text(encoding="utf-8") for path in sources)
    named = set(re.findall(r"docs/[\w-]+\.md", text))
    assert named and not [name for name in named if not (ROOT / name).exists()]


def test_the_changelog_starts_with_this_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert re.search(r"^## (\d.*)", changelog, re.MULTILINE)[1] == project["version"]
