"""Patchwork under the game contract."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from gamelab.core import checks
from gamelab.core.model.adapters import view_record
from gamelab.core.model.agents import agent_function
from gamelab.core.model.engine import Engine, Kernels
from gamelab.core.model.game import Game as CoreGame
from gamelab.core.model.game import game_at
from gamelab.core.model.rules import checked_rules, packed
from gamelab.core.model.TRANSITION import no_unpack, old_board, record_field, state_of
from gamelab.core.model.view import View as CoreView
from gamelab.core.native.kernels import Array

from .agents.catalogue import SPECS
from .agents.estimate import ESTIMATOR
from .notation import explain, parse
from .rules import compiled as kernels
from .rules.compiled import NOBODY, pack_rules
from .rules.moves import Advance, Buy, Leather, Move
from .rules.options import OFFERED, Rules, pieces_of
from .rules.patches import EMPTY, LEATHER, placements
from .rules.positions import check_income, checked_position, state_at
from .rules.rulebook import Rulebook
from .rules.twin import record_of as pack


class View(CoreView):
    """Everything in Patchwork is public. A pair has an entry for each seat."""

    __slots__ = ()

    buttons = record_field("buttons", "The buttons in hand.")
    income = record_field("income", "The buttons that each quilt pays at an income step.")
    positions = record_field("position", "The steps on the time track.")
    leather_due = record_field("leather_due", "How many 1×1 patches the mover must place first.")

    def _seat_in(self, field: str) -> int | None:
        seat = int(state_of(self)[field])
        return None if seat == NOBODY else seat

    @property
    def quilts(self) -> Array:
        """[seat, row, column]: −1 if empty, 0 for leather, a patch's number, or 65 if entered."""
        return state_of(self)["sewn"]

    @property
    def empty(self) -> tuple[int, int]:
        """The number of empty squares on each quilt."""
        return tuple((self.quilts == EMPTY).sum(axis=(1, 2)).tolist())

    @property
    def scores(self) -> tuple[int, int]:
        """The scores if the game ended now."""
        state = view_record(self)
        first, second = (kernels.score(packed(self.rules), state, seat) for seat in (0, 1))
        return first, second

    @property
    def circle(self) -> tuple[int, ...]:
        """The numbers of the unsold patches, from the marker on."""
        return tuple(state_of(self)["circle"][: state_of(self)["unsold"]].tolist())

    @property
    def offer(self) -> tuple[int, ...]:
        """The next three patches of the circle."""
        return self.circle[:OFFERED]

    @property
    def leather_ahead(self) -> tuple[int, ...]:
        """The steps at which a 1×1 patch still lies."""
        front = max(self.positions)
        return tuple(step for step in self.rules.leather_steps if front < step <= self.rules.track)

    @property
    def bonus_seat(self) -> int | None:
        """The seat that was first to fill a 7×7 area."""
        return self._seat_in("bonus_seat")

    @property
    def first_home(self) -> int | None:
        """The seat that was first to reach the end of the track, and so wins a tie."""
        return self._seat_in("first_home")


@functools.lru_cache(maxsize=8)
def actions_of(rules: Rules) -> dict[Move, int]:
    """Every move that can ever be legal, numbered: advancing, then each piece's placements."""
    found: list[Move] = [Advance()]
    for number, piece in enumerate(pieces_of(rules)):
        for squares in placements(piece.shape):
            found.append(Leather(*squares) if number == LEATHER else Buy(number, squares))
    return {move: action for action, move in enumerate(found)}


def features(view: View) -> Array:
    """The seat's own quilt and figures, the opponent's, and each patch's place in the circle."""
    own = view.seat or 0
    parts: list[Any] = []
    for seat in (own, 1 - own):
        figures = view.buttons[seat], view.income[seat], view.positions[seat]
        flags = view.to_move == seat, view.bonus_seat == seat, view.first_home == seat
        parts += [view.quilts[seat].ravel() != EMPTY, figures, flags]
    places = np.zeros(len(view.rules.patches))
    places[np.array(view.circle, int) - 1] = np.arange(1, len(view.circle) + 1)
    return np.concatenate([*parts, [view.leather_due], places], dtype=np.float32)


KERNELS = Kernels(
    state=kernels.STATE,
    start=kernels.start,
    roll=kernels.roll,
    moves=kernels.moves,
    apply=kernels.apply,
    outcome=kernels.outcome,
    decode=kernels.decode,
    max_moves=kernels.MAX_MOVES,
    estimator=ESTIMATOR,
    pack_rules=pack_rules,
    pack=pack,
    unpack=no_unpack,
)


class Game(CoreGame):
    """A game of Patchwork. Its one roll is the shuffle of the circle, as the patches' numbers.

    >>> game = Game(seed=1)
    >>> game.play("advance")
    >>> game.view().buttons, game.to_move
    ((6, 5), 1)
    """

    engine = Engine(
        name="patchwork",
        title="Patchwork",
        rules=Rules,
        view=View,
        board=old_board("gamelab.patchwork.plots.board", False),
        players=range(2, 3),
        usual_players=2,
        counts=kernels.COUNTED,
        agents=SPECS,
        best=lambda rules, players: ("watchful", {}),
        actions=lambda rules, players: len(actions_of(rules)),
        action=lambda rules, players, move: actions_of(rules)[move],
        move_limit=1000,
        parse=parse,
        explain=explain,
        features=features,
        kernels=KERNELS,
        rulebook=Rulebook,
        is_turn=lambda move: not isinstance(move, Leather),
    )

    @classmethod
    def from_position(
        cls,
        circle: Sequence[int],
        quilts: Sequence[Any] = ((), ()),
        buttons: Sequence[int] | None = None,
        income: Sequence[int] = (0, 0),
        positions: Sequence[int] = (0, 0),
        to_move: int | None = None,
        *,
        leather_due: int = 0,
        bonus_seat: int | None = None,
        rules: Rules | None = None,
        seed: int | None = None,
        dice: str = "random",
        strict: bool = True,
    ) -> Self:
        """The game at a position seen on a real table. `circle` runs from the marker on.

        A quilt is its covered squares, or a picture of nine rows. `to_move` is by default the seat
        further back, or seat 0 on the same step. `strict=False` allows more `income` than such
        quilts can pay.

        >>> game = Game.from_position([21, 9, 1], ["a1 a2 b1", ""], positions=[3, 1])
        >>> game.to_move, game.view().empty
        (1, (78, 81))
        """
        rules = checked_rules(rules, Rules)
        position = checked_position(
            rules, circle, quilts, buttons, income, positions, to_move, leather_due, bonus_seat
        )
        if checks.flag("strict", strict):
            check_income(rules, position)
        return game_at(rules, state_at(rules, position), position._asdict(), seed, dice)


agent = agent_function(Game.engine, __name__)
