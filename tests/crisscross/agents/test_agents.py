"""The agents, their training, and the exact solver."""

import functools
import itertools
import warnings

import numpy as np
import pytest

import gamelab
from gamelab import crisscross
from gamelab.core.solvers.weights import Weights
from gamelab.crisscross import Game, Rules, advise, agent, score_grid
from gamelab.crisscross.agents.features import new_valuer
from gamelab.crisscross.agents.weights import SHIPPED, usual_weights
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
