"""The built-in agents under a rulebook whose board or moves the compiled game does not have."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from gamelab.core.model.rules import packed, twin_rules
from gamelab.core.native.kernels import Array, Record, int64, kernel
from gamelab.core.solvers.weights import Weights

from ..rules.moves import Move
from ..rules.track import ARMS, HOME, LAST, RING, SIX, START, WAITING
from . import strategies
from .expert import shipped_weights
from .network import SEAT, chances_of
from .network_inputs import STANDS, feed, feed_table, feed_threats


def choose_by_style(
    view: Any, moves: Sequence[Move], values: Array, rng: Any, styles: tuple[str, ...], tactic: str
) -> int:
    """A strategy's choice, with the dangers that the rulebook's `reach` gives."""
    tiers = strategies.tiers(styles)
    unsafe = view.unsafe
    for index, move in enumerate(moves):
        ahead = view.rules.reach(move.target) if "chase" in styles else ()
        chases = any(view.rules.victim(view.state, position) for position in ahead)
        dangers = move.source in unsafe, move.target in unsafe
        traits = strategies.traits.py_func(move, view.ring, *dangers, chases)  # type: ignore[attr-defined]
        direction = strategies.DIRECTIONS[tactic]
        order = direction * move.source * RING / view.ring if direction else rng.random()
        values[index] = strategies.TIER * tiers[traits] + order
    return int(np.argmax(values))


@kernel
def threats(
    tokens: Array, starts: Array, ring: int, turn: int, seat: int, position: int
) -> tuple[int, int, int]:
    """What `network_inputs.threats` counts, on any ring."""
    players = len(tokens)
    first = later = following = 0
    for other in range(players):
        if other == seat:
            continue
        there = (starts[seat] + position - starts[other]) % ring
        waits = WAITING in tokens[other]
        near = int64(waits and there == START)
        far = int64(waits and START < there <= SIX)
        for theirs in tokens[other]:
            near += theirs >= START and 0 < there - theirs <= SIX
            far += theirs >= START and SIX < there - theirs <= 2 * SIX
        following += far
        if (other - turn) % players < (seat - turn) % players:
            first += near
        else:
            later += near
    return first, later, following


@kernel
def judge(
    rules: Record, tokens: Array, starts: Array, ring: int, turn: int, weights: Array
) -> Array:
    """The network's chances, with each position taken for the like one on the usual board."""
    players = len(tokens)
    known = min(players, ARMS)
    seats = np.zeros(players, SEAT)
    for seat in range(players):
        fed = seats[seat]
        for position in np.maximum(tokens[seat, : rules.tokens], WAITING):
            like = min(position - ring + HOME, LAST)
            if position < ring:
                like = round(position * (RING - 1) / (ring - 1)) if position > START else position
            feed(fed, STANDS + like - WAITING, 1.0)
            if START <= position < ring:
                feed_threats(fed, like, *threats(tokens, starts, ring, turn, seat, position))
        feed_table(fed, rules, known, (seat - turn) % players * known // players)
    chances = np.zeros(players)
    chances_of(seats, players, weights, chances)
    return chances


def choose_by_chances(
    network: str,
    view: Any,
    moves: Sequence[Move],
    values: Array,
    rng: Any,
    nodes: int,
    weights: Weights | None = None,
) -> int:
    """The move after which the network likes its chances best. It does not look further ahead."""
    rules = view.rules
    twin = twin_rules(rules)
    if twin is None:
        raise ValueError(f"{network} knows only the values that mensch.Rules takes, not {rules}")
    numbers = shipped_weights(network, rules.home) if weights is None else weights.numbers
    starts = np.array(view.starts, np.int64)
    for index, move in enumerate(moves):
        after = rules.play(view.state, move)
        if rules.to_move(after) is None:
            values[index] = np.argmax(rules.standings(after)) == view.seat
        else:
            tokens = np.array(after.tokens, np.int64)
            chances = judge(packed(twin), tokens, starts, rules.ring, after.turn, numbers)
            values[index] = chances[view.seat]
    return int(np.argmax(values))
