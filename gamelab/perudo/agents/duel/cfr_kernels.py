"""The compiled passes of CFR+ and of best responses over a tree of bids, for all hands at once.

CFR+ is Tammelin's (2014): regrets never fall below zero, and the players are updated in turn.

`weights[node, move, hand]` says how much a hand likes a move, with any sum: regrets, an average or
a stored strategy. `reach[node, hand]` is the chance that the rival holds a hand and has bid so far
as the node says. `value[node, hand]` is what a player's hand gets there, times the rival's reach.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from gamelab.core.native.kernels import Array, kernel

NODE = np.dtype(
    [
        ("parent", np.int32),
        ("bid", np.int32),  # the last one; the root has the number of bids
        ("mover", np.int32),
        ("child", np.int32),  # the first: children lie side by side, after their parent
        ("children", np.int32),
    ],
    align=True,
)
DUDO, CALZA, RAISE = range(3)
"""The moves that are stored at a node: the two calls there, and the raise that leads to it."""
UNLISTED = 2
"""Beside the calls in a table of pay-offs: the set reply to a raise that is not in the tree."""
TINY = 1e-30

vectorised = kernel(fastmath=True, error_model="numpy")


class Bidding(NamedTuple):
    """A round for two. Hands that fare alike when a bid is called are of one kind for that bid."""

    legal: Array
    """By mover, standing bid and raise. A last standing bid stands for the opening."""
    calls: int
    """1 for dudo alone, 2 with calza."""
    hands: Array
    """How many each player has."""
    chance: Array
    """By player and hand."""
    kinds: Array
    """By player, bid, kind and hand: 1 where the hand is of that kind."""
    payoff: Array
    """For the opener: by call, caller, bid, the opener's kind and the other player's."""


@vectorised
def add_call(
    game: Bidding, player: int, call: int, caller: int, bid: int, reach: Array, value: Array
) -> None:
    """Add what a call of a bid brings each of a player's hands, against the rival's `reach`."""
    rival = 1 - player
    worth = np.zeros(game.kinds.shape[2], value.dtype)
    for theirs in range(len(worth)):
        mass = value.dtype.type(0)
        for hand in range(game.hands[rival]):
            mass += reach[hand] * game.kinds[rival, bid, theirs, hand]
        for mine in range(len(worth)):
            if player == 0:
                worth[mine] += mass * game.payoff[call, caller, bid, mine, theirs]
            else:
                worth[mine] -= mass * game.payoff[call, caller, bid, theirs, mine]
    for mine in range(len(worth)):
        gain = worth[mine]
        for hand in range(game.hands[player]):
            value[hand] += gain * game.kinds[player, bid, mine, hand]


@vectorised
def share_out(nodes: Array, at: int, weights: Array, hands: int, scale: Array) -> None:
    """Write what turns the weights at a node into chances."""
    for hand in range(hands):
        scale[hand] = weights[at, DUDO, hand] + weights[at, CALZA, hand]
    for child in range(nodes[at].child, nodes[at].child + nodes[at].children):
        for hand in range(hands):
            scale[hand] += weights[child, RAISE, hand]
    for hand in range(hands):
        scale[hand] = 1 / max(scale[hand], scale.dtype.type(TINY))


@vectorised
def spread(
    game: Bidding,
    nodes: Array,
    order: Array,
    player: int,
    weights: Array,
    tremble: float,
    reach: Array,
    value: Array,
) -> None:
    """Carry the rival's reach down from the first node in `order`, and value the rival's calls.

    The rival makes each raise by mistake with the chance `tremble`.
    """
    rival = 1 - player
    hands = game.hands[rival]
    scale = np.zeros(hands, value.dtype)
    calling = np.zeros(hands, value.dtype)
    slip = value.dtype.type(tremble)
    for at in order:
        node = nodes[at]
        value[at, : game.hands[player]] = 0
        if node.mover == player:
            for child in range(node.child, node.child + node.children):
                for hand in range(hands):
                    reach[child, hand] = reach[at, hand]
            continue
        share_out(nodes, at, weights, hands, scale)
        for child in range(node.child, node.child + node.children):
            for hand in range(hands):
                chance = weights[child, RAISE, hand] * scale[hand] + slip
                reach[child, hand] = reach[at, hand] * chance
        for call in range(game.calls if at else 0):
            for hand in range(hands):
                calling[hand] = reach[at, hand] * (weights[at, call, hand] * scale[hand])
            add_call(game, player, call, rival, node.bid, calling, value[at])


@vectorised
def add_to_average(
    game: Bidding, nodes: Array, mover: int, regret: Array, reach: Array, average: Array
) -> None:
    """Count a mover's moves as often as it reaches and makes them, after `spread`."""
    hands = game.hands[mover]
    scale = np.zeros(hands, reach.dtype)
    for at in range(len(nodes)):
        if nodes[at].mover != mover:
            for hand in range(hands):
                average[at, RAISE, hand] += reach[at, hand]
            continue
        share_out(nodes, at, regret, hands, scale)
        for call in range(game.calls):
            for hand in range(hands):
                chance = regret[at, call, hand] * scale[hand]
                average[at, call, hand] += reach[at, hand] * chance


@vectorised
def add_children(nodes: Array, at: int, hands: int, value: Array) -> None:
    for child in range(nodes[at].child, nodes[at].child + nodes[at].children):
        for hand in range(hands):
            value[at, hand] += value[child, hand]


@vectorised
def update_regrets(
    game: Bidding, nodes: Array, player: int, reach: Array, value: Array, regret: Array
) -> None:
    """Back values up the tree after `spread`, and add what each move would have gained."""
    hands = game.hands[player]
    scale = np.zeros(hands, value.dtype)
    called = np.zeros((game.calls, hands), value.dtype)
    floor = value.dtype.type(TINY)
    for at in range(len(nodes) - 1, -1, -1):
        node = nodes[at]
        if node.mover != player:
            add_children(nodes, at, hands, value)
            continue
        share_out(nodes, at, regret, hands, scale)
        calls = game.calls if at else 0
        for call in range(calls):
            called[call] = 0
            add_call(game, player, call, player, node.bid, reach[at], called[call])
            for hand in range(hands):
                value[at, hand] += regret[at, call, hand] * scale[hand] * called[call, hand]
        for child in range(node.child, node.child + node.children):
            for hand in range(hands):
                value[at, hand] += regret[child, RAISE, hand] * scale[hand] * value[child, hand]
        for call in range(calls):
            for hand in range(hands):
                gain = called[call, hand] - value[at, hand]
                regret[at, call, hand] = max(regret[at, call, hand] + gain, floor)
        for child in range(node.child, node.child + node.children):
            for hand in range(hands):
                gain = value[child, hand] - value[at, hand]
                regret[child, RAISE, hand] = max(regret[child, RAISE, hand] + gain, floor)


@vectorised
def respond(
    game: Bidding, nodes: Array, order: Array, player: int, reach: Array, value: Array, gains: Array
) -> None:
    """Back values up after `spread`, for a player who always makes the best move.

    If `gains` has columns, the player may leave the tree, and it gets what each such raise gains.
    """
    hands = game.hands[player]
    option = np.zeros(hands, value.dtype)
    listed = np.zeros(hands, value.dtype)
    for at in order[::-1]:
        node = nodes[at]
        if node.mover != player:
            add_children(nodes, at, hands, value)
            continue
        if not reach[at, : game.hands[1 - player]].any():
            continue
        best = value[at]
        best[:hands] = -1e30
        for call in range(game.calls if at else 0):
            option[:] = 0
            add_call(game, player, call, player, node.bid, reach[at], option)
            keep_better(option, best)
        unlisted = game.legal[player, node.bid].copy()
        for child in range(node.child, node.child + node.children):
            unlisted[nodes[child].bid] = False
            keep_better(value[child, :hands], best)
        for hand in range(hands):
            listed[hand] = best[hand]
        for bid in range(gains.shape[1]):
            if unlisted[bid]:
                option[:] = 0
                add_call(game, player, UNLISTED, 1 - player, bid, reach[at], option)
                gains[at, bid] = mean_gain(option, listed, game.chance[player])
                keep_better(option, best)


@vectorised
def mean_gain(option: Array, usual: Array, chance: Array) -> float:
    total = nothing = option.dtype.type(0)
    for hand in range(len(option)):
        total += chance[hand] * max(option[hand] - usual[hand], nothing)
    return total


@vectorised
def keep_better(option: Array, best: Array) -> None:
    for hand in range(len(option)):
        best[hand] = max(best[hand], option[hand])


@vectorised
def value_moves(
    game: Bidding, player: int, bid: int, reach: Array, calls: Array, raises: Array
) -> None:
    """Add what each call of a bid brings each hand, and each raise if the tree lacks it."""
    if bid < game.legal.shape[2]:
        for call in range(game.calls):
            add_call(game, player, call, player, bid, reach, calls[call])
    for other in range(game.legal.shape[2]):
        if game.legal[player, bid, other]:
            add_call(game, player, UNLISTED, 1 - player, other, reach, raises[other])
