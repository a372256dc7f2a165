"""The policies that find one placement as a constraint solver would, square by square."""

from __future__ import annotations

from gamelab.core.native import bits
from gamelab.core.native.kernels import Array, Record, kernel

from ...rules.bitboards import ANCHORS, STRIDE, footprint, reach
from ...rules.squares import SIDE
from .packer import AFC, CHB, FIRST_FAIL, INPUT_ORDER, survey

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
