"""Nothing that is shown of an unfinished game depends on what is hidden, or on the seed."""

import json
import re

import numpy as np
import pytest

import gamelab
from gamelab import mensch, perudo
from tests.support.games import play_randomly
from tests.support.rulebooks import Kuhn


class SealedBids(gamelab.Rulebook):
    """Each seat in turn writes a number down, and the highest wins."""

    player_counts = range(2, 3)

    def start(self, players):
        return ()

    def to_move(self, state):
        return len(state) if len(state) < 2 else None

    def moves(self, state):
        return [1, 2, 3]

    def play(self, state, move):
        return (*state, move)

    def scores(self, state):
        return state if len(state) == 2 else (0, 0)

    def visible(self, state, seat):
        return tuple(bid if each == seat else 0 for each, bid in enumerate(state))

    def redraw(self, state, seat, rng):
        return tuple(bid or int(rng.integers(1, 4)) for bid in state)


def everything_shown(game):
    report, viewer = gamelab.analyse(game), gamelab.Viewer(game, mark=True)
    exports = [
        *((report, ending) for ending in ("html", "csv")),
        (gamelab.plot_analysis(report), "csv"),
        (report.steps, "md"),
        (gamelab.review(game), "csv"),
        (viewer, "html"),
    ]
    shown = [gamelab.export(what, f"a.{end}", overwrite=True).read_bytes() for what, end in exports]
    for step in range(len(game.history) + 1)[-5:]:
        viewer.controls["step"].value = step
        assert viewer.error is None
        shown += [viewer._repr_mimebundle_()["text/html"], viewer._notes.value]
    return [*shown, repr(report), repr(game), game._repr_html_()]


def in_the_second_round(rules, players, case, seed):
    """The `case` decides all that is public, and the `seed` the dice under the cups."""
    game, public = gamelab.Game(rules, players, seed, "manual"), np.random.default_rng(case)
    while game.view().round == 0:
        if game.to_move == gamelab.CHANCE:
            game.roll(public.integers(1, 7, rules.dice).tolist())
        else:
            game.play(game.legal_moves()[public.integers(len(game.legal_moves()))])
    while game.to_move == gamelab.CHANCE:
        game.roll()
    game.play(game.legal_moves()[-1])
    return game


def after_a_bet(cards, seed):
    game = gamelab.Game(Kuhn(), seed=seed, dice="manual")
    game.roll(cards)
    game.play("bet")
    return game


def after(move, game):
    game.play(move)
    return game


PAIRS = {
    "perudo": lambda n: in_the_second_round(perudo.Rules(), 2, 1, 1000 + n),
    "perudo for three": lambda n: in_the_second_round(perudo.Rules(dice=3), 3, 2, 1000 + n),
    "its rulebook": lambda n: in_the_second_round(perudo.Rulebook(dice=3), 2, 3, 1000 + n),
    "a position": lambda n: after(
        "3x4", perudo.Game.from_position([2, 2], ["14", "26"][:: n or -1], seed=n)
    ),
    "cards": lambda n: after_a_bet([1, 2, 3][:: n or -1], n),
    "a sealed bid": lambda n: after(1 + n, gamelab.Game(SealedBids(), seed=n)),
}


@pytest.mark.slow
@pytest.mark.parametrize("pair", PAIRS)
def test_games_that_differ_only_in_their_secrets_look_the_same(pair):
    one, other = map(PAIRS[pair], (0, 1))
    assert one.state != other.state
    assert everything_shown(one) == everything_shown(other)
    assert "still hidden" in gamelab.analyse(one).basis


def test_the_rounds_that_are_over_are_judged_and_shown():
    game = PAIRS["perudo"](0)
    steps = gamelab.analyse(game).steps
    assert steps["dice"].dropna().tolist()[:3] == [
        *(s.dice for s in game.history[:2]),
        ("?",) * len(game.history[-3].dice),
    ]
    assert steps["effect"].any()
    assert gamelab.review(game)["step"].tolist() == list(range(2, len(steps) - 3))


def test_a_review_has_the_seed_only_once_the_game_is_over():
    game = play_randomly(mensch.Game(players=2, seed=987654), 20)
    assert "987654" not in gamelab.export(gamelab.review(game), "a.csv").read_text()
    assert gamelab.review(play_randomly(game)).attrs["seed"] == 987654


@pytest.mark.parametrize("pair", PAIRS)
def test_a_saved_game_and_a_transcript_hold_the_secrets_and_say_so(pair):
    game = PAIRS[pair](0)
    warning = json.loads(game.save("a.json").read_text())["warning"]
    assert re.search("what is hidden.*the seed", warning)
    assert "# This game is not over, and this holds what is hidden" in game.transcript()
    rules = None if game.engine.kernels else type(game.rules)
    assert gamelab.load("a.json", rules=rules).state == game.state
    assert gamelab.read_game(game.transcript(), rules).state == game.state


def test_a_record_without_secrets_has_no_warning():
    finished, open_game = gamelab.sample_game("perudo"), mensch.Game(seed=1)
    never_shown = gamelab.read_game("Perudo\nplayers: Red, Blue\nRed: 1x4")
    assert not any("not over" in game.transcript() for game in (finished, open_game, never_shown))
    assert "warning" not in finished.save("a.json").read_text()
    assert "this holds the seed" in open_game.save("b.json").read_text()
