"""The board as SVG."""

import xml.etree.ElementTree

import pytest

from gamelab.core.model.engine import Seats
from gamelab.mensch import Game, Rules, board
from gamelab.ui.plots.boards import draw
from tests.mensch.positions import plain_at
from tests.support.house_rules import BackwardHits


def test_the_board_marks_the_movable_tokens_the_dangers_and_the_hint():
    game = Game.from_position([[3, 18, 23], [1]], die=3)
    drawing = draw(game.view(), game.legal_moves(), game.hint())
    parts = list(xml.etree.ElementTree.fromstring(drawing).iter())
    buttons = {part.get("data-target"): part for part in parts if part.get("data-target")}
    assert sorted(buttons) == ["0", "1", "2"]
    hinted = [name for name, part in buttons.items() if "hinted" in part[1].get("class")]
    assert hinted == [str(game.hint()["move"][0].token)]
    sign = "*[@aria-label='in danger']"
    assert [name for name, part in buttons.items() if part.find(sign) is not None] == ["2"]


def marked(drawing, attribute):
    parts = xml.etree.ElementTree.fromstring(drawing).iter()
    return [part.get(attribute) for part in parts if part.get(attribute)]


def test_a_token_that_cannot_move_gives_its_reason():
    game = Game.from_position([[3, 6], [1]], die=3, rules=Rules(tokens=2))
    reasons = marked(draw(game.view(), game.legal_moves()), "data-reason")
    assert reasons == ["token 0 cannot move, since another token of its colour is in the way"]


def test_each_of_a_tokens_two_moves_has_a_square_to_click():
    game = plain_at(BackwardHits(), [[24], [1]], die=3)
    targets = marked(draw(game.view(), game.legal_moves()), "data-target")
    assert targets == [*map(str, game.legal_moves()), "0"]


@pytest.mark.parametrize(
    ("names", "colours"),
    [
        (["Blue", "Red"], ["blue", "red"]),
        (["a", "b"], ["blue", "yellow"]),
        (["a", "b", "Blue"], ["red", "yellow", "blue"]),
    ],
)
def test_a_player_named_after_a_colour_has_it(names, colours):
    assert board.colours_for(Seats(names, range(len(names)))) == colours
