"""The names of the policies and evaluations, and the record that they work on."""

from __future__ import annotations

import numpy as np

from gamelab.core import checks
from gamelab.core.native import bits
from gamelab.core.native.kernels import Array, Record, kernel, new_record

from ...rules.bitboards import ANCHORS, MAX_PLACEMENTS, reach
from ...rules.patches import LEATHER, PIECES

PACKING_METHODS = ("all", "bottom-left", "bl-lb", "pareto")
LEARNED_METHODS = ("afc", "action", "chb")
ALL, BOTTOM_LEFT, BL_LB, PARETO, INPUT_ORDER, FIRST_FAIL, AFC, ACTION, CHB = range(9)
SUMMED, EVERY = "-sum", "-every"

_METHODS = (*PACKING_METHODS, "input-order", "first-fail", *LEARNED_METHODS)
SETTINGS = {
    name + summed + every: {"method": method, "summed": bool(summed), "every": bool(every)}
    for method, name in enumerate(_METHODS)
    for summed in (("", SUMMED) if name in LEARNED_METHODS else ("",))
    for every in (("",) if method == ALL else ("", EVERY))
}
"""The fields of a PACKER that each policy sets."""
POLICIES = tuple(SETTINGS)
"""The names of the 23 policies, which propose placements."""

PAPER_EVALUATIONS = (
    "random", "first", "left", "bottom", "bounding-box", "regret", "reverse-regret",
)  # fmt: skip
EVALUATIONS = (*PAPER_EVALUATIONS, "expert")
"""The names of the evaluations, which pick a placement: the paper's seven, and "expert"."""
RANDOM, FIRST, LEFT, BOTTOM, BOUNDING_BOX, REGRET, REVERSE_REGRET, EXPERT = range(8)

WAITING = 256
"""Room for the pieces of an order."""

PACKER = np.dtype(
    [
        *[(name, np.int64) for name in ("method", "summed", "every", "evaluation")],
        ("thorough", np.int64),  # whether every candidate's cost is wanted, not just the least
        ("free", np.int64, (2,)),
        ("left", np.int64, (PIECES,)),  # how many of each piece are still to come
        ("pooled", np.int64),
        ("pool", np.int64, (MAX_PLACEMENTS,)),  # the placements that a policy picks from
        ("count", np.int64),
        ("codes", np.int64, (MAX_PLACEMENTS,)),  # its candidates
        ("costs", np.float64, (MAX_PLACEMENTS,)),  # their evaluations; the least is chosen
        ("reach", np.int64, (PIECES, 2)),  # the squares that have each piece in their domain
        ("domain", np.int64, (ANCHORS,)),  # the size of each square's
        ("lost", np.int64, (ANCHORS,)),  # the pieces that the latest propagation took from it
        ("failed", np.int64, (ANCHORS,)),  # those of them that no longer fit anywhere
        ("failures", np.int64),
        ("last_failure", np.int64, (ANCHORS,)),
        ("weight", np.float64, (ANCHORS,)),
        ("waiting", np.int64, (WAITING,)),  # an order that the expert imagines
    ],
    align=True,
)
"""One quilt being packed, with the scratch space of the policies and evaluations."""


def new_packer(policy: object, evaluation: object) -> Record:
    """A PACKER for a policy and an evaluation, by their names."""
    settings = SETTINGS[checks.choice("policy", policy, POLICIES)]
    number = EVALUATIONS.index(checks.choice("evaluation", evaluation, EVALUATIONS))
    return new_record(PACKER, evaluation=number, **settings)


def family(policy: str) -> str:
    """Whether a policy comes from the "packing" literature, or is a constraint "heuristic"."""
    return "packing" if policy.removesuffix(EVERY) in PACKING_METHODS else "heuristic"


@kernel
def forget(packer: Record) -> None:
    """Expect no piece, and put the learned weights back to where they start."""
    packer.left[:] = 0
    packer.failures = 0
    packer.last_failure[:] = 0
    packer.weight[:] = 0


@kernel
def begin(packer: Record, order: Array) -> None:
    """Expect the pieces of an order, without noting what comes when."""
    forget(packer)
    for piece in order:
        packer.left[piece] += 1


@kernel
def look_at_quilt(rules: Record, state: Record, packer: Record) -> None:
    """Set a packer to the mover's quilt, expecting the unsold patches and the leather ahead."""
    forget(packer)
    bits.store_bits(packer.free, bits.load_bits(state.free[state.to_move]))
    for place in range(state.unsold):
        packer.left[state.circle[place]] = 1
    front = max(state.position[0], state.position[1])
    ahead = rules.leather_by[rules.track] - rules.leather_by[front]
    packer.left[LEATHER] = ahead + state.leather_due


@kernel
def index_of(moves: Array, code: int) -> int:
    """Where a move is among the legal ones."""
    index = 0
    while moves[index] != code:
        index += 1
    return index


@kernel
def survey(rules: Record, packer: Record) -> None:
    """Find the squares that each piece to come can cover."""
    free = bits.load_bits(packer.free)
    for piece in range(rules.pieces):
        squares = reach(rules, free, piece) if packer.left[piece] else bits.join(0, 0)
        bits.store_bits(packer.reach[piece], squares)
