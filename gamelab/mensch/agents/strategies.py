"""Strategies that a person can play: styles pick the candidates, and a tactic picks among them."""

from __future__ import annotations

import functools
from collections.abc import Sequence

import numpy as np

from gamelab.core import checks
from gamelab.core.model.engine import AgentData
from gamelab.core.native.chance import uniform
from gamelab.core.native.kernels import Array, Choice, Record, kernel, new_record

from ..compiled import (
    ONLY,
    as_positions,
    as_squares,
    contains,
    move_of,
    one_die_ahead,
    one_die_behind,
    roller,
    without,
)
from ..rules import ARMS, HOME, RING, START, WAITING, Move, Rules, View

# What a move may do. Its traits are the sum of some of these.
HITS, SAFE, LEAVES_DANGER, ENTERS, LEAVES_START, ARRIVES, CHASES, TIDIES, AT_HOME = (
    1 << bit for bit in range(9)
)
ALL_TRAITS = np.arange(2 * AT_HOME)

# Each style's words, and the traits that it asks for: its first wish first.
_STYLES = {
    "aggressive": ("hit an opponent", [HITS]),
    "defensive": ("escape from danger, or else land out of danger", [LEAVES_DANGER | SAFE, SAFE]),
    "escape": ("move a token from danger to safety", [LEAVES_DANGER | SAFE]),
    "safe": ("land out of danger", [SAFE]),
    "flee": ("move a token that is in danger", [LEAVES_DANGER]),
    "enter": ("enter a token", [ENTERS]),
    "clear": ("leave your start square", [LEAVES_START]),
    "home": ("bring a token home", [ARRIVES]),
    "chase": ("land one to six squares behind an opponent", [CHASES]),
    "tidy": ("move a token deeper into the home row", [TIDIES]),
}
STYLES = {name: words for name, (words, _) in _STYLES.items()}
"""Each style's name, and the moves that it prefers."""
TACTICS = {
    "eager": "move the foremost token",
    "hedge": "move the hindmost token",
    "random": "move any token",
}
"""Each tactic's name, and how it picks among the candidates."""
DIRECTIONS = {"eager": 1, "hedge": -1, "random": 0}

ARTICLE_STYLES = {"ad": ("aggressive", "defensive"), "da": ("defensive", "aggressive")}
BATTLE = ("ad-eager", "da-eager", "ad-hedge", "da-hedge")
"""The article's four strategies, in the order of its colours: blue, yellow, red and green."""

TIER = 100
"""What one step of preference is worth: more than any tactic can add."""
MEMORY = np.dtype(
    [("direction", np.int64), ("chases", np.bool_), ("tier", np.int8, (len(ALL_TRAITS),))],
    align=True,
)


def checked_styles(name: str, styles: object) -> tuple[str, ...]:
    """Some of the styles, each at most once."""
    given = checks.items(name, styles, 0, len(STYLES))
    names = tuple(checks.choice(f"each of {name}", style, STYLES) for style in given)
    if len(set(names)) < len(names):
        raise ValueError(f"{name} must name each style once, not {checks.brief(names)}")
    return names


def wishes(styles: tuple[str, ...]) -> list[int]:
    """The traits that some styles ask for, in order."""
    both = {"aggressive", "defensive"}
    wanted: list[int] = []
    for style in styles:
        if style in both and both <= set(styles):
            wanted.append(HITS | SAFE)  # the article first looks for a move that suits the two
        wanted += _STYLES[style][1]
    return list(dict.fromkeys(wanted))


@functools.lru_cache(maxsize=64)
def tiers(styles: tuple[str, ...]) -> Array:
    """The rank of every sum of traits, so that a choice is one look-up for each move."""
    wanted = wishes(styles)
    tier = np.zeros(len(ALL_TRAITS), np.int64)
    for rank, wish in enumerate(reversed(wanted), start=1):
        tier[ALL_TRAITS & wish == wish] = rank
    # A token that is home moves only when no other can, unless that tidies and tidying is wished.
    tier[ALL_TRAITS & AT_HOME > 0] -= len(wanted) + 1
    if TIDIES in wanted:
        tier[ALL_TRAITS & TIDIES > 0] = len(wanted) - wanted.index(TIDIES)
    return tier


def prepare(rules: Rules, players: int, styles: tuple[str, ...], tactic: str) -> AgentData:
    memory = new_record(MEMORY, tier=tiers(styles), direction=DIRECTIONS[tactic])
    memory.chases = "chase" in styles
    return AgentData(memory)


@kernel(forceinline=True)
def unsafe_positions(state: Record, seat: int) -> int:
    """Where an opponent is up to six squares behind on a path that passes, or waits to enter."""
    squares = 0
    for other in range(ARMS):
        entry = ONLY[START] * (state.waiting[other] > 0)
        reach = one_die_ahead(state.held[other]) | entry
        squares |= as_squares(reach, state.arms[other]) * (other != seat)
    return as_positions(squares, state.arms[seat])


@kernel
def chasing_positions(state: Record, seat: int) -> int:
    """From where one die would hit an opponent."""
    taken = as_positions(state.taken, state.arms[seat])
    return one_die_behind(without(taken, state.held[seat]))


@kernel(forceinline=True)
def traits(move: Move, home: int, leaves_danger: bool, meets_danger: bool, chases: bool) -> int:
    """The sum of a move's traits, on a board whose home row begins at the position `home`."""
    return (
        HITS * move.hits
        + SAFE * (not meets_danger)
        + LEAVES_DANGER * leaves_danger
        + ENTERS * (move.source == WAITING)
        + LEAVES_START * (move.source == START)
        + ARRIVES * (move.source < home <= move.target)
        + CHASES * chases
        + TIDIES * (home <= move.source < move.target)
        + AT_HOME * (move.source >= home)
    )


@kernel
def choose_by_style(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    seat = roller(state)
    unsafe = unsafe_positions(state, seat)
    chasing = chasing_positions(state, seat) if memory.chases else 0
    best = 0
    highest = -np.inf
    for index in range(len(choice.moves)):
        move = move_of(choice.moves[index])
        leaves_danger = contains(unsafe, move.source)
        meets_danger = contains(unsafe, move.target)
        found = traits(move, HOME, leaves_danger, meets_danger, contains(chasing, move.target))
        order = memory.direction * move.source if memory.direction else uniform(choice.rng)
        value = TIER * memory.tier[found] + order
        choice.values[index] = value
        if value > highest:
            best = index
            highest = value
    return best


def choose_on_any_board(
    view: View,
    moves: Sequence[Move],
    values: Array,
    rng: np.random.Generator,
    styles: tuple[str, ...],
    tactic: str,
) -> int:
    """The same choice under a house rule, with the dangers that its `reach` gives."""
    tier = tiers(styles)
    unsafe = view.unsafe
    for index, move in enumerate(moves):
        ahead = view.rules.reach(move.target) if "chase" in styles else ()
        chases = any(view.rules.victim(view.state, position) for position in ahead)
        dangers = move.source in unsafe, move.target in unsafe
        found = traits.py_func(move, view.ring, *dangers, chases)  # type: ignore[attr-defined]
        direction = DIRECTIONS[tactic]
        order = direction * move.source * RING / view.ring if direction else rng.random()
        values[index] = TIER * tier[found] + order
    return int(np.argmax(values))
