import itertools
import random

import pytest

import gamelab
from tests.support.rulebooks import Craps, Kuhn, Pig, Reroll, TicTacToe


class Box:
    def __init__(self, count):
        self.count = count


class EqualBox(Box):
    def __eq__(self, other):
        return self.count == other.count

    def __hash__(self):
        return 0


class Count(gamelab.Rulebook):
    def start(self, players):
        return EqualBox(0)

    def to_move(self, state):
        return 0 if state.count < 5 else None

    def moves(self, state):
        return [1]

    def play(self, state, move):
        state.count += move
        return state

    def scores(self, state):
        return 0, 0


def spoiled(base=Pig, **methods):
    return type("Mine", (base,), methods)()


@pytest.mark.parametrize("rules", [Pig(goal=20), Kuhn(), TicTacToe(), Craps(), Reroll()], ids=repr)
def test_a_sound_game_passes(rules):
    assert "kept the contract in 20 random games" in gamelab.check_game(rules, games=20)


COUNTER = itertools.count()
BREACHES = [
    (Count(), "Count.play changed its state in place"),
    (spoiled(Count, start=lambda self, players: Box(0)), "start gave .* could be changed in place"),
    (spoiled(start=lambda self, players: ([0, 0], 0, 0, False)), "start .* not hashable"),
    (spoiled(play=lambda self, state, move: list(state)), r"play .* not hashable.*\(\(0, 0\), 0"),
    (spoiled(play=lambda self, state, move: None), "play returned None"),
    (
        spoiled(moves=lambda self, state: []),
        r"moves leaves the seat to move with no move.*\(0, 0\)",
    ),
    (spoiled(moves=lambda self, state: {"roll", "hold"}), "moves gave a set"),
    (spoiled(moves=lambda self, state: ["roll", "roll"]), "twice"),
    (spoiled(moves=lambda self, state: ["roll", "Roll"]), "cannot tell apart"),
    (spoiled(moves=lambda self, state: [["roll"]]), "hashable"),
    (spoiled(chances=lambda self, state: {1: 1, 2: 0}), "weight 0, but weights must be positive"),
    (spoiled(chances=lambda self, state: {1: float("nan")}), "must be positive"),
    (spoiled(chances=lambda self, state: [1, 2]), "must give a dict"),
    (
        spoiled(chances=lambda self, state: dict.fromkeys(random.sample(range(1, 7), 6), 1)),
        "chances gave .* asked again",
    ),
    (spoiled(to_move=lambda self, state: 2), "to_move must give a seat from 0 to 1"),
    (spoiled(moves=lambda self, state: ["hold"]), "never ends.*after 2,000"),
    (spoiled(scores=lambda self, state: [1]), "scores must give a finite number for each of the 2"),
    (spoiled(roll=lambda s, state, _: Pig.roll(s, state, random.randint(1, 6))), "roll .* again"),
    (spoiled(start=lambda s, n: ((0, 0), 0, next(COUNTER), False)), "start gave another state"),
    (
        spoiled(roll=lambda self, state, outcome: 1 / 0),
        "roll raised ZeroDivisionError in the state",
    ),
    (spoiled(Kuhn, redraw=lambda s, state, seat, rng: state._replace(calls=(1,))), "redraw gave"),
]


@pytest.mark.parametrize(("rules", "said"), BREACHES, ids=[said[:25] for _, said in BREACHES])
def test_a_breach_is_named_with_its_position(rules, said):
    with pytest.raises(ValueError, match=said):
        gamelab.check_game(rules, players=2, move_limit=2000)
