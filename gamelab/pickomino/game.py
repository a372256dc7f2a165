"""A game of Pickomino, and positions entered by hand."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np

from gamelab.core import checks
from gamelab.core.model import game
from gamelab.core.model.adapters import usual_moves
from gamelab.core.model.agents import agent_function
from gamelab.core.model.engine import Board, Engine, Kernels
from gamelab.core.model.game import game_at
from gamelab.core.model.rules import checked_rules, packed

from . import compiled
from .agents import SPECS
from .agents.expert import ESTIMATOR
from .board import draw
from .notation import FACES, LANGUAGE, ONE_WORM, TypedDice, explain, parse, read_dice
from .rules import MAX_PLAYERS, MAX_TILES, MOVES, WORM, Rulebook, Rules, View, checked_tile


def checked_tiles(name: str, tiles: object, rules: Rules, most: int = MAX_TILES) -> tuple[int, ...]:
    """A list of the rules' tiles."""
    entries = checks.items(name, tiles, 0, most)
    return tuple(checked_tile(f"each tile in {name}", tile, rules) for tile in entries)


def checked_centre(centre: object, held: Sequence[int], rules: Rules) -> tuple[int, ...]:
    """The tiles in the centre, beside those that players hold. None stands for all the others.

    So does a list of every tile, and a range stands for those in it that no one holds.
    """
    tiles = sorted(checked_tiles("centre", rules.tiles if centre is None else centre, rules))
    if isinstance(centre, range) or tiles == list(rules.tiles):
        tiles = [tile for tile in tiles if tile not in held]
    everywhere = [*tiles, *held]
    for tile in everywhere:
        if everywhere.count(tile) > 1:
            places = "in centre and in a stack" if tile in tiles and tile in held else "twice"
            raise ValueError(f"there is only one tile {tile}, but it is given {places}")
    if not tiles:
        raise ValueError("centre must have at least one tile, or the game is over")
    return tuple(tiles)


def checked_turn(
    kept: TypedDice, roll: TypedDice | None, rules: Rules
) -> tuple[tuple[int, ...], tuple[int, ...] | None]:
    """The dice kept and the roll of all the others, if there is one."""
    if roll is None and isinstance(kept, str) and ONE_WORM.fullmatch(kept):
        raise ValueError(f"{kept!r} in kept can be read in two ways: type w for one worm, or 1 w")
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
    state=compiled.STATE,
    start=compiled.start,
    roll=compiled.roll,
    moves=compiled.moves,
    apply=compiled.apply,
    outcome=compiled.outcome,
    decode=lambda rules, code: MOVES[code],
    max_moves=WORM,
    estimator=ESTIMATOR,
    pack_rules=compiled.pack_rules,
    pack=compiled.pack,
    unpack=compiled.unpack,
)


class Game(game.Game):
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
        board=Board(draw, usual_moves),
        players=range(2, MAX_PLAYERS + 1),
        usual_players=2,
        counts=compiled.COUNTED,
        agents=SPECS,
        best=lambda rules, players: ("master", {}),
        actions=lambda rules, players: len(MOVES),
        action=lambda rules, players, move: MOVES.index(move),
        faces=FACES,
        parse=parse,
        language=LANGUAGE,
        explain=explain,
        kernels=KERNELS,
        rulebook=Rulebook,
    )

    @classmethod
    def from_position(  # type: ignore[override]
        cls,
        centre: Iterable[int] | None = None,
        stacks: Iterable[Iterable[int]] = ((), ()),
        to_move: int = 0,
        kept: TypedDice = (),
        roll: TypedDice | None = None,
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
        state = compiled.arrange(rules, tiles, piles, to_move, kept)
        if roll is None:
            compiled.go_on(packed(rules), state)
        else:
            compiled.roll(packed(rules), state, np.array(roll, np.int64))
        position = {
            "centre": tiles,
            "stacks": piles,
            "to_move": to_move,
            "kept": kept,
            "roll": roll,
        }
        return game_at(rules, state, position, seed, dice)


agent = agent_function(Game.engine, __name__)
