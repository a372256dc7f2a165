"""The agents, and the chances that post-mortems rest on."""

import numpy as np
import pytest

import gamelab
from gamelab import patchwork
from gamelab.core.model.game import before_moves, position_before
from gamelab.core.solvers.judges import judge_for
from gamelab.patchwork import Advance, Game, Rules


def test_greedy_buys_the_most_points_per_step_and_places_by_regret():
    game = Game.from_position([1, 21, 24, 5], ["a1 a2 b1", ""])
    hint = game.hint("greedy")
    values = {getattr(move, "patch", None): value for move, value in hint.to_numpy()}
    assert values == {None: 1, 1: 2, 21: (12 + 9) / 3, 24: 10}
    table = patchwork.candidates([24, 1, 21, 5, *[0] * 5], "bottom-left-every", quilt="a1 a2 b1")
    assert hint["move"][0] == patchwork.Buy(24, table["squares"][0])


def test_greedy_advances_rather_than_buy_at_a_loss():
    game = Game.from_position([11], buttons=[9, 9], positions=[48, 50])
    assert game.hint("greedy")["move"][0] == Advance()


def minimax(game, seat):
    if game.over:
        return game.scores[seat] - game.scores[1 - seat] + (game.view().first_home == seat) - 0.5
    values = []
    for move in game.legal_moves():
        after = game.copy()
        after.play(move)
        values.append(minimax(after, seat))
    return max(values) if game.to_move == seat else min(values)


@pytest.mark.parametrize("seed", range(8))
def test_the_search_finds_the_exact_lead_where_each_patch_has_one_place(seed):
    rng = np.random.default_rng(seed)
    holes = {18, 19, 27, 28, 4, 12, 13, 14, 22}  # a square and a cross
    shapes = ["##/##", ".#./###/.#."] * 3
    patches = [(*rng.integers([0, 1, 0], [7, 4, 3]), shape) for shape in shapes]
    rules = Rules(patches, leather_steps=[], bonus=0)
    quilt = set(range(81)) - holes
    game = Game.from_position(
        rng.permutation(6) + 1, [quilt, quilt], positions=[44, 47], rules=rules
    )
    with pytest.warns(gamelab.TuningWarning):
        hint = game.hint()
    for move, value in hint.to_numpy():
        after = game.copy()
        after.play(move)
        assert value == minimax(after, 0)


def test_the_search_plans_on_moving_twice_in_a_row():
    # Buying the domino first, at no gain, brings the cheap large patch within reach.
    game = Game.from_position([19, 20, 1, 30, 29, 31], buttons=[3, 0], positions=[51, 52])
    assert game.hint()["move"][0].patch == 1
    game.play(game.hint()["move"][0])
    assert (game.to_move, game.hint()["move"][0].patch) == (0, 31)


def leads(agents, opponent, games, seed):
    return gamelab.matchups(Rules(), agents, opponent, games, seed, jobs=1).set_index("agent")


def test_a_small_search_beats_greedy_which_beats_random():
    table = leads(["random", patchwork.agent("expert", nodes=300)], "greedy", 60, seed=5)
    assert table["win_high"].iloc[0] < 0.5
    assert table["win_low"].iloc[1] > 0.8


def test_best_stands_for_watchful():
    game = Game(seed=1)
    assert game.hint().equals(game.hint("watchful"))


def test_watchful_does_not_wait_for_someone_who_only_advances():
    agents = {name: patchwork.agent(name, nodes=300) for name in ("expert", "watchful")}
    table = leads(agents | {"greedy": "greedy"}, lambda view, moves, rng: moves[0], 12, seed=8001)
    assert table["lead"]["expert"] < table["lead"]["greedy"] < table["lead_low"]["watchful"]


def test_watchful_opens_a_circle_that_the_expert_guards_against_an_empty_quilt():
    circle = [17, 25, 3, 22, 21, 29, 26, 19, 24, 1]
    game = Game.from_position(circle, ["a1-b2 c1", ""], [34, 39], positions=[29, 30])
    assert game.hint(patchwork.agent("expert", nodes=5000))["move"][0] == Advance()
    assert game.hint(patchwork.agent("watchful", nodes=5000))["move"][0] != Advance()


@pytest.mark.parametrize("name", ["expert", "watchful"])
def test_every_move_has_a_value(name):
    careless = patchwork.agent("greedy", policy="all", evaluation="bounding-box")
    game = gamelab.simulate(Rules(), [careless] * 2, 1, seed=3, record=1).replay(0)
    adviser = patchwork.agent(name, nodes=500)
    for position, _ in before_moves(game):
        values = position.hint(adviser)["value"]
        assert np.isfinite(values).all()
    assert (gamelab.review(game, adviser)["cost"] >= 0).all()


def test_a_patch_in_the_middle_of_the_quilt_is_valued_below_one_in_the_corner():
    hint = Game.from_position([10], buttons=[9, 0]).hint(patchwork.agent("watchful", nodes=500))
    value = dict(zip(hint["move"].map(str), hint["value"], strict=True))
    assert value["buy 10 on d4 e4 d5 e5"] < value["buy 10 on a1 b1 a2 b2"] - 1


def test_watchful_finds_the_bonus_where_the_snuggest_place_misses_it():
    quilt = "a1-g6 a7-f7 h1-i2 h3 i4 h4 a9-f9"  # g7 completes the area, and i3 is a hole
    game = Game.from_position([], [quilt, ""], positions=[50, 49], leather_due=1)
    assert str(game.hint(patchwork.agent("expert", width=1))["move"][0]) == "leather on i3"
    game.play(game.hint(patchwork.agent("watchful", width=1))["move"][0])
    assert game.view().bonus_seat == 0


def chances(game):
    return judge_for(game.rules, 2).values(game._position)


def test_before_the_shuffle_the_chances_are_even():
    assert chances(Game(dice="manual")).tolist() == [0.5, 0.5]


def test_the_same_lead_is_safer_late_than_early():
    early, late = (
        chances(
            Game.from_position([], buttons=[8, 5], positions=[s, s], rules=Rules(leather_steps=[]))
        )
        for s in (0, 50)
    )
    assert 0.5 < early[0] < late[0] < 1


def test_the_chances_add_up_under_extreme_rules():
    rules = Rules([(0, 1, 99, "#")] * 64, track=200, income_steps=range(1, 201))
    game = Game(rules, seed=1)
    for _ in range(20):
        assert chances(game).sum() == pytest.approx(1)
        game.play(game.legal_moves()[-1])


def test_whoever_it_favours_halfway_mostly_wins():
    agent = patchwork.agent("watchful", nodes=100)
    run = gamelab.simulate(Rules(), [agent, agent], 40, seed=8002, jobs=1, record=40)
    games = [run.replay(number) for number in range(40)]
    right = [chances(position_before(game, 25)).argmax() in game.winners for game in games]
    assert np.mean(right) > 0.65
