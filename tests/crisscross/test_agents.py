"""The agents, their training, the exact solver, and the estimate of a position."""

import functools
import itertools
import warnings

import numpy as np
import pytest

import gamelab
from gamelab import crisscross
from gamelab.core.model.agents import resolve_best
from gamelab.core.model.game import whole_state
from gamelab.core.model.rules import packed
from gamelab.core.solvers.weights import Weights
from gamelab.crisscross import Game, Rules, advise, agent, score_grid
from gamelab.crisscross.agents.training import (
    SHIPPED,
    coarse_valuer,
    new_valuer,
    rate_moves,
    refined,
    survey,
    usual_weights,
)
from tests.support.games import play_randomly

STEEP = Rules(table=[1, 5, 15, 30])


@pytest.fixture(scope="module")
def trained():
    return crisscross.train(STEEP, games=20_000, seed=1)


def mean_score(player, games, rules=None):
    return gamelab.simulate(rules or Rules(), [player], games, seed=2024).games["score"].mean()


def after(view, move):
    grid = view.grid.copy()
    grid[move.cells[0]], grid[move.cells[1]] = view.roll
    return grid


def placements(grid, rules):
    empty = [cell for cell in range(len(grid)) if not grid[cell]]
    apart = lambda a, b: sum(map(abs, np.subtract(divmod(a, rules.size), divmod(b, rules.size))))  # noqa: E731
    pairs = itertools.permutations(empty, 2)
    return [(a, b) for a, b in pairs if rules.placement == "free" or apart(a, b) == 1]


def mean_of_best(grid, rules, value):
    """The score of a finished sheet, or the mean over all rolls of the best move's value."""
    pairs = placements(grid, rules)
    if not pairs:
        return score_grid(np.reshape(grid, (rules.size, -1)), rules)
    best = [
        max(value(tuple({a: x, b: y}.get(i, s) for i, s in enumerate(grid))) for a, b in pairs)
        for x, y in itertools.product(range(1, rules.faces + 1), repeat=2)
    ]
    return np.mean(best)


@functools.cache
def obvious_optimum(grid, rules):
    return mean_of_best(grid, rules, lambda sheet: obvious_optimum(sheet, rules))


def obvious_value(grid, rules, numbers):
    """The sum of a sheet's weights, from the definition of its features."""
    if not placements(grid, rules):
        return score_grid(np.reshape(grid, (rules.size, -1)), rules)
    valuer, square = valuer_of(rules), np.reshape(grid, (rules.size, -1))
    stage = min(grid.count(0) // 2, valuer.last_stage) * valuer.stage_size
    indices = []
    for start, line in zip(
        valuer.line_start, [*square, *square.T, square[:, ::-1].diagonal()], strict=False
    ):
        filled = [(i, symbol) for i, symbol in enumerate(line) if symbol]
        pairs = itertools.pairwise([(None, None), *filled])
        indices.append(stage + start + sum(3**i * (1 + (s == last)) for (_, last), (i, s) in pairs))
    windows = valuer.window_start + valuer.window_bit[np.flatnonzero(square == 0)].sum(axis=0)
    return numbers[[*indices, *windows[: valuer.window_count]]].sum()


valuer_of = functools.cache(new_valuer)


def with_random_weights(rules, nodes):
    numbers = np.random.default_rng(1).normal(size=valuer_of(rules).weight_count).astype(np.float32)
    return numbers, agent("expert", weights=Weights(rules, numbers, 1, 1), nodes=nodes)


@pytest.mark.parametrize(
    "rules", [Rules(faces=3), Rules(size=4, faces=2, placement="free"), Rules(size=9)], ids=repr
)
def test_a_moves_learned_value_is_the_sum_of_its_sheets_weights(rules):
    numbers, player = with_random_weights(rules, nodes=0)
    game = play_randomly(Game(rules, seed=1), 32 if rules.size == 9 else 0)
    while not game.over:
        for move, value in game.hint(player).values[::5]:
            sheet = tuple(after(game.view(), move).flat)
            assert value == pytest.approx(obvious_value(sheet, rules, numbers), abs=1e-3)
        play_randomly(game, 1)


def test_looking_ahead_averages_the_best_reply_to_every_roll():
    rules = Rules(size=4, faces=3)
    numbers, player = with_random_weights(rules, nodes=5000)
    game = play_randomly(Game(rules, seed=3), 3)
    value = functools.partial(obvious_value, rules=rules, numbers=numbers)
    for move, found in game.hint(player).values[:4]:
        sheet = tuple(after(game.view(), move).flat)
        assert found == pytest.approx(mean_of_best(sheet, rules, value), abs=1e-3)


@pytest.mark.parametrize(
    "rules",
    [Rules(size=3, faces=2), Rules(size=3, faces=2, placement="free"), Rules(size=2, faces=5)],
    ids=repr,
)
def test_the_optimum_is_that_of_an_obvious_search(rules):
    fresh = (1,) + (0,) * (rules.size**2 - 1)
    gaps = crisscross.optimality_gaps(["random"], rules, games=2, seed=1)
    assert gaps.attrs["optimum"] == pytest.approx(obvious_optimum(fresh, rules))


@pytest.mark.parametrize("seed", range(3))
def test_the_experts_endgame_and_its_advice_are_exact(seed):
    game = gamelab.simulate(Rules(), ["expert"], 1, seed).replay(0)
    game.undo(), game.undo()
    view = game.view()
    advice = advise(view.grid, view.roll)
    assert advice.attrs["exact"]
    for move, value in [*game.hint().values, *advice[["move", "value"]].values]:
        assert value == pytest.approx(obvious_optimum(tuple(after(view, move).flat), Rules()))


def test_greedy_takes_the_best_score_now_and_any_of_equals():
    game = play_randomly(Game(seed=4), 2)
    view, moves = game.view(), game.legal_moves()
    scores = {move: score_grid(after(view, move)) for move in moves}
    chosen = {agent("greedy")(view, moves, np.random.default_rng(seed)) for seed in range(300)}
    assert chosen == {move for move in moves if scores[move] == max(scores.values())}


def test_montecarlo_estimates_the_mean_of_random_play():
    game = play_randomly(Game(seed=5, dice="random"), 7)
    move, value = game.hint(agent("montecarlo", playouts=5000)).values[-1]
    start = Game.from_position(after(game.view(), move), dice="manual")
    scores = gamelab.simulate(Rules(), ["random"], 20_000, 1, start=start).games["score"]
    assert value == pytest.approx(scores.mean(), abs=0.5)


def test_montecarlo_refuses_a_move_that_would_take_minutes():
    with pytest.raises(ValueError, match="playouts, with so many moves"):
        mean_score("montecarlo", 1, Rules(size=10, placement="free"))


@pytest.mark.parametrize(
    "rules", [Rules(2, 1), Rules(10, 20), Rules(6, 20, placement="free")], ids=repr
)
def test_every_agent_finishes_under_extreme_rules(rules):
    players = ["greedy", agent("montecarlo", playouts=1), crisscross.train(rules, 2, seed=1)]
    assert gamelab.simulate(rules, players, 1, seed=1).games["finished"].all()


@pytest.mark.slow
def test_the_expert_averages_38_5_at_the_top_of_the_ladder():
    light = agent("montecarlo", playouts=20)
    ladder = [mean_score(*rung) for rung in [("random", 500), ("greedy", 500), (light, 200)]]
    assert ladder[0] < ladder[1] < ladder[2] < 38.5 < mean_score("expert", 5000)


@pytest.mark.parametrize("rules", SHIPPED, ids=SHIPPED.get)
def test_shipped_weights_are_for_their_rules_and_beat_a_short_training(rules):
    assert usual_weights(rules).rules == rules
    short = agent("expert", weights=crisscross.train(rules, 5000, seed=1), nodes=0)
    assert mean_score(agent("expert", nodes=0), 2000, rules) > mean_score(short, 2000, rules) + 1


def test_a_short_training_passes_greedy_on_another_table(trained):
    assert mean_score(trained, 500, STEEP) > mean_score("greedy", 500, STEEP) + 10


def test_a_released_training_keeps_its_name():
    assert repr(crisscross.train(Rules(size=3), 1000, seed=1)) == "expert(weights=<414c2086b11f>)"


def test_weights_are_never_used_silently_for_other_rules(trained):
    with pytest.warns(gamelab.TuningWarning, match=r"trained for table=\{2: 1, 3: 5"):
        mean_score(trained, 2)
    with pytest.raises(ValueError, match=r"size=5.*cannot play on a grid of 4"):
        mean_score(trained, 2, Rules(size=4))


def test_without_weights_the_expert_plays_well_and_says_so():
    rules = Rules(size=4, faces=4)
    with pytest.warns(gamelab.TuningWarning, match="no weights for these rules"):
        assert mean_score("expert", 300, rules) > mean_score("greedy", 300, rules) + 3


def test_distinct_starts_need_no_other_weights(trained):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert mean_score("expert", 20, Rules.official()) == mean_score("expert", 20)
        mean_score(trained, 2, STEEP.replace(distinct_starts=True))


@pytest.mark.parametrize(
    ("rules", "name"),
    [(Rules(), "expert"), (Rules.official(), "expert"), (Rules(penalty=-4), "adaptive")],
    ids=repr,
)
def test_best_is_the_expert_only_where_it_has_weights(rules, name):
    assert resolve_best(agent("best"), rules, 2).name == name


def test_with_shipped_weights_it_is_the_expert():
    expert, adaptive = (gamelab.simulate(Rules(), [a], 20, 1) for a in ("expert", "adaptive"))
    assert expert.games["score"].equals(adaptive.games["score"])


@pytest.mark.parametrize("size", [2, 3, 6])
def test_refined_weights_value_moves_as_the_coarse_ones_do(size):
    rules = Rules(size=size)
    coarse = np.random.default_rng(1).normal(size=new_valuer(rules).weight_count).astype(np.float32)
    game = play_randomly(crisscross.Game(rules, seed=1), size - 2)
    grid = game.view().grid.astype(np.uint8).ravel()
    values = np.zeros((2, 200))
    valuers = {0: (coarse_valuer(rules), coarse), 1: (new_valuer(rules), refined(rules, coarse))}
    for row, (valuer, weights) in valuers.items():
        survey(packed(rules), grid, valuer)
        rate_moves(packed(rules), grid, valuer, weights, 1, 2, values[row])
    assert values[0].any()
    assert values[0] == pytest.approx(values[1], abs=1e-4)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::gamelab.TuningWarning")
def test_on_a_large_grid_best_is_far_ahead_of_greedy_and_the_hurried_expert():
    run = gamelab.simulate(Rules(size=8), ["best", "greedy", "expert"], 40, seed=2026)
    scores = run.summary()["score"]
    assert scores[0] > scores[1:].max() + 20


@pytest.mark.filterwarnings("error::gamelab.TuningWarning")
def test_a_saved_run_of_best_replays_without_a_warning():
    run = gamelab.simulate(Rules(size=3, faces=4), ["best"], 3, seed=1)
    assert gamelab.load(run.save("run.parquet")).replay(2).scores[0] == run.games["score"][2]


ONE_PAIR = "12345 / 23451 / 34512 / 45123 / 512.."


def estimates(*games):
    estimator, rules = Game.engine.kernels.estimator, games[0].rules
    data = estimator.prepare(rules, games[0].players)
    values = np.zeros((len(games), games[0].players))
    for game, row in zip(games, values, strict=True):
        state = whole_state(game)
        estimator.estimate(packed(rules), state, row, data.memory, data.weights)
        assert state == whole_state(game)
    return values


def test_a_lone_player_starts_with_about_the_experts_mean():
    mean = gamelab.simulate(Rules(), ["expert"], 2000, seed=1).games["score"].mean()
    assert estimates(Game(dice="manual"))[0, 0] == pytest.approx(mean, abs=1.5)


def test_the_last_two_rolls_of_a_lone_player_are_exact():
    game = gamelab.simulate(Rules(), ["expert"], 1, seed=1).replay(0)
    game.undo(), game.undo()
    assert estimates(game)[0, 0] == pytest.approx(advise(game)["value"][0], abs=1e-4)


def test_before_the_last_roll_the_shares_are_those_of_all_rolls():
    sheets = [ONE_PAIR, "12345 / 23451 / 34512 / 45123 / ..512"]
    wins = np.zeros(2)
    for roll in np.ndindex(6, 6):
        game = Game.from_position(sheets, np.add(roll, 1))
        while not game.over:
            game.play(game.hint("greedy")["move"][0])
        wins[list(game.winners)] += 1 / 36 / len(game.winners)
    assert 0 < wins[0] < 1
    assert estimates(Game.from_position(sheets, dice="manual"))[0] == pytest.approx(wins)


def test_the_order_of_the_dice_does_not_matter():
    sheets = play_randomly(Game(players=2, seed=1), 8).view().grids
    one, other = estimates(*(Game.from_position(sheets, roll) for roll in ("2 5", "5 2")))
    assert one.tolist() == other.tolist()


@pytest.mark.parametrize(
    "rules", [Rules.official(), Rules(2, 1), Rules(4, 20, [-1000], 1000, 10, "free")], ids=repr
)
def test_shares_sum_to_one_in_every_position(rules):
    game, positions = Game(rules, 3, seed=1, dice="manual"), []
    while not game.over:
        positions.append(game.copy())
        game.roll() if game.to_move == gamelab.CHANCE else play_randomly(game, 1)
    shares = estimates(*positions)
    assert shares.min() >= 0
    assert shares.sum(axis=1) == pytest.approx(1)
