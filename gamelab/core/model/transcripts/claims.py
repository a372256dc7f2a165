"""Checking what a note says has happened against what the game says."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ...native.kernels import CHANCE, SHARED, SPECTATOR
from ..language import BEGINS, COMMON, OVER, ROUND, SCORE, TURN, WON, Event
from .syntax import ROLL_AGAIN

if TYPE_CHECKING:
    from ..game import Game


def events_at(game: Game, index: int) -> list[Event]:
    """What a step of the history brought about."""
    before, after = (game._adapter.view(p, SPECTATOR) for p in game._positions[index : index + 2])
    return list((game.engine.language or COMMON).events(before, game._steps[index], after))


def _latest_events(game: Game) -> Iterator[Event]:
    """What the last roll or turn brought about, and any moves since that count as no turn."""
    is_turn = game.engine.is_turn
    for index in reversed(range(len(game._steps))):
        yield from events_at(game, index)
        step = game._steps[index]
        if step.dice is not None or is_turn is None or is_turn(step.move):
            return


def _count(game: Game) -> Iterator[Event]:
    """Who is next, in which round. A turn's number counts everyone's turns, or one player's."""
    up = game._roller() if game._mover == CHANCE else game._mover
    seats = [*(step.seat for step in game._steps), up]
    turns = [seat for seat, _ in itertools.groupby(s for s in seats if s not in (None, SHARED))]
    rounds = turns.count(turns[0]) if turns else 1
    yield from (Event(ROUND, n=rounds), Event(TURN, n=rounds), Event(TURN, n=len(turns)))
    if is_turn := game.engine.is_turn:
        movers = [step.seat for step in game._steps if step.dice is None and is_turn(step.move)]
        yield from (Event(TURN, n=1 + len(movers)), Event(TURN, n=1 + movers.count(up)))
    if up == SHARED:  # whoever follows a roll for all
        ahead = game.copy()
        ahead.roll()
        up = ahead._mover
    yield Event(BEGINS, up)


def facts_of(game: Game) -> list[Event]:
    """All that a note may say here. A game that counts its own rounds is taken at its word."""
    own = [*_latest_events(game), *(game.engine.language or COMMON).facts(game._view(SPECTATOR))]
    scores = [round(score) for score in game.scores]
    common = [Event(SCORE, seat, score) for seat, score in enumerate(scores)]
    if game.finished:
        common += [Event(OVER), *(Event(WON, s, scores[s], other=s) for s in game.winners)]
    else:
        common += _count(game)
    kinds = {event.words for event in own}
    return own + [event for event in common if event.words not in kinds]


def borne_out(claims: Sequence[Event], events: Sequence[Event]) -> bool:
    """Whether any reading of a note is among these events."""
    return any(event.bears_out(claim) for event in events for claim in claims)


def _after_unwritten_rolls(game: Game) -> Iterator[Game]:
    """The game after a roll of each face on all its dice, marked as unknown."""
    count, faces = (game.to_move == CHANCE and game._asked()) or (0, None)
    for face in range(1, (faces or 0) + 1):
        after = game.copy()
        after._unknown = game._unknown | {len(game._steps): ()}
        after._roll(after._entered([face] * count))
        yield after


def ways_on(game: Game, by_dice: bool) -> Iterator[Game]:
    """The game after each legal move; and `by_dice`, after rolls that were not written down."""
    if game.engine.hides:
        return
    if by_dice:
        yield from _after_unwritten_rolls(game)
    for move in game.legal_moves():
        after = game.copy()
        after._manual = True
        after.play(move)
        yield after
        if by_dice and str(move) == ROLL_AGAIN:
            yield from _after_unwritten_rolls(after)


def implied_by(claims: Sequence[Event], ways: Sequence[Game]) -> Game | None:
    """The way that brings about what is claimed, if all that do lead to one position."""
    fitting = [way for way in ways if borne_out(claims, events_at(way, len(way._steps) - 1))]
    return fitting[0] if len({way.state for way in fitting}) == 1 else None


def instead_of(claims: Sequence[Event], game: Game, ways: Sequence[Game]) -> str:
    """What is so in the place of a false claim; nothing if the game has nothing like it."""
    kinds = {claim.words for claim in claims}
    coming = [event for way in ways for event in events_at(way, len(way._steps) - 1)]
    alike = [event for event in facts_of(game) if event.words in kinds]
    if possible := [event for event in coming if event.words in kinds and not alike]:
        return f"; it could be that {_listed(possible, game, ' or that ')}"
    own = [event for event in alike if event.seat in (None, claims[0].seat)]
    latest = [event for event in _latest_events(game) if claims[0].seat in (None, event.seat)]
    told = own or alike or latest[:1]
    return f", in which {_listed(told, game, ' and ')}" if told else ""


def skips_rolls(claims: Sequence[Event], game: Game) -> bool:
    """Whether a note tells what a player did whose roll is still due, and not how things stand."""
    if game.engine.hides or game.to_move != CHANCE or claims[0].seat not in (None, game._roller()):
        return False
    standing = {event.words for event in {*facts_of(game)} - {*_latest_events(game)}}
    return not any(claim.words in standing for claim in claims)


def _listed(events: Sequence[Event], game: Game, joint: str) -> str:
    return joint.join(list(dict.fromkeys(event.told(game.names) for event in events))[:4])
