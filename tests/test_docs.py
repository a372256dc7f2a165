"""The manual's examples run, its links lead somewhere, and it covers the public names."""

import re
from pathlib import Path

import pytest

import gamelab
from tests.support.games import every_bundled_game, package

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("data/**/*.md"))]
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def named(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(text(page))], ids=named)
def test_a_pages_examples_run_in_order(page):
    names = {"__name__": "__main__"}
    for example in EXAMPLE.findall(text(page)):
        exec(compile(example, page.name, "exec"), names)


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_links_lead_to_files(page):
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", EXAMPLE.sub("", text(page))):
        assert (page.parent / link).exists(), link


def test_the_readme_lists_every_page():
    assert not [page for page in ROOT.glob("docs/*.md") if named(page) not in text("README.md")]


def test_every_shared_name_is_in_the_manual():
    assert not [
        name for name in gamelab.__all__ if not re.search(rf"\b{name}\b", text("docs/api.md"))
    ]


@every_bundled_game
def test_every_name_of_a_game_is_on_its_page(name):
    page = text(f"docs/{name}.md")
    assert not [public for public in package(name).__all__ if not re.search(rf"\b{public}\b", page)]
