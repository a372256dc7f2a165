"""Advice, and what needs compiled code or stored data. The other analyses are in the notebooks."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gamelab.core import checks
from gamelab.core.experiments.comparison import differences as differences
from gamelab.core.files.shipped import shipped_table
from gamelab.core.model import game as base
from gamelab.core.model.agents import BEST, AgentLike
from gamelab.core.model.rules import checked_rules, packed
from gamelab.core.native.chance import DICE, draw_dice, game_key, starter
from gamelab.core.native.kernels import CHANCE, Array, Record, int64, kernel
from gamelab.core.progress import progress
from gamelab.core.runs.intervals import Interval, mean_interval
from gamelab.core.runs.parallel import in_chunks
from gamelab.core.runs.run import runner_for
from gamelab.core.runs.simulation import MAX_GAMES
from gamelab.core.runs.spec import RunSpec, make_spec

from .agents.strategies import BATTLE
from .compiled import (
    SLOTS,
    SQUARE,
    STATE,
    apply,
    move_of,
    nth,
    occupant_at,
    roll,
    roller,
    slot,
    start,
)
from .game import Game
from .rules import ARMS, COLOURS, HOME, LAST, MAX_TOKENS, RING, WAITING, Rules, seated_arms


def advise(
    position: base.Game | Sequence[Sequence[int] | str] | str,
    die: int | None = None,
    to_move: int = 0,
    *,
    rules: Rules | None = None,
    agent: AgentLike = BEST,
) -> pd.DataFrame:
    """Each `move`, the best first, with its `value` and its `cost` against the best.

    `position` is a game in which a move is due, or each seat's tokens as `Game.from_position`
    takes them, with the `die` that the seat `to_move` has rolled.

    >>> str(advise("3 18 / 1", die=3)["move"][0])
    'token 1 from 18 to 21 and hits'
    """
    if isinstance(position, base.Game):
        game = position
        checks.instance("the rules of position", game.rules, Rules, "those of Mensch")
        if (die, to_move, rules) != (None, 0, None):
            raise ValueError("position is a game, which has its own die, to_move and rules")
    else:
        game = Game.from_position(position, to_move, die, rules=rules, seed=0, dice="manual")
        if die is None:
            raise ValueError("die must be the face that was rolled, 1 to 6, not None")
        if not game.legal_moves():
            raise ValueError(f"{game.names[to_move]} cannot move with a {die}")
    table = base.advise(game, agent)
    view = game.view()
    table.attrs |= {"rules": repr(game.rules), "tokens": view.tokens, "ring": view.ring}
    table.attrs |= {"starts": view.starts, "to_move": view.turn, "die": view.die}
    return table


def shipped(name: str) -> pd.DataFrame:
    """A stored experiment: notebook 13's "designs", or the "rules_of_thumb" that 06 found.

    The first is a table of `gamelab.compare_rules`. In the second, a row for the "article" or
    "official" `rules` and a `length` has the winner's `styles` and `tactic`, and its share of wins
    against three of `opponent` in `games` new to the search.

    >>> shipped("rules_of_thumb")["length"].tolist()
    [1, 2, 3, 1, 2, 3]
    """
    return shipped_table(
        "mensch", name, {"designs": "designs.csv", "rules_of_thumb": "rules_of_thumb.csv"}
    )


# Counting, roll by roll, where tokens stand and get hit and what there is to choose

Agents = Sequence[AgentLike] | Mapping[str, AgentLike]
BATCHES = 50
"""Games are tallied in so many batches, whose spread gives the intervals."""
PRESENT, STAYS, HITS = range(3)
MOVES, MOVES_OUTSIDE, ON_RING = range(3)


class Tally(NamedTuple):
    """The counts of each batch."""

    places: Array
    """By batch, PRESENT, STAYS or HITS, seat and position."""
    rolls: Array
    """By batch, MOVES, MOVES_OUTSIDE or ON_RING, and how many of those the player had."""
    games: Array


@kernel
def note_roll(rules: Record, state: Record, dice: Array, rolls: Array) -> None:
    """Take a roll, and count its player's tokens on the ring and distinct moves."""
    seat = roller(state)
    rolls[ON_RING, rules.tokens - state.waiting[seat] - state.home[seat]] += 1
    roll(rules, state, dice)
    distinct = outside = 0
    entering = False
    for index in range(state.offered):
        source = move_of(nth(state.offers, index)).source
        if source == WAITING and entering:
            continue
        entering |= source == WAITING
        distinct += 1
        outside += source < HOME
    rolls[MOVES, distinct] += 1
    rolls[MOVES_OUTSIDE, outside] += 1


@kernel(forceinline=True)
def note_tokens(state: Record, counts: Array) -> None:
    for seat in range(state.players):
        for token in range(MAX_TOKENS):
            counts[seat, slot(state.tokens[seat, token])] += 1


@kernel
def tally_game(
    rules: Record, state: Record, seed: int, game: int, codes: Array, places: Array, rolls: Array
) -> None:
    """Play a game of a run again from its moves, and tally every roll."""
    key = game_key(seed, game, DICE)
    dice = np.empty(1, np.int64)
    present = places[PRESENT]
    state.first = starter(seed, game, int64(state.players))
    start(rules, state)
    note_tokens(state, places[STAYS])
    for code in codes:
        while state.to_move == CHANCE:
            draw_dice(key, state, dice)
            note_roll(rules, state, dice, rolls)
            if state.to_move == CHANCE:
                note_tokens(state, present)
        move = move_of(code)
        places[STAYS, state.to_move, move.target] += 1
        if move.hits:
            victim, token = occupant_at(state, roller(state), move.target)
            places[HITS, victim, state.tokens[victim, token]] += 1
        apply(rules, state, code)
        note_tokens(state, present)


def _tally_some(spec: RunSpec, first: int, count: int) -> Tally:
    chunk = runner_for(spec).play(first, count, record=first + count)
    if chunk.failures:
        raise chunk.failures[0].error(spec.seed)
    shapes = (BATCHES, 3, ARMS, SLOTS), (BATCHES, 3, MAX_TOKENS + 1), BATCHES
    tally = Tally(*(np.zeros(shape, np.int64) for shape in shapes))
    rules = packed(spec.rules)
    states = np.zeros(count, STATE)
    states["players"] = spec.players
    for state, (game, codes) in zip(states, chunk.logs.items(), strict=True):
        batch = game % BATCHES
        tally_game(rules, state, spec.seed, game, codes, tally.places[batch], tally.rolls[batch])
        tally.games[batch] += 1
    return tally


def tally_games(
    rules: Rules | None, agents: Agents | None, games: int, seed: int | None
) -> tuple[Tally, dict[str, Any]]:
    """The counts of the games that `simulate(..., shuffle_seats=False)` plays, and its settings."""
    spec = make_spec(checked_rules(rules, Rules), BATTLE if agents is None else agents, seed, False)
    games = checks.whole("games", games, 1, MAX_GAMES)
    totals: list[Any] = [0] * len(Tally._fields)
    with progress(games, "games") as advance:
        for some in in_chunks(functools.partial(_tally_some, spec), 0, games, jobs=1):
            totals = [total + more for total, more in zip(totals, some, strict=True)]
            advance(int(some.games.sum()))
    settings = {"rules": repr(spec.rules), "agents": spec.labels, "games": games, "seed": spec.seed}
    return Tally(*(total[:games] for total in totals)), settings


def ratio(counts: Array, per: Array) -> Interval:
    """One count per another, with the interval that their batches give."""
    if not per.any():
        return Interval(np.nan, np.nan, np.nan)
    value, low, high = mean_interval(counts, per)
    return Interval(value, max(low, 0.0), high)


def _measures(counts: Array, rolls: Array, games: Array) -> dict[str, float]:
    """A row of `occupancy`, from one place's counts by batch and kind."""
    found = {
        "occupancy": ratio(counts[:, PRESENT], rolls),
        "hits": ratio(counts[:, HITS], games),
        "risk": ratio(counts[:, HITS], counts[:, STAYS]),
    }
    row = {name: interval.value for name, interval in found.items()}
    row["stays"] = counts[:, STAYS].sum() / games.sum()
    for name, interval in found.items():
        row |= {f"{name}_low": interval.low, f"{name}_high": interval.high}
    return row


def occupancy(
    rules: Rules | None = None,
    agents: Agents | None = None,
    games: int = 10_000,
    seed: int | None = None,
    *,
    by_colour: bool = False,
) -> pd.DataFrame:
    """A row per ring `square`, 0 to 39 clockwise from the first seat's start.

    `occupancy` is the share of rolls after which a token stands there; `hits` and `stays` count per
    game how often one is hit there and lands there; `risk` is hits per stay. `_low` and `_high`
    bound the 95% intervals. `agents` keep their seats, and are by default the article's four.
    `by_colour` gives a row for each `colour` and `position` instead, with the home rows.

    >>> table = occupancy(games=200, seed=1)
    >>> int(table["occupancy"].idxmax()) % 10
    9
    """
    by_colour = checks.flag("by_colour", by_colour)
    tally, settings = tally_games(rules, agents, games, seed)
    rolls = tally.rolls[:, MOVES].sum(axis=1)
    seated = list(enumerate(seated_arms(len(settings["agents"]))))
    if by_colour:
        table = pd.DataFrame(
            {"colour": COLOURS[seat], "position": p, "square": SQUARE[arm, p] if p < HOME else None}
            | _measures(tally.places[:, :, seat, p], rolls, tally.games)
            for seat, arm in seated
            for p in range(LAST + 1)
        ).astype({"square": "Int64"})
    else:
        ring: Any = sum(
            tally.places[:, :, seat, np.argsort(SQUARE[arm, :RING])] for seat, arm in seated
        )
        table = pd.DataFrame(
            {"square": s} | _measures(ring[..., s], rolls, tally.games) for s in range(RING)
        )
    table.attrs = settings
    return table


def choices(
    rules: Rules | None = None,
    agents: Agents | None = None,
    games: int = 10_000,
    seed: int | None = None,
) -> pd.DataFrame:
    """How much a player has to choose from: a row for each `count` from 0 to 4.

    `moves` is the share of rolls that allow so many different moves, all entries counting as one.
    `moves_outside` leaves out the moves of tokens that are home. `on_ring` is the share at which
    the player has so many tokens on the ring. Arguments and intervals are those of `occupancy`.

    >>> choices(Rules(tokens=1), games=10, seed=1)["moves"].tolist()[2:]
    [0.0, 0.0, 0.0]
    """
    tally, settings = tally_games(rules, agents, games, seed)
    table = pd.DataFrame({"count": range(MAX_TOKENS + 1)})
    rolls = tally.rolls[:, MOVES].sum(axis=1)
    for name, kind in (("moves", MOVES), ("moves_outside", MOVES_OUTSIDE), ("on_ring", ON_RING)):
        shares = [ratio(counts, rolls) for counts in tally.rolls[:, kind].T]
        table[[name, f"{name}_low", f"{name}_high"]] = shares
    table.attrs = settings
    return table
