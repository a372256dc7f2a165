"""Sharing out each change of a game's values among luck and the moves."""

from __future__ import annotations

import random
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..model.agents import BEST, Agent, built_in, evaluate_moves, unit_of
from ..model.game import Game, position_before, unseen_moves, unseen_rolls
from ..model.moves import locate
from ..model.rulebook import aim_of
from ..model.secrets import hides_something, open_steps
from ..native.kernels import SPECTATOR, Array
from ..solvers.judges import Judge, luck_by_step
from .costs import TIE, Verdict

RESULT_UNITS = {"win": ("chance to win", "chance of winning"), "score": ("expected score",)}
"""What agents call their values where these are expected results, by the players' aim."""
REDRAWS = 32


class Accounts(NamedTuple):
    """A column per seat. What is left of a step's change of value is unexplained."""

    start: Array
    values: Array
    """A row per position: before each step, and after the last."""
    luck: Array
    """A row per step."""
    effects: Array
    """A row per step: what a move did, against the adviser's choice."""


def plays_to_win(game: Game) -> bool:
    """Whether a result is a share of the win, and not a score."""
    return aim_of(game.rules, game.players) == "win"


def values_results(adviser: Agent, game: Game) -> bool:
    """Whether an adviser's values are in the unit of the game's result."""
    unit = unit_of(adviser, game.rules, game.players)
    return unit in RESULT_UNITS[aim_of(game.rules, game.players)]


def accounts_of(
    game: Game, judge: Judge, adviser: Agent, judged: Mapping[int, Verdict]
) -> Accounts:
    """A game's accounts. They stand still from where its history is secret."""
    known = position_before(game, open_steps(game))
    if not game.over and not known.history and hides_something(game, 0):
        values = _from_outside(known, judge)[None]
    else:
        values = np.array([judge.values(position) for position in known._positions])
    luck = luck_by_step(known, judge, values=values)
    start = values[0] + _unvalued_rolls(known, judge, values, luck)
    effects = np.zeros_like(luck)
    for verdict in judged.values():
        if verdict.cost > 0:
            effects[verdict.step] = _effect(known, judge, adviser, verdict, values)
    if game.engine.hides:
        blind = unseen_moves(known) | {v.step for v in judged.values() if np.isnan(v.cost)}
        values = _with_guesses(known, values, luck, effects, blind, exact=judge.source is None)
    rest = (0, len(game.history) - len(known.history)), (0, 0)
    return Accounts(start, np.pad(values, rest, "edge"), np.pad(luck, rest), np.pad(effects, rest))


def _from_outside(game: Game, judge: Judge) -> Array:
    """The values of a position to a spectator."""
    view, rng = game._view(SPECTATOR), np.random.default_rng(0)
    return np.mean([judge.values(view.sample(rng)._positions[0]) for _ in range(REDRAWS)], axis=0)


def _unvalued_rolls(game: Game, judge: Judge, values: Array, luck: Array) -> Array:
    """Where a roll can fall in too many ways to try, fill in its whole change of value as `luck`.

    If it lies open before the first move it is the set-up, and its change is returned instead.
    """
    set_up, begun = np.zeros(game.players), game.engine.hides
    for index, step in enumerate(game.history):
        begun |= step.dice is None
        open_question = (
            step.dice is not None and index not in unseen_rolls(game) and not any(luck[index])
        )
        if open_question and judge.expected(game._positions[index], random.Random(0)) is None:
            account = luck[index] if begun else set_up
            account += values[index + 1] - values[index]
    return set_up


def _effect(game: Game, judge: Judge, adviser: Agent, verdict: Verdict, values: Array) -> Array:
    """What a move that had a cost did to each seat's result."""
    index, seat = verdict.step, verdict.seat
    then = position_before(game, index)
    view = then.view()
    by_judge = np.zeros(game.players)
    if not game.engine.hides:  # or else the judge would go by what the player could not see
        codes, moves = then._options()
        then._apply(codes[locate(verdict.advice, moves)], verdict.advice)
        by_judge = values[index + 1] - judge.values(then._position)
    if values_results(adviser, game):
        own = -verdict.cost
    elif adviser._spec.doubt and plays_to_win(game):
        chance = values[index, seat]
        kept = chance * np.exp(-verdict.cost / adviser._spec.doubt(view))
        own = kept / (kept + 1 - chance) - chance if chance < 1 else by_judge[seat]
    elif game.engine.hides:
        moves, worth, _ = evaluate_moves(built_in(game.engine, BEST, {}), view, index)
        own = float(worth[locate(verdict.move, moves)] - worth[locate(verdict.advice, moves)])
    else:
        own = by_judge[seat]
    if not own < 0:
        return np.zeros(game.players)
    return by_judge + (own - by_judge[seat]) * _bearing(game, values, index, seat)


def _bearing(game: Game, values: Array, index: int, seat: int) -> Array:
    """How much each seat's result changes with that of one seat."""
    if plays_to_win(game):  # what one loses, the others gain in proportion to their chances
        others = np.where(np.arange(game.players) == seat, 0, values[index].clip(TIE**2))
        bearing = -others / others.sum()
    else:  # scores may or may not be taken from each other: go by how they have moved together
        changes = np.diff(values, axis=0)
        bearing = changes[:, seat] @ changes / max(changes[:, seat] @ changes[:, seat], TIE**2)
    bearing[seat] = 1
    return bearing


def _with_guesses(
    game: Game, values: Array, luck: Array, effects: Array, blind: set[int], exact: bool
) -> Array:
    """The values of a game that hides something. The `luck` of guesses is filled in.

    An estimate may take no notice of a move, such as a bid, and its effect is then carried along.
    Once it does, whatever the moves' effects leave over is how the players' guesses came off:
    unless one of those moves is `blind`, and could not be judged.
    """
    shown, carried, sound = values.copy(), np.zeros(game.players), True
    for index, step in enumerate(game.history):
        change = values[index + 1] - values[index]
        sound &= index not in blind
        ends = game.finished and index + 1 == len(effects)
        if step.dice is not None:
            carried -= change * (index in game.unknown)
            carried *= not ends
        elif exact or ends or change.any():
            luck[index] = sound * (values[index + 1] - shown[index] - effects[index])
            carried[:], sound = 0, True
        else:
            carried += effects[index]
        shown[index + 1] += carried
        if plays_to_win(game) and shown[index + 1].min() < 0:
            shown[index + 1] = shown[index + 1].clip(0) / shown[index + 1].clip(0).sum()
            carried = shown[index + 1] - values[index + 1]
    return shown
