"""What a game tells core about itself."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .. import checks, wiring
from ..native.kernels import Array, Record
from .language import Language
from .rules import BaseRules, engine_of

Move = Any
"""A compiled game's move is a small `NamedTuple` of numbers and text, whose `__str__` people can
type. A rulebook's is any hashable value."""


@dataclasses.dataclass(frozen=True)
class AgentData:
    """What a built-in agent's kernel is given besides the position."""

    memory: Record = None
    """Its parameters and scratch space. Each thread has a copy, which lives on from game to game:
    it may cache, but what it holds must never change a choice."""
    weights: Array | None = None
    """One flat float32 array, shared by all threads."""
    caveat: str | None = None
    """Set when the rules in play are not those it was tuned for: "was tuned for …"."""
    error: float = 0.0
    """How far its value for a move is typically off, in the unit of its values."""


@dataclasses.dataclass(frozen=True)
class Parameter:
    """A setting of a built-in agent. `check(name, value)` returns it in a hashable form."""

    default: Any
    check: Callable[[str, Any], Any]


@dataclasses.dataclass(frozen=True, eq=False)
class AgentSpec:
    """How to make a built-in agent."""

    choose: Callable[..., Any]
    """The kernel `choose(rules, state, memory, choice)`. It fills the `Choice`'s values, and
    returns an index into its moves."""
    summary: str
    prepare: Callable[..., AgentData] | None = None
    """`prepare(rules, players, **parameters)`."""
    parameters: Mapping[str, Parameter] = dataclasses.field(default_factory=dict)
    unit: str | Callable[[Any, int], str] = "value"
    """What `values` measures, for hints; or `unit(rules, players)`."""
    tuned: bool = False
    """Whether it was trained or tuned for the usual rules, and so warns under a house rule."""
    listed: bool = True
    """False for an agent that only a function of the game's makes."""
    span: float | Callable[[Any, int], float | None] = 1.0
    """Roughly how far a sure win lies from a sure loss in that unit, for grading costs."""
    doubt: Callable[[Any], float] | None = None
    """`doubt(view)`, where values are leads: the lead that makes the odds of a win e to 1."""
    error: Callable[[Any], float] | None = None
    """`error(view)`, for an agent whose `AgentData.error` would depend on the position."""
    mix: Callable[[Any], Collection[Move]] | None = None
    """`mix(view)`: the moves that it draws its own from. None of them costs anything."""
    ranks: Callable[[Any, Record, Array, int], Array] | None = None
    """`ranks(view, memory, values, chosen)`, just after a choice that did not go by the values
    alone: how well it likes each move. It goes by these where its choice is not allowed."""
    plain: Callable[..., int] | None = None
    """`plain(view, moves, values, rng, **parameters)`: how it plays the game's rulebook where the
    compiled rules have no such position, or other moves."""
    compiled: bool = True
    """False if `choose` is plain Python: `choose(view, moves, values, rng, **parameters)`."""


@dataclasses.dataclass(frozen=True)
class Estimator:
    """A game's estimate of each seat's result, on which post-mortems and `luck=True` rest."""

    estimate: Callable[..., None]
    """The kernel `estimate(rules, state, values, memory, weights)`. For any unfinished state, dice
    due or not, it fills `values` with each seat's share of the win, or a lone player's final score.
    It leaves `state` as it was, and gives the same for the same dice in another order."""
    prepare: Callable[[Any, int], AgentData]
    """`prepare(rules, players)`."""
    source: str
    """Where the values come from, to follow "The chances are estimates by"."""
    luck: str = "how much better or worse the dice fell than they do on average"
    """What luck means in this game."""
    averages_rolls: bool = False
    """Whether its value before a roll is exactly the mean of its values after every roll, which
    saves trying them all."""
    quick: bool = True
    """Whether it takes microseconds, so that a house rule's learner can start from it."""


@dataclasses.dataclass(frozen=True, eq=False, kw_only=True)
class Kernels:
    """A game's compiled rules. Every kernel begins with `(rules, state)`, which are records."""

    state: np.dtype[Any]
    start: Callable[[Record, Record], None]
    """Set up a state that is all zeros but for `players` and `first`."""
    roll: Callable[[Record, Record, Array], None]
    """Take the dice that the state asked for."""
    moves: Callable[[Record, Record, Array], int]
    """Write the codes of the legal moves and return their number. Rules skip a seat that has no
    move, so there is at least one."""
    apply: Callable[[Record, Record, int], None]
    """Play a legal move."""
    outcome: Callable[[Record, Record, Array], None]
    """Fill a zeroed row per seat: SCORE, STANDING, TURNS, then `counts`. Works mid-game too."""
    hide: Callable[[Record, Record, int], None] | None = None
    """`hide(rules, state, seat)`: erase what the seat, or a SPECTATOR, cannot see."""
    redraw: Callable[[Record, Record, int, Record], None] | None = None
    """`redraw(rules, state, seat, rng)`: draw anew what `hide` erased."""

    max_moves: int
    decode: Callable[[Any, int], Move]
    """`decode(rules, code)`: the move that a code stands for, in any position."""
    pack_rules: Callable[[Any], Record]
    """The record of some `Rules`. Its type is the same for all, so other rules compile nothing."""
    unpack: Callable[[Any, Record], Any]
    """`unpack(rules, record)`: the plain state that views read, also once `hide` has been at it."""
    pack: Callable[[Any, Any], Record | None] = lambda rulebook, state: None
    """`pack(rulebook, state)`: the record of a visible state, by which the game's agents play its
    rulebook; None if a house rule has led where the kernels cannot go."""
    estimator: Estimator | None = None

    def blank(self, players: int, first: int) -> Record:
        """A state that is all zeros but for `players` and `first`."""
        state = np.zeros(1, self.state)[0]
        state["players"] = players
        state["first"] = first
        return state


class Seats(NamedTuple):
    """Who plays: their names, and their places at a table, which may have empty ones between."""

    names: tuple[str, ...]
    places: tuple[int, ...]


class Board(NamedTuple):
    """A game's picture, which serves its house rules too."""

    draw: Callable[[Any, list[Move], pd.DataFrame | None, Seats], Any]
    """`draw(view, moves, hint, seats)`: an `svg.Drawing`, on which `moves` can be clicked."""
    marks: Callable[[Any, list[Move]], list[Move] | None]
    """`marks(view, moves)`: those that it can offer, or None if it cannot show this position. The
    others become buttons."""


@dataclasses.dataclass(eq=False, kw_only=True)
class Engine:
    """What the workbench knows of a game."""

    name: str
    title: str
    rules: type[BaseRules]
    view: type[Any]
    game: Any = None
    """Its `Game` class, which sets this itself."""
    kernels: Kernels | None = None
    """None for a rulebook."""
    rulebook: type[BaseRules] | None = None
    """The same rules in plain Python, for house rules."""
    players: range
    usual_players: int
    agents: Mapping[str, AgentSpec]
    best: Callable[[Any, int], tuple[str, Mapping[str, Any]]] = lambda *_: ("expert", {})
    """`best(rules, players)`: the name and parameters of the agent that "best" stands for."""

    actions: Callable[[Any, int], int]
    """`actions(rules, players)`: the size of a fixed action space for reinforcement learning."""
    action: Callable[[Any, int, Move], int]
    """`action(rules, players, move)`: its place in that space; distinct among the legal moves."""
    features: Callable[[Any], Array] | None = None
    """`features(view)`: a learner's observation. The default is every number in the record."""

    board: Board | None = None
    seat_names: tuple[str, ...] = ()
    """What the box calls the seats, such as their colours."""
    counts: tuple[str, ...] = ()
    hides: bool = False
    """Whether a seat cannot see everything."""
    reveals: bool = False
    """Whether all that was hidden has been shown by the time that a position hides nothing."""
    round_of: Callable[[Any], int] | None = None
    """`round_of(state)`, from 1, in a game whose players count rounds and not turns."""
    random_start: bool = False
    """Whether a random seat begins, rather than seat 0."""
    move_limit: int = 100_000
    """Rolls and moves together, after which a game is given up."""
    faces: Mapping[str, int] = dataclasses.field(default_factory=dict)
    """Lower-case words and letters that people type for a die's faces."""
    parse: Callable[[Any, str], Move] | None = None
    """`parse(view, text)`: a move as people say it. Its printed form is always understood."""
    language: Language | None = None
    """The words of its notes, and what they may say has happened."""
    explain: Callable[[Any, Move], str | None] | None = None
    """`explain(view, move)`: the whole message for an illegal move, or None for the usual one."""
    alike: Callable[[Move], Any] | None = None
    """`alike(move)`: the same for moves that differ in name only, and so are no real choice."""
    is_turn: Callable[[Move], bool] | None = None
    """Whether a move counts as a turn, in a game whose turns are single moves. Otherwise a
    rulebook's turn lasts until another seat moves or rolls."""

    def __reduce__(self) -> tuple[Any, ...]:
        return engine_of, (self.rules,)

    def checked_players(self, players: object) -> int:
        """A user's number of players, or the usual one for None."""
        if players is None:
            return self.usual_players
        return checks.whole("players", players, self.players[0], self.players[-1])

    def seat_name(self, seat: int) -> str:
        """What a seat is called when its player has no name."""
        return self.seat_names[seat] if seat < len(self.seat_names) else f"Seat {seat}"


def engine_named(name: object) -> Engine:
    """That of a game that comes with gamelab, or of a user's compiled one that was imported."""
    own = {kind._engine.name: kind._engine for kind in BaseRules.__subclasses__() if kind._engine}
    name = checks.choice("the game", name, sorted({*own, *wiring.games}))
    return wiring.games[name]().Game.engine if name in wiring.games else own[name]
