"""Perudo under the game contract."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from gamelab.core import checks
from gamelab.core.model.agents import agent_function
from gamelab.core.model.engine import Engine, Kernels
from gamelab.core.model.game import Game as CoreGame
from gamelab.core.model.game import game_at
from gamelab.core.model.rules import checked_rules, packed
from gamelab.core.model.TRANSITION import no_unpack, old_board, record_field, state_of
from gamelab.core.model.view import View as CoreView
from gamelab.core.native.kernels import Array, Record

from .agents.catalogue import SPECS
from .agents.estimate import ESTIMATOR
from .notation import (
    PACO_WORDS,
    explain,
    objection,
    parse_bids,
    parse_counts,
    parse_hand,
    parse_move,
)
from .rules import compiled as kernels
from .rules.compiled import KEPT_ROUNDS, STATE, TALLIES
from .rules.moves import CALLS, FIRST_BID, MAX_BIDS, Bid, decode, encode
from .rules.options import FACES, MAX_DICE, MAX_HAND, MAX_PLAYERS, Rules, pack_rules
from .rules.positions import current_round, seat_table
from .rules.rulebook import Round, Rulebook
from .rules.twin import record_of as pack


def _hand(record: Record, seat: int) -> tuple[int, ...]:
    return tuple(np.repeat(np.arange(FACES + 1), record["held"][seat]).tolist())


def _bids(record: Record) -> tuple[tuple[int, Any], ...]:
    seats = np.flatnonzero(record["dice"]).tolist()
    first = seats.index(record["opener"])
    codes = record["bids"][: record["bid_count"]].tolist()
    return tuple((seats[(first + i) % len(seats)], decode(code)) for i, code in enumerate(codes))


class View(CoreView):
    """A seat's own dice, and what is public."""

    __slots__ = ()

    @property
    def hand(self) -> tuple[int, ...]:
        """This seat's dice in rising order, 1 being a paco; none before it has rolled."""
        return () if self.seat is None else _hand(current_round(state_of(self)), self.seat)

    @property
    def dice(self) -> tuple[int, ...]:
        """How many dice each seat has."""
        return tuple(current_round(state_of(self))["dice"][: self.players].tolist())

    @property
    def bids(self) -> tuple[tuple[int, Bid], ...]:
        """The bids of this round, each with the seat that made it."""
        return _bids(current_round(state_of(self)))

    @property
    def bid(self) -> Bid | None:
        """The standing bid; None before the opening."""
        bids = self.bids
        return bids[-1][1] if bids else None

    @property
    def palifico(self) -> bool:
        """Whether this is a palifico round: pacos are not wild, and the face cannot change."""
        return bool(current_round(state_of(self))["palifico"])

    @property
    def had_palifico(self) -> tuple[bool, ...]:
        """Which seats have been down to one die."""
        return tuple(map(bool, state_of(self)["had_palifico"][: self.players]))

    round = record_field("round", "The number of finished rounds.")

    @property
    def past_rounds(self) -> tuple[Round, ...]:
        """The last 15 finished rounds, oldest first."""
        numbers = range(max(self.round - KEPT_ROUNDS + 1, 0), self.round)
        return tuple(
            Round(
                tuple(_hand(past, seat) for seat in range(self.players)),
                _bids(past),
                bool(past["palifico"]),
                int(past["caller"]),
                CALLS[past["call"]],
                int(past["found"]),
            )
            for past in state_of(self)["rounds"][[number % KEPT_ROUNDS for number in numbers]]
        )


def _features(view: View) -> Array:
    """Own dice, each seat's dice, palifico, and who made each bid; seats count from the viewer."""
    seat = view.seat or 0
    dice = np.zeros(MAX_PLAYERS)
    dice[: view.players] = np.roll(view.dice, -seat)
    bidders = np.zeros(MAX_BIDS)
    for bidder, bid in view.bids:
        bidders[encode(bid) - FIRST_BID] = 1 + (bidder - seat) % view.players
    hand = np.bincount(view.hand, minlength=FACES + 1)[1:] if view.hand else np.zeros(FACES)
    return np.concatenate([hand, dice, [view.palifico], bidders]).astype(np.float32)


def add_bids(rules: Rules, state: Record, bids: Sequence[Bid], opening: bool = True) -> None:
    """Make bids in turn, with no calza between. Unless `opening`, the first may be on pacos."""
    now = current_round(state)
    for bid in bids:
        seat = int(state["speaker"])
        excused = not opening and bid.quantity <= now["total"] and not now["bid_count"]
        if (why := objection(rules, now, seat, bid)) and not excused:
            raise ValueError(why)
        kernels.apply(packed(rules), state, encode(bid))
        state["speaker"] = kernels.after(now, seat)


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


def live_seat(name: str, seat: Any, counts: Sequence[int]) -> int:
    """A seat that has dice."""
    seat = checks.whole(name, seat, 0, len(counts) - 1)
    if not counts[seat]:
        raise ValueError(f"{name} must be a seat that has dice, not {seat}")
    return seat


KERNELS = Kernels(
    state=STATE,
    start=kernels.start,
    roll=kernels.roll,
    moves=kernels.moves,
    apply=kernels.apply,
    outcome=kernels.outcome,
    decode=lambda rules, code: decode(code),
    max_moves=FIRST_BID + MAX_BIDS,
    hide=kernels.hide,
    redraw=kernels.redraw,
    estimator=ESTIMATOR,
    pack_rules=pack_rules,
    pack=pack,
    unpack=no_unpack,
)


class Game(CoreGame):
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
        board=old_board("gamelab.perudo.plots.board", False),
        players=range(2, MAX_PLAYERS + 1),
        usual_players=4,
        counts=TALLIES,
        agents=SPECS,
        best=lambda rules, players: ("balanced", {}),
        actions=lambda rules, players: FIRST_BID + min(rules.dice * players, MAX_DICE) * FACES,
        action=lambda rules, players, move: encode(move),
        faces=PACO_WORDS,
        parse=lambda view, text: parse_move(text),
        explain=explain,
        features=_features,
        kernels=KERNELS,
        rulebook=Rulebook,
        hides=True,
        is_turn=lambda move: str(move) != "pass",
    )

    @classmethod
    def from_position(
        cls,
        counts: Sequence[int] | str,
        hands: Sequence[Any] | None = None,
        bids: Sequence[Any] | str = (),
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
        hands = _checked_hands(hands, counts)
        bids = parse_bids(bids, "bids")
        opener = live_seat("opener", opener, counts)
        state = seat_table(rules, counts, hands, opener, palifico)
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
        state["had_palifico"][: len(counts)] = had_palifico
        add_bids(rules, state, bids)
        if to_move is not None and live_seat("to_move", to_move, counts) != state["speaker"]:
            now = current_round(state)
            asked = bids and kernels.has_calza_out_of_turn(packed(rules), now)
            if not asked or to_move == now["bidder"]:
                raise ValueError(f"to_move must be {state['speaker']} here, not {to_move}")
            state["speaker"] = to_move
        position = {
            "counts": counts,
            "hands": hands,
            "bids": [str(bid) for bid in bids],
            "opener": opener,
            "to_move": int(state["speaker"]),
            "palifico": palifico,
            "had_palifico": had_palifico,
        }
        kernels.roll_or_speak(state)
        return game_at(rules, state, position, seed, dice)


agent = agent_function(Game.engine, __name__)
