"""The rules in plain Python, to read against the box and to change by subclassing."""

from __future__ import annotations

from typing import Any, ClassVar, NamedTuple

from gamelab.core.model.rolls import Shuffle
from gamelab.core.model.rulebook import Rulebook as BaseRulebook
from gamelab.core.native.kernels import CHANCE

from .moves import Advance, Buy, Leather, Move
from .options import OFFERED, PENALTY, Rules
from .patches import EMPTY, LEATHER, Patch, placements
from .squares import SQUARES, fills_seven_by_seven
from .twin import as_text


class Player(NamedTuple):
    """What one seat has."""

    buttons: int
    income: int = 0
    position: int = 0
    quilt: tuple[int, ...] = (EMPTY,) * SQUARES
    """The piece on each square: −1 for none, 0 for leather, or a patch's number."""

    def empty(self) -> list[int]:
        """The squares that are not covered."""
        return [square for square, piece in enumerate(self.quilt) if piece == EMPTY]


class State(NamedTuple):
    """The whole table."""

    seats: tuple[Player, ...]
    queue: tuple[int, ...]
    """The seats from the back of the track to the front. On one step, the latest comes first."""
    circle: tuple[int, ...] | None = None
    """The unsold patches from the marker on; None until they are shuffled."""
    leather_due: int = 0
    """How many 1×1 patches the seat in front must sew before play goes on."""
    bonus_seat: int | None = None

    def __repr__(self) -> str:
        return as_text(self)

    def changed(self, seat: int, **changes: Any) -> State:
        """The table with some of one player's things changed."""
        seats = list(self.seats)
        seats[seat] = seats[seat]._replace(**changes)
        return self._replace(seats=tuple(seats))


class Rulebook(BaseRulebook, Rules):
    """Patchwork with the fields of `Rules`. Override a method for a house rule.

    The box is for two. With more, advancing goes one step past the next player.

    >>> class FourOnOffer(Rulebook):
    ...     def offer(self, state):
    ...         return state.circle[:4]
    """

    player_counts: ClassVar[range] = range(2, 9)

    def start(self, players: int) -> State:
        return State(seats=(Player(self.buttons),) * players, queue=tuple(range(players)))

    def chances(self, state: State) -> Shuffle:
        return Shuffle(len(self.patches))

    def roll(self, state: State, outcome: tuple[int, ...]) -> State:
        """The patches lie in a circle, with the marker just after the smallest."""
        smallest = min(sorted(outcome), key=lambda number: self.patch(number).area)
        marker = outcome.index(smallest) + 1
        return state._replace(circle=outcome[marker:] + outcome[:marker])

    def to_move(self, state: State) -> int | None:
        """Whoever is furthest back moves, until all are at the end of the track."""
        if state.circle is None:
            return CHANCE
        if state.leather_due:
            return state.queue[-1]
        last = state.queue[0]
        return last if state.seats[last].position < self.track else None

    def moves(self, state: State) -> list[Move]:
        """Leather is sewn at once. Otherwise, advance or buy a patch that is on offer."""
        if state.leather_due:
            return [Leather(square) for square in state.seats[state.queue[-1]].empty()]
        player = state.seats[state.queue[0]]
        affordable = [n for n in self.offer(state) if self.price(n) <= player.buttons]
        return [Advance(), *(Buy(n, place) for n in affordable for place in self.places(player, n))]

    def patch(self, number: int) -> Patch:
        """The patch with a number."""
        return self.patches[number - 1]

    def offer(self, state: State) -> tuple[int, ...]:
        """The three patches after the marker."""
        return (state.circle or ())[:OFFERED]

    def price(self, number: int) -> int:
        """What a patch costs in buttons."""
        return self.patch(number).buttons

    def places(self, player: Player, number: int) -> list[tuple[int, ...]]:
        """A patch may be turned and flipped, and must lie on empty squares."""
        empty = set(player.empty())
        return [place for place in placements(self.patch(number).shape) if empty.issuperset(place)]

    def play(self, state: State, move: Move) -> State:
        if isinstance(move, Leather):
            state = self.sew(state, state.queue[-1], LEATHER, (move.square,))
            return state._replace(leather_due=state.leather_due - 1)
        seat = state.queue[0]
        return self.buy(state, seat, move) if isinstance(move, Buy) else self.advance(state, seat)

    def advance(self, state: State, seat: int) -> State:
        """Go to one step past the opponent, and take a button for each step."""
        player, opponent = state.seats[seat], state.seats[state.queue[1]]
        steps = min(opponent.position + 1, self.track) - player.position
        state = state.changed(seat, buttons=player.buttons + steps)
        return self.spend_time(state, seat, steps)

    def buy(self, state: State, seat: int, move: Buy) -> State:
        """Move the marker to the patch, pay for it, sew it on, and spend its time."""
        player, patch = state.seats[seat], self.patch(move.patch)
        circle = state.circle or ()
        place = circle.index(move.patch)
        state = state._replace(circle=circle[place + 1 :] + circle[:place])
        state = state.changed(seat, buttons=player.buttons - self.price(move.patch))
        state = state.changed(seat, income=player.income + patch.income)
        state = self.sew(state, seat, move.patch, move.squares)
        return self.spend_time(state, seat, patch.time)

    def sew(self, state: State, seat: int, piece: int, squares: tuple[int, ...]) -> State:
        """Cover some squares. The first to earn the bonus keeps it."""
        old = state.seats[seat].quilt
        quilt = tuple(piece if square in squares else old[square] for square in range(SQUARES))
        state = state.changed(seat, quilt=quilt)
        if state.bonus_seat is None and self.earns_bonus(state.seats[seat]):
            return state._replace(bonus_seat=seat)
        return state

    def earns_bonus(self, player: Player) -> bool:
        """The bonus is for a 7×7 area without a gap."""
        return fills_seven_by_seven(set(range(SQUARES)).difference(player.empty()))

    def spend_time(self, state: State, seat: int, steps: int) -> State:
        """Move on. Income steps pay, and leather goes to the first who comes and has room."""
        player = state.seats[seat]
        position = min(player.position + steps, self.track)
        front = max(other.position for other in state.seats)
        paydays = sum(player.position < step <= position for step in self.income_steps)
        leather = sum(front < step <= position for step in self.leather_steps)
        buttons = player.buttons + paydays * player.income
        state = state.changed(seat, position=position, buttons=buttons)
        queue = tuple(sorted(state.queue, key=lambda other: state.seats[other].position))
        return state._replace(queue=queue, leather_due=min(leather, len(player.empty())))

    def score(self, state: State, seat: int) -> int:
        """The buttons and any bonus, less 2 for each empty square."""
        player = state.seats[seat]
        bonus = self.bonus if seat == state.bonus_seat else 0
        return player.buttons + bonus - PENALTY * len(player.empty())

    def scores(self, state: State) -> list[int]:
        return [self.score(state, seat) for seat in range(len(state.seats))]

    def standings(self, state: State) -> list[float]:
        """A tie goes to whoever finished first."""
        ahead = [state.queue.index(seat) / len(state.queue) for seat in range(len(state.seats))]
        return [
            score + tie_break for score, tie_break in zip(self.scores(state), ahead, strict=True)
        ]

    __repr__ = Rules.__repr__  # which does not list the 33 patches

    def __init_subclass__(cls) -> None:
        cls.__repr__ = cls.__repr__  # type: ignore[method-assign]  # so that it is not replaced
        super().__init_subclass__()
