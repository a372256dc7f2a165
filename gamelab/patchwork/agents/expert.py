"""The two agents that search the game tree: `expert`, and `watchful`.

Both glance at every legal move with a small search, and study a few placements of each patch with
a large one. The expert always expects the best reply. So where three poor patches lie before good
ones, it advances rather than open the circle, and against someone who never buys it may wait all
game. `watchful` reads from the opponent's quilt how real that threat is. It also makes a closer
guess at the positions where its search stops.
"""

from __future__ import annotations

import numpy as np

from gamelab.core.model.engine import AgentData
from gamelab.core.native.kernels import Array, Choice, Record, kernel, new_record

from ..rules.bitboards import piece_of
from ..rules.compiled import ADVANCE, MAX_MOVES, NOBODY, empty_squares
from ..rules.options import OFFERED, Rules
from ..rules.patches import PIECES
from ..rules.squares import SQUARES
from .placing.evaluations import shortlist
from .placing.packer import PACKER, index_of, look_at_quilt, new_packer
from .placing.policies import propose
from .search import EXPERT_POINTS, FITTED_POINTS, SEARCH, caveat, deepen, new_search

MAX_WIDTH = 16
MAX_STUDIED = 1 + OFFERED * (MAX_WIDTH + 1)
GLANCE = 10
"""The glance at every move gets one node for every so many that the study gets."""
A_HAIR = 1e-9
SLOW_BUYER = 58
"""The squares that even a slow buyer covers in a game."""
SLACK = 6
"""A patch's worth of squares, by which anyone may lag."""

EXPERT = np.dtype(
    [
        *[(name, np.int64) for name in ("nodes", "width", "watchful")],
        ("count", np.int64),
        ("codes", np.int64, (MAX_STUDIED,)),  # the moves that are studied
        ("studied", np.float64, (MAX_STUDIED,)),  # and their values
        ("if_idle", np.float64, (MAX_MOVES,)),
        ("best_studied", np.float64, (PIECES,)),  # the value of each piece's best placement
        ("best_glanced", np.float64, (PIECES,)),  # and what the glance made of that placement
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
def appraise(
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
def study(memory: Record, code: int) -> None:
    """Put a move among those that are studied, unless it is there."""
    if code not in memory.codes[: memory.count]:
        memory.codes[memory.count] = code
        memory.count += 1


@kernel
def pick_moves(rules: Record, state: Record, moves: Array, glanced: Array, memory: Record) -> None:
    """Study advancing and each piece's shortlist; if watchful, the glance's favourite too."""
    packer = memory.packer
    look_at_quilt(rules, state, packer)
    memory.count = first = 0
    if moves[0] == ADVANCE:
        study(memory, moves[0])
        first = 1
    while first < len(moves):
        piece = piece_of(rules, moves[first])
        packer.left[piece] -= 1
        propose(rules, packer, piece)
        for i in range(shortlist(rules, packer, memory.width)):
            study(memory, packer.codes[i])
        packer.left[piece] += 1
        if memory.watchful:
            favourite = first + np.argmax(glanced[first : first + packer.count])
            if glanced[favourite] > glanced[index_of(moves, packer.codes[0])]:
                study(memory, moves[favourite])
        first += packer.count


@kernel
def merge(rules: Record, moves: Array, values: Array, memory: Record) -> None:
    """Turn the glance's values into ones that can stand beside the study's.

    A placement that was not studied lies below the piece's best that was, by what the glance found.
    """
    memory.best_studied[:] = -np.inf
    for i in range(memory.count):
        piece = piece_of(rules, memory.codes[i])
        if memory.studied[i] > memory.best_studied[piece]:
            memory.best_studied[piece] = memory.studied[i]
            memory.best_glanced[piece] = values[index_of(moves, memory.codes[i])]
    for i, code in enumerate(moves):
        piece = piece_of(rules, code)
        worse_by = max(memory.best_glanced[piece] - values[i], A_HAIR)
        values[i] = memory.best_studied[piece] - worse_by
    for i in range(memory.count):
        values[index_of(moves, memory.codes[i])] = memory.studied[i]


@kernel
def expert(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    moves, values = choice.moves, choice.values
    appraise(rules, state, memory, moves, values, memory.nodes // GLANCE)
    pick_moves(rules, state, moves, values, memory)
    codes, studied = memory.codes[: memory.count], memory.studied[: memory.count]
    appraise(rules, state, memory, codes, studied, memory.nodes)
    merge(rules, moves, values, memory)
    return index_of(moves, codes[np.argmax(studied)])


def prepare_expert(
    rules: Rules, players: int, nodes: int, width: int, watchful: bool = False
) -> AgentData:
    memory = new_record(EXPERT, nodes=nodes, width=width, watchful=watchful)
    memory["packer"] = new_packer("all", "expert")
    memory["search"] = new_search(FITTED_POINTS if watchful else EXPERT_POINTS)
    return AgentData(memory, caveat=caveat(rules))
