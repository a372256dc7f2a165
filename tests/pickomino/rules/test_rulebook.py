"""The plain rulebook, its agreement with the compiled rules, and house rules on it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamelab
from gamelab import pickomino
from gamelab.core.model.adapters import compiled_view
from gamelab.pickomino import Game, Move, Rulebook, Rules

FIELDS = [name for name in vars(pickomino.View) if not name.startswith("_")] + ["to_move"]


class FreeReroll(Rulebook):
    def no_new_face(self, state):
        if "reroll" in state.used:
            return self.bust(state)
        return self.roll_on(state._replace(used=("reroll",)))


class ChosenReroll(Rulebook):
    """Once in a turn, a roll may be thrown again in place of a keep."""

    def moves(self, state):
        again = [Move("reroll")] if state.roll and not state.used else []
        return super().moves(state) + again

    def play(self, state, move):
        if move.action == "reroll":
            return self.roll_on(state._replace(used=("reroll",)))
        return super().play(state, move)


@st.composite
def rule_fields(draw):
    dice = draw(st.integers(3, 12))
    tiles = sorted(draw(st.sets(st.integers(dice, 4 * dice), min_size=1, max_size=10)))
    worms = st.lists(st.integers(1, 9), min_size=len(tiles), max_size=len(tiles))
    flip = draw(st.booleans())
    return {"dice": dice, "tiles": tiles, "worms": draw(st.none() | worms), "flip_returned": flip}


def seen(view):
    return [getattr(view, field) for field in FIELDS]


@given(st.just({}) | rule_fields(), st.integers(2, 7), st.integers(0, 2**32))
def test_the_compiled_rules_follow_the_rulebook_step_for_step(fields, players, seed):
    fast = Game(Rules(**fields), players, seed, "manual")
    plain = gamelab.Game(Rulebook(**fields), players, dice="manual")
    rng = np.random.default_rng(seed)
    for _ in range(120):
        assert seen(plain.view()) == seen(fast.view()) == seen(compiled_view(plain.view()))
        assert plain.legal_moves() == fast.legal_moves()
        assert (plain.scores, plain.winners) == (fast.scores, fast.winners)
        if fast.over:
            break
        if fast.to_move == gamelab.CHANCE:
            fast.roll()
            plain.roll(fast.history[-1].dice)
        else:
            moves = fast.legal_moves()
            move = moves[
                -1 if rng.random() < 0.6 and fast.view().roll else rng.integers(len(moves))
            ]
            fast.play(move)
            plain.play(move)


@pytest.mark.parametrize("players", [1, 2, 8])
@pytest.mark.parametrize("kind", [Rulebook, FreeReroll, ChosenReroll])
def test_it_keeps_the_contract(kind, players):
    gamelab.check_game(kind(dice=5, tiles=range(8, 12)), players=players, games=3)


def test_a_free_reroll_saves_one_bust_in_a_turn():
    game = gamelab.Game(FreeReroll(), dice="manual")
    game.roll("w w w w 1 1 2 2")
    game.play("w")
    game.roll("w w w w")
    assert (game.view().roller, game.view().total, game.to_move) == (0, 20, gamelab.CHANCE)
    game.roll("w w w w")
    assert (game.view().roller, game.state.used) == (1, ())


def test_a_house_rule_may_add_a_move():
    game = gamelab.Game(ChosenReroll(), dice="manual")
    game.roll("1 1 1 1 1 1 1 1")
    game.play("reroll")
    game.roll("w w w w w 1 1 2")
    assert list(map(str, game.legal_moves())) == ["keep 1", "keep 2", "keep worm"]


@pytest.mark.parametrize("players", [1, 3, 8])
def test_an_agent_for_the_compiled_game_plays_it_unchanged(players):
    def thief(view, moves, rng):
        if view.roll:
            return moves[-1]
        return moves[view.takes in view.centre and view.total < 23 + max(view.worms) // 9]

    run = gamelab.simulate(FreeReroll(), [thief] * players, 2, seed=1, jobs=1)
    assert run.games["finished"].all()


def test_built_in_agents_see_a_plain_position_as_a_compiled_one():
    plain = gamelab.Game(Rulebook(), 3, dice="manual")
    plain.roll("1 2 2 2 2 2 4 5")
    fast = Game.from_position(stacks=[[], [], []], roll="1 2 2 2 2 2 4 5")
    assert plain.hint().equals(fast.hint())
    assert pickomino.advise(plain).equals(pickomino.advise(fast))


@pytest.mark.parametrize("changes", [{"kept": (1,) * 9}, {"centre": (21, 61)}, {"roll": (7,)}])
def test_a_position_that_the_compiled_rules_cannot_hold_has_no_twin(changes):
    rules = Rulebook()
    assert rules.twin(rules.start(2)._replace(**changes)) is None


@pytest.mark.parametrize(
    "fields",
    [
        {"dice": 3, "tiles": [7, 10, 12], "worms": [1, 2, 2]},
        {"dice": 1, "tiles": [1, 2, 3, 4, 5]},
        {"dice": 2, "tiles": [6, 9, 10, 11], "worms": [1, 1, 5, 2], "flip_returned": True},
    ],
)
def test_solving_the_rulebook_gives_the_values_of_master(fields):
    solution = gamelab.solve(Rulebook(**fields), players=2)
    start = Game(Rules(**fields), dice="manual").view()
    assert pickomino.intentions(start).attrs["value"] == pytest.approx(solution.value, abs=1e-5)


def test_the_boxed_rules_are_the_defaults():
    assert (Rules.official(), Rulebook.official()) == (Rules(), Rulebook())
