"""From a position in plain Python to the compiled record, and to what a view shows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gamelab.core.model.rules import packed, twin_rules
from gamelab.core.model.TRANSITION import RulebookView
from gamelab.core.native.kernels import Record, new_record

from .compiled import STATE, begin_turn, bits, roll_rest, set_aside
from .options import Rules
from .pieces import MAX_PLAYERS, WORM


def arrange(
    rules: Rules,
    centre: Sequence[int],
    stacks: Sequence[Sequence[int]],
    seat: int,
    kept: Sequence[int],
) -> Record:
    """The record of a valid position, before the rules go on from the dice kept."""
    state = new_record(STATE, players=len(stacks), first=seat, centre=bits(centre))
    for owner, stack in enumerate(stacks):
        state["heights"][owner] = len(stack)
        state["stacks"][owner, : len(stack)] = stack
    begin_turn(packed(rules), state, seat)
    for face in set(kept):
        set_aside(state, face, kept.count(face))
    return state


def record_of(rulebook: Any, state: Any) -> Record | None:
    """A rulebook's state as a record; None with more seats, dice or tiles than that can hold."""
    rules = twin_rules(rulebook)
    if rules is None or len(state.stacks) > MAX_PLAYERS:
        return None
    tiles = [*state.centre, *(tile for stack in state.stacks for tile in stack)]
    known = len(tiles) == len(set(tiles) & set(rules.tiles))
    dice = [*state.kept, *state.roll]
    fits = len(dice) <= rules.dice and set(dice) <= set(range(1, WORM + 1))
    if not (known and fits):
        return None
    record = arrange(rules, state.centre, state.stacks, state.roller, state.kept)
    for face in state.roll:
        record["rolled"][face] += 1
    if state.centre and state.dice_due:
        roll_rest(record)
    elif state.centre:
        record["to_move"] = state.roller
    return record


class PlainView(RulebookView):
    """The fields of `View` that the state lacks, as the rulebook in play works them out."""

    __slots__ = ()

    @property
    def turned(self) -> tuple[int, ...]:
        """The tiles that were turned over for good."""
        in_play = set(self.state.centre).union(*self.state.stacks)
        return tuple(tile for tile in self.rules.tiles if tile not in in_play)

    @property
    def worms(self) -> tuple[int, ...]:
        """The worms in each seat's stack."""
        return tuple(self.rules.scores(self.state))

    @property
    def total(self) -> int:
        """The points of the dice kept."""
        return self.rules.total(self.state)

    @property
    def takes(self) -> int | None:
        """The tile that the dice kept are enough for; None without a worm or without a tile."""
        return self.rules.tile_for(self.state) if self.rules.may_stop(self.state) else None
