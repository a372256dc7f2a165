"""What needs a solver or compiled code: scores of many grids, advice, and how well agents play."""

from __future__ import annotations

import numbers
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from gamelab.core import checks
from gamelab.core.model import game as base
from gamelab.core.model.agents import (
    BEST,
    Agent,
    AgentLike,
    built_in,
    checked_adviser,
    resolve,
    resolve_best,
    unit_of,
)
from gamelab.core.model.moves import MoveTable
from gamelab.core.model.rules import checked_rules, packed, rulebook_of
from gamelab.core.native.kernels import CHANCE, Array
from gamelab.core.progress import progress
from gamelab.core.runs.intervals import bounded, mean_interval, student, wilson
from gamelab.core.runs.run import replays
from gamelab.core.runs.simulation import MAX_RECORDED, simulate
from gamelab.core.runs.spec import named_agents
from gamelab.core.wording import distinct

from .agents import SPECS
from .agents.search import Solver
from .compiled import draw_grids, every_joining, has_room, pack, score_drawn, score_given
from .game import Game, rolls_written
from .notation import GridLike, checked_grid, checked_grids, checked_roll
from .rules import Rules, State, pairs_of

Agents: TypeAlias = Sequence[AgentLike] | Mapping[str, AgentLike]

CHUNK = 2**20
PERSONS_SCORE = 20
"""What a person scored, in the article."""
MAX_MARK = 1_000_000
MAX_SCORES = 100_000_000
MAX_DRAWN_CELLS = 250_000_000
MAX_COMPARED = 8
MAX_GAMES = 1_000_000
FILLING = "random filling"
SMALL = Rules(size=3)
ADVICE_NODES = 3_000_000
"""Enough to look ahead from every move, and to solve the last three, under the usual rules."""


# Scores, and what chance makes of a grid


def score_grid(grid: GridLike, rules: Rules | None = None) -> int | Array:
    """The score of one grid, or an array of scores for any array of grids. 0 is an empty cell.

    >>> score_grid("11111 / 22334 / 12345 / 12345 / 6.6.6")
    15
    """
    rules = checked_rules(rules, Rules)
    grids = checked_grids(grid, rules)
    rows = np.require(grids.reshape(-1, rules.size**2), requirements=["C", "W"])
    scores = np.zeros(len(rows), np.int32)
    for part in _chunks(len(rows)):
        score_given(packed(rules), rows[part], scores[part])
    return int(scores[0]) if grids.ndim == 2 else scores.astype(int).reshape(grids.shape[:-2])


def _chunks(count: int) -> Iterator[slice]:
    """`count` grids, a few at a time, with progress."""
    with progress(count, "grids") as advance:
        for start in range(0, count, CHUNK):
            yield slice(start, min(start + CHUNK, count))
            advance(min(CHUNK, count - start))


def random_grids(samples: int, rules: Rules | None = None, seed: int | None = None) -> Array:
    """`samples` grids with a die rolled for each cell: those that `random_scores` scores.

    >>> random_grids(3, seed=1).shape
    (3, 5, 5)
    """
    rules = checked_rules(rules, Rules)
    seed = checks.seed(seed)
    samples = checks.whole("samples", samples, 1, MAX_DRAWN_CELLS // rules.size**2)
    grids = np.empty((samples, rules.size**2), np.uint8)
    for part in _chunks(samples):
        draw_grids(packed(rules), seed, part.start, grids[part])
    return grids.view(np.int8).reshape(samples, rules.size, rules.size)


def random_scores(samples: int, rules: Rules | None = None, seed: int | None = None) -> Array:
    """The scores of `samples` grids with a die rolled for each cell.

    >>> round(float(random_scores(1_000_000, seed=1).mean()), 1)
    -13.5
    """
    rules = checked_rules(rules, Rules)
    seed = checks.seed(seed)
    scores = np.zeros(checks.whole("samples", samples, 1, MAX_SCORES), np.int32)
    for part in _chunks(len(scores)):
        score_drawn(packed(rules), seed, part.start, scores[part])
    return scores


def expected_score(rules: Rules | None = None) -> float:
    """The exact mean of `random_scores`.

    In a random line each cell matches the one before with chance 1/faces, whatever the others do.

    >>> round(expected_score(), 4), round(expected_score(Rules(faces=5)), 4)
    (-13.5185, -6.1056)
    """
    rules = checked_rules(rules, Rules)
    match = 1 / rules.faces
    per_line = 0.0
    for line in every_joining(rules.size):
        changes = len(set(line)) - 1
        chance = match ** (rules.size - 1 - changes) * (1 - match) ** changes
        per_line += chance * rulebook_of(rules).line_score(line)
    return per_line * len(rulebook_of(rules).lines())


def score_distribution(
    samples: int = 1_000_000, rules: Rules | None = None, seed: int | None = None
) -> pd.DataFrame:
    """`random_scores` as a table of `score`, `count` and `share`, with `attrs["exact_mean"]`.

    >>> int(score_distribution(1000, seed=1)["count"].sum())
    1000
    """
    rules = checked_rules(rules, Rules)
    seed = checks.seed(seed)
    scores = random_scores(samples, rules, seed)
    lowest, highest = int(scores.min()), int(scores.max())
    counts = np.zeros(highest - lowest + 1, np.int64)
    for start in range(0, len(scores), CHUNK):
        counts += np.bincount(scores[start : start + CHUNK] - lowest, minlength=len(counts))
    seen = np.flatnonzero(counts)
    table = pd.DataFrame({"score": seen + lowest, "count": counts[seen]})
    exact = expected_score(rules)
    table.attrs = {"rules": repr(rules), "grids": len(scores), "seed": seed, "exact_mean": exact}
    return table.assign(share=table["count"] / len(scores))


def describe_scores(distribution: pd.DataFrame, mark: int = PERSONS_SCORE) -> pd.DataFrame:
    """A distribution in one row: the mean and its interval beside the exact one, the spread, and
    the share of grids that `reach` the mark, with its interval.

    >>> describe_scores(score_distribution(1000, Rules(faces=1)))[["mean", "sd"]].values.tolist()
    [[120.0, 0.0]]
    """
    checks.table("distribution", distribution, ["score", "count"], "score_distribution")
    several = "share" in distribution and round(distribution["share"].sum(), 3) > 1
    if several or distribution["score"].duplicated().any():
        raise ValueError("distribution must be that of one set of rules: describe each in turn")
    mark = checks.whole("mark", mark, -MAX_MARK, MAX_MARK)
    scores, counts = distribution["score"].to_numpy(), distribution["count"].to_numpy()
    n = int(counts.sum())
    mean = np.average(scores, weights=counts)
    spread = np.sqrt(counts @ (scores - mean) ** 2 / max(n - 1, 1))
    quantiles = np.quantile(scores, np.linspace(0, 1, 5), weights=counts, method="inverted_cdf")
    row = {
        "grids": n,
        "exact_mean": distribution.attrs.get("exact_mean", np.nan),
        **bounded("mean", student(mean, spread / np.sqrt(n), n)),
        "sd": spread,
        **dict(zip(["min", "q1", "median", "q3", "max"], quantiles, strict=True)),
        **bounded("reach", wilson(counts[scores >= mark].sum(), n)),
    }
    table = pd.DataFrame([row])
    table.attrs = distribution.attrs | {"mark": mark}
    return table


# Advice, and how well agents play


def adviser(rules: Rules, agent: AgentLike = BEST) -> Agent:
    """A built-in agent with time to think: ADVICE_NODES, if it has `nodes` that are not set."""
    player = resolve_best(checked_adviser(Game.engine, agent), rules, 1)
    if "nodes" not in SPECS[player.name].parameters:
        return player
    return built_in(Game.engine, player.name, {"nodes": ADVICE_NODES} | player.parameters)


def advise(
    grid: GridLike | Game,
    roll: str | Sequence[int] | None = None,
    rules: Rules | None = None,
    agent: AgentLike = BEST,
) -> pd.DataFrame:
    """Every placement of a roll, best first: `move`, its `value` and its `cost`.

    Give a sheet and a roll, or a `Game` alone. `agent` is any built-in or trained one. An expert's
    value is the expected final score. Near the end it is exact, and `attrs["exact"]` says so.

    >>> advice = advise("11123 / 44423 / 55523 / 666.. / 12...", "6 3")
    >>> str(advice["move"][0]), advice.attrs["exact"]
    ('d4 e4', True)
    """
    if isinstance(grid, base.Game):
        grid, roll, rules = _position_of(grid, roll, rules)
    rules = checked_rules(rules, Rules)
    player = adviser(rules, agent)
    grid = checked_grid(grid, rules)
    dice = checked_roll(roll, rules)
    if not has_room(packed(rules), grid.ravel()):
        raise ValueError("grid has no room for two more symbols, so this roll is skipped")
    state = pack(rulebook_of(rules), State((tuple(grid.ravel().tolist()),), dice, writer=0))
    game = base.game_at(rules, state, None, 0, "manual")
    solver = Solver(rules)
    exact = solver.nodes_for(grid) <= (player.parameters.get("nodes") or 0)
    if exact:  # which needs no weights, and so no training under rules that have none
        values = solver.moves(game.view())
        moves = pd.Series(game.legal_moves(), dtype=object)
        table = MoveTable({"move": moves, "value": values, "cost": np.max(values) - values})
        table = table.sort_values("value", ascending=False, kind="stable", ignore_index=True)
    else:
        if "nodes" in player.parameters:  # an expert, whose weights go by the number of rolls
            rolls_written(grid, "grid")
        table = base.advise(game, player)
    table.attrs = {"grid": grid.tolist(), "roll": dice, "rules": rules, "exact": exact}
    table.attrs["unit"] = unit_of(player, rules, 1)
    return table


def _position_of(
    game: base.Game, roll: object, rules: object
) -> tuple[Array, tuple[int, ...], Rules]:
    """The sheet, the roll and the rules of the seat to move."""
    checked_rules(game.rules, Rules)
    if roll is not None or (rules is not None and checked_rules(rules, Rules) != game.rules):
        given = checks.brief(rules if roll is None else roll)
        raise ValueError(f"a Game has its own roll and rules, so give it without {given}")
    if not game.legal_moves():
        raise ValueError("the game is over" if game.over else "dice are due: roll first")
    return game.view().grid, game.view().roll, game.rules


def rematch(game: Game, agent: AgentLike = "best", seat: int = 0) -> Game:
    """The game of an agent alone on a seat's first sheet and the same rolls, played to its end.

    If the agent has room for more rolls than the game had, the game's seed gives them.

    >>> from gamelab import crisscross, simulate
    >>> game = simulate(crisscross.Rules(), ["greedy"], games=1, seed=1).replay(0)
    >>> rematch(game).scores > game.scores
    True
    """
    checks.instance("game", game, Game, "a crisscross.Game")
    seat = checks.whole("seat", seat, 0, game.players - 1)
    play = resolve(Game.engine, agent)
    begun = next(
        (position for position, _ in base.before_moves(game) if position.to_move == seat), None
    )
    if begun is None:
        raise ValueError(f"seat {seat} has not moved in this game")
    view = begun.view()
    again = Game.from_position(view.grid, rules=game.rules, seed=game.seed, dice="manual")
    base.share_dice(again, game)
    rng = np.random.default_rng(game.seed)
    rolls = iter([view.roll, *(s.dice for s in game.history[len(begun.history) :] if s.dice)])
    while not again.over:
        if again.to_move == CHANCE:
            again.roll(next(rolls, None))
        else:
            again.play(play(again.view(), again.legal_moves(), rng))
    return again


def _by_name(agents: Agents) -> dict[str, AgentLike]:
    """A user's list or dict of agents to compare, each under a name of its own."""
    players, labels = named_agents(Game.engine, agents, 1, MAX_COMPARED)
    return dict(zip(distinct(labels), players, strict=True))


def solo_scores(
    agents: Agents,
    games: int | Sequence[int] = 1000,
    seed: int | None = None,
    *,
    rules: Rules | None = None,
) -> pd.DataFrame:
    """Each agent's scores alone, all on the same dice: `agent`, `game` and `score`.

    `games` may be a list with a number for each agent. Grids filled at random come first, under the
    name "random filling".

    >>> solo_scores(["greedy"], games=10, seed=1).groupby("agent", sort=False).size().to_dict()
    {'random filling': 10, 'greedy': 10}
    """
    players = _by_name(agents)
    rules = checked_rules(rules, Rules)
    seed = checks.seed(seed)
    if FILLING in players:
        raise ValueError(f"agents must not have the name {FILLING!r}, which is taken")
    if isinstance(games, numbers.Number):
        games = [checks.whole("games", games, 2, MAX_GAMES)] * len(players)
    counts = checks.wholes("games", games, 2, MAX_GAMES, fewest=len(players), most=len(players))
    scores = {FILLING: random_scores(max(counts), rules, seed)}
    for (name, player), count in zip(players.items(), counts, strict=True):
        scores[name] = simulate(rules, [player], count, seed).games["score"].to_numpy(int)
    parts = [
        pd.DataFrame({"agent": name, "game": range(len(found)), "score": found})
        for name, found in scores.items()
    ]
    table = pd.concat(parts, ignore_index=True)
    table.attrs = {"rules": repr(rules), "seed": seed}
    return table


def optimality_gaps(
    agents: Agents, rules: Rules = SMALL, games: int = 500, seed: int | None = None
) -> pd.DataFrame:
    """How many points a game each agent falls short of perfect play on a small grid.

    The `gap` adds up the exact cost of each move, which leaves out the luck of the dice and so has
    a narrow interval. `score` is `attrs["optimum"]` less the gap; `perfect_moves` is a share.

    >>> bool(optimality_gaps(["random"], games=20, seed=1)["gap_low"][0] > 0)
    True
    """
    rules = SMALL if rules is None else checked_rules(rules, Rules)
    seed = checks.seed(seed)
    players = _by_name(agents)
    games = checks.whole("games", games, 2, MAX_RECORDED)
    solver = Solver(rules)
    optimum = _optimum(solver, rules)
    rows = []
    for name, player in players.items():
        run = simulate(rules, [player], games, seed, record=games)
        costs = [list(_costs(game, solver)) for game in replays(run)]
        gap = mean_interval([sum(game) for game in costs])
        perfect = np.mean(np.concatenate(costs) == 0)
        found = {"score": optimum - gap.value, **bounded("gap", gap), "perfect_moves": perfect}
        rows.append({"agent": name} | found)
    table = pd.DataFrame(rows)
    table.attrs = {"rules": repr(rules), "games": games, "seed": seed, "optimum": optimum}
    return table


def _optimum(solver: Solver, rules: Rules) -> float:
    """The value of a whole small game, which the solver then knows."""
    barely = rules.size == 4 and rules.faces <= 2 and rules.placement == "adjacent"
    if rules.size > 3 and not barely:
        raise ValueError(
            "rules must have size 2 or 3, or size 4 with two faces and adjacent placement, to be "
            f"solved exactly; not size {rules.size} with {rules.faces} faces"
        )
    grid = np.zeros(rules.size**2, np.uint8)
    grid[0] = 1
    pairs = [pair for pair in pairs_of(rules.size, rules.placement) if 0 not in pair]
    with progress(len(pairs), "openings") as advance:
        for pair in pairs:  # in pieces, which the cache keeps, so that an interrupt gets through
            opening = grid.copy()
            opening[list(pair)] = 1, rules.faces
            solver.sheet(opening)
            advance(1)
    return solver.sheet(grid)


def _costs(game: Game, solver: Solver) -> Iterator[float]:
    for position, move in base.before_moves(game):
        values = solver.moves(position.view())
        yield round(values.max() - values[position.legal_moves().index(move)], 9)
