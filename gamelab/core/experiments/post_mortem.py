"""Was it luck or was it me? Each roll's luck and each move's cost, in any game."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping

import numpy as np
import pandas as pd

from .. import checks, wiring
from ..model.agents import BEST, Agent, AgentLike, checked_adviser, resolve_best, span_of, unit_of
from ..model.game import Game, unseen_moves
from ..model.moves import MoveTable
from ..model.secrets import is_secret_move, open_steps
from ..native.kernels import TURNS
from ..solvers.judges import Judge, judge_for
from . import narration
from .accounts import Accounts, accounts_of, plays_to_win, values_results
from .costs import TIE, Verdict, verdicts

GRADES = {"blunder": 0.08, "mistake": 0.04, "inaccuracy": 0.02, "fine": 0.0}
"""The least effect of each grade, as a share of the way from a sure loss to a sure win."""
FAULTS = ("blunder", "mistake", "inaccuracy")
ROUNDING = 1e-9
CLEARLY = 2
"""A cost is a fault only if it is more than so many times the adviser's typical error."""


def review(game: Game, agent: AgentLike = BEST) -> pd.DataFrame:
    """A row per move that had an alternative: `step`, `seat`, `move`, `advice`, `cost`, `differs`.

    `step` indexes `game.history`, and `cost` is in the unit of the agent's hints. A move that the
    agent values at least as much as its own does not differ. Moves that were made with a hand that
    is still hidden are left out.
    """
    checks.instance("game", game, Game, "a Game")
    adviser = checked_adviser(game.engine, agent)
    table = MoveTable(list(verdicts(game, adviser))[::-1], columns=Verdict._fields)
    del table["error"]
    table["differs"] = ~(table["cost"].astype(float) <= TIE)
    unit = unit_of(adviser, game.rules, game.players)
    table.attrs = {"agent": repr(adviser), "unit": unit}
    if game.over:  # until then the seed tells what is hidden, and the rolls to come
        table.attrs["seed"] = game.seed
    return table


@dataclasses.dataclass(frozen=True, repr=False, eq=False)
class Analysis:
    """A game's post-mortem. A value is a share of the win, or a score if that is the aim."""

    game: Game
    steps: pd.DataFrame
    """A row per roll and move: `step`, `seat`, `when`, `move` or `dice`, `best`, `cost`, `effect`,
    `luck`, `grade`, and for each seat n its `luck_n`, `effect_n` and `value_n` after the step."""
    players: pd.DataFrame
    """A row per seat: `seat`, `name`, and `start` + `luck` + `own` + `others` + `unexplained` =
    `result`."""
    basis: str
    """What luck means here, and which of the values are estimates."""

    def worst(self, count: int = 3, seat: int | None = None) -> pd.DataFrame:
        """The moves that did most harm to their player's result, of all seats or of one."""
        moves = self.steps[self.steps["grade"].isin(FAULTS)]
        if seat is not None:
            moves = moves[moves["seat"] == checks.whole("seat", seat, 0, len(self.players) - 1)]
        return moves.nsmallest(checks.whole("count", count, 1, 10**6), "effect")

    @property
    def sentences(self) -> tuple[str, ...]:
        """What happened to each player, in plain words."""
        return tuple(
            narration.story(self.game, row, self.steps, self.worst(1, row["seat"]))
            for _, row in self.players.iterrows()
        )

    def __repr__(self) -> str:
        return "\n".join([*self.sentences, self.basis])

    def _repr_html_(self) -> str:
        return wiring.analysis_html(self)


def _judge_of(game: Game) -> Judge:
    if judge := judge_for(game.rules, game.players, game._positions[0]):
        return judge
    raise ValueError(f"{game.engine.title} has no estimator, which a post-mortem needs")


def _players(game: Game, accounts: Accounts) -> pd.DataFrame:
    movers = np.array([step.seat for step in game.history])
    is_own = movers[:, None] == np.arange(game.players)
    parts = {
        "start": accounts.start,
        "luck": accounts.luck.sum(axis=0),
        "own": accounts.effects.sum(axis=0, where=is_own),
        "others": accounts.effects.sum(axis=0, where=~is_own),
    }
    result = accounts.values[-1]
    left = result - sum(parts.values())
    rest = {"unexplained": np.where(abs(left) < ROUNDING, 0.0, left), "result": result}
    return pd.DataFrame({"seat": range(game.players), "name": game.names} | parts | rest)


def _when(game: Game, index: int) -> str:
    """The round of a move, in a game of rounds; or else which of its player's turns it was in."""
    engine, seat, after = game.engine, game._steps[index].seat, game._positions[index + 1]
    if engine.round_of:
        return f"round {engine.round_of(game._adapter.state(game._positions[index]))}"
    if engine.kernels:
        return f"turn {game._adapter.outcome(after)[seat, TURNS]:.0f}"
    if engine.is_turn:
        own = (s.move for s in game._steps[: index + 1] if s.seat == seat and s.dice is None)
        return f"turn {sum(map(engine.is_turn, own))}"
    return f"turn {after.turns.taken[seat]}"


def _span(game: Game, adviser: Agent, accounts: Accounts) -> float:
    """The way from a sure loss to a sure win, in the unit of the result."""
    if plays_to_win(game):
        return 1.0
    stated = values_results(adviser, game) and span_of(adviser, game.rules, game.players)
    return stated or max(np.ptp(accounts.values), 1)


def _grade(verdict: Verdict, share: float) -> str:
    if np.isnan(verdict.cost):
        return ""
    if verdict.cost <= CLEARLY * verdict.error:
        return "fine"
    return next(grade for grade, least in GRADES.items() if share >= least)


def _steps(
    game: Game, judged: Mapping[int, Verdict], accounts: Accounts, span: float
) -> pd.DataFrame:
    unseen, secret = unseen_moves(game), open_steps(game)
    rows, whose = [], 0
    for index, (seat, move, dice) in enumerate(game.history):
        row = {"step": index, "seat": seat, "when": "", "move": move, "dice": dice, "best": None}
        row |= {"cost": 0.0, "effect": 0.0, "luck": 0.0, "grade": ""}
        if dice is None:
            whose = seat or 0
            row |= {"when": _when(game, index), "effect": accounts.effects[index, seat]}
        if verdict := judged.get(index):
            grade = _grade(verdict, -accounts.effects[index, verdict.seat] / span)
            row |= {"best": verdict.advice, "cost": verdict.cost, "grade": grade}
        elif dice is None and index < secret and index not in unseen:
            row |= {"best": move, "grade": "fine"}
        elif dice is None and index >= secret and is_secret_move(game, index):
            row["move"] = "?"
        elif dice is not None and index >= secret:
            asked = game._adapter.asked(game._positions[index])
            row["dice"] = ("?",) * (asked[0] if asked else 1)
        elif dice is not None and index in game.unknown:
            row["dice"] = (*game._unknown[index], *"?" * len(dice))[: len(dice)]
        rows.append(row | {"luck": accounts.luck[index, whose if seat is None else seat]})
    kinds = {"step": int, "seat": "Int64", "when": str, "move": object, "dice": object}
    kinds |= {"best": object, "cost": float, "effect": float, "luck": float, "grade": str}
    table = MoveTable(rows, columns=list(kinds), dtype=object).astype(kinds)
    by_seat = {"value": accounts.values[1:], "luck": accounts.luck, "effect": accounts.effects}
    for name, numbers in by_seat.items():
        table[[f"{name}_{seat}" for seat in range(game.players)]] = numbers
    return table


def analyse(game: Game, agent: AgentLike = BEST) -> Analysis:
    """A game's post-mortem: each roll's luck, and each move's cost against `agent`'s choice.

    >>> from gamelab import mensch, simulate
    >>> game = simulate(mensch.Rules(), ["best", "random"], games=1, seed=1).replay(0)
    >>> (analyse(game).players["own"] < 0).sum().item()
    1
    """
    game = checks.instance("game", game, Game, "a Game").copy()
    adviser = resolve_best(checked_adviser(game.engine, agent), game.rules, game.players)
    judge = _judge_of(game)
    judged = {verdict.step: verdict for verdict in verdicts(game, adviser)}
    accounts = accounts_of(game, judge, adviser, judged)
    steps = _steps(game, judged, accounts, _span(game, adviser, accounts))
    players = _players(game, accounts)
    unit = unit_of(adviser, game.rules, game.players)
    steps.attrs = {"rules": repr(game.rules), "agent": repr(adviser), "unit": unit}
    players.attrs = {"rules": repr(game.rules), "exact": judge.source is None}
    margins = [CLEARLY * verdict.error for verdict in judged.values() if verdict.error]
    return Analysis(game, steps, players, narration.basis(game, judge, adviser, margins))
