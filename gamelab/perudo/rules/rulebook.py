"""The rules of Perudo in plain Python, to read and to subclass."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gamelab.core.model.rolls import Dice
from gamelab.core.model.rulebook import Rulebook as BaseRulebook
from gamelab.core.model.TRANSITION import RulebookView
from gamelab.core.native.kernels import CHANCE

from .moves import FACE_ORDER, Bid, Call
from .options import FACES, PACO, Rules

DUDO, CALZA, PASS = Call("dudo"), Call("calza"), Call("pass")
REMEMBERED = 15
"""The number of finished rounds that a state holds."""


class Round(NamedTuple):
    """A finished round: the `hands` that were shown, the `bids` with their seats, and the call.

    `found` dice counted for the last bid.
    """

    hands: tuple[tuple[int, ...], ...]
    bids: tuple[tuple[int, Bid], ...]
    palifico: bool
    caller: int
    call: str
    found: int

    @property
    def right(self) -> bool:
        """Whether the call was right."""
        quantity = self.bids[-1][1].quantity
        return self.found < quantity if self.call == "dudo" else self.found == quantity

    @property
    def loser(self) -> int | None:
        """The seat that lost a die; None after a right calza."""
        if not self.right:
            return self.caller
        return self.bids[-1][0] if self.call == "dudo" else None


class State(NamedTuple):
    """A table. A hand is None until it is rolled, and empty where it is hidden."""

    dice: tuple[int, ...]
    hands: tuple[tuple[int, ...] | None, ...]
    had_palifico: tuple[bool, ...]
    palifico: bool = False
    speaker: int = 0
    bids: tuple[tuple[int, Bid], ...] = ()
    out: tuple[int, ...] = ()  # in the order of leaving
    round: int = 0
    past_rounds: tuple[Round, ...] = ()

    @property
    def bid(self) -> Bid | None:
        """The standing bid."""
        return self.bids[-1][1] if self.bids else None

    @property
    def bidder(self) -> int:
        """Who made it."""
        return self.bids[-1][0]

    @property
    def alive(self) -> int:
        """How many players have dice."""
        return sum(count > 0 for count in self.dice)

    def after(self, seat: int) -> int:
        """The next seat that has dice."""
        following = (seat + 1) % len(self.dice)
        return following if self.dice[following] else self.after(following)


def _with(values: tuple[Any, ...], seat: int, value: object) -> tuple[Any, ...]:
    return (*values[:seat], value, *values[seat + 1 :])


class _View(RulebookView):
    __slots__ = ()

    @property
    def hand(self) -> tuple[int, ...]:
        """This seat's dice in rising order."""
        return () if self.seat is None else self.state.hands[self.seat] or ()


class Rulebook(BaseRulebook, Rules):
    """Perudo as a plain rulebook, with the fields of `Rules`. A house rule overrides one method.

    >>> class NoWilds(Rulebook):
    ...     def counts_for(self, state, die, face):
    ...         return die == face
    """

    player_counts = range(2, 9)
    view_type = _View

    def start(self, players: int) -> State:
        """Everyone has a full cup, and seat 0 opens."""
        return State((self.dice,) * players, (None,) * players, (False,) * players)

    def to_move(self, state: State) -> int | None:
        """The game ends when one player is left. Everyone rolls before the bidding."""
        if state.alive == 1:
            return None
        return state.speaker if self.roller(state) is None else CHANCE

    def roller(self, state: State) -> int | None:
        """The first seat that has yet to roll."""
        due = (seat for seat, hand in enumerate(state.hands) if hand is None and state.dice[seat])
        return next(due, None)

    def chances(self, state: State) -> Dice:
        """A player rolls all their dice."""
        return Dice(state.dice[self.roller(state) or 0])

    def roll(self, state: State, outcome: Sequence[int]) -> State:
        """The dice stay under the cup."""
        hand = tuple(sorted(outcome))
        return state._replace(hands=_with(state.hands, self.roller(state) or 0, hand))

    def moves(self, state: State) -> list[Bid | Call]:
        """The next player calls or raises. Those who are asked before may only call calza."""
        if state.bids and state.speaker != state.after(state.bidder):
            return [PASS, CALZA]
        quantities = range(1, sum(state.dice) + 1)
        bids = (Bid(quantity, face) for face in FACE_ORDER for quantity in quantities)
        if (standing := state.bid) is None:
            return [bid for bid in bids if self.may_open(state, bid)]
        calls = [DUDO, CALZA] if self.may_call_calza(state, state.speaker) else [DUDO]
        return [*calls, *(bid for bid in bids if self.tops(state, bid, standing))]

    def may_open(self, state: State, bid: Bid) -> bool:
        """No one opens on pacos, except in palifico."""
        return bid.face != PACO or state.palifico

    def tops(self, state: State, new: Bid, old: Bid) -> bool:
        """A raise is in quantity, face or both. Wild pacos count double."""
        if new.face == old.face:
            return new.quantity > old.quantity
        if not self.may_change_face(state):
            return False
        if new.face == PACO and not state.palifico:
            return 2 * new.quantity >= old.quantity
        if old.face == PACO and not state.palifico:
            return new.quantity > 2 * old.quantity
        if new.face > old.face:
            return new.quantity >= old.quantity
        return self.lower_face and new.quantity > old.quantity

    def may_change_face(self, state: State) -> bool:
        """In palifico the face is fixed, unless for one who was down to one die before."""
        veteran = state.dice[state.speaker] == 1 and state.speaker != state.bids[0][0]
        return not state.palifico or (self.palifico_change and veteran)

    def may_call_calza(self, state: State, seat: int) -> bool:
        """Whether a seat may call the standing bid exact."""
        if seat == state.bidder:
            return False
        if state.alive == 2 and not self.duel_calza:
            return False
        if state.palifico and not self.palifico_calza:
            return False
        is_next = seat == state.after(state.bidder)
        return self.calza in ("any", "turn" if is_next else "others")

    def play(self, state: State, move: Bid | Call) -> State:
        """A call ends the round. After a bid or a pass, the word goes on."""
        if isinstance(move, Bid):
            state = state._replace(bids=(*state.bids, (state.speaker, move)))
            return self.offer_calza(state, state.after(state.bidder))
        if move == PASS:
            return self.offer_calza(state, state.speaker)
        return self.lift_cups(state, move)

    def offer_calza(self, state: State, last: int) -> State:
        """Ask the seat after `last` for calza; once all have passed, the next player speaks."""
        seat = state.after(last)
        asked = self.may_call_calza(state, seat)
        return state._replace(speaker=seat if asked else state.after(state.bidder))

    def counts_for(self, state: State, die: int, face: int) -> bool:
        """Pacos are wild, except in palifico."""
        return die == face or (die == PACO and not state.palifico)

    def lift_cups(self, state: State, call: Call) -> State:
        """Whoever was wrong loses a die, and a right calza wins one."""
        hands = tuple(hand or () for hand in state.hands)
        face = state.bids[-1][1].face
        found = sum(self.counts_for(state, die, face) for hand in hands for die in hand)
        shown = Round(hands, state.bids, state.palifico, state.speaker, call.action, found)
        state = state._replace(past_rounds=(*state.past_rounds, shown)[-REMEMBERED:])
        if shown.loser is None:
            return self.win_die(state, shown.caller)
        return self.lose_die(state, shown.loser)

    def win_die(self, state: State, seat: int) -> State:
        """No one holds more dice than they began with."""
        return self.next_round(state, seat, min(state.dice[seat] + 1, self.dice))

    def lose_die(self, state: State, seat: int) -> State:
        """A player's first drop to one die makes the next round palifico."""
        state = self.next_round(state, seat, state.dice[seat] - 1)
        if state.dice[seat] == 0:
            return state._replace(out=(*state.out, seat), speaker=state.after(seat))
        if state.dice[seat] > 1 or state.had_palifico[seat]:
            return state
        palifico = self.palifico and (state.alive > 2 or self.duel_palifico)
        return state._replace(palifico=palifico, had_palifico=_with(state.had_palifico, seat, True))

    def next_round(self, state: State, seat: int, dice: int) -> State:
        """The player who now has so many dice opens a new round."""
        return state._replace(
            dice=_with(state.dice, seat, dice),
            hands=(None,) * len(state.dice),
            palifico=False,
            speaker=seat,
            bids=(),
            round=state.round + 1,
        )

    def scores(self, state: State) -> list[int]:
        """A point for each player who went out earlier."""
        seats = range(len(state.dice))
        return [state.out.index(seat) if seat in state.out else len(state.out) for seat in seats]

    def visible(self, state: State, seat: int | None) -> State:
        """A player sees only under their own cup."""
        hands = (hand if each == seat else hand and () for each, hand in enumerate(state.hands))
        return state._replace(hands=tuple(hands))

    def redraw(self, state: State, seat: int | None, rng: np.random.Generator) -> State:
        """The hidden hands, rolled anew."""
        hands = [
            tuple(sorted(rng.integers(1, FACES + 1, count).tolist())) if hand == () else hand
            for hand, count in zip(state.hands, state.dice, strict=True)
        ]
        return state._replace(hands=tuple(hands))
