"""Alpha-beta search, the agents `expert` and `watchful` that play by it, and chances from it.

A seat may move several times in a row, so values are never negated: all are the searching seat's
lead, which its own nodes maximise and the opponent's minimise. Below the root, each patch is tried
in its snuggest placement only, which leaves at most four moves.

Both agents search every legal move shallowly, and a few placements of each patch deeply. The expert
always expects the best reply. So where three poor patches lie before good ones, it advances rather
than open the circle, and against someone who never buys it may wait all game. `watchful` reads from
the opponent's quilt how real that threat is. It also makes a closer guess where its search stops.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from gamelab.core.model.engine import AgentData, Estimator
from gamelab.core.native import bits
from gamelab.core.native.kernels import (
    CHANCE,
    OVER,
    Array,
    Choice,
    Record,
    int64,
    kernel,
    new_record,
)

from ..compiled import (
    ADVANCE,
    MAX_MOVES,
    NOBODY,
    NOWHERE,
    STATE,
    affordable,
    apply,
    empty_squares,
    gain_per_step,
    isolated,
    paydays_left,
    piece_of,
    roughness,
    score,
    snuggest,
)
from ..rules import LEATHER, OFFERED, PENALTY, PIECES, SQUARES, Rules, View
from .placing import PACKER, index_of, look_at_quilt, new_packer, propose, shortlist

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
"""Set by hand, after matches between small searches."""
FITTED_POINTS = Points(
    early_step=0.8, early_button=1.0, coverable=0.1, likely_covered=2.1, roughness=0.09
)
"""Fitted to the final leads of such matches by least squares, then adjusted by hand after more.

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


MAX_WIDTH = 16
MAX_SELECTED = 1 + OFFERED * (MAX_WIDTH + 1)
SHALLOW = 10
"""The shallow search of every move gets one node for every so many of the deep search."""
EPSILON = 1e-9
SLOW_BUYER = 58
"""The squares that even a slow buyer covers in a game."""
SLACK = 6
"""A patch's worth of squares, by which anyone may lag."""

EXPERT = np.dtype(
    [
        *[(name, np.int64) for name in ("nodes", "width", "watchful")],
        ("count", np.int64),
        ("codes", np.int64, (MAX_SELECTED,)),  # the moves for the deep search
        ("deep", np.float64, (MAX_SELECTED,)),  # and their values
        ("if_idle", np.float64, (MAX_MOVES,)),
        ("ranks", np.float64, (MAX_MOVES,)),
        ("best_deep", np.float64, (PIECES,)),  # the value of each piece's best placement
        (
            "best_shallow",
            np.float64,
            (PIECES,),
        ),  # and what the shallow search made of that placement
        ("packer", PACKER),
        ("search", SEARCH),
    ],
    align=True,
)


@kernel
def idleness(rules: Record, state: Record, seat: int) -> float:
    """How far a seat's quilt falls short of a slow buyer's by now, from 0 to 1."""
    expected = SLOW_BUYER * state.position[seat] / rules.track
    covered = SQUARES - empty_squares(state, seat) + SLACK
    return 1 - covered / expected if covered < expected else 0.0


@kernel
def value_moves(
    rules: Record, state: Record, memory: Record, codes: Array, values: Array, nodes: int
) -> None:
    """Value some moves against the best replies; and, as far as that is likely, against none."""
    search = memory.search
    opponent = 1 - state.to_move
    idle = idleness(rules, state, opponent) if memory.watchful else 0.0
    search.idler = NOBODY
    deepen(rules, search, state, codes, values, int(nodes * (1 - idle)))
    if idle:
        search.idler = opponent
        deepen(rules, search, state, codes, memory.if_idle, int(nodes * idle))
        for i in range(len(codes)):
            values[i] += idle * (memory.if_idle[i] - values[i])


@kernel
def select(memory: Record, code: int) -> None:
    """Give a move to the deep search, unless it is there."""
    if code not in memory.codes[: memory.count]:
        memory.codes[memory.count] = code
        memory.count += 1


@kernel
def pick_moves(rules: Record, state: Record, moves: Array, shallow: Array, memory: Record) -> None:
    """Select advancing and each piece's shortlist; if watchful, the shallow favourite too."""
    packer = memory.packer
    look_at_quilt(rules, state, packer)
    memory.count = first = 0
    if moves[0] == ADVANCE:
        select(memory, moves[0])
        first = 1
    while first < len(moves):
        piece = piece_of(rules, moves[first])
        packer.left[piece] -= 1
        propose(rules, packer, piece)
        for i in range(shortlist(rules, packer, memory.width)):
            select(memory, packer.codes[i])
        packer.left[piece] += 1
        if memory.watchful:
            favourite = first + np.argmax(shallow[first : first + packer.count])
            if shallow[favourite] > shallow[index_of(moves, packer.codes[0])]:
                select(memory, moves[favourite])
        first += packer.count


@kernel
def merge(rules: Record, moves: Array, values: Array, memory: Record) -> None:
    """Turn the shallow search's values into ones that can stand beside the deep search's.

    A placement that was not selected differs from the piece's best that was by their shallow gap.
    In `ranks` it always comes after that one, which the agent has more reason to trust.
    """
    memory.best_deep[:] = -np.inf
    for i in range(memory.count):
        piece = piece_of(rules, memory.codes[i])
        if memory.deep[i] > memory.best_deep[piece]:
            memory.best_deep[piece] = memory.deep[i]
            memory.best_shallow[piece] = values[index_of(moves, memory.codes[i])]
    for i, code in enumerate(moves):
        piece = piece_of(rules, code)
        worse_by = memory.best_shallow[piece] - values[i]
        values[i] = memory.best_deep[piece] - worse_by
        memory.ranks[i] = memory.best_deep[piece] - max(worse_by, EPSILON)
    for i in range(memory.count):
        place = index_of(moves, memory.codes[i])
        values[place] = memory.ranks[place] = memory.deep[i]


@kernel
def expert(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    moves, values = choice.moves, choice.values
    value_moves(rules, state, memory, moves, values, memory.nodes // SHALLOW)
    pick_moves(rules, state, moves, values, memory)
    codes, deep = memory.codes[: memory.count], memory.deep[: memory.count]
    value_moves(rules, state, memory, codes, deep, memory.nodes)
    merge(rules, moves, values, memory)
    return index_of(moves, codes[np.argmax(deep)])


def ranks(view: View, memory: Record, values: Array, chosen: int) -> Array:
    """How well the expert liked each move at its latest choice."""
    return memory["ranks"][: len(values)]


def prepare_expert(
    rules: Rules, players: int, nodes: int, width: int, watchful: bool = False
) -> AgentData:
    memory = new_record(EXPERT, nodes=nodes, width=width, watchful=watchful)
    memory["packer"] = new_packer("all", "expert")
    memory["search"] = new_search(FITTED_POINTS if watchful else EXPERT_POINTS)
    return AgentData(memory, caveat=caveat(rules))


ESTIMATE_NODES = 3000
DOUBT = 0.2
"""With one step to go, the square of the lead that makes the odds e to 1. It grows with the steps
that both seats have left. Set by hand, from a fit to games of `watchful` against itself."""
ERROR = 0.3
"""How far the gap between two good moves typically is from that by a search six times as long, as
a share of the lead that makes the odds e to 1."""


def doubt(view: View) -> float:
    """The lead that makes the odds e to 1, as in `estimate`."""
    steps = sum(view.rules.track - player.position for player in view.state.seats)
    return math.sqrt(DOUBT * max(steps, 1))


def error(view: View) -> float:
    """How far a search's value for a move is typically off."""
    return ERROR * doubt(view)


ESTIMATE = np.dtype(
    [
        ("codes", np.int64, (1 + OFFERED,)),
        ("leads", np.float64, (1 + OFFERED,)),
        ("search", SEARCH),
    ],
    align=True,
)


@kernel
def expected_lead(rules: Record, state: Record, memory: Record) -> float:
    """The final lead that the seat to move can expect."""
    search = memory.search
    set_root(search, state)
    open_node(rules, search, int64(ROOT))
    count = 0
    code = next_move(rules, search, int64(ROOT))
    while code != NOWHERE:
        memory.codes[count] = code
        count += 1
        code = next_move(rules, search, int64(ROOT))
    deepen(rules, search, state, memory.codes[:count], memory.leads[:count], int64(ESTIMATE_NODES))
    return memory.leads[:count].max()


@kernel
def estimate(rules: Record, state: Record, values: Array, memory: Record, weights: Array) -> None:
    """Turn the lead into chances: it is the safer, the less time is left."""
    if state.to_move == CHANCE:
        values[:] = 0.5
        return
    steps = 2 * rules.track - state.position[0] - state.position[1]
    doubt = math.sqrt(DOUBT * max(steps, 1))
    chance = (1 + math.tanh(expected_lead(rules, state, memory) / doubt / 2)) / 2
    values[state.to_move] = chance
    values[1 - state.to_move] = 1 - chance


def prepare_estimate(rules: Rules, players: int) -> AgentData:
    return AgentData(new_record(ESTIMATE, search=new_search(FITTED_POINTS)), caveat=caveat(rules))


ESTIMATOR = Estimator(
    estimate,
    prepare_estimate,
    source=f"a search of {ESTIMATE_NODES:,} positions",
    luck="zero: Patchwork has no dice, and the shuffle of the circle counts as part of the start",
    quick=False,
)
