"""Evaluations: each gives the candidates a cost, and the cheapest is placed."""

from __future__ import annotations

import numpy as np

from gamelab.core.native import bits
from gamelab.core.native.chance import scale, subkey, uniform
from gamelab.core.native.kernels import Array, Record, int64, kernel

from ...rules.bitboards import ANCHORS, NOWHERE, footprint, reach, roughness, snuggest
from ...rules.patches import LEATHER
from .packer import BOTTOM, EXPERT, FIRST, LEFT, RANDOM, REGRET, REVERSE_REGRET, begin, survey
from .policies import corner, in_use, propose

SHORTLIST = 6
PLAYOUTS = 48
HORIZON = 40
"""The expert plays its shortlist out once no more squares than this are free."""
REACH_WEIGHT = 4.0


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
