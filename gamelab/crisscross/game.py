"""Criss Cross under the game contract."""

from __future__ import annotations

import collections
import itertools
from collections.abc import Sequence
from typing import Self

import numpy as np

from gamelab.core import checks
from gamelab.core.model import game
from gamelab.core.model.agents import agent_function
from gamelab.core.model.engine import Board, Engine, Kernels
from gamelab.core.model.rules import checked_rules, packed
from gamelab.core.native.kernels import Array, Record

from . import board, compiled
from .agents import SPECS, best
from .agents.search import ESTIMATOR
from .compiled import has_room
from .notation import (
    LANGUAGE,
    LETTERS,
    GridLike,
    checked_grids,
    checked_roll,
    either_way,
    explain,
    parse,
)
from .rules import EMPTY, MAX_PLAYERS, Place, Rulebook, Rules, View


def action_count(rules: Rules, players: int) -> int:
    return rules.size**2 * (4 if rules.placement == "adjacent" else rules.size**2)


def action(rules: Rules, players: int, move: Place) -> int:
    """The first die's cell, then the side that the second lies on, or its cell if that is free."""
    (row, column), (to_row, to_column) = move.cells
    first = row * rules.size + column
    if rules.placement == "free":
        return (first * rules.size + to_row) * rules.size + to_column
    return 4 * first + [(-1, 0), (0, 1), (1, 0), (0, -1)].index((to_row - row, to_column - column))


def features(view: View) -> Array:
    """The seat's own sheet and then the roll, each symbol one-hot."""
    symbols = [*view.state.sheets[view.seat or 0], *(view.roll or (EMPTY, EMPTY))]
    return np.eye(view.rules.faces + 1, dtype=np.float32)[symbols].ravel()


def rolls_written(grid: Array, name: str) -> int:
    """How many rolls a sheet holds, if it has its start and a whole number of them."""
    filled = np.count_nonzero(grid)
    if grid.flat[0] == EMPTY:
        raise ValueError(f"{name} must have its start symbol in the upper left cell")
    if filled % 2 == 0:
        raise ValueError(
            f"{name} has {filled} symbols, but a sheet holds its start symbol and two for each roll"
        )
    return int(filled) // 2


def _falls_into_pairs(grid: Array) -> bool:
    """Whether a sheet's symbols, the start aside, split into pairs that share a side.

    A pair has a cell of each colour of a chessboard, so this is a bipartite matching.
    """
    from scipy.sparse import csgraph, csr_array

    cells = np.argwhere(grid)[1:]
    light, dark = (cells[cells.sum(axis=1) % 2 == colour] for colour in (0, 1))
    touching = np.abs(light[:, None] - dark).sum(axis=2) == 1
    partners = csgraph.maximum_bipartite_matching(csr_array(touching))
    return 2 * np.count_nonzero(partners >= 0) == len(cells)


def _check_symbols(sheets: Array, rules: Rules, roll: tuple[int, ...], to_move: int) -> None:
    """Check that the sheets could have been filled pair by pair, from the same rolls."""
    held = {}
    for seat, grid in enumerate(sheets):
        symbols = grid[grid != EMPTY].tolist()[1:]
        if symbols and rules.placement == "adjacent" and not _falls_into_pairs(grid):
            raise ValueError(
                f"the grid of seat {seat} cannot have been filled two adjacent cells at a time"
            )
        waits = seat >= to_move and has_room(packed(rules), grid.astype(np.uint8).ravel())
        held[seat] = collections.Counter(symbols + list(roll if waits else ()))
    for behind, ahead in itertools.pairwise(sorted(held, key=lambda seat: held[seat].total())):
        if extra := held[behind] - held[ahead]:
            raise ValueError(
                f"all seats write the same rolls, but they give seat {behind} more of the symbol "
                f"{min(extra)} than seat {ahead}"
            )


def _check_starts(sheets: Array, rules: Rules) -> None:
    """Check that the start symbols differ, if they must, for as long as the die has new ones."""
    starts = sheets[: rules.faces, 0, 0].tolist()
    if rules.distinct_starts and len(set(starts)) < len(starts):
        raise ValueError(
            f"with distinct_starts the grids must start differently, not with {starts}"
        )


def _set_round(state: Record, rules: Rules, rolled: bool, to_move: int) -> None:
    """Work out which roll the sheets are at, and check that they agree."""
    grids = state["grids"][: state["players"]]
    written = [rolls_written(grid, f"the grid of seat {seat}") for seat, grid in enumerate(grids)]
    room = [has_room(packed(rules), grid) for grid in grids]
    if rolled and not room[to_move]:
        raise ValueError(f"the grid of seat {to_move} has no room for the roll")
    now = written[to_move] + 1 if rolled else max(written)
    for seat, count in enumerate(written):
        due = now - (rolled and seat >= to_move)
        if count > due or (count < due and room[seat]):
            raise ValueError(f"the grid of seat {seat} holds {count} rolls, but should hold {due}")
    state["round"] = now
    state["turns"][: len(written)] = written


KERNELS = Kernels(
    state=compiled.STATE,
    start=compiled.start,
    roll=compiled.roll,
    moves=compiled.moves,
    apply=compiled.apply,
    outcome=compiled.outcome,
    decode=compiled.decode,
    max_moves=2 * compiled.MAX_PAIRS,
    estimator=ESTIMATOR,
    pack_rules=compiled.pack_rules,
    pack=compiled.pack,
    unpack=compiled.unpack,
)


class Game(game.Game):
    """A game of Criss Cross for one to six, by default one.

    >>> game = Game(dice="manual")
    >>> game.roll(4); game.roll("4 2"); game.play("b1 c1")
    >>> game.view().grid[0].tolist()
    [4, 4, 2, 0, 0]
    """

    engine = Engine(
        name="crisscross",
        title="Criss Cross",
        rules=Rules,
        view=View,
        board=Board(board.draw, board.placements),
        players=range(1, MAX_PLAYERS + 1),
        usual_players=1,
        counts=compiled.COUNTED,
        agents=SPECS,
        best=best,
        actions=action_count,
        action=action,
        move_limit=1000,
        faces=LETTERS,
        parse=parse,
        language=LANGUAGE,
        explain=explain,
        features=features,
        kernels=KERNELS,
        rulebook=Rulebook,
        is_turn=lambda move: True,
    )

    @classmethod
    def from_position(  # type: ignore[override]
        cls,
        grids: GridLike,
        roll: str | Sequence[int] | None = None,
        to_move: int = 0,
        *,
        rules: Rules | None = None,
        seed: int | None = None,
        dice: str = "random",
    ) -> Self:
        """The game with these sheets: one grid, or one for each seat.

        With a `roll`, seat `to_move` is to place it and those before it have. Otherwise one is due.
        """
        rules = checked_rules(rules, Rules)
        sheets = checked_grids(grids, rules, "grids")
        sheets = sheets[None] if sheets.ndim == 2 else sheets
        if sheets.ndim != 3 or not 1 <= len(sheets) <= MAX_PLAYERS:
            raise ValueError(f"grids must be 1 to {MAX_PLAYERS} grids, not of shape {sheets.shape}")
        unrolled = roll is None or (isinstance(roll, tuple) and not roll)  # as a view has it
        roll = None if unrolled else checked_roll(roll, rules)
        to_move = checks.whole("to_move", to_move, 0, len(sheets) - 1 if roll else 0)
        state = KERNELS.blank(len(sheets), 0)
        state["grids"][: len(sheets), : rules.size**2] = sheets.reshape(len(sheets), -1)
        _set_round(state, rules, roll is not None, to_move)
        _check_starts(sheets, rules)
        _check_symbols(sheets, rules, roll or (), to_move)
        if roll:
            state["dice"] = roll
            state["to_move"] = to_move
        else:
            compiled.next_round(packed(rules), state)
        position = {"grids": sheets, "roll": roll, "to_move": to_move}
        return game.game_at(rules, state, position, seed, dice)

    def play(self, move: Place | str) -> None:
        """Play a legal move, or its text. A double may be given either way round."""
        super().play(either_way(self.view(), move) if isinstance(move, Place) else move)


agent = agent_function(Game.engine, __name__)
