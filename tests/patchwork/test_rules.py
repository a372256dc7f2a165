"""The rules one at a time, the rulebook against its compiled twin, and house rules."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamelab
from gamelab import patchwork
from gamelab.core.model.adapters import compiled_view
from gamelab.patchwork import Advance, Game, Leather, Rulebook, Rules
from gamelab.patchwork.notation import checked_quilt
from gamelab.patchwork.rules import orientations, spots

DOMINO, BAR, CROSS = 1, 18, 21  # 2·1·0, 7·1·1 and 0·3·1
at = Game.from_position


def all_but(*squares):
    return [square for square in range(81) if square not in squares]


def test_the_marker_begins_just_after_the_two_square_patch():
    game = Game(dice="manual")
    game.roll([5, 4, 1, 2, 3, *range(6, 34)])
    view = game.view()
    assert (view.offer, view.circle[-3:], view.buttons) == ((2, 3, 6), (5, 4, 1), (5, 5))


def test_advancing_pays_a_button_a_step_and_stops_at_the_end():
    game = at([], ["a1-b2", ""], positions=[48, 53], income=[3, 0])
    game.play("advance")
    assert game.finished
    assert game.view().buttons == (5 + 5 + 3, 5)


def test_buying_pays_moves_the_marker_and_counts_the_new_income_at_once():
    game = at([2, BAR, 3, 4], buttons=[7, 0], positions=[4, 9])
    game.play("buy 18 on a1 a2 a3 a4 a5")
    view = game.view()
    assert (view.buttons[0], view.income[0], view.positions[0]) == (1, 1, 5)
    assert (view.circle, view.quilts[0, 4, 0], view.empty) == ((3, 4, 2), BAR, (76, 81))


def test_on_the_same_step_the_one_who_came_last_moves():
    game = at([DOMINO], positions=[3, 2])
    game.play("1 a1 b1")
    assert (game.view().positions, game.to_move) == ((3, 3), 1)


def test_only_the_first_to_pass_gets_the_leather_and_places_it_at_once():
    game = at([], positions=[19, 19])
    game.play("advance")
    assert (game.to_move, len(game.legal_moves())) == (0, 81)
    game.play("e5")
    game.play("advance")
    assert (game.view().empty, game.view().leather_ahead) == ((80, 81), (26, 32, 44, 50))
    assert game.legal_moves() == [Advance()]


@pytest.mark.parametrize(("holes", "due"), [((), 0), ((0,), 1), ((0, 5, 9), 2)])
def test_leather_without_room_is_lost(holes, due):
    rules = Rules(patches=[(0, 5, 0, "#")], leather_steps=[2, 3])
    game = at([1], [all_but(80, *holes), ()], positions=[1, 1], rules=rules)
    game.play("buy 1 on i9")
    assert game.view().leather_due == due


@pytest.mark.parametrize("corner", [0, 2, 10, 18, 20])
def test_the_first_full_seven_by_seven_anywhere_gains_the_bonus(corner):
    area = [corner + 9 * row + column for row in range(7) for column in range(7)]
    game = at([], [area[:-1], area[1:]], positions=[20, 19], leather_due=1)
    miss = game.copy()
    miss.play(Leather(next(s for s in range(81) if s not in area)))
    game.play(Leather(area[-1]))
    assert (miss.view().bonus_seat, game.scores[0] - miss.scores[0]) == (None, 7)
    second = at([], [area, area[1:]], positions=[19, 20], leather_due=1)
    second.play(Leather(area[0]))
    assert second.view().bonus_seat == 0


@pytest.mark.parametrize("first", [0, 1])
def test_a_tie_goes_to_whoever_finished_first(first):
    game = at([], positions=[52, 52], to_move=first)
    game.play("advance")
    game.play("advance")
    assert (game.scores, game.winners) == ((6 - 162, 6 - 162), (first,))


def test_the_boxed_rules_are_the_default():
    assert Rules.official() == Rules()


def test_the_33_patches_have_their_orientations_and_7349_placements():
    ways = [orientations(patch.shape) for patch in patchwork.PATCHES]
    assert "".join(str(len(way)) for way in ways) == "242444288144888142844444444488222"
    assert sum(len(spots(cells)) for way in ways for cells in way) == 7349
    assert sum(len(patchwork.candidates([n], "all", "first")) for n in range(1, 34)) == 7349
    assert patchwork.PATCHES[9] == (6, 5, 2, "##/##")


@pytest.mark.parametrize(
    "fields",
    [
        {"patches": []},
        {"patches": "patches.csv"},
        {"patches": [(1, 1, 0)]},
        {"patches": [(True, 1, 0, "#")]},
        {"track": 0},
        {"track": 53.0},
        {"income_steps": [5, 5]},
        {"leather_steps": [0]},
        {"buttons": -1},
        {"bonus": float("nan")},
    ],
    ids=str,
)
def test_bad_rules_are_refused_by_name(fields):
    with pytest.raises((TypeError, ValueError), match=next(iter(fields))):
        patchwork.Rules(**fields)


def test_a_quilt_is_taken_as_names_numbers_an_array_or_a_picture():
    grid = np.zeros((9, 9), bool)
    grid[0, 0] = grid[1, 2] = True
    picture = "\n".join(["." * 9] * 7 + ["..#......", "a........"])
    for quilt in ("C2, a1", ["a1", 11], {11, 0}, grid, picture, picture.replace("\n", "/")):
        assert checked_quilt("quilt", quilt) == (0, 11)


def test_a_quilt_may_be_typed_as_rectangles_or_as_none():
    assert checked_quilt("quilt", "b2 - A1, c1d1") == (0, 1, 2, 3, 9, 10)
    assert checked_quilt("quilt", "None") == ()


@pytest.mark.parametrize(
    "quilt",
    [
        "a1-",
        "a1-b2-c3",
        "a1-b2 b2",
        "a10",
        "j1",
        "a1 a1",
        "#########",
        [81],
        [True],
        None,
        np.eye(9),
    ],
    ids=str,
)
def test_a_bad_quilt_is_refused_by_name(quilt):
    with pytest.raises((TypeError, ValueError), match="quilt"):
        patchwork.pack([1], quilt=quilt)


QUICK = patchwork.agent("watchful", nodes=30)
SHAPES = ["#", "##", "#./##", "#######/#######/#######", "####/####/####/####", "#######"]
PATCH = st.tuples(st.integers(0, 6), st.integers(1, 9), st.integers(0, 3), st.sampled_from(SHAPES))
STEPS = st.lists(st.integers(1, 30), max_size=8, unique=True)
FIELDS = {
    "patches": st.lists(PATCH, min_size=1, max_size=12),
    "track": st.integers(1, 40),
    "income_steps": STEPS,
    "leather_steps": STEPS,
    "buttons": st.integers(0, 30),
    "bonus": st.integers(0, 9),
}


def play_both(fields, seed, agent):
    """One game under both forms of the rules, which must agree at every step."""
    fast = Game(Rules(**fields), seed=seed)
    plain = gamelab.Game(Rulebook(**fields), dice="manual")
    plain.roll(fast.history[0].dice)
    rng = np.random.default_rng(seed)
    while True:
        assert (plain.to_move, plain.scores) == (fast.to_move, fast.scores)
        assert list(map(repr, plain.legal_moves())) == list(map(repr, fast.legal_moves()))
        assert plain.state == fast.state
        assert compiled_view(plain.view()).state == plain.state
        if fast.over:
            assert plain.winners == fast.winners
            return fast
        move = agent(fast.view(), fast.legal_moves(), rng)
        fast.play(move)
        plain.play(move)


def careless(view, moves, rng):
    return moves[0] if rng.random() < 0.3 else moves[rng.integers(len(moves))]


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.fixed_dictionaries({}, optional=FIELDS), st.integers(0, 1000))
def test_the_rulebook_and_the_compiled_rules_agree_step_for_step(fields, seed):
    play_both(fields, seed, careless)


def test_they_agree_on_the_bonus_and_on_a_tie():
    assert any(play_both({}, seed, QUICK).view().bonus_seat is not None for seed in range(8))
    tied = play_both({"leather_steps": []}, 1, lambda view, moves, rng: Advance())
    assert tied.scores[0] == tied.scores[1]


@pytest.mark.parametrize("players", [2, 4])
def test_it_keeps_the_contract(players):
    gamelab.check_game(Rulebook(track=20), players=players, games=3)


def test_built_in_agents_and_ones_own_play_it_as_they_play_the_compiled_game():
    def richest(view, moves, rng):
        return moves[-1] if view.buttons[view.seat] >= view.buttons[1 - view.seat] else moves[0]

    fast = Game(seed=4)
    plain = gamelab.Game(Rulebook(), dice="manual")
    plain.roll(fast.history[0].dice)
    while not fast.over:
        agent = (QUICK, richest)[fast.to_move]
        for game in (fast, plain):
            game.play(agent(game.view(), game.legal_moves(), np.random.default_rng(0)))
    assert plain.history == fast.history


class OnlyTwoOnOffer(Rulebook):
    def offer(self, state):
        return state.circle[:2]


class FourOnOffer(Rulebook):
    def offer(self, state):
        return state.circle[:4]


@pytest.mark.parametrize(("rules", "last"), [(OnlyTwoOnOffer(), 3), (FourOnOffer(), 5)], ids=type)
def test_a_house_rule_overrides_one_method(rules, last):
    game = gamelab.Game(rules, dice="manual")
    game.roll(range(1, 34))
    assert {move.patch for move in game.legal_moves()[1:]} == set(range(2, last + 1))
    with pytest.warns(gamelab.TuningWarning, match="does not know the rules"):
        run = gamelab.simulate(rules, [QUICK, "random"], 2, seed=1, jobs=1)
    assert run.games["finished"].all()


def test_with_three_players_advancing_passes_only_the_next():
    game = gamelab.Game(Rulebook(), players=3, seed=1)
    for _ in range(4):
        game.play("advance")
    assert [step.seat for step in game.history[1:]] == [0, 1, 2, 1]
    assert [player.position for player in game.state.seats] == [1, 2, 2]


def test_it_is_shown_by_what_was_changed():
    assert repr(FourOnOffer(bonus=3)) == "FourOnOffer(bonus=3)"


def test_the_seat_that_begins_is_at_the_back_of_the_queue_before_the_shuffle():
    assert Game(dice="manual", first=1).state == Rulebook().start(2)._replace(queue=(1, 0))


def test_a_view_has_an_entry_for_each_of_three_seats():
    game = gamelab.Game(Rulebook(), players=3, seed=1)
    game.play("advance")
    view = game.view()
    assert (view.buttons, view.scores) == ((6, 5, 5), game.scores)
    assert view.quilts.shape == (3, 9, 9)
