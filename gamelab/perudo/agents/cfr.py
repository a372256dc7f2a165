"""CFR+ and best responses for all hands at once, on a tree that grows where a raise would gain.

CFR+ is Tammelin's (2014): regrets never fall below zero, and the players are updated in turn.

`weights[node, move, hand]` says how much a hand likes a move, with any sum: regrets, an average or
a stored strategy. `reach[node, hand]` is the chance that the rival holds a hand and has bid so far
as the node says. `value[node, hand]` is what a player's hand gets there, times the rival's reach.
"""

from __future__ import annotations

import itertools
import lzma
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gamelab.core.native.kernels import Array, kernel

from ..compiled import CALZA, DUDO, FIRST_BID

# A tree of bids is an array of these, level by level.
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
RAISE = 2
"""A node stores three moves: DUDO and CALZA there, and the raise that leads to it."""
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
def value_replies(
    game: Bidding, player: int, bid: int, reach: Array, calls: Array, raises: Array
) -> None:
    """Add what each call of a bid brings each hand, and each raise if the tree lacks it."""
    if bid < game.legal.shape[2]:
        for call in range(game.calls):
            add_call(game, player, call, player, bid, reach, calls[call])
    for other in range(game.legal.shape[2]):
        if game.legal[player, bid, other]:
            add_call(game, player, UNLISTED, 1 - player, other, reach, raises[other])


def tree_of(bids: Array, children: Array) -> Array:
    """The nodes that have these last bids and these numbers of children."""
    nodes = np.zeros(len(bids), NODE)
    nodes["bid"] = bids
    nodes["children"] = children
    nodes["child"] = 1 + np.cumsum(nodes["children"]) - nodes["children"]
    nodes["parent"][1:] = np.repeat(np.arange(len(nodes)), nodes["children"])
    for depth, level in enumerate(levels(nodes)):
        nodes["mover"][level] = depth % 2
    return nodes


def levels(nodes: Array, top: int = 0) -> Iterator[Array]:
    """A node, its children, their children and so on."""
    first, last = top, top
    while first <= last:
        yield np.arange(first, last + 1)
        first = int(nodes["child"][first])
        last = int(nodes["child"][last] + nodes["children"][last]) - 1


def children_of(nodes: Array, at: int) -> Array:
    """The nodes that follow one."""
    return nodes["child"][at] + np.arange(nodes["children"][at])


def path_of(nodes: Array, bids: Sequence[int]) -> list[int]:
    """The root and the nodes of these bids, as far as the tree has them."""
    path = [0]
    for bid in bids:
        children = children_of(nodes, path[-1])
        found = children[nodes["bid"][children] == bid]
        if not len(found):
            break
        path.append(int(found[0]))
    return path


def grown(nodes: Array, parents: Array, bids: Array) -> tuple[Array, Array]:
    """The tree with a raise added at each of `parents`, and where each old node now lies."""
    parent = np.concatenate([nodes["parent"], parents])
    bid = np.concatenate([nodes["bid"], bids])
    place = np.full(len(bid), -1)
    place[0] = 0
    while (place < 0).any():
        level = np.flatnonzero((place < 0) & (place[parent] >= 0))
        level = level[np.lexsort((bid[level], place[parent[level]]))]
        place[level] = place.max() + 1 + np.arange(len(level))
    children = np.bincount(place[parent[1:]], minlength=len(bid))
    return tree_of(bid[np.argsort(place)], children), place[: len(nodes)]


def pruned(nodes: Array, kept: Array) -> Array:
    """The tree of the nodes that are `kept`, whose parents must be."""
    children = np.bincount(nodes["parent"][1:][kept[1:]], minlength=len(nodes))
    return tree_of(nodes["bid"][kept], children[kept])


FORGETTING = 3
"""An iteration counts for the average as its number to this power: early ones knew a small tree."""


class Response(NamedTuple):
    """A best response in the whole game, in or out of the tree."""

    value: float
    """Its pay-off."""
    gains: Array
    """By node and bid: what a raise that the tree lacks would gain it there."""
    rivals_reach: Array
    """By node: the chance that the rival's bids lead there."""


class FixedRival(NamedTuple):
    """A second rival with a fixed strategy, whom one player also meets: `reach_and_value`."""

    player: int
    reach: Array
    value: Array


def reach_and_value(
    game: Bidding, nodes: Array, weights: Array, player: int
) -> tuple[Array, Array]:
    """By node and hand: the rival's reach, and what its calls bring a player."""
    reach, value = np.zeros((2, len(nodes), game.chance.shape[1]), game.chance.dtype)
    reach[0] = game.chance[1 - player]
    spread(game, nodes, np.arange(len(nodes)), player, weights, 0.0, reach, value)
    return reach, value


def best_response(
    game: Bidding, nodes: Array, weights: Array, player: int, fixed: FixedRival | None = None
) -> Response:
    """The most that a player can get against the rival's `weights`."""
    reach, value = reach_and_value(game, nodes, weights, player)
    if fixed is not None:
        reach += fixed.reach
        value += fixed.value
    gains = np.zeros((len(nodes), game.legal.shape[2]), value.dtype)
    respond(game, nodes, np.arange(len(nodes)), player, reach, value, gains)
    return Response(float(value[0] @ game.chance[player]), gains, reach.sum(axis=1))


class Solver:
    """The tree so far, with both players' regrets and average strategies on it.

    With a `tremble`, each player also learns what to do after bids that the other would not make.
    """

    def __init__(self, game: Bidding, tremble: float = 0.0) -> None:
        self.game = game
        self.tremble = tremble
        self.iterations = 0
        self.nodes = tree_of(np.array([game.legal.shape[2]]), np.array([0]))
        self.regret, self.average = np.zeros((2, 1, 3, game.chance.shape[1]), game.chance.dtype)
        openings = np.flatnonzero(game.legal[0, -1])
        self._add(np.zeros_like(openings), openings)

    def _add(self, parents: Array, bids: Array) -> None:
        self.nodes, old = grown(self.nodes, parents, bids)
        regret, average = np.zeros((2, len(self.nodes), *self.regret.shape[1:]), self.regret.dtype)
        regret[1:, : self.game.calls] = regret[:, RAISE] = TINY
        regret[old] = self.regret
        average[old] = self.average
        self.regret, self.average = regret, average

    def grow(self, promise: Array, most: int) -> None:
        """Add up to `most` of the raises whose `promise`, by node and bid, is over 1."""
        found = np.flatnonzero(promise > 1)
        found = found[np.argsort(-promise.flat[found], kind="stable")[:most]]
        if len(found):
            self._add(*np.divmod(found, promise.shape[1]))

    def prune(self, kept: Array) -> None:
        """Drop all nodes but those that are `kept`."""
        self.nodes = pruned(self.nodes, kept)
        self.regret = self.regret[kept]
        self.average = self.average[kept]

    def iterate(self, times: int, fixed: FixedRival | None = None) -> None:
        """Improve each player's strategy in turn."""
        game, nodes = self.game, self.nodes
        order = np.arange(len(nodes))
        reach, value = np.zeros((2, len(nodes), game.chance.shape[1]), game.chance.dtype)
        self.average *= (self.iterations / (self.iterations + times)) ** FORGETTING
        self.iterations += times
        for player in (0, 1) * times:
            reach[0] = game.chance[1 - player]
            spread(game, nodes, order, player, self.regret, self.tremble, reach, value)
            add_to_average(game, nodes, 1 - player, self.regret, reach, self.average)
            if fixed is not None and player == fixed.player:
                reach += fixed.reach
                value += fixed.value
            update_regrets(game, nodes, player, reach, value, self.regret)

    def strategies(self) -> Array:
        """Both players' weights. A hand that never gets to a node does there as it would now."""
        weights = self.average.copy()
        totals = weights[:, :RAISE].sum(axis=1)
        np.add.at(totals, self.nodes["parent"][1:], weights[1:, RAISE])
        unseen = totals < 1e10 * TINY
        np.copyto(weights[:, :RAISE], self.regret[:, :RAISE], where=unseen[:, None])
        np.copyto(weights[:, RAISE], self.regret[:, RAISE], where=unseen[self.nodes["parent"]])
        return weights


WHOLE = 100
"""Stored chances are in percent."""


class Strategy(NamedTuple):
    """The `weights` of a `player`'s moves on a tree. A hand has none where it never gets."""

    player: int
    nodes: Array
    weights: Array

    def chances(self, at: int) -> tuple[Array, Array]:
        """The codes of the moves at one of the player's nodes, and their chances for each hand."""
        children = children_of(self.nodes, at)
        codes = np.concatenate([[DUDO, CALZA], FIRST_BID + self.nodes["bid"][children]])
        weights = np.vstack([self.weights[at, :RAISE], self.weights[children, RAISE]])
        return codes, weights / np.maximum(weights.sum(axis=0, dtype=float), TINY)

    def reach(self, path: Sequence[int]) -> Array:
        """Each hand's chance to make the player's bids on a path."""
        reach = np.ones(self.weights.shape[2])
        for parent, child in list(itertools.pairwise(path))[self.player :: 2]:
            reach *= self.chances(parent)[1][RAISE + child - self.nodes["child"][parent]]
        return reach

    def mix(self, at: int, hand: int) -> dict[int, float]:
        """The chance of each move that a hand makes at a node, by its code."""
        codes, chances = self.chances(at)
        made = chances[:, hand] > 0
        return dict(zip(codes[made].tolist(), chances[made, hand].tolist(), strict=True))

    def answers(self, game: Bidding, bids: Sequence[int], leave: bool) -> tuple[float, Array]:
        """The chance that it bids so, and then what the rival's moves are worth, by code and hand.

        The rival plays on as well as can be; if it may `leave` the tree, with any later raise.
        """
        path = path_of(self.nodes, bids)
        at, rival = path[-1], 1 - self.player
        held = (game.chance[self.player] * self.reach(path)).astype(game.chance.dtype)
        if len(path) <= len(bids) or not held.any():
            return 0.0, np.zeros(0)
        order = np.concatenate(list(levels(self.nodes, at)))
        reach, value = np.empty((2, len(self.nodes), len(held)), held.dtype)
        gains = np.empty((len(self.nodes), game.legal.shape[2] * leave), held.dtype)
        reach[at] = held / held.sum()
        spread(game, self.nodes, order, rival, self.weights, 0.0, reach, value)
        respond(game, self.nodes, order, rival, reach, value, gains)
        worth = np.zeros((FIRST_BID + game.legal.shape[2], game.hands[rival]), held.dtype)
        standing = int(self.nodes["bid"][at])
        value_replies(game, rival, standing, reach[at], worth, worth[FIRST_BID:])
        children = children_of(self.nodes, at)
        worth[FIRST_BID + self.nodes["bid"][children]] = value[children, : worth.shape[1]]
        return float(held.sum()), worth + 0.5

    def rounded(self, hands: int, step: int) -> Strategy:
        """The strategy in multiples of `step` percent, without the nodes that it then avoids."""
        weights = np.zeros(self.weights.shape, np.uint8)
        gets_there = np.zeros_like(weights[:, DUDO], np.bool_)
        gets_there[0, :hands] = True
        for at, node in enumerate(self.nodes):
            children = children_of(self.nodes, at)
            if node["mover"] != self.player:
                gets_there[children] = gets_there[at]
            elif gets_there[at].any():
                shares = step * _apportioned(self.chances(at)[1], WHOLE // step) * gets_there[at]
                weights[at, :RAISE] = shares[:RAISE]
                weights[children, RAISE] = shares[RAISE:]
                gets_there[children] = shares[RAISE:] > 0
        kept = np.asarray(gets_there.any(axis=1))
        return Strategy(self.player, pruned(self.nodes, kept), weights[kept])

    def packed(self, hands: int) -> bytes:
        """A rounded strategy: its tree, and the calzas and raises of the hands that get to them."""
        parts = [np.array([len(self.nodes)], "<u4").view(np.uint8)]
        parts += [self.nodes[field].astype(np.uint8) for field in ("bid", "children")]
        parts += [self.weights[rows, move][open_] for rows, move, open_ in _stored(self, hands)]
        # Higher presets only widen the window beyond any strategy, and take far more memory.
        return lzma.compress(np.concatenate(parts).tobytes(), preset=6 | lzma.PRESET_EXTREME)


def _apportioned(chances: Array, parts: int) -> Array:
    """Each column in whole parts, by largest remainder. Less than half a part is dropped first."""
    kept = np.where(chances >= np.minimum(0.5 / parts, chances.max(axis=0)), chances, 0)
    exact = parts * kept / np.maximum(kept.sum(axis=0), TINY)
    whole = np.floor(exact)
    rank = np.argsort(np.argsort(whole - exact, axis=0, kind="stable"), axis=0)
    return whole + (rank < parts - whole.sum(axis=0))


def _stored(strategy: Strategy, hands: int) -> Iterator[tuple[Array, int, Array]]:
    """The stored weights in their order: nodes, a move, and which hands get there, from the top."""
    nodes, weights = strategy.nodes, strategy.weights
    gets_there = np.zeros((len(nodes), weights.shape[2]), bool)
    gets_there[0, :hands] = True
    for level in list(levels(nodes))[1:]:
        gets_there[level] = gets_there[nodes["parent"][level]]
        if nodes["mover"][level[0]] == strategy.player:
            yield level, CALZA, gets_there[level]
        else:
            yield level, RAISE, gets_there[level]
            gets_there[level] &= weights[level, RAISE] > 0


def unpacked(packed: bytes, player: int, game: Bidding) -> Strategy:
    """The strategy that `Strategy.packed` stored."""
    stream = np.frombuffer(lzma.decompress(packed), np.uint8)
    size = int(stream[:4].view("<u4")[0])
    _, bids, children, stream = np.split(stream, [4, 4 + size, 4 + 2 * size])
    weights = np.zeros((size, 3, game.chance.shape[1]), np.uint8)
    strategy = Strategy(player, tree_of(bids, children), weights)
    for rows, move, open_ in _stored(strategy, game.hands[player]):
        chances, stream = np.split(stream, [np.count_nonzero(open_)])
        level = weights[rows[0] : rows[-1] + 1]
        level[:, move][open_] = chances
        if move == CALZA:  # dudo gets what calza and the raises leave
            level[:, DUDO][open_] = WHOLE - chances
    raised = np.flatnonzero(strategy.nodes["children"])[1:]
    sums = np.add.reduceat(weights[:, RAISE], strategy.nodes["child"][raised], dtype=np.uint8)
    weights[raised, DUDO] -= sums
    return strategy
