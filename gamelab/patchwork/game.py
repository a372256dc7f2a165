"""A game of Patchwork, from the start or from a position on a real table."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gamelab.core import checks
from gamelab.core.model import game
from gamelab.core.model.adapters import usual_moves
from gamelab.core.model.agents import agent_function
from gamelab.core.model.engine import Board, Engine, Kernels
from gamelab.core.model.rules import checked_rules, rulebook_of
from gamelab.core.native.kernels import Array, Record
from gamelab.core.wording import counted

from . import compiled
from .agents import SPECS
from .agents.search import ESTIMATOR
from .board import draw
from .notation import LANGUAGE, checked_quilt, explain, parse
from .rules import (
    EMPTY,
    LEATHER,
    MAX_LEATHER,
    SQUARES,
    UNKNOWN,
    Advance,
    Buy,
    Leather,
    Move,
    Patch,
    Player,
    Rulebook,
    Rules,
    State,
    View,
    fills_seven_by_seven,
    pieces_of,
    placements,
)

MAX_BUTTONS = 1_000_000
MAX_INCOME = 10_000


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
    parts: list[ArrayLike] = []
    for seat in (own, 1 - own):
        figures = view.buttons[seat], view.income[seat], view.positions[seat]
        flags = view.to_move == seat, view.bonus_seat == seat, view.first_home == seat
        parts += [view.quilts[seat].ravel() != EMPTY, figures, flags]
    places = np.zeros(len(view.rules.patches))
    places[np.array(view.circle, int) - 1] = np.arange(1, len(view.circle) + 1)
    return np.concatenate([*parts, [view.leather_due], places], dtype=np.float32)


KERNELS = Kernels(
    state=compiled.STATE,
    start=compiled.start,
    roll=compiled.roll,
    moves=compiled.moves,
    apply=compiled.apply,
    outcome=compiled.outcome,
    decode=compiled.decode,
    max_moves=compiled.MAX_MOVES,
    estimator=ESTIMATOR,
    pack_rules=compiled.pack_rules,
    pack=compiled.pack,
    unpack=compiled.unpack,
)


class Game(game.Game):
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
        board=Board(draw, usual_moves),
        players=range(2, 3),
        usual_players=2,
        counts=compiled.COUNTED,
        agents=SPECS,
        best=lambda rules, players: ("watchful", {}),
        actions=lambda rules, players: len(actions_of(rules)),
        action=lambda rules, players, move: actions_of(rules)[move],
        move_limit=1000,
        parse=parse,
        language=LANGUAGE,
        explain=explain,
        features=features,
        kernels=KERNELS,
        rulebook=Rulebook,
        is_turn=lambda move: not isinstance(move, Leather),
    )

    @classmethod
    def from_position(  # type: ignore[override]
        cls,
        circle: Sequence[int],
        quilts: Sequence[object] = ((), ()),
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
        patches = len(rules.patches)
        circle = checks.wholes("circle", circle, 1, patches, fewest=0, most=patches)
        if len(set(circle)) < len(circle):
            raise ValueError(f"circle must name each patch once, not {checks.brief(circle)}")
        given = checks.items("quilts", quilts, 2, 2)
        covered = [checked_quilt(f"quilts[{seat}]", quilt) for seat, quilt in enumerate(given)]
        pair = functools.partial(checks.wholes, low=0, fewest=2, most=2)
        buttons = [rules.buttons] * 2 if buttons is None else buttons
        buttons = pair("buttons", buttons, high=MAX_BUTTONS)
        income = pair("income", income, high=MAX_INCOME)
        positions = pair("positions", positions, high=rules.track)
        leather_due = checks.whole("leather_due", leather_due, 0, MAX_LEATHER)
        usual = np.argmax(positions) if leather_due else np.argmin(positions)
        to_move = checks.whole("to_move", usual if to_move is None else to_move, 0, 1)
        bonus_seat = _checked_bonus(covered, bonus_seat)

        sewn = [tuple(UNKNOWN if s in own else EMPTY for s in range(SQUARES)) for own in covered]
        seats = tuple(map(Player, buttons, income, positions, sewn))
        queue = (1 - to_move, to_move) if leather_due else (to_move, 1 - to_move)
        state = State(seats, queue, circle, leather_due, bonus_seat)
        _check_mover(rules, state, to_move)
        if checks.flag("strict", strict):
            _check_income(rules, circle, covered, income)
        record: Record = compiled.pack(rulebook_of(rules), state)
        record["first"] = to_move
        saved: dict[str, object] = {"circle": circle, "quilts": covered, "buttons": buttons}
        saved |= {"income": income, "positions": positions, "leather_due": leather_due}
        saved |= {"to_move": to_move, "bonus_seat": bonus_seat}
        return game.game_at(rules, record, saved, seed, dice)

    @classmethod
    def _from_saved(cls, **arguments: Any) -> Self:
        """Files were saved before the income was checked."""
        return cls.from_position(**arguments, strict=False)


agent = agent_function(Game.engine, __name__)


def _check_mover(rules: Rules, state: State, seat: int) -> None:
    own, other = state.seats[seat].position, state.seats[1 - seat].position
    if due := state.leather_due:
        passed = sum(other < step <= own for step in rules.leather_steps)
        most = min(passed, len(state.seats[seat].empty()))
        if due > most:
            raise ValueError(f"leather_due is {due}, but seat {seat} can have {most} to place")
    elif own > other:
        raise ValueError(f"to_move must be the seat further back, {1 - seat}, not {seat}")
    elif own == rules.track:
        raise ValueError(f"positions has both seats at {own}, where the game is over")


def _check_income(
    rules: Rules, circle: Sequence[int], quilts: list[tuple[int, ...]], incomes: Sequence[int]
) -> None:
    """Refuse more income than the patches that have left the circle can pay on these quilts."""
    sold = [patch for n, patch in enumerate(rules.patches, start=1) if n not in circle]
    for seat, (income, quilt) in enumerate(zip(incomes, quilts, strict=True)):
        if income > (most := _most_income(sold, len(quilt))):
            raise ValueError(
                f"income[{seat}] is {income:,}, but the patches that are not in the circle can "
                f"pay at most {most} on that quilt's {counted(len(quilt), 'covered square')}"
            )
    if sum(incomes) > (most := _most_income(sold, sum(map(len, quilts)))):
        raise ValueError(
            f"income is {sum(incomes):,} in all, but the patches that are not in the "
            f"circle can pay at most {most} on both quilts together"
        )


def _most_income(patches: list[Patch], squares: int) -> int:
    """The income of the richest squares of some patches, which no real quilt of them exceeds."""
    rates = [Fraction(patch.income, patch.area) for patch in patches for _ in range(patch.area)]
    return int(sum(sorted(rates, reverse=True)[:squares]))


def _checked_bonus(quilts: list[tuple[int, ...]], bonus_seat: object) -> int | None:
    filled = [seat for seat in (0, 1) if fills_seven_by_seven(quilts[seat])]
    if bonus_seat is None:
        if len(filled) == 2:
            raise ValueError("both quilts have a 7×7 area: say who was first with bonus_seat")
        return filled[0] if filled else None
    seat = checks.whole("bonus_seat", bonus_seat, 0, 1)
    if seat not in filled:
        raise ValueError(f"bonus_seat is {seat}, but that quilt has no full 7×7 area")
    return seat
