"""Strategies that a person can play: styles pick the candidates, and a tactic picks among them."""

from __future__ import annotations

import functools

import numpy as np

from gamelab.core import checks
from gamelab.core.model.engine import AgentData
from gamelab.core.native.chance import uniform
from gamelab.core.native.kernels import Array, Choice, Record, kernel, new_record

from ..rules.compiled import roller
from ..rules.danger import chasing_positions, unsafe_positions
from ..rules.moves import Move, move_of
from ..rules.options import Rules
from ..rules.sets import contains
from ..rules.track import HOME, START, WAITING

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
