"""Boards for a phone, measured by a browser, in positions from all through a game."""

import random

import pytest

import gamelab
from gamelab import crisscross, mensch, patchwork, perudo, pickomino
from gamelab.ui.plots import boards, svg
from tests.support.house_rules import ForSix
from tests.support.rulebooks import Pig
from tests.support.tables import targets_on

ROOM = 374  # what the play page leaves of 390 pixels
MEASURE = """boards => boards.flatMap((board) => {
    const whole = board.getBoundingClientRect();
    const box = (part) => part.getBoundingClientRect();
    const outside = (part) => box(part).left < whole.left - 1 || box(part).right > whole.right + 1;
    const small = (part) => Math.min(box(part).width, box(part).height) < 32;
    const tiny = (text) => text.getAttribute("font-size") * text.getScreenCTM().a < 11;
    const targets = [...board.querySelectorAll("[data-target]")];
    const texts = [...board.querySelectorAll("text")].filter((text) => box(text).width);
    return [
        ...targets.filter(small).map((target) => `small: ${target.dataset.target}`),
        ...texts.filter(tiny).map((text) => `tiny: ${text.textContent}`),
        ...[...targets, ...texts].filter(outside).map((part) => `cut: ${part.textContent}`),
    ];
})"""


class Wordy(Pig):
    def draw(self, state):
        return "a line that is far too long for any phone to show in one piece " * 2

    def moves(self, state):
        return [*super().moves(state), "a move with a name that is much too long for a phone"]


TABLES = {
    "crisscross": (crisscross.Rules(), 3),
    "crisscross, large": (crisscross.Rules(size=8), 1),
    "mensch": (mensch.Rules(), 4),
    "mensch, six": (ForSix(), 6),
    "patchwork": (patchwork.Rules(), 2),
    "perudo": (perudo.Rules.official(), 6),
    "pickomino": (pickomino.Rules(), 7),
    "pickomino, many dice": (pickomino.Rules(dice=12), 2),
    "a rulebook": (Wordy(goal=20), 2),
}


@pytest.mark.browser
@pytest.mark.xdist_group("browser")
def test_every_target_can_be_tapped_and_every_word_read(browser):
    page, faults = browser.new_page(), {}
    for name, (rules, players) in TABLES.items():
        game, chooser, drawings = gamelab.Game(rules, players, seed=1), random.Random(1), []
        game.names = [f"Computer {seat}" for seat in range(players)]
        for step in range(100):
            if step % 9 == 0 or game.over:
                with svg.laid_out(True):
                    drawings.append(boards.draw(game.view(), game.legal_moves(), game=game))
            if game.over:
                break
            game.play(chooser.choice(game.legal_moves()))
        page.set_content(f"<style>svg {{ width: {ROOM}px }}</style>{''.join(drawings)}")
        if found := page.locator("svg").evaluate_all(MEASURE):
            faults[name] = sorted(set(found))[:8]
    page.close()
    assert not faults


def test_the_viewer_draws_for_a_phone_too():
    viewer = gamelab.Viewer(pickomino.Game(seed=1), graph=False)
    viewer._board.narrow = True
    assert viewer._drawing.width == svg.NARROW


def test_every_bid_is_on_one_of_perudos_pages_and_a_hint_turns_to_its_own():
    table = perudo.Table(seats=["person"] * 6, seed=1)
    table._board.narrow = True
    table.click("look")
    found = set(targets_on(table))
    for page in (1, 2, 3):
        assert f"page {page}" in targets_on(table)
        table.click(f"page {page}")
        found |= set(targets_on(table))
    assert {each for each in found if "page" not in each} == set(map(str, table.game.legal_moves()))
    table.hint()
    assert str(table.sitting.hint["move"][0]) in targets_on(table)
