"""A game and its post-mortem as pages."""

import pytest

import gamelab
from tests.support.games import every_bundled_game, package, play_randomly
from tests.support.pages import NAMES, on_a_phone, players_in, tree_of
from tests.support.rulebooks import Pig


def played(game):
    while not game.over:
        game.play(game.legal_moves()[0])
    return game


@pytest.fixture
def game():
    game = gamelab.Game(Pig(goal=10), players=2, seed=3)
    game.names = NAMES[::2]
    return played(game)


@pytest.mark.browser
def test_the_slider_the_buttons_and_the_arrow_keys_step_through_a_game(browser, game):
    viewer = gamelab.Viewer(game)

    def agrees_at(step):
        viewer.controls["step"].value = step
        words = page.evaluate(
            "(h) => new DOMParser().parseFromString(h, 'text/html').body.textContent",
            viewer._caption.value + viewer._board.svg,
        )
        shown = page.locator(".caption, .on-desktop").all_text_contents()
        return "".join(words.split()) == "".join("".join(shown).split())

    with on_a_phone(browser, gamelab.export(game, "game.html")) as page:
        assert NAMES[0] in page.locator("h1").inner_text()
        assert NAMES[0] in page.locator(".caption").inner_text()
        page.keyboard.press("ArrowLeft")
        assert agrees_at(0)
        page.keyboard.press("ArrowRight")
        assert agrees_at(1)
        page.get_by_role("slider").press("ArrowRight")
        assert agrees_at(2)
        page.get_by_text("Back").click()
        assert agrees_at(1)
        page.get_by_role("slider").fill(str(len(game.history)))
        assert agrees_at(len(game.history))


@pytest.mark.browser
def test_a_post_mortem_leads_to_its_costliest_move(browser):
    game = gamelab.Game(Pig(goal=10), players=2, seed=3)
    game.names = NAMES[::2]
    game.play("hold")
    report = gamelab.analyse(played(game))
    worst = report.worst().iloc[0]
    with on_a_phone(browser, gamelab.export(report, "report.html")) as page:
        assert report.sentences[0] in page.locator("main").inner_text()
        page.locator("[data-step]").first.click()
        assert page.get_by_role("slider").input_value() == str(worst["step"])
        better = f"{worst['best']} was better by {100 * worst['cost']:.0f} percentage points"
        assert better in page.inner_text(".caption")


SMALLEST_TEXT = """() => {
  const scale = (node) => node.getScreenCTM?.().a ?? 1;
  const size = (node) => scale(node) * parseFloat(getComputedStyle(node).fontSize);
  for (const image of document.querySelectorAll('img[src^="data:image/svg"]')) {
    const board = document.createElement("div");
    board.style.width = `${image.width}px`;
    board.innerHTML = atob(image.src.split(",")[1]);
    image.replaceWith(board);
  }
  const texts = [...document.querySelectorAll("p, td, th, button, text")];
  return Math.min(...texts.filter((node) => node.getBoundingClientRect().width).map(size));
}"""


@pytest.mark.browser
@pytest.mark.parametrize(("name", "players"), [("perudo", 6), ("pickomino", 4), ("crisscross", 1)])
def test_a_post_mortem_fits_a_phone_and_can_be_read_there(browser, name, players):
    game = play_randomly(package(name).Game(players=players, seed=1), 40)
    with on_a_phone(browser, gamelab.export(gamelab.analyse(game), "report.html")) as page:
        assert page.locator("img").count() >= 3
        assert (
            page.locator("picture img").evaluate("image => image.width / image.naturalWidth") == 1
        )
        cut_off = "tables => tables.filter(table => table.scrollWidth > table.clientWidth).length"
        assert page.locator("table").evaluate_all(cut_off) == 0
        assert page.evaluate(SMALLEST_TEXT) >= 11


def test_a_post_mortem_is_also_a_table_and_a_figure(game):
    report = gamelab.analyse(game)
    assert r"50\% \& \#1\_" in gamelab.export(report, "a.tex").read_text(encoding="utf-8")
    assert gamelab.export(report, "a.pdf").read_bytes().startswith(b"%PDF")
    cells = tree_of(gamelab.export(report.players, "a.html")).select("td")
    assert set(NAMES[::2]) < {cell.get_text() for cell in cells}


@every_bundled_game
def test_every_game_has_a_board_for_each_step_within_five_megabytes(name):
    game = gamelab.simulate(package(name).Rules(), ["random"] * 2, 1, seed=1).replay(0)
    path = gamelab.export(game, "game.html")
    frames = players_in(path)[0]["frames"]
    assert ["<svg" in markup for markup, _ in frames] == [True] * (len(game.history) + 1)
    assert path.stat().st_size < 5e6


def test_a_game_is_no_picture(game):
    with pytest.raises(ValueError, match="must be one of 'html'"):
        gamelab.export(game, "game.png")
