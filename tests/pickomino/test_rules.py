"""The rules, the plain rulebook's agreement with its compiled twin, and house rules."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamelab
from gamelab import pickomino
from gamelab.core.model.adapters import compiled_view
from gamelab.pickomino import Game, Move, Rulebook, Rules
from gamelab.pickomino.compiled import pack


def at(centre=None, stacks=((), ()), **position):
    return Game.from_position(centre, stacks, dice="manual", **position)


def stopped(kept, centre=None, stacks=((), ())):
    game = at(centre, stacks, kept=kept)
    game.play("stop")
    return game.view()


def busted(centre, stack, **rules):
    return at(centre, [stack, []], kept="1 1 2 2 3 3", roll="1 3", rules=Rules(**rules)).view()


def test_tiles_have_one_to_four_worms_for_each_four():
    assert [Rules().worms_on(tile) for tile in range(21, 37)] == sorted([1, 2, 3, 4] * 4)


def test_all_dice_of_a_face_are_kept_and_a_worm_is_worth_five():
    game = at(roll="w w w 1 2 2 4 5")
    game.play("keep worm")
    view = game.view()
    assert (view.kept, view.total, view.to_move) == ((6, 6, 6), 15, gamelab.CHANCE)
    game.roll("w 4 4 1 1")
    assert game.legal_moves() == [Move("keep", 1), Move("keep", 4)]


@pytest.mark.parametrize("kept", ["5 5 5 4 4", "w w w w"], ids=["no worm", "no tile"])
def test_stopping_needs_a_worm_and_a_tile(kept):
    assert at(kept=kept).to_move == gamelab.CHANCE


def test_a_total_takes_its_tile_or_the_next_lower_in_the_centre():
    assert stopped("w w w w w").stacks[0] == (25,)
    assert stopped("w w w w w", [21, 23, 26]).stacks[0] == (23,)


def test_only_an_exact_total_steals_and_only_a_top_tile():
    assert stopped("w w w w w", [21], [[], [30, 25]]).stacks == ((25,), (30,))
    assert stopped("w w w w w 1", [21, 36], [[], [25]]).stacks == ((21,), (25,))
    assert stopped("w w w w w", [21, 36], [[], [25, 30]]).stacks == ((21,), (25, 30))


def test_ones_own_top_tile_cannot_be_taken():
    assert stopped("w w w w w", [22, 36], [[25], []]).stacks[0] == (25, 22)
    assert at([36], [[25], []], kept="w w w w w").to_move == gamelab.CHANCE


def test_the_last_die_ends_the_turn_one_way_or_the_other():
    assert at(kept="w w w 1 1 2 2 4").view().stacks[0] == (25,)
    assert at(None, [[30], []], kept="5 5 5 1 1 2 2 4").view().stacks[0] == ()


def test_a_bust_returns_the_top_tile_and_turns_the_highest():
    view = busted([21, 30, 33], [28, 24])
    assert (view.centre, view.stacks[0], view.roller) == ((21, 24, 30), (28,), 1)


def test_a_bust_with_an_empty_stack_turns_no_tile():
    assert busted([21, 30, 33], []).centre == (21, 30, 33)


def test_a_returned_tile_that_is_the_highest_stays_unless_the_rules_flip_it():
    assert busted([21, 22], [30]).centre == (21, 22, 30)
    assert busted([21, 22], [30], flip_returned=True).centre == (21, 22)


def test_the_game_ends_with_the_centre_and_a_tie_goes_to_the_highest_tile():
    game = at([21], [[29], [33], [22, 23]], kept="w w w w w")
    game.play("stop")
    assert (game.finished, game.scores, game.winners) == (True, (4, 4, 2), (1,))


def test_a_run_counts_busts_and_steals():
    start = at([21], [[22], [25]], kept="w w w w w")
    start.play("stop")
    start.roll("1 1 1 1 1 1 1 1")
    start.play("keep 1")
    start.roll("w w w w w w w w")
    start.play("keep worm")
    rows = gamelab.simulate(Rules(), ["random"] * 2, 1, 1, start=start).games
    assert rows[["steals", "busts", "turns", "score"]].to_numpy().tolist() == [
        [1, 0, 2, 4],
        [0, 1, 1, 0],
    ]


@given(
    st.integers(2, 7),
    st.integers(0, 2**32),
    st.sampled_from([Rules(), Rules(flip_returned=True), Rules(dice=12, tiles=range(29, 61))]),
)
def test_tiles_are_conserved_and_turned_for_good(players, seed, rules):
    game, rng, turned = Game(rules, players, seed), np.random.default_rng(seed), set()
    for _ in range(100):
        view = game.view()
        held = [tile for stack in view.stacks for tile in stack]
        assert sorted([*view.centre, *held, *view.turned]) == list(rules.tiles)
        assert turned <= set(view.turned)
        assert len(set(view.turned) - turned) <= players
        assert game.scores == view.worms
        turned = set(view.turned)
        if game.over:
            break
        moves = game.legal_moves()
        game.play(moves[-1] if view.roll else moves[rng.integers(2)])


@given(st.integers(2, 7), st.integers(0, 2**32), st.booleans(), st.integers(7, 12))
def test_every_game_ends_with_one_winner(players, seed, flip, dice):
    agents = (["highest", "random"] * 4)[:players]
    rows = gamelab.simulate(Rules(dice, flip_returned=flip), agents, 10, seed, jobs=1).games
    assert rows["finished"].all()
    assert set(rows["win"]) == {0, 1}
    assert (rows.groupby("game")["score"].sum() <= 40).all()


def test_a_game_that_runs_on_is_given_up_and_won_by_no_one():
    rows = gamelab.simulate(Rules(12, [60]), ["random"] * 2, 1, 1, move_limit=500).games
    assert not rows["finished"].any()
    assert not rows["win"].any()


def test_own_worms_follow_their_tiles_into_order():
    rules = Rules(tiles=[30, 21], worms=[9, 2])
    assert (rules.tiles, rules.worms) == ((21, 30), (2, 9))
    assert Rules(worms=sorted([1, 2, 3, 4] * 4)) == Rules()


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"dice": 4}, "no game can end with dice=4"),
        ({"dice": 13}, "dice must be a whole number from 1 to 12"),
        ({"tiles": []}, "tiles must have 1 to 32"),
        ({"tiles": [21, 22, 22]}, "22 is repeated"),
        ({"worms": [1, 2]}, "worms must have 16 entries"),
        ({"flip_returned": 1}, "flip_returned must be True or False"),
    ],
)
def test_bad_rules_are_refused_by_name(rules, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Rules(**rules)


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
        assert plain.state == fast.state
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
def test_a_position_that_the_compiled_rules_cannot_hold_has_no_record(changes):
    rules = Rulebook()
    assert pack(rules, rules.start(2)._replace(**changes)) is None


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
