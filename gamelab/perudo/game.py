"""Perudo under the game contract."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from gamelab.core import checks
from gamelab.core.model import game
from gamelab.core.model.adapters import usual_moves
from gamelab.core.model.agents import agent_function
from gamelab.core.model.engine import Board, Engine, Kernels
from gamelab.core.model.rules import checked_rules, rulebook_of
from gamelab.core.native.kernels import Array

from . import board, compiled
from .agents import SPECS
from .agents.balanced import ESTIMATOR
from .compiled import CODES, FIRST_BID
from .notation import (
    LANGUAGE,
    PACO_WORDS,
    after_bids,
    checked_palifico,
    explain,
    live_seat,
    parse_bids,
    parse_counts,
    parse_hand,
    parse_move,
)
from .rules import (
    FACES,
    MAX_BIDS,
    MAX_DICE,
    MAX_HAND,
    MAX_PLAYERS,
    PASS,
    Move,
    Rulebook,
    Rules,
    State,
    View,
)


def _features(view: View) -> Array:
    """Own dice, each seat's dice, palifico, and who made each bid; seats count from the viewer."""
    seat = view.seat or 0
    dice = np.zeros(MAX_PLAYERS)
    dice[: view.players] = np.roll(view.dice, -seat)
    bidders = np.zeros(MAX_BIDS)
    for bidder, bid in view.bids:
        bidders[CODES[bid] - FIRST_BID] = 1 + (bidder - seat) % view.players
    hand = np.bincount(view.hand, minlength=FACES + 1)[1:] if view.hand else np.zeros(FACES)
    return np.concatenate([hand, dice, [view.palifico], bidders]).astype(np.float32)


def _is_turn(move: Move) -> bool:
    """Every bid and call is a turn. Declining to call calza out of turn is none."""
    return move != PASS


def _checked_hands(hands: Any, counts: Sequence[int]) -> list[tuple[int, ...] | None]:
    given = [None] * len(counts) if hands is None else hands
    checked: list[tuple[int, ...] | None] = []
    for seat, hand in enumerate(checks.items("hands", given, len(counts), len(counts))):
        unknown = hand is None or (
            not counts[seat] and isinstance(hand, str | Sequence) and not hand
        )
        dice = None if unknown else parse_hand(hand, MAX_HAND, f"hands[{seat}]")
        if dice and len(dice) != counts[seat]:
            raise ValueError(f"hands[{seat}] has {len(dice)} dice, but counts says {counts[seat]}")
        checked.append(dice)
    return checked


KERNELS = Kernels(
    state=compiled.STATE,
    start=compiled.start,
    roll=compiled.roll,
    moves=compiled.moves,
    apply=compiled.apply,
    outcome=compiled.outcome,
    decode=lambda rules, code: compiled.MOVES[code],
    max_moves=len(compiled.MOVES),
    hide=compiled.hide,
    redraw=compiled.redraw,
    estimator=ESTIMATOR,
    pack_rules=compiled.pack_rules,
    pack=compiled.pack,
    unpack=compiled.unpack,
)


class Game(game.Game):
    """A game of Perudo. It shows only what is public; `view(seat)` adds that seat's dice.

    >>> game = Game(players=2, seed=1)
    >>> game.play("three 4s")
    >>> game.view().bid
    Bid(quantity=3, face=4)
    """

    engine = Engine(
        name="perudo",
        title="Perudo",
        rules=Rules,
        view=View,
        board=Board(board.draw, usual_moves),
        players=range(2, MAX_PLAYERS + 1),
        usual_players=4,
        counts=compiled.TALLIES,
        agents=SPECS,
        best=lambda rules, players: ("balanced", {}),
        actions=lambda rules, players: FIRST_BID + min(rules.dice * players, MAX_DICE) * FACES,
        action=lambda rules, players, move: CODES[move],
        faces=PACO_WORDS,
        parse=lambda view, text: parse_move(text),
        language=LANGUAGE,
        explain=explain,
        features=_features,
        kernels=KERNELS,
        rulebook=Rulebook,
        hides=True,
        reveals=True,
        round_of=lambda state: state.round + 1,
        is_turn=_is_turn,
    )

    @classmethod
    def from_position(  # type: ignore[override]
        cls,
        counts: Sequence[int] | str,
        hands: Sequence[Sequence[int] | str | None] | None = None,
        bids: Sequence[Sequence[int] | str] | str = (),
        opener: int = 0,
        *,
        to_move: int | None = None,
        palifico: bool = False,
        had_palifico: Sequence[bool] | None = None,
        rules: Rules | None = None,
        seed: int | None = None,
        dice: str = "random",
    ) -> Self:
        """A round with `counts` dice in each seat, after the `bids` that `opener` began.

        A hand that is None is rolled; with `dice="manual"` it stays due, so that `simulate` rolls
        it anew for each game. The next player is to move, unless `to_move` names a seat that is
        asked for calza out of turn. By default those with one die have had their palifico.

        >>> game = Game.from_position([2, 3], [None, "1 4 4"], "2x4", seed=1)
        >>> game.to_move, game.view().hand
        (1, (1, 4, 4))
        """
        rules = checked_rules(rules, Rules)
        counts = parse_counts("counts", counts, rules.dice, MAX_PLAYERS)
        cups = tuple(_checked_hands(hands, counts))
        said = parse_bids(bids, "bids")
        opener = live_seat("opener", opener, counts)
        palifico = checked_palifico(palifico, rules, counts)
        if palifico and counts[opener] != 1:
            raise ValueError(f"opener must have one die in palifico, but has {counts[opener]}")
        if had_palifico is None:
            had_palifico = [count == 1 for count in counts]
        had_palifico = [
            checks.flag(f"had_palifico[{seat}]", had) or counts[seat] == 1
            for seat, had in enumerate(
                checks.items("had_palifico", had_palifico, len(counts), len(counts))
            )
        ]
        state = after_bids(rules, State(counts, cups, tuple(had_palifico), palifico, opener), said)
        if to_move is not None and (seat := live_seat("to_move", to_move, counts)) != state.speaker:
            if not (said and rulebook_of(rules).may_call_calza(state, seat)):
                raise ValueError(f"to_move must be {state.speaker} here, not {to_move}")
            state = state._replace(speaker=seat)
        position = {
            "counts": counts,
            "hands": cups,
            "bids": [str(bid) for bid in said],
            "opener": opener,
            "to_move": state.speaker,
            "palifico": palifico,
            "had_palifico": had_palifico,
        }
        return game.game_at(rules, compiled.position_record(rules, state), position, seed, dice)


agent = agent_function(Game.engine, __name__)
