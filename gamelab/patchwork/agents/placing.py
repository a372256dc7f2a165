"""Where a patch should go.

A *policy* proposes some of its placements as candidates; the heuristics among them find one as a
constraint solver would, square by square. An *evaluation* costs each, and the cheapest is placed.
"""

from __future__ import annotations

import numpy as np

from gamelab.core import checks
from gamelab.core.native import bits
from gamelab.core.native.chance import scale, subkey, uniform
from gamelab.core.native.kernels import Array, Record, boolean, int64, kernel, new_record

from ..compiled import (
    ANCHORS,
    MAX_PLACEMENTS,
    NOWHERE,
    STRIDE,
    footprint,
    list_shape,
    reach,
    roughness,
    snuggest,
)
from ..rules import LEATHER, PIECES, SIDE

LEARNED_METHODS = ("afc", "action", "chb")
ALL, BOTTOM_LEFT, BL_LB, PARETO, INPUT_ORDER, FIRST_FAIL, AFC, ACTION, CHB = range(9)
SUMMED, EVERY = "-sum", "-every"

_METHODS = ("all", "bottom-left", "bl-lb", "pareto", "input-order", "first-fail", *LEARNED_METHODS)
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

MAX_ORDER = 256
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
        ("waiting", np.int64, (MAX_ORDER,)),  # an order that the expert imagines
    ],
    align=True,
)
"""One quilt being packed, with the scratch space of the policies and evaluations."""


def new_packer(policy: object, evaluation: object) -> Record:
    """A PACKER for a policy and an evaluation, by their names."""
    settings = SETTINGS[checks.choice("policy", policy, POLICIES)]
    number = EVALUATIONS.index(checks.choice("evaluation", evaluation, EVALUATIONS))
    return new_record(PACKER, evaluation=number, **settings)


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


DECAY = 0.99
CHB_STEP = 0.4
CHB_WITHOUT_FAILURE = 0.9


@kernel
def tally(counts: Array, squares: bits.Bits, amount: int) -> None:
    while squares:
        counts[bits.lowest(squares)] += amount
        squares = bits.without_lowest(squares)


@kernel
def propagate(rules: Record, packer: Record, free: bits.Bits) -> bool:
    """Shrink the domains to a smaller free area. A piece that no longer fits is a failure."""
    failure = False
    packer.lost[:] = 0
    packer.failed[:] = 0
    for piece in range(rules.pieces):
        before = bits.load_bits(packer.reach[piece])
        if before:
            after = reach(rules, free, piece)
            bits.store_bits(packer.reach[piece], after)
            tally(packer.lost, before & ~after, packer.left[piece])
            if not after:
                tally(packer.failed, before, packer.left[piece])
                failure = True
    for bit in range(ANCHORS):
        packer.domain[bit] -= packer.lost[bit]
    return failure


@kernel
def learn(packer: Record, failure: bool) -> None:
    """Update each square's weight after a propagation."""
    packer.failures += failure
    for bit in range(SIDE * STRIDE):
        events = packer.failed[bit] if packer.method == AFC else packer.lost[bit]
        if not packer.summed:
            events = min(events, 1)
        if packer.method != CHB:
            packer.weight[bit] = DECAY * packer.weight[bit] + events
        elif events:
            if packer.failed[bit]:
                packer.last_failure[bit] = packer.failures
            age = packer.failures - packer.last_failure[bit] + 1
            reward = events * (1.0 if failure else CHB_WITHOUT_FAILURE) / age
            packer.weight[bit] += CHB_STEP * (reward - packer.weight[bit])


@kernel
def pick_square(packer: Record, undecided: bits.Bits) -> int:
    """The first square with the most weight for the size of its domain."""
    best, most = 0, 0.0
    while undecided:
        bit = bits.lowest(undecided)
        merit = (1 + packer.weight[bit]) / (1 + packer.domain[bit])  # the patch in hand is the 1
        if merit > most:
            best, most = bit, merit
        undecided = bits.without_lowest(undecided)
    return best


@kernel
def branch(rules: Record, packer: Record) -> int:
    """Pick a square, keep the placements that cover it, propagate, and repeat until one is left."""
    free = bits.load_bits(packer.free)
    if packer.method != INPUT_ORDER:
        survey(rules, packer)
        packer.domain[:] = 0
        for piece in range(rules.pieces):
            tally(packer.domain, bits.load_bits(packer.reach[piece]), packer.left[piece])
    while True:
        certain, possible = free, bits.join(0, 0)
        for i in range(packer.pooled):
            certain &= footprint(rules, packer.pool[i])
            possible |= footprint(rules, packer.pool[i])
        if certain and packer.method != INPUT_ORDER:
            failure = propagate(rules, packer, free & ~certain)
            if packer.method != FIRST_FAIL:
                learn(packer, failure)
        if packer.pooled == 1:
            return packer.pool[0]
        undecided = possible & ~certain
        bit = (
            bits.lowest(undecided)
            if packer.method == INPUT_ORDER
            else pick_square(packer, undecided)
        )
        kept = 0
        for i in range(packer.pooled):
            packer.pool[kept] = packer.pool[i]
            kept += bits.low_word(footprint(rules, packer.pool[i]) >> bit) & 1
        packer.pooled = kept


ANY_COLUMN = -1


@kernel
def corner(rules: Record, code: int) -> tuple[int, int]:
    """A placement's lowest row and leftmost column."""
    anchor = code % ANCHORS
    return anchor // STRIDE, anchor % STRIDE - rules.indent[code // ANCHORS]


@kernel
def in_use(free: bits.Bits) -> tuple[int, int]:
    """The rows and the columns up to the last that holds a covered square."""
    rows = columns = 0
    for row in range(SIDE):
        covered = ~bits.low_word(free >> STRIDE * row) & (2**SIDE - 1)
        if covered:
            rows = row + 1
        while covered >> columns:
            columns += 1
    return rows, columns


@kernel
def add(packer: Record, code: int) -> None:
    """Make a placement a candidate, unless it has just been made one."""
    if code != NOWHERE and (packer.count == 0 or packer.codes[packer.count - 1] != code):
        packer.codes[packer.count] = code
        packer.count += 1


@kernel
def nearest(rules: Record, packer: Record, left_first: bool, only_column: int) -> int:
    """The pool's lowest placement, and of those the leftmost; or the other way round."""
    best, least = NOWHERE, SIDE * SIDE
    for i in range(packer.pooled):
        code = packer.pool[i]
        row, column = corner(rules, code)
        distance = SIDE * column + row if left_first else SIDE * row + column
        if distance <= least and only_column in (ANY_COLUMN, column):
            if distance < least or footprint(rules, code) < footprint(rules, best):
                best = code
            least = distance
    return best


@kernel
def pick_from_pool(rules: Record, packer: Record) -> None:
    if packer.method == ALL:
        for i in range(packer.pooled):
            add(packer, packer.pool[i])
    elif packer.method in (BOTTOM_LEFT, BL_LB):
        for way in range(2 if packer.method == BL_LB else 1):
            add(packer, nearest(rules, packer, way == 1, int64(ANY_COLUMN)))
    elif packer.method == PARETO:
        for column in range(in_use(bits.load_bits(packer.free))[1] + 1):
            add(packer, nearest(rules, packer, boolean(False), column))
    else:
        add(packer, branch(rules, packer))


@kernel
def propose(rules: Record, packer: Record, piece: int) -> None:
    """Fill the packer's candidates for a piece; there are none only if it does not fit."""
    free = bits.load_bits(packer.free)
    last = rules.first_shape[piece + 1] - 1
    packer.count = packer.pooled = 0
    for shape in range(rules.first_shape[piece], last + 1):
        packer.pooled = list_shape(rules, free, shape, packer.pool, packer.pooled)
        if packer.pooled and (packer.every or shape == last):
            pick_from_pool(rules, packer)
            packer.pooled = 0


SHORTLIST = 6
PLAYOUTS = 48
HORIZON = 40
"""The expert plays its shortlist out once no more squares than this are free."""
REACH_WEIGHT = 4.0
"""Set by hand, like the three above."""


@kernel
def regret(rules: Record, packer: Record, after: bits.Bits, enough: float) -> float:
    """How much the domains of the squares in `after` shrink. Counting stops above `enough`."""
    total = 0.0
    for i in range(rules.pieces):
        piece = rules.largest_first[i]  # these lose the most, so a bad candidate is soon out
        before = bits.load_bits(packer.reach[piece]) & after
        if before:
            total += packer.left[piece] * bits.size(before & ~reach(rules, before, piece))
            if total > enough:
                break
    return total


@kernel
def growth(rules: Record, packer: Record, code: int, rows: int, columns: int) -> int:
    """What a placement adds to the columns in use, to the rows, or to their product."""
    row, column = corner(rules, code)
    height = max(rows, row + rules.height[code // ANCHORS])
    width = max(columns, column + rules.width[code // ANCHORS])
    if packer.evaluation == LEFT:
        return width - columns
    return height - rows if packer.evaluation == BOTTOM else height * width - rows * columns


@kernel
def cheaper(rules: Record, packer: Record, i: int, j: int) -> bool:
    """Whether candidate i comes before candidate j. A tie goes to the smaller placement."""
    if packer.costs[i] != packer.costs[j]:
        return packer.costs[i] < packer.costs[j]
    return footprint(rules, packer.codes[i]) < footprint(rules, packer.codes[j])


@kernel
def bring_forward(rules: Record, packer: Record, wanted: int, among: int) -> int:
    """Move the cheapest of the first `among` candidates to the front, in order. Says how many."""
    wanted = min(wanted, among)
    for front in range(wanted):
        best = front
        for i in range(front + 1, among):
            if cheaper(rules, packer, i, best):
                best = i
        packer.codes[front], packer.codes[best] = packer.codes[best], packer.codes[front]
        packer.costs[front], packer.costs[best] = packer.costs[best], packer.costs[front]
    return wanted


@kernel
def shortlist(rules: Record, packer: Record, wanted: int) -> int:
    """Bring forward the candidates that leave a smooth area which most patches can reach."""
    free = bits.load_bits(packer.free)
    for i in range(packer.count):
        packer.costs[i] = roughness(free & ~footprint(rules, packer.codes[i]))
    smooth = bring_forward(rules, packer, 3 * wanted, packer.count)
    for i in range(smooth):
        after = free & ~footprint(rules, packer.codes[i])
        patches = missed = 0
        for piece in range(LEATHER + 1, rules.pieces):
            if packer.left[piece]:
                patches += packer.left[piece]
                missed += packer.left[piece] * bits.size(after & ~reach(rules, after, piece))
        packer.costs[i] += REACH_WEIGHT * missed / max(patches, 1)
    return bring_forward(rules, packer, wanted, smooth)


@kernel
def play_out(rules: Record, packer: Record, free: bits.Bits, waiting: int) -> int:
    """The squares that stay empty when the waiting pieces are placed snugly, in their order."""
    for i in range(waiting):
        if rules.area[packer.waiting[i]] <= bits.size(free):
            code = snuggest(rules, free, packer.waiting[i])
            if code != NOWHERE:
                free &= ~footprint(rules, code)
    return bits.size(free)


@kernel
def look_ahead(rules: Record, packer: Record, listed: int) -> None:
    """Cost the first candidates by the squares left empty, all over the same imagined orders."""
    free = bits.load_bits(packer.free)
    waiting = 0
    for piece in range(rules.pieces):
        if packer.left[piece] and reach(rules, free, piece):
            for _ in range(packer.left[piece]):
                packer.waiting[waiting] = piece
                waiting += 1
    packer.costs[:listed] = 0
    for playout in range(PLAYOUTS):
        key = subkey(np.uint64(bits.low_word(free)), playout)
        for i in range(waiting):
            j = scale(subkey(key, i), i + 1)
            packer.waiting[i], packer.waiting[j] = packer.waiting[j], packer.waiting[i]
        for i in range(listed):
            after = free & ~footprint(rules, packer.codes[i])
            packer.costs[i] += play_out(rules, packer, after, waiting)
    for i in range(listed):
        packer.costs[i] /= PLAYOUTS


@kernel
def evaluate(rules: Record, packer: Record, rng: Record) -> None:
    """Cost the candidates. Unless the packer is `thorough`, only the least cost is exact."""
    free = bits.load_bits(packer.free)
    evaluation = packer.evaluation
    if evaluation == EXPERT:
        listed = shortlist(rules, packer, int64(SHORTLIST))
        if bits.size(free) <= HORIZON:
            look_ahead(rules, packer, listed)
        packer.costs[listed : packer.count] = np.inf
    elif evaluation in (REGRET, REVERSE_REGRET):
        survey(rules, packer)
        sign = 1 if evaluation == REGRET else -1
        enough = np.inf
        for i in range(packer.count):
            after = free & ~footprint(rules, packer.codes[i])
            packer.costs[i] = sign * regret(rules, packer, after, enough)
            if evaluation == REGRET and not packer.thorough:
                enough = min(enough, packer.costs[i])
    elif evaluation in (RANDOM, FIRST):
        for i in range(packer.count):
            packer.costs[i] = uniform(rng) if evaluation == RANDOM else 0
    else:
        rows, columns = in_use(free)
        for i in range(packer.count):
            packer.costs[i] = growth(rules, packer, packer.codes[i], rows, columns)


@kernel
def choose_placement(rules: Record, packer: Record, piece: int, rng: Record) -> int:
    """Where the policy and the evaluation put a piece, or NOWHERE."""
    propose(rules, packer, piece)
    if packer.count > 1 or packer.thorough:
        evaluate(rules, packer, rng)
    return packer.codes[0] if bring_forward(rules, packer, int64(1), packer.count) else NOWHERE


@kernel
def pack_order(rules: Record, packer: Record, order: Array, codes: Array, rng: Record) -> int:
    """Offer each piece in turn, writing where it went. Returns the number of candidates."""
    begin(packer, order)
    candidates = 0
    for i, piece in enumerate(order):
        packer.left[piece] -= 1
        codes[i] = choose_placement(rules, packer, piece, rng)
        candidates += packer.count
        if codes[i] != NOWHERE:
            bits.store_bits(packer.free, bits.load_bits(packer.free) & ~footprint(rules, codes[i]))
    return candidates
