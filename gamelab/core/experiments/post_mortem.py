"""Was it luck or was it me? Each roll's luck and each move's cost, in any game."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .. import checks, wiring
from ..model.agents import (
    BEST,
    Agent,
    AgentLike,
    checked_adviser,
    evaluate_moves,
    resolve_best,
    span_of,
    unit_of,
)
from ..model.engine import Move
from ..model.game import Game, unseen_moves
from ..model.moves import MoveTable, locate
from ..native.kernels import Array
from ..progress import progress
from ..solvers.judges import Judge, judge_for, luck_by_step
from ..wording import counted, percent

TIE = 1e-6  # learned values are single precision


class Verdict(NamedTuple):
    """A move that had an alternative, beside the adviser's."""

    step: int
    seat: int
    move: Move
    advice: Move
    cost: float


def verdicts(game: Game, adviser: Agent) -> Iterator[Verdict]:
    """From the last move to the first. Each is judged on what its player could see."""
    earlier = game.copy()
    unseen = unseen_moves(game)
    with progress(len(game.history), "steps") as advance:
        for index, step in reversed(list(enumerate(game.history))):
            earlier._rewind(index)
            if len(earlier.legal_moves()) > 1 and index not in unseen:
                moves, values, chosen = evaluate_moves(adviser, earlier.view(), index)
                played = locate(step.move, moves)
                cost = 0.0 if played == chosen else values[chosen] - values[played]
                cost = 0.0 if cost <= TIE else float(cost)
                yield Verdict(index, step.seat or 0, step.move, moves[chosen], cost)
            advance(1)


def review(game: Game, agent: AgentLike = BEST) -> pd.DataFrame:
    """A row per move that had an alternative: `step`, `seat`, `move`, `advice`, `cost`, `differs`.

    `step` indexes `game.history`, and `cost` is in the unit of the agent's hints. A move that the
    agent values at least as much as its own does not differ.
    """
    checks.instance("game", game, Game, "a Game")
    adviser = checked_adviser(game.engine, agent)
    table = MoveTable(list(verdicts(game, adviser))[::-1], columns=Verdict._fields)
    table["differs"] = ~(table["cost"].astype(float) <= TIE)
    unit = unit_of(adviser, game.rules, game.players)
    table.attrs = {"agent": repr(adviser), "unit": unit, "seed": game.seed}
    return table


GRADES = {"blunder": 0.08, "mistake": 0.04, "inaccuracy": 0.02, "fine": 0.0}
"""The least cost of each grade, as a share of the way from a sure loss to a sure win."""


@dataclasses.dataclass(frozen=True, repr=False, eq=False)
class Analysis:
    """A game's post-mortem. A value is a share of the win, or a lone player's final score."""

    game: Any
    steps: pd.DataFrame
    """A row per roll and move: `step`, `seat`, `move` or `dice`, `best`, `cost`, `luck`, `grade`,
    and for each seat n its `luck_n` and its `value_n` after the step."""
    players: pd.DataFrame
    """A row per seat: `seat`, `name`, and `start` + `luck` + `own` + `others` = `result`."""
    basis: str
    """What luck means here, and which of the values are estimates."""

    def worst(self, count: int = 3, seat: int | None = None) -> pd.DataFrame:
        """The moves that cost most, of all seats or of one."""
        moves = self.steps[self.steps["cost"] > 0]
        if seat is not None:
            moves = moves[moves["seat"] == checks.whole("seat", seat, 0, len(self.players) - 1)]
        return moves.nlargest(checks.whole("count", count, 1, 10**6), "cost")

    @property
    def sentences(self) -> tuple[str, ...]:
        """What happened to each player, in plain words."""
        return tuple(sentence(self.game, row, self.steps) for row in self.players.itertuples())

    def __repr__(self) -> str:
        return "\n".join([*self.sentences, self.basis])

    def _repr_html_(self) -> str:
        return wiring.analysis_html(self)


def _judge_of(game: Game) -> Judge:
    if judge := judge_for(game.rules, game.players, game._positions[0]):
        return judge
    raise ValueError(f"{game.engine.title} has no estimator, which a post-mortem needs")


def _players(game: Game, values: Array, luck: Array) -> pd.DataFrame:
    """Share out each change of value. What is not luck goes to whoever moved last.

    An estimate also shifts as it learns more, by what is then counted with that move, or with the
    start before anyone has moved.
    """
    start = values[0].copy()
    by_mover = np.zeros((game.players, game.players))
    account = start
    for step, change in zip(game.history, np.diff(values, axis=0) - luck, strict=True):
        if step.dice is None:
            account = by_mover[step.seat]
        account += change
    own = by_mover.diagonal()
    return pd.DataFrame(
        {
            "seat": range(game.players),
            "name": game.names,
            "start": start,
            "luck": luck.sum(axis=0),
            "own": own,
            "others": by_mover.sum(axis=0) - own,
            "result": values[-1],
        }
    )


def _grade(share: float) -> str:
    return next((grade for grade, least in GRADES.items() if share >= least), "")


def _steps(game: Game, adviser: Any, values: Array, luck: Array) -> pd.DataFrame:
    judged = {verdict.step: verdict for verdict in verdicts(game, adviser)}
    span = span_of(adviser, game.rules, game.players) or max(np.abs(values).max(), 1)
    unseen = unseen_moves(game)
    rows, seat_in_turn = [], 0
    for index, (seat, move, dice) in enumerate(game.history):
        if dice is None:
            seat_in_turn = seat or 0
        best, cost = (judged[index].advice, judged[index].cost) if index in judged else (move, 0.0)
        grade = _grade(cost / span) if dice is None else ""
        if index in unseen:
            best, grade = None, ""
        if dice and index in game.unknown:
            dice = (*game._unknown[index], *"?" * len(dice))[: len(dice)]
        whose = seat_in_turn if seat is None else seat
        rows.append((index, seat, move, dice, best, cost, luck[index, whose], grade))
    names = ["step", "seat", "move", "dice", "best", "cost", "luck", "grade"]
    table = MoveTable(rows, columns=names, dtype=object)
    table = table.astype({"step": int, "seat": "Int64", "cost": float, "luck": float, "grade": str})
    for seat in range(game.players):
        table[f"value_{seat}"] = values[1:, seat]
    for seat in range(game.players):
        table[f"luck_{seat}"] = luck[:, seat]
    return table


def analyse(game: Game, agent: AgentLike = BEST) -> Analysis:
    """A game's post-mortem: each roll's luck, and each move's cost against `agent`'s choice.

    >>> from gamelab import mensch, simulate
    >>> game = simulate(mensch.Rules(), ["expert", "random"], games=1, seed=1).replay(0)
    >>> parts = analyse(game).players[["start", "luck", "own", "others"]]
    >>> round(float(parts.sum().sum()), 9)
    1.0
    """
    game = checks.instance("game", game, Game, "a Game").copy()
    adviser = resolve_best(checked_adviser(game.engine, agent), game.rules, game.players)
    judge = _judge_of(game)
    values = np.array([judge.values(position) for position in game._positions])
    luck = luck_by_step(game, judge, values=values)
    steps, players = _steps(game, adviser, values, luck), _players(game, values, luck)
    unit = unit_of(adviser, game.rules, game.players)
    steps.attrs = {"rules": repr(game.rules), "agent": repr(adviser), "unit": unit}
    players.attrs = {"rules": repr(game.rules), "exact": judge.source is None}
    return Analysis(game, steps, players, basis(game, judge, adviser, unit))


def _ending(game: Game, row: Any) -> str:
    if game.players == 1:
        return f"scored {row.result:g}" if game.finished else f"is heading for {row.result:.1f}"
    if not game.finished:
        return f"now has a chance of {percent(row.result)}"
    if row.seat not in game.winners:
        return "lost"
    return "won" if len(game.winners) == 1 else "shared the win"


def _effect(cause: str, value: float, points: float) -> str:
    if round(points * value) == 0:
        return ""
    return f"{cause} {'added' if value > 0 else 'cost'} {abs(points * value):.0f}"


def sentence(game: Game, row: Any, steps: pd.DataFrame) -> str:
    """A player's row, with the largest part first, and their costliest move."""
    alone = game.players == 1
    began = f"an expected {row.start:.1f}" if alone else f"a chance of {percent(row.start)}"
    causes = {"the dice": row.luck, "their own moves": row.own, "the others' moves": row.others}
    ranked = sorted(causes.items(), key=lambda cause: -abs(cause[1]))
    effects = [said for cause in ranked if (said := _effect(*cause, 1 if alone else 100))]
    story = f"{row.name} began with {began}, and {_ending(game, row)}."
    if effects:
        first, number = effects[0].rsplit(" ", 1)
        effects[0] = f"{first} {counted(int(number), 'point' if alone else 'percentage point')}"
        listed = " and ".join(filter(None, [", ".join(effects[:-1]), effects[-1]]))
        story += f" {listed[0].upper()}{listed[1:]}."
    moves = steps[steps["dice"].isna() & (steps["seat"] == row.seat)]
    faults = moves[~moves["grade"].isin(["fine", ""])]
    if faults.empty:
        unjudged = game.unknown or (moves["grade"] == "").any()
        which = "their moves that could be judged" if unjudged else "their moves"
        return story if moves.empty else f"{story} None of {which} was a mistake."
    fault = faults.loc[faults["cost"].idxmax()]
    article = "an" if fault["grade"] == "inaccuracy" else "a"
    return (
        f"{story} Their worst move was {article} {fault['grade']} at step {fault['step']}: "
        f'"{fault["move"]}" instead of "{fault["best"]}".'
    )


def basis(game: Game, judge: Judge, adviser: Any, unit: str) -> str:
    """What luck means in a game, and how far the figures can be trusted."""
    values = "scores" if game.players == 1 else "chances"
    said = [f"Luck is {judge.luck}."]
    if judge.source is None:
        said.append(f"The {values} are exact, for optimal play from each position on.")
    else:
        said.append(
            f"The {values} are estimates by {judge.source}, and what is put down to moves "
            "includes their errors."
        )
    seen = ", on what its player could see" if game.engine.hides else ""
    said.append(f"A move's cost is in {unit}, against the choice of {adviser}{seen}.")
    if game.unknown:
        said.append(
            "A roll that was never shown has no luck, the moves made with it are not judged, and "
            "the chances rest on stand-ins for it that fit what followed."
        )
    return " ".join(said)
