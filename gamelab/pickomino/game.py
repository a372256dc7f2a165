"""A game of Pickomino, what a seat sees of it, and positions entered by hand."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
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
from gamelab.core.native.kernels import Array

from .agents.catalogue import SPECS, best
from .agents.estimate import ESTIMATOR
from .notation import FACES, explain, parse, read_dice
from .rules import compiled as kernels
from .rules.compiled import pack_rules
from .rules.options import Rules, checked_tile
from .rules.pieces import MAX_PLAYERS, MAX_TILES, MOVES, WORM
from .rules.rulebook import Rulebook
from .rules.twin import arrange
from .rules.twin import record_of as pack


def _dice(counts: Array) -> tuple[int, ...]:
    return tuple(np.repeat(np.arange(WORM + 1), counts).tolist())


class View(CoreView):
    """Everything in Pickomino is public, the covered tiles too: all saw them being taken."""

    __slots__ = ()

    roller = record_field("seat", "The seat whose turn it is, also while dice are due.")
    total = record_field("total", "The points of the dice kept.")

    @property
    def centre(self) -> tuple[int, ...]:
        """The tiles that lie face up in the centre."""
        centre = int(state_of(self)["centre"])
        return tuple(tile for tile in self.rules.tiles if centre >> tile & 1)

    @property
    def stacks(self) -> tuple[tuple[int, ...], ...]:
        """Each seat's tiles, from the bottom to the top."""
        stacks, heights = state_of(self)["stacks"], state_of(self)["heights"]
        return tuple(tuple(stacks[s, : heights[s]].tolist()) for s in range(self.players))

    @property
    def turned(self) -> tuple[int, ...]:
        """The tiles that were turned over for good."""
        in_play = set(self.centre).union(*self.stacks)
        return tuple(tile for tile in self.rules.tiles if tile not in in_play)

    @property
    def worms(self) -> tuple[int, ...]:
        """The worms in each seat's stack."""
        return tuple(sum(map(self.rules.worms_on, stack)) for stack in self.stacks)

    @property
    def kept(self) -> tuple[int, ...]:
        """The dice kept in this turn, with 6 for a worm."""
        return _dice(state_of(self)["kept"])

    @property
    def roll(self) -> tuple[int, ...]:
        """The roll to keep a face of; empty when no keep is due."""
        return _dice(state_of(self)["rolled"])

    @property
    def takes(self) -> int | None:
        """The tile that the dice kept are enough for; None without a worm or without a tile."""
        state = state_of(self).copy()
        return kernels.tile_for(state, self.total) if kernels.may_stop(state) else None


def checked_tiles(name: str, tiles: Any, rules: Rules, most: int = MAX_TILES) -> tuple[int, ...]:
    """A list of the rules' tiles."""
    entries = checks.items(name, tiles, 0, most)
    return tuple(checked_tile(f"each tile in {name}", tile, rules) for tile in entries)


def checked_centre(centre: Any, held: Sequence[int], rules: Rules) -> tuple[int, ...]:
    """The tiles in the centre, beside those that players hold. None stands for all the others."""
    if centre is None:
        centre = [tile for tile in rules.tiles if tile not in held]
    tiles = sorted(checked_tiles("centre", centre, rules))
    everywhere = [*tiles, *held]
    for tile in everywhere:
        if everywhere.count(tile) > 1:
            places = "in centre and in a stack" if tile in tiles and tile in held else "twice"
            raise ValueError(f"there is only one tile {tile}, but it is given {places}")
    if not tiles:
        raise ValueError("centre must have at least one tile, or the game is over")
    return tuple(tiles)


def checked_turn(
    kept: Any, roll: Any, rules: Rules
) -> tuple[tuple[int, ...], tuple[int, ...] | None]:
    """The dice kept and the roll of all the others, if there is one."""
    kept = read_dice("kept", kept)
    left = rules.dice - len(kept)
    if left < 0:
        raise ValueError(f"kept must have at most {rules.dice} dice, not {len(kept)}")
    if roll is None:
        return kept, None
    rolled = read_dice("roll", roll)
    if left == 0:
        raise ValueError(f"kept has all {rules.dice} dice, so there can be no roll")
    if len(rolled) != left:
        raise ValueError(
            f"roll must have {left} {'die' if left == 1 else 'dice'}, since {len(kept)} of "
            f"{rules.dice} are kept, but {checks.brief(roll)} has {len(rolled)}"
        )
    return kept, rolled


KERNELS = Kernels(
    state=kernels.STATE,
    start=kernels.start,
    roll=kernels.roll,
    moves=kernels.moves,
    apply=kernels.apply,
    outcome=kernels.outcome,
    decode=lambda rules, code: MOVES[code],
    max_moves=WORM,
    estimator=ESTIMATOR,
    pack_rules=pack_rules,
    pack=pack,
    unpack=no_unpack,
)


class Game(CoreGame):
    """A game of Pickomino for 2 to 7 players.

    >>> game = Game(dice="manual")
    >>> game.roll("1 2 2 2 2 2 4 5")
    >>> print(*game.legal_moves(), sep=", ")
    keep 1, keep 2, keep 4, keep 5
    """

    engine = Engine(
        name="pickomino",
        title="Pickomino",
        rules=Rules,
        view=View,
        board=old_board("gamelab.pickomino.plots.board", False),
        players=range(2, MAX_PLAYERS + 1),
        usual_players=2,
        counts=kernels.COUNTED,
        agents=SPECS,
        best=best,
        actions=lambda rules, players: len(MOVES),
        action=lambda rules, players, move: MOVES.index(move),
        faces=FACES,
        parse=parse,
        explain=explain,
        kernels=KERNELS,
        rulebook=Rulebook,
    )

    @classmethod
    def from_position(
        cls,
        centre: Iterable[int] | None = None,
        stacks: Iterable[Iterable[int]] = ((), ()),
        to_move: int = 0,
        kept: Any = (),
        roll: Any = None,
        *,
        rules: Rules | None = None,
        seed: int | None = None,
        dice: str = "random",
    ) -> Self:
        """The game as it lies on a table. Tiles that are nowhere count as turned over.

        `stacks` has each seat's tiles from the bottom up, and `centre` defaults to all the others.
        Dice that leave no choice, such as a roll with no new face, end the turn at once.

        >>> game = Game.from_position([21, 22], [[30], [25, 27]], kept="w w w 4 4 4")
        >>> game.view().takes
        27
        """
        rules = checked_rules(rules, Rules)
        given = checks.items("stacks", stacks, 2, MAX_PLAYERS)
        piles = [checked_tiles(f"stacks[{i}]", stack, rules) for i, stack in enumerate(given)]
        tiles = checked_centre(centre, [tile for pile in piles for tile in pile], rules)
        to_move = checks.whole("to_move", to_move, 0, len(piles) - 1)
        unrolled = isinstance(roll, tuple) and not roll  # as a view has it
        kept, roll = checked_turn(kept, None if unrolled else roll, rules)
        state = arrange(rules, tiles, piles, to_move, kept)
        if roll is None:
            kernels.go_on(packed(rules), state)
        else:
            kernels.roll(packed(rules), state, np.array(roll, np.int64))
        position = {
            "centre": tiles,
            "stacks": piles,
            "to_move": to_move,
            "kept": kept,
            "roll": roll,
        }
        return game_at(rules, state, position, seed, dice)


agent = agent_function(Game.engine, __name__)
