"""One turn solved for any table, the tests for loaded dice, and the stored studies.

A position is given as a player sees it: the `roll`, the dice `kept` before it, the tiles in the
`centre`, the opponents' top tiles to `steal`, and the player's `own_top`.
"""

from __future__ import annotations

import collections
import functools
import math
import operator
from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import special

from gamelab.core import checks
from gamelab.core.files.shipped import shipped_table
from gamelab.core.model import game as base
from gamelab.core.model.adapters import view_record
from gamelab.core.model.agents import (
    BEST,
    Agent,
    AgentLike,
    checked_adviser,
    prepared,
    resolve_best,
)
from gamelab.core.model.moves import MoveTable
from gamelab.core.model.notation import is_nothing
from gamelab.core.model.rules import checked_rules, packed
from gamelab.core.native.kernels import CHANCE, Array, Record

from .agents.expert import aim_at_winning
from .agents.turn import (
    BUST,
    SETTLED,
    aim_at_worms,
    aim_blindly,
    better,
    can_stop,
    new_turn,
    node_after,
    node_now,
    solve,
    spread,
    totals_that_take,
)
from .compiled import NO_ONE, NO_TILE, arrange, tile_for, victim
from .game import Game, checked_centre, checked_tiles, checked_turn
from .notation import MAX_ROLLS, TypedDice, read_dice, spelled
from .rules import MAX_PLAYERS, MAX_TOTAL, MOVES, ROLL, STOP, WORM, Rules, View, checked_tile

OBJECTIVES = "worms", "points", "survival"
TOTALS = np.arange(MAX_TOTAL + 1)
USUAL = (), None, (), None, "worms", None, None
"""The arguments of `advise` from `kept` to `rules`, where they are left out."""


class Problem:
    """A turn, checked and made ready for the solver. Seat 0 rolls; each of `steal` has an owner."""

    def __init__(
        self,
        roll: TypedDice | None = None,
        kept: TypedDice = (),
        centre: Iterable[int] | None = None,
        steal: Iterable[int] = (),
        own_top: int | None = None,
        objective: str = "worms",
        minimum: int | None = None,
        rules: Rules | None = None,
    ) -> None:
        self.rules = rules = checked_rules(rules, Rules)
        kept, roll = checked_turn(kept, roll, rules)
        steal = checked_tiles("steal", steal, rules, MAX_PLAYERS - 1)
        own = () if own_top is None else (checked_tile("own_top", own_top, rules),)
        centre = checked_centre(centre, own + steal, rules)
        objective = checks.choice("objective", objective, OBJECTIVES)
        lowest = rules.tiles[0] if minimum is None else minimum
        minimum = checks.whole("minimum", lowest, 0, MAX_TOTAL)

        stacks = [own, *zip(steal)] if steal else [own, ()]
        self.position = centre, stacks, 0, kept, roll  # as `Game.from_position` takes it
        self.state = arrange(rules, *self.position)
        self.turn = new_turn(rules.dice)
        if objective == "worms":
            aim_at_worms(packed(rules), self.state, self.turn, 1.0)
        else:
            aim_blindly(self.turn, TOTALS if objective == "points" else 1, minimum)
        self.parameters = {
            "roll": roll and spelled(roll),
            "kept": spelled(kept),
            "centre": centre,
            "steal": steal,
            "own_top": own[0] if own else None,
            "objective": objective,
            "minimum": minimum,
            "rules": repr(rules),
        }


def ranked_keeps(turn: Record, state: Record) -> dict[int, int]:
    """The node that each face of the state's roll leads to, the solver's choice first."""
    ranked: list[tuple[int, int]] = []
    for face in np.flatnonzero((state["rolled"] > 0) & (state["kept"] == 0)).tolist():
        node = node_after(turn, state, face)
        solve(turn, node, SETTLED)
        beaten = (i for i, (_, other) in enumerate(ranked) if better(turn, node, other))
        ranked.insert(0 if turn["hasty"] else next(beaten, len(ranked)), (face, node))
    return dict(ranked)


def endings(turn: Record, node: int, enough: int | None = None, must_roll: bool = False) -> Array:
    """The chance of a BUST and of each final total from a node on; see `spread`."""
    chances = np.zeros(len(TOTALS))
    spread(turn, node, turn["enough"] if enough is None else enough, must_roll, chances)
    return chances


def endings_from(
    turn: Record, state: Record, enough: int | None = None, must_roll: bool = False
) -> Array:
    """`endings` for a state, with or without a roll that waits for a keep."""
    if not state["rolled"].any():
        return endings(turn, node_now(turn, state), enough, must_roll)
    keeps = list(ranked_keeps(turn, state).values())
    return endings(turn, keeps[0], enough) if keeps else np.where(TOTALS == BUST, 1.0, 0.0)


def mean_points(chances: Array) -> float:
    """The mean final total given no bust; NaN if a bust is certain."""
    safe = chances[BUST + 1 :].sum()
    return float(chances @ TOTALS / safe) if safe else np.nan


# Which face of a roll to keep, and whether to roll on


def advise(
    roll: TypedDice | base.Game | None = None,
    kept: TypedDice = (),
    centre: Iterable[int] | None = None,
    steal: Iterable[int] = (),
    own_top: int | None = None,
    objective: str = "worms",
    minimum: int | None = None,
    rules: Rules | None = None,
    *,
    agent: AgentLike | None = None,
) -> pd.DataFrame:
    """A row per face that can be kept, best first; with no roll, for stopping and rolling on.

    `value` is the mean of the `objective` ("worms", "points" or "survival") under the best play
    from there, and `cost` what the `move` loses against the best. `mean_points` is given no bust,
    and `then` is "roll", "stop" or "bust". The last two objectives ignore the tiles: any total of
    `minimum` or more with a worm may stop. There are no rows if the turn is a bust already.

    Given an `agent`, or a `Game` in place of the roll, it ranks the legal moves as that agent does,
    in the first three columns alone. A game's default is "best", for the chance of winning.

    >>> advise("1 2 2 2 2 2 4 5")[["move", "value", "cost", "p_bust"]].round(4)
         move   value    cost  p_bust
    0  keep 4  1.2037  0.0000  0.2915
    1  keep 5  1.1221  0.0816  0.3186
    2  keep 1  1.0539  0.1497  0.3925
    3  keep 2  0.3324  0.8712  0.7088
    """
    position = kept, centre, steal, own_top, objective, minimum, rules
    if isinstance(roll, base.Game):
        checks.instance("the rules of the game", roll.rules, Rules, "Pickomino's")
        if any(map(operator.is_not, position, USUAL)):
            raise ValueError("a game says where everything lies: give no other arguments but agent")
        return base.advise(roll, BEST if agent is None else agent)
    unrolled = is_nothing(roll)
    problem = Problem(None if unrolled else roll, *position)
    advice = _stop_or_roll(problem) if unrolled else _solved_keeps(problem)
    if agent is not None:
        adviser = checked_adviser(Game.engine, agent)
        if objective != "worms" or minimum is not None:
            raise ValueError("an agent has an aim of its own: give it no objective or minimum")
        if len(advice) > unrolled:  # a game does not ask where there is only rolling or stopping
            advice = base.advise(Game.from_position(*problem.position, rules=rules), adviser)
    advice.attrs = problem.parameters | advice.attrs
    return advice


def _solved_keeps(problem: Problem) -> pd.DataFrame:
    turn, rows = problem.turn, []
    for face, node in ranked_keeps(turn, problem.state).items():
        chances = endings(turn, node)
        count = int(problem.state["rolled"][face])
        then = "stop" if turn["stops"][node] else "roll" if turn["left"][node] else "bust"
        rows.append((turn["value"][node], face, count, chances[BUST], mean_points(chances), then))
    advice = MoveTable(rows, columns=["value", "face", "count", "p_bust", "mean_points", "then"])
    advice.insert(0, "move", pd.Series([MOVES[face] for face in advice["face"]], dtype=object))
    advice.insert(2, "cost", advice["value"].max() - advice["value"])
    return advice


def _stop_or_roll(problem: Problem) -> pd.DataFrame:
    turn = problem.turn
    node = node_now(turn, problem.state)
    total, ways = problem.state["total"], {}
    if can_stop(turn, node, turn["enough"]):
        ways[MOVES[STOP]] = np.where(total == TOTALS, 1.0, 0.0)
    if problem.state["left"]:
        ways[MOVES[ROLL]] = endings(turn, node, must_roll=True)
    moves = list(ways)[:: 1 if turn["stops"][node] else -1]
    rows = [(ways[move] @ turn["pay"], ways[move][BUST], mean_points(ways[move])) for move in moves]
    advice = MoveTable(rows, columns=["value", "p_bust", "mean_points"])
    advice.insert(0, "move", pd.Series(moves, dtype=object))
    advice.insert(2, "cost", advice["value"].max() - advice["value"])
    return advice


def keep_odds(problem: Problem) -> pd.DataFrame:
    """For each keep of `advise`, in its order, the `chance` of each final `total`; 0 is a bust."""
    rows = [
        (face, int(problem.state["rolled"][face]), total, chance)
        for face, node in ranked_keeps(problem.turn, problem.state).items()
        for total, chance in enumerate(endings(problem.turn, node))
        if chance > 0
    ]
    odds = pd.DataFrame(rows, columns=["face", "count", "total", "chance"])
    odds.attrs = problem.parameters
    return odds


# Which tile a turn will end with


PLANNERS = "highest", "points", "worms", "expert", "master"


def _by_tile(rules: Rules, state: Record, chances: Array, pay: Array) -> pd.DataFrame:
    """The chances of the endings, gathered by the tile that they take."""
    taken = [tile_for(state, total) for total in range(len(chances))]
    gathered = np.bincount(taken[1:], chances[1:], len(chances))
    rows: list[tuple[str, int | None, int, float]] = [
        ("take" if victim(state, t) == NO_ONE else "steal", t, rules.worms_on(t), gathered[t])
        for t in rules.tiles
        if taken[t] == t
    ]
    if gathered[NO_TILE] > 0:
        rows.append(("nothing", None, 0, gathered[NO_TILE]))
    stack = state["stacks"][state["seat"], : state["heights"][state["seat"]]]
    rows.append(("bust", None, -rules.worms_on(stack[-1]) if len(stack) else 0, chances[BUST]))
    odds = pd.DataFrame(rows, columns=["outcome", "tile", "worms", "chance"])
    odds.attrs = {
        "value": float(chances @ pay),
        "p_bust": float(chances[BUST]),
        "mean_points": mean_points(chances),
    }
    return odds.astype({"tile": "Int64"})


def turn_odds(
    roll: TypedDice | None = None,
    kept: TypedDice = (),
    centre: Iterable[int] | None = None,
    steal: Iterable[int] = (),
    own_top: int | None = None,
    objective: str = "worms",
    minimum: int | None = None,
    rules: Rules | None = None,
) -> pd.DataFrame:
    """The exact chance of each tile, and of a bust, under the best play from here.

    `outcome` is "take", "steal" or "bust", or "nothing" where an objective that ignores the tiles
    stops without one. `attrs` has the turn's `value`, `p_bust` and `mean_points`.

    >>> odds = turn_odds()
    >>> round(odds.attrs["value"], 4), round(odds.attrs["p_bust"], 4)
    (1.6447, 0.2322)
    """
    problem = Problem(roll, kept, centre, steal, own_top, objective, minimum, rules)
    chances = endings_from(problem.turn, problem.state)
    table = _by_tile(problem.rules, problem.state, chances, problem.turn["pay"])
    table.attrs |= problem.parameters
    return table


def _turn_of(planner: Agent, rules: Rules, state: Record) -> Record:
    """A solver that plays this turn as one of the PLANNERS does."""
    if planner.name == "highest":
        turn = new_turn(rules.dice)
        turn["hasty"] = True
        aim_at_worms(packed(rules), state, turn, 1.0)
        return turn
    ready = prepared(planner, rules, int(state["players"]))
    memory = ready.memory.copy()  # the agent's own must go on matching the table that it last saw
    if planner.name == "points":
        return memory
    if planner.name == "worms":
        aim_at_worms(packed(rules), state, memory["turn"], memory["steal"])
    else:
        aim_at_winning(packed(rules), state, memory, ready.weights)
    return memory["turn"]


def intentions(view: View, agent: AgentLike = BEST) -> pd.DataFrame:
    """`turn_odds` for the turn in progress in a game, if a built-in agent plays the rest of it.

    `value` is what the agent makes of each outcome: for `best`, its chance of winning the game.

    >>> odds = intentions(Game(dice="manual").view(), "worms")
    >>> odds.nlargest(3, "chance")["outcome"].tolist()
    ['bust', 'take', 'take']
    """
    checks.instance("view", view, View, "a view of Pickomino, from game.view()")
    checked_rules(view.rules, Rules)
    planner = resolve_best(checked_adviser(Game.engine, agent), view.rules, view.players)
    checks.choice("agent", planner.name, PLANNERS)
    if view.to_move is None:
        raise ValueError("view must be of a game in progress, but the game is over")
    state = view_record(view)
    turn = _turn_of(planner, view.rules, state)
    chances = endings_from(turn, state, totals_that_take(state), view.to_move == CHANCE)
    table = _by_tile(view.rules, state, chances, turn["pay"])
    table["value"] = turn["pay"][table["tile"].fillna(BUST).to_numpy(int)]
    table.attrs |= {"agent": repr(planner), "rules": repr(view.rules)}
    return table


# Whether the dice are loaded


FAIR = 1 / WORM
MAX_CHARACTERS = 2_000_000
EXACT_UP_TO = 60  # dice; with more, every face is expected over ten times


def count_faces(rolls: str | Iterable[TypedDice]) -> list[int]:
    """How often each face comes up in some rolls, typed as one text or listed."""
    if isinstance(rolls, str):
        if len(rolls) > MAX_CHARACTERS:
            raise ValueError(
                f"rolls must be at most {MAX_CHARACTERS:,} characters, not {len(rolls):,}"
            )
        entries = list(collections.Counter(rolls.replace(",", " ").split()).items())
    elif isinstance(rolls, set | frozenset | pd.DataFrame):
        raise TypeError(f"rolls must be text or a list, not a {type(rolls).__name__}")
    else:
        entries = [(roll, 1) for roll in checks.items("rolls", rolls, 0, MAX_ROLLS)]
    counts = [0] * WORM
    for roll, times in entries:
        for face in read_dice("rolls", roll):
            counts[face - 1] += times
        if sum(counts) > MAX_CHARACTERS:
            raise ValueError(f"rolls must have at most {MAX_CHARACTERS:,} dice")
    if not any(counts):
        raise ValueError(f"rolls must have at least one die, not {checks.brief(rolls)}")
    return counts


@functools.lru_cache(maxsize=64)
def _square_tails(dice: int) -> Array:
    """The chance that the squares of the faces' counts sum to at least 0, 1, 2 and so on.

    Pearson's statistic rises with that sum, so this is its exact distribution.
    """
    ways = np.zeros((dice + 1, dice**2 + 1))  # by the dice placed so far, and their sum
    ways[0, 0] = math.factorial(dice)
    for _ in range(WORM):
        before, ways = ways, ways.copy()
        for count in range(1, dice + 1):
            weight = FAIR**count / math.factorial(count)
            ways[count:, count**2 :] += weight * before[:-count, : -(count**2)]
    return np.minimum(np.cumsum(ways[dice, ::-1])[::-1], 1)


def _p_values(counts: list[int]) -> dict[str, float]:
    dice, squares, worms = sum(counts), sum(count**2 for count in counts), counts[-1]
    if dice <= EXACT_UP_TO:
        uneven = _square_tails(dice)[squares]
    else:
        uneven = special.chdtrc(WORM - 1, WORM * squares / dice - dice)
    wormy = special.bdtrc(worms - 1, dice, FAIR) if worms else 1.0
    return {"any face is off": uneven, "too many worms": wormy}


def check_dice(rolls: str | Iterable[TypedDice], *, level: float = 0.05) -> pd.DataFrame:
    """Two tests of some rolls: Pearson's, that any face is off, and one for too many worms.

    `suspicious` is true where `p_value` is at most half of `level`, so that fair dice fail either
    test no more often than `level`. `attrs["counts"]` has the count of each face.

    >>> check_dice(["1 2 2 2 2 2 4 5", "w w 3 1 5 5 4"])["suspicious"].tolist()
    [False, False]
    """
    level = checks.number("level", level, 1e-6, 0.5)
    counts = count_faces(rolls)
    rows = [(test, sum(counts), p, p <= level / 2) for test, p in _p_values(counts).items()]
    table = pd.DataFrame(rows, columns=["test", "dice", "p_value", "suspicious"])
    table.attrs = {"counts": tuple(counts), "level": level}
    return table


# The stored studies of whole games, which notebook 04 reads and can play again


SHIPPED_GAMES = 20_000
SEED = 5_000
FILES = {name: f"{name}.csv" for name in ("ladder", "stealing", "first", "returned")}


def shipped_seed(name: str) -> int:
    """The seed of a shipped study."""
    return SEED + 100 * list(FILES).index(name)


def shipped(name: str) -> pd.DataFrame:
    """The shipped result of "ladder", "stealing", "first" or "returned": a row per contest.

    `agent` plays at a table of `players` that is otherwise all `opponent`. `win` is its share of
    wins, `margin` its lead in worms over the best of the others, and `steals` and `p_bust` its
    steals per game and busts per turn. `turns` is the length of a game.

    >>> shipped("first")["players"].tolist()
    [2, 4, 7]
    """
    table = shipped_table("pickomino", name, FILES)
    table.attrs = {"study": name, "games": int(table["games"][0]), "seed": shipped_seed(name)}
    return table
