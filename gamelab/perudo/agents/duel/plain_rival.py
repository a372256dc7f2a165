"""A rival who bids and calls by the odds alone, as `naive` and `idm` do, on the solver's tree."""

from __future__ import annotations

import functools

import numpy as np

from gamelab.core.model.rules import packed
from gamelab.core.native.chance import stream
from gamelab.core.native.kernels import Array, Choice, new_record

from ...rules import compiled as kernels
from ...rules.hands import hands_of
from ...rules.moves import FIRST_BID, MAX_BIDS
from ...rules.options import Rules
from ...rules.positions import current_round, seat_table
from ..article_bots import IDM_MEMORY, choose_by_idm, choose_naively
from .cfr import Sideline, Solver, spread
from .cfr_kernels import RAISE
from .rounds import Shape, round_tables

OPENINGS = 40
"""How often each agent is asked for an opening, which `idm` draws at random."""


@functools.lru_cache(maxsize=4)
def _plain_moves(shape: Shape, player: int) -> Array:
    """The two agents' mean chance of each move: by standing bid (last, none), code and hand."""
    rules = Rules(calza="any" if shape.calza else "off", lower_face=shape.lower_face)
    record = packed(rules)
    _, standings, bids = round_tables(shape).legal.shape
    chances = np.zeros((standings, FIRST_BID + bids, round_tables(shape).chance.shape[1]))
    codes = np.zeros(FIRST_BID + MAX_BIDS, np.int64)
    memory = new_record(IDM_MEMORY, blind_opening=True)
    rng = stream(1)
    for number, hand in enumerate(hands_of(shape.dice[player])):
        state = seat_table(rules, shape.dice, [None] * player + [hand], 0, shape.palifico)
        state["speaker"] = player
        now = current_round(state)
        now["bidder"] = 1 - player
        for standing in range(standings):
            now["bid_count"] = standing < bids
            now["bids"][0] = FIRST_BID + standing
            moves = codes[: kernels.moves(record, state, codes)]
            asked = (choose_by_idm, choose_naively) * (1 if standing < bids else OPENINGS)
            choice = Choice(moves, np.zeros(len(moves)), np.zeros(0, np.float32), rng)
            for choose in asked:
                chosen = choose(record, state, memory, choice)
                chances[standing, moves[chosen], number] += 1 / len(asked)
    return chances.astype(np.float32)


def plain_rival(solver: Solver, shape: Shape, player: int, share: float) -> Sideline:
    """The two agents on the solver's tree, as a rival whom a player meets with this `share`."""
    chances = _plain_moves(shape, 1 - player)
    bids = solver.nodes["bid"]
    weights = np.zeros_like(solver.regret)
    weights[:, :RAISE] = chances[bids, :RAISE]
    weights[1:, RAISE] = chances[bids[solver.nodes["parent"][1:]], FIRST_BID + bids[1:]]
    reach, value = spread(solver.game, solver.nodes, weights, player)
    return Sideline(player, np.float32(share) * reach, np.float32(share) * value)
