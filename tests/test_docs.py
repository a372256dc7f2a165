"""The manual's examples run, its links lead somewhere, and it covers the public names."""

import re
from pathlib import Path

import pytest

import gamelab
from tests.support.games import every_bundled_game, package

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("data/**/*.md"))]
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")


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


def anchors(page):
    headings = re.findall(r"^#+ (.*)", EXAMPLE.sub("", text(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_links_lead_to_files_and_headings(page):
    for file, heading in LINK.findall(EXAMPLE.sub("", text(page))):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not heading or heading in anchors(target), heading


def test_the_readme_lists_every_page():
    assert not [page for page in ROOT.glob("docs/*.md") if named(page) not in text("README.md")]


def names_in_code(markdown):
    """The words that a page sets as code. In prose, "show" or "train" would prove nothing."""
    spans = re.findall(r"`([^`]+)`", EXAMPLE.sub("", markdown))
    code = [re.sub(r"#.*", "", example) for example in EXAMPLE.findall(markdown)]
    return set(re.findall(r"\w+", " ".join(spans + code)))


def test_a_name_counts_only_as_code():
    assert names_in_code("We show `say(x)`.\n```python\nload()  # train\n```\n") == {
        "say",
        "x",
        "load",
    }


def test_every_shared_name_is_in_the_manual():
    assert not set(gamelab.__all__) - names_in_code(text("docs/api.md"))


@every_bundled_game
def test_every_name_of_a_game_is_on_its_page(name):
    assert not set(package(name).__all__) - names_in_code(text(f"docs/{name}.md"))
