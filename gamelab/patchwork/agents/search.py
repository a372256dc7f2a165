"""Alpha-beta search over the game tree.

A seat may move several times in a row, so values are never negated: all are the searching seat's
lead, which its own nodes maximise and the opponent's minimise. Below the root, each patch is tried
in its snuggest placement only, which leaves at most four moves.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from gamelab.core.native import bits
from gamelab.core.native.kernels import OVER, Array, Record, int64, kernel, new_record

from ..rules.bitboards import NOWHERE, isolated, roughness, snuggest
from ..rules.compiled import (
    ADVANCE,
    MAX_MOVES,
    NOBODY,
    STATE,
    affordable,
    apply,
    gain_per_step,
    paydays_left,
    score,
)
from ..rules.options import OFFERED, PENALTY, Rules
from ..rules.patches import LEATHER

MAX_DEPTH = 64
ROOT = 0
TIE_BREAK = 0.5

SQUARES_PER_STEP = 2.0
"""About how much a player can cover in a step of time."""
USEFUL_BUTTONS = 20


class Points(NamedTuple):
    """What `prospects` counts for each thing that a seat has beyond its sure score."""

    early_step: float
    """A step to go, while all income is still ahead."""
    early_button: float
    """A button to spend then."""
    coverable: float
    """An empty square that there is time to cover."""
    likely_covered: float
    """The same, but falling smoothly as time or room runs out."""
    roughness: float


EXPERT_POINTS = Points(
    early_step=1.0, early_button=0, coverable=0.9, likely_covered=0, roughness=0.05
)
"""Found by matches between small searches."""
FITTED_POINTS = Points(
    early_step=0.8, early_button=1.0, coverable=0.1, likely_covered=2.1, roughness=0.09
)
"""Fitted to the final leads of such matches by least squares, then adjusted by more matches.

Neither those games nor the adjustments were kept, so no command remakes these very numbers. To fit
anew: `lead` is its value with all five at 0, plus a term in proportion to each. Regress the rest of
each game's final lead on those terms, over its positions, and judge the result by matches.
"""

SEARCH = np.dtype(
    [
        *[(name, np.float64) for name in Points._fields],
        ("idler", np.int64),  # the seat that is taken never to buy, or NOBODY
        ("nodes", np.int64),  # left to spend
        ("cut_short", np.int64),  # whether some line ended before the game did
        ("found", np.float64, (MAX_MOVES,)),  # the root moves' values at the latest depth
        ("states", STATE, (MAX_DEPTH + 1,)),
        ("moves", np.int64, (MAX_DEPTH, 1 + OFFERED)),  # a patch or ADVANCE, the likeliest first
        ("gains", np.float64, (1 + OFFERED,)),
        *[(name, np.int64, (MAX_DEPTH,)) for name in ("count", "tried")],
        *[(name, np.float64, (MAX_DEPTH + 1,)) for name in ("alpha", "beta")],
    ],
    align=True,
)


def new_search(points: Points) -> Record:
    """A SEARCH that expects the best replies."""
    return new_record(SEARCH, idler=NOBODY, **points._asdict())


def caveat(rules: Rules) -> str | None:
    """What to say of the search under rules that it was not tuned for."""
    usual = Rules(leather_steps=rules.leather_steps, buttons=rules.buttons, bonus=rules.bonus)
    return None if rules == usual else "was tuned for the usual patches and time track"


@kernel
def prospects(rules: Record, search: Record, state: Record, seat: int) -> float:
    """A guess at a seat's final score."""
    steps = rules.track - state.position[seat]
    paydays = paydays_left(rules, state.position[seat])
    free = bits.load_bits(state.free[seat])
    sure = score(rules, state, seat) + state.income[seat] * paydays + steps
    if seat == state.to_move:
        sure += PENALTY * state.leather_due
    if seat == search.idler:
        return sure
    all_paydays = max(rules.paydays_by[rules.track], 1)
    room = bits.size(free & ~isolated(free))
    time_for = SQUARES_PER_STEP * steps
    return (
        sure
        + search.early_step * (steps * paydays / all_paydays)
        + search.early_button * min(state.buttons[seat], USEFUL_BUTTONS) * paydays / all_paydays
        + search.coverable * min(room, time_for)
        + search.likely_covered * room * time_for / max(room + time_for, 1)
        - search.roughness * (roughness(free) * min(steps / 10, 1.0))
    )


@kernel
def lead(rules: Record, search: Record, state: Record, seat: int) -> float:
    """How far a seat is ahead: exactly, with the tie-break, once the game is over."""
    margin = prospects(rules, search, state, seat) - prospects(rules, search, state, 1 - seat)
    if state.to_move == OVER:
        margin += TIE_BREAK if state.first_home == seat else -TIE_BREAK
    return margin


@kernel
def open_node(rules: Record, search: Record, ply: int) -> None:
    """List a node's options, sorted by their gain per step, so that good ones cut the rest off."""
    state = search.states[ply]
    moves, gains = search.moves[ply], search.gains
    moves[0] = LEATHER if state.leather_due else ADVANCE
    gains[0] = 1.0
    search.count[ply] = 1
    search.tried[ply] = 0
    if state.leather_due or state.to_move == search.idler:
        return
    for place in range(OFFERED):
        if affordable(rules, state, place):
            patch = int64(state.circle[place])
            gain = gain_per_step(rules, patch, state.position[state.to_move])
            i = search.count[ply]
            while i > 0 and gains[i - 1] < gain:
                moves[i], gains[i] = moves[i - 1], gains[i - 1]
                i -= 1
            moves[i], gains[i] = patch, gain
            search.count[ply] += 1


@kernel
def next_move(rules: Record, search: Record, ply: int) -> int:
    """A node's next move, or NOWHERE once none is left that could matter."""
    state = search.states[ply]
    code = NOWHERE
    while code == NOWHERE and search.tried[ply] < search.count[ply]:
        if search.alpha[ply] >= search.beta[ply]:
            break
        code = search.moves[ply, search.tried[ply]]
        search.tried[ply] += 1
        if code != ADVANCE:
            code = snuggest(rules, bits.load_bits(state.free[state.to_move]), code)
    return code


@kernel
def set_root(search: Record, state: Record) -> None:
    """Begin at a position, with any value still possible."""
    search.states[ROOT] = state
    search.alpha[ROOT], search.beta[ROOT] = -np.inf, np.inf


@kernel
def value_of(rules: Record, search: Record, state: Record, code: int, depth: int) -> float:
    """The mover's lead after a move, looking `depth` moves ahead. NaN if the nodes run out."""
    seat = int64(state.to_move)
    ply = int64(ROOT)
    set_root(search, state)
    while search.nodes > 0 or depth == 1:
        if code == NOWHERE:
            value = search.alpha[ply] if search.states[ply].to_move == seat else search.beta[ply]
        else:
            search.nodes -= 1
            search.states[ply + 1] = search.states[ply]
            search.alpha[ply + 1], search.beta[ply + 1] = search.alpha[ply], search.beta[ply]
            ply += 1
            child = search.states[ply]
            apply(rules, child, code)
            if child.to_move != OVER and ply < depth:
                open_node(rules, search, ply)
                code = next_move(rules, search, ply)
                continue
            search.cut_short |= child.to_move != OVER
            value = lead(rules, search, child, seat)
        ply -= 1
        if ply == ROOT:
            return value
        if search.states[ply].to_move == seat:
            search.alpha[ply] = max(search.alpha[ply], value)
        else:
            search.beta[ply] = min(search.beta[ply], value)
        code = next_move(rules, search, ply)
    return np.nan


@kernel
def deepen(
    rules: Record, search: Record, state: Record, codes: Array, values: Array, nodes: int
) -> None:
    """Search some moves ever deeper, and keep the values of the deepest search that was whole."""
    search.nodes = nodes
    for depth in range(1, MAX_DEPTH + 1):
        search.cut_short = False
        for i, code in enumerate(codes):
            search.found[i] = value_of(rules, search, state, code, depth)
            if np.isnan(search.found[i]):
                return
        for i in range(len(codes)):
            values[i] = search.found[i]
        if not search.cut_short:
            return
