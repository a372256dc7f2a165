"""The rules of Pickomino in plain Python: to check against the box, and to change."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple, Self

from gamelab.core import checks
from gamelab.core.model import rulebook, view
from gamelab.core.model.rolls import Dice
from gamelab.core.model.rules import BaseRules, rule, set_fields
from gamelab.core.model.view import state_field
from gamelab.core.native.kernels import CHANCE

MAX_PLAYERS = 7
MAX_DICE = 12
MAX_TILES = 32
MAX_WORMS = 9

WORM = 6
WORM_POINTS = 5
MAX_TOTAL = MAX_DICE * WORM_POINTS


def face_name(face: int) -> str:
    """What people call a face."""
    return "worm" if face == WORM else str(face)


class Move(NamedTuple):
    """`Move("keep", face)` with 6 for the worm, `Move("roll")` or `Move("stop")`."""

    action: str
    face: int | None = None

    def __str__(self) -> str:
        return self.action if self.face is None else f"{self.action} {face_name(self.face)}"


MOVES = (Move("stop"), *(Move("keep", face) for face in range(1, WORM + 1)), Move("roll"))
"""By their codes. The code of a keep is its face."""
STOP = MOVES.index(Move("stop"))
ROLL = MOVES.index(Move("roll"))


def usual_worms(tile: int) -> int:
    """One worm up to tile 24, and one more for each four from there."""
    return min(max(1, (tile - 17) // 4), MAX_WORMS)


@dataclasses.dataclass(frozen=True)
class Rules(BaseRules):
    """The number of dice, the tiles, and what becomes of a returned tile that is the highest.

    `worms` gives the worms on each of `tiles`, where they are not the usual ones.

    >>> Rules(dice=6, tiles=range(16, 28)).worms_on(25)
    2
    """

    dice: int = rule(8, "dice", range(1, MAX_DICE + 1))
    tiles: Sequence[int] = tuple(range(21, 37))
    worms: Sequence[int] | None = None
    flip_returned: bool = rule(False, "turn over a returned tile")

    def __post_init__(self) -> None:
        super().__post_init__()
        given = checks.wholes("tiles", self.tiles, 1, MAX_TOTAL, fewest=1, most=MAX_TILES)
        tiles = tuple(sorted(set(given)))
        if len(tiles) < len(given):
            raise ValueError(
                f"tiles must all differ, but {max(given, key=given.count)} is repeated"
            )
        if tiles[0] > (most := self.dice * WORM_POINTS):
            raise ValueError(
                f"no game can end with dice={self.dice}: they make at most {most} points, "
                f"and the lowest of tiles is {tiles[0]}"
            )
        worms = usual = tuple(map(usual_worms, tiles))
        if self.worms is not None:
            count = len(tiles)
            worms = checks.wholes("worms", self.worms, 1, MAX_WORMS, fewest=count, most=count)
            worms = tuple(worms[given.index(tile)] for tile in tiles)
        set_fields(self, tiles=tiles, worms=None if worms == usual else worms)

    @classmethod
    def official(cls) -> Self:
        """The rules in the box, which are the defaults."""
        return cls()

    def worms_on(self, tile: int) -> int:
        """The worms on a tile."""
        tile = checked_tile("tile", tile, self)
        return usual_worms(tile) if self.worms is None else self.worms[self.tiles.index(tile)]


def checked_tile(name: str, tile: object, rules: Rules) -> int:
    """The number of one of the rules' tiles."""
    number = checks.whole(name, tile, rules.tiles[0], rules.tiles[-1])
    if number not in rules.tiles:
        raise ValueError(f"{name} must be one of the tiles {list(rules.tiles)}, not {number}")
    return number


class State(NamedTuple):
    """The table, and the turn so far."""

    centre: tuple[int, ...]  # face up, from the lowest
    stacks: tuple[tuple[int, ...], ...]  # each seat's, from the bottom up
    roller: int
    kept: tuple[int, ...] = ()
    roll: tuple[int, ...] = ()  # the roll to keep a face of
    dice_due: bool = True
    used: tuple[str, ...] = ()  # for a house rule to note what it allows only once in a turn


class Rulebook(rulebook.Rulebook, Rules):
    """Pickomino for 1 to 8 players, with the fields of `Rules`. A house rule overrides a method.

    >>> class FreeReroll(Rulebook):
    ...     def no_new_face(self, state):
    ...         if "reroll" in state.used:
    ...             return self.bust(state)
    ...         return self.roll_on(state._replace(used=("reroll",)))
    """

    player_counts = range(1, 9)

    def start(self, players: int) -> State:
        """All the tiles lie in the centre, and the first seat has the dice."""
        return State(tuple(self.tiles), ((),) * players, roller=0)

    def to_move(self, state: State) -> int | None:
        """The game ends when no tile is face up in the centre."""
        if not state.centre:
            return None
        return CHANCE if state.dice_due else state.roller

    def roller(self, state: State) -> int:
        """The player whose turn it is."""
        return state.roller

    # The dice.

    def chances(self, state: State) -> Dice:
        """All the dice not yet kept are rolled."""
        return Dice(self.dice_left(state))

    def dice_left(self, state: State) -> int:
        """How many dice are not yet kept."""
        return self.dice - len(state.kept)

    def roll(self, state: State, outcome: tuple[int, ...]) -> State:
        """A roll must show a face that can be kept."""
        state = state._replace(roll=outcome, dice_due=False)
        return state if self.faces_to_keep(state) else self.no_new_face(state)

    def faces_to_keep(self, state: State) -> list[int]:
        """A face is kept only once in a turn."""
        return sorted(set(state.roll) - set(state.kept))

    def no_new_face(self, state: State) -> State:
        """A roll of nothing but faces that were kept before is a bust."""
        return self.bust(state)

    def points(self, face: int) -> int:
        """A die counts its pips, and a worm five."""
        return WORM_POINTS if face == WORM else face

    def total(self, state: State) -> int:
        """The points of the dice kept."""
        return sum(map(self.points, state.kept))

    # The choices.

    def moves(self, state: State) -> list[Move]:
        """Keep a face of the roll; and after that, stop or roll on."""
        if state.roll:
            return [Move("keep", face) for face in self.faces_to_keep(state)]
        return [Move("stop"), Move("roll")]

    def play(self, state: State, move: Move) -> State:
        """The state after one of the moves."""
        if move.face is not None:
            return self.go_on(self.keep(state, move.face))
        return self.take(state) if move.action == "stop" else self.roll_on(state)

    def keep(self, state: State, face: int) -> State:
        """All the dice that show the face are set aside."""
        dice = (face,) * state.roll.count(face)
        return state._replace(kept=tuple(sorted(state.kept + dice)), roll=())

    def go_on(self, state: State) -> State:
        """After a keep the player has a choice only with both a tile to take and dice to roll."""
        if self.dice_left(state) == 0:
            return self.take(state) if self.may_stop(state) else self.bust(state)
        return state if self.may_stop(state) else self.roll_on(state)

    def roll_on(self, state: State) -> State:
        """The dice not yet kept are picked up."""
        return state._replace(roll=(), dice_due=True)

    def may_stop(self, state: State) -> bool:
        """Stopping needs a worm, and a total that takes a tile."""
        return WORM in state.kept and self.tile_for(state) is not None

    # The tiles.

    def tile_for(self, state: State) -> int | None:
        """The total takes an equal tile, or else the next lower one in the centre."""
        total = self.total(state)
        if total in self.exposed(state):
            return total
        return max((tile for tile in state.centre if tile <= total), default=None)

    def exposed(self, state: State) -> list[int]:
        """The opponents' top tiles can be stolen."""
        others = [stack for seat, stack in enumerate(state.stacks) if seat != state.roller]
        return [stack[-1] for stack in others if stack]

    def take(self, state: State) -> State:
        """The tile goes on top of the player's stack. A total that takes none is a bust."""
        tile = self.tile_for(state)
        if tile is None:
            return self.bust(state)
        stacks = [_without(stack, tile) for stack in state.stacks]
        stacks[state.roller] += (tile,)
        centre = _without(state.centre, tile)
        return self.next_turn(state._replace(centre=centre, stacks=tuple(stacks)))

    def bust(self, state: State) -> State:
        """The player's top tile goes back to the centre. With none, nothing happens."""
        if not state.stacks[state.roller]:
            return self.next_turn(state)
        returned = state.stacks[state.roller][-1]
        stacks = tuple(_without(stack, returned) for stack in state.stacks)
        centre = self.turn_over(tuple(sorted((*state.centre, returned))), returned)
        return self.next_turn(state._replace(centre=centre, stacks=stacks))

    def turn_over(self, centre: tuple[int, ...], returned: int) -> tuple[int, ...]:
        """The centre's highest tile leaves the game, unless it is the one just returned."""
        return centre if centre[-1] == returned and not self.flip_returned else centre[:-1]

    def next_turn(self, state: State) -> State:
        """The dice pass to the next player."""
        return State(state.centre, state.stacks, (state.roller + 1) % len(state.stacks))

    # The result.

    def scores(self, state: State) -> list[int]:
        """The worms in each stack."""
        return [sum(map(self.worms_on, stack)) for stack in state.stacks]

    def standings(self, state: State) -> list[float]:
        """Most worms win, and a tie goes to the highest tile."""
        highest = [max(stack, default=0) for stack in state.stacks]
        return [worms + tile / 100 for worms, tile in zip(self.scores(state), highest, strict=True)]


def _without(tiles: tuple[int, ...], tile: int) -> tuple[int, ...]:
    return tuple(other for other in tiles if other != tile)


class View(view.View):
    """Everything in Pickomino is public, the covered tiles too: all saw them being taken."""

    __slots__ = ()

    centre = state_field("centre", "The tiles that lie face up in the centre.")
    stacks = state_field("stacks", "Each seat's tiles, from the bottom to the top.")
    roller = state_field("roller", "The seat whose turn it is, also while dice are due.")
    kept = state_field("kept", "The dice kept in this turn, with 6 for a worm.")
    roll = state_field("roll", "The roll to keep a face of; empty when no keep is due.")

    @property
    def turned(self) -> tuple[int, ...]:
        """The tiles that were turned over for good."""
        in_play = set(self.state.centre).union(*self.state.stacks)
        return tuple(tile for tile in self.rules.tiles if tile not in in_play)

    @property
    def worms(self) -> tuple[int, ...]:
        """The worms in each seat's stack."""
        return tuple(self._rulebook.scores(self.state))

    @property
    def total(self) -> int:
        """The points of the dice kept."""
        return self._rulebook.total(self.state)

    @property
    def takes(self) -> int | None:
        """The tile that the dice kept are enough for; None without a worm or without a tile."""
        rules = self._rulebook
        return rules.tile_for(self.state) if rules.may_stop(self.state) else None
