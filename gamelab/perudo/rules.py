"""The rules of Perudo in plain Python, to read and to subclass."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple, Self, TypeVar

import numpy as np

from gamelab.core.model import rulebook, view
from gamelab.core.model.rolls import Dice
from gamelab.core.model.rules import BaseRules, rule
from gamelab.core.native.kernels import CHANCE

T = TypeVar("T")

MAX_PLAYERS = 6
MAX_HAND = 5
MAX_DICE = MAX_PLAYERS * MAX_HAND
FACES = 6
PACO = 1
CALZA_RULES = ("off", "turn", "any", "others")


@dataclasses.dataclass(frozen=True)
class Rules(BaseRules):
    """Perudo's switches. The defaults are the article's.

    Each player starts with `dice` dice and can hold no more. `lower_face` allows a higher quantity
    of a lower face. `calza` is open to "any" player but the bidder, to the one whose "turn" it is,
    to the "others" but for those two, or "off". `duel_palifico` and `duel_calza` say whether those
    go on once two players remain. In palifico, `palifico_calza` allows calza, and `palifico_change`
    lets a player who was down to one die before this round change the face.

    >>> Rules(calza="turn").replace(lower_face=True).calza
    'turn'
    """

    dice: int = rule(MAX_HAND, "dice each", range(1, MAX_HAND + 1))
    lower_face: bool = rule(False, "the face may go down")
    calza: str = rule("any", "who may call calza", CALZA_RULES)
    palifico: bool = rule(True, "palifico")
    duel_calza: bool = rule(True, "calza with two left")
    duel_palifico: bool = rule(True, "palifico with two left")
    palifico_calza: bool = rule(True, "calza in palifico", newer=True)
    palifico_change: bool = rule(False, "change of face in palifico", newer=True)

    @classmethod
    def official(cls) -> Self:
        """The rules in the English box. Add house rules with `replace`."""
        return cls(
            lower_face=True,
            calza="others",
            duel_calza=False,
            duel_palifico=False,
            palifico_calza=False,
            palifico_change=True,
        )


CALLS = ("dudo", "calza", "pass")
MAX_BIDS = MAX_DICE * FACES
"""The number of different bids, none of which can come twice in a round."""
FACE_ORDER = (*range(2, FACES + 1), PACO)
"""The order in which bids are listed."""


class Bid(NamedTuple):
    """The claim that the table holds at least `quantity` dice of `face`. Face 1 is the paco.

    >>> print(Bid(9, 4), "and", Bid(4, 1))
    9x4 and 4 pacos
    """

    quantity: int
    face: int

    def __str__(self) -> str:
        if self.face == PACO:
            return f"{self.quantity} {'paco' if self.quantity == 1 else 'pacos'}"
        return f"{self.quantity}x{self.face}"


class Call(NamedTuple):
    """Either "dudo" (the bid is false), "calza" (it is exact) or, out of turn, "pass"."""

    action: str

    def __str__(self) -> str:
        return self.action


Move = Bid | Call
DUDO, CALZA, PASS = Call("dudo"), Call("calza"), Call("pass")
REMEMBERED = 15
"""The number of finished rounds that a state holds."""


def counting(hand: tuple[int, ...], face: int, wild: bool) -> int:
    """The dice of a hand that count for a face, with pacos wild or not."""
    return sum(die == face or (wild and die == PACO) for die in hand)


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


def _with(values: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    return (*values[:seat], value, *values[seat + 1 :])


class Rulebook(rulebook.Rulebook, Rules):
    """Perudo as a plain rulebook, with the fields of `Rules`. A house rule overrides one method.

    >>> class NoWilds(Rulebook):
    ...     def counts_for(self, state, die, face):
    ...         return die == face
    """

    player_counts = range(2, 9)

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

    def moves(self, state: State) -> list[Move]:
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

    def play(self, state: State, move: Move) -> State:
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


class View(view.View):
    """A seat's own dice, and what is public."""

    __slots__ = ()

    dice = view.state_field("dice", "How many dice each seat has.")
    bids = view.state_field("bids", "The bids of this round, each with the seat that made it.")
    bid = view.state_field("bid", "The standing bid; None before the opening.")
    palifico = view.state_field(
        "palifico", "Whether this is a palifico round: pacos are not wild, and the face is fixed."
    )
    had_palifico = view.state_field("had_palifico", "Which seats have been down to one die.")
    round = view.state_field("round", "The number of finished rounds.")
    past_rounds = view.state_field("past_rounds", "The last 15 finished rounds, oldest first.")

    @property
    def hand(self) -> tuple[int, ...]:
        """This seat's dice in rising order, 1 being a paco; none before it has rolled."""
        return () if self.seat is None else self.state.hands[self.seat] or ()
