"""From the rulebook's states to what agents and boards read: a compiled record, and a view."""

from __future__ import annotations

from typing import Any

import numpy as np

from gamelab.core.model.rules import packed, twin_rules
from gamelab.core.model.TRANSITION import RulebookView
from gamelab.core.native.kernels import OVER, Array, Record, int64, kernel, new_record

from .compiled import STATE, put, set_up, take_die
from .track import ARM, ARMS, COLOURS, HOME, LAST, RING, SIX, START, WAITING, seated_arms


class PlainView(RulebookView):
    """The fields of `mensch.View`, for any board and as the rulebook's own `reach` has them."""

    __slots__ = ()

    tokens = property(lambda view: view.state.tokens)
    turn = property(lambda view: view.state.turn)
    die = property(lambda view: view.state.die)
    ring = property(lambda view: view.rules.ring)
    colours = property(lambda view: COLOURS[: view.players])

    @property
    def starts(self) -> tuple[int, ...]:
        return tuple(self.rules.starts(self.players))

    @property
    def in_danger(self) -> tuple[tuple[bool, ...], ...]:
        unsafe = [self._unsafe_for(seat) for seat in range(self.players)]
        return tuple(tuple(p in unsafe[s] for p in own) for s, own in enumerate(self.tokens))

    @property
    def unsafe(self) -> tuple[int, ...]:
        return tuple(sorted(self._unsafe_for(self.turn if self.seat is None else self.seat)))

    def _unsafe_for(self, seat: int) -> set[int]:
        starts = self.starts
        ring = self.ring
        reach = self.rules.reach
        return {
            (starts[other] + threatened - starts[seat]) % ring
            for other, positions in enumerate(self.tokens)
            if other != seat
            for position in set(positions)
            for threatened in reach(position)
        }


@kernel
def arrange(rules: Record, state: Record, tokens: Array, misses: int, die: int) -> None:
    """Set up a position. A `die` that is not 0 is due to be played, with a move or without."""
    set_up(rules, state)
    for seat in range(state.players):
        for token in range(rules.tokens):
            put(state, seat, token, int64(WAITING), tokens[seat, token])
    if die:
        take_die(rules, state, die)
        state.roll_seat = state.to_move = state.first
    state.misses = misses


def _fits(rules: Any, state: Any) -> bool:
    """Whether the compiled game has this board, and these tokens each on a square of its own."""
    players = len(state.tokens)
    starts = rules.starts(players)
    if rules.ring != RING or starts != [ARM * arm for arm in seated_arms(players)]:
        return False
    places = [
        (starts[seat] + position) % RING if position < HOME else (seat, position)
        for seat, own in enumerate(state.tokens)
        for position in own
        if position >= START
    ]
    on_the_board = all(WAITING <= position <= LAST for own in state.tokens for position in own)
    return on_the_board and len(set(places)) == len(places)


def record_of(rules: Any, state: Any) -> Record | None:
    """The compiled game's record for a state, or None if a house rule has led where it has none."""
    compiled = twin_rules(rules)
    players = len(state.tokens)
    if compiled is None or not 2 <= players <= ARMS or not 0 <= (state.die or 0) <= SIX:
        return None
    if any(len(own) != rules.tokens for own in state.tokens) or not _fits(rules, state):
        return None
    record = new_record(STATE, players=players, first=state.turn)
    arrange(
        packed(compiled), record, np.array(state.tokens, np.int64), state.misses, state.die or 0
    )
    if rules.has_won(state):
        record.to_move = OVER
    return record
