"""Positions that are entered, saved and shown to a learner."""

import json

import pytest

import gamelab
from gamelab.core.model.game import before_moves
from gamelab.patchwork import Game, Rules

DOMINO, BAR, CROSS = 1, 18, 21  # 2·1·0, 7·1·1 and 0·3·1
at = Game.from_position


@pytest.mark.parametrize(
    ("position", "problem"),
    [
        ({"circle": [1, 1]}, "each patch once"),
        ({"circle": [34]}, "circle"),
        ({"positions": [3, 1], "to_move": 0}, "further back"),
        ({"positions": [53, 53]}, "game is over"),
        ({"positions": [54, 0]}, "positions"),
        ({"buttons": [-1, 0]}, "buttons"),
        ({"income": [1, 0]}, r"income\[0\] is 1, .* at most 0 on that quilt's 0 covered squares"),
        ({"quilts": ["", "a1-b2"], "income": [0, 4]}, r"income\[1\] is 4, .* at most 3 "),
        ({"circle": range(1, 33), "quilts": ["a1-i6", ""], "income": [2, 0]}, "at most 1 "),
        ({"quilts": ["a1-i6"] * 2, "income": [20, 20]}, "40 in all"),
        ({"leather_due": 1}, "leather_due"),
        ({"bonus_seat": 0}, "no full 7×7"),
        ({"quilts": ["a1-i9", "a1-i9"]}, "who was first"),
        ({"quilts": [""]}, "quilts"),
    ],
)
def test_an_impossible_position_is_refused(position, problem):
    with pytest.raises(ValueError, match=problem):
        at(**{"circle": [1]} | position)


def test_an_entered_position_is_saved_and_loaded():
    game = at([DOMINO, BAR], ["a1 a2", range(2, 81)], [3, 9], [0, 12], [30, 28])
    game.play("buy 1 on a1 b1")
    assert repr(gamelab.load(game.save("game.json")).view()) == repr(game.view())
    assert game.scores[1] == 7 + 12 + 7


def test_a_learner_sees_as_many_numbers_in_every_position():
    games = Game(dice="manual"), Game(seed=1), at([])
    assert {Game.engine.features(game.view(0)).shape for game in games} == {(208,)}


def test_every_position_of_real_games_can_be_entered():
    run = gamelab.simulate(Rules(), ["greedy", "random"], 5, seed=1, jobs=1, record=5)
    for number in range(5):
        for game, _ in before_moves(run.replay(number)):
            view = game.view()
            figures = view.buttons, view.income, view.positions, view.to_move
            others = {"leather_due": view.leather_due, "bonus_seat": view.bonus_seat}
            entered = at(view.circle, view.quilts >= 0, *figures, **others)
            assert entered.legal_moves() == game.legal_moves()


def test_a_file_with_an_income_that_no_quilt_pays_still_opens():
    path = at([DOMINO]).save("game.json")
    saved = json.loads(path.read_text(encoding="utf-8"))
    saved["start"]["position"]["income"] = [500, 0]
    path.write_text(json.dumps(saved), encoding="utf-8")
    assert gamelab.load(path).view().income == (500, 0)
    assert at([DOMINO], income=[500, 0], strict=False).view().income == (500, 0)
