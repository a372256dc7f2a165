"""One player's strategy for a round: what it plays, what beats it, and how it is stored."""

from __future__ import annotations

import itertools
import lzma
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gamelab.core.native.kernels import Array

from ...rules.moves import FIRST_BID
from . import bid_trees
from . import cfr_kernels as kernels
from .cfr_kernels import CALZA, DUDO, RAISE, TINY, Bidding

WHOLE = 100
"""Stored chances are in percent."""


class Strategy(NamedTuple):
    """The `weights` of a `player`'s moves on a tree. A hand has none where it never gets."""

    player: int
    nodes: Array
    weights: Array

    def chances(self, at: int) -> tuple[Array, Array]:
        """The codes of the moves at one of the player's nodes, and their chances for each hand."""
        children = bid_trees.children_of(self.nodes, at)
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
        path = bid_trees.path_of(self.nodes, bids)
        at, rival = path[-1], 1 - self.player
        held = (game.chance[self.player] * self.reach(path)).astype(game.chance.dtype)
        if len(path) <= len(bids) or not held.any():
            return 0.0, np.zeros(0)
        order = np.concatenate(list(bid_trees.levels(self.nodes, at)))
        reach, value = np.empty((2, len(self.nodes), len(held)), held.dtype)
        gains = np.empty((len(self.nodes), game.legal.shape[2] * leave), held.dtype)
        reach[at] = held / held.sum()
        kernels.spread(game, self.nodes, order, rival, self.weights, 0.0, reach, value)
        kernels.respond(game, self.nodes, order, rival, reach, value, gains)
        worth = np.zeros((FIRST_BID + game.legal.shape[2], game.hands[rival]), held.dtype)
        standing = int(self.nodes["bid"][at])
        kernels.value_moves(game, rival, standing, reach[at], worth, worth[FIRST_BID:])
        children = bid_trees.children_of(self.nodes, at)
        worth[FIRST_BID + self.nodes["bid"][children]] = value[children, : worth.shape[1]]
        return float(held.sum()), worth + 0.5

    def rounded(self, hands: int, step: int) -> Strategy:
        """The strategy in multiples of `step` percent, without the nodes that it then avoids."""
        weights = np.zeros(self.weights.shape, np.uint8)
        gets_there = np.zeros_like(weights[:, DUDO], np.bool_)
        gets_there[0, :hands] = True
        for at, node in enumerate(self.nodes):
            children = bid_trees.children_of(self.nodes, at)
            if node["mover"] != self.player:
                gets_there[children] = gets_there[at]
            elif gets_there[at].any():
                shares = step * _apportioned(self.chances(at)[1], WHOLE // step) * gets_there[at]
                weights[at, :RAISE] = shares[:RAISE]
                weights[children, RAISE] = shares[RAISE:]
                gets_there[children] = shares[RAISE:] > 0
        kept = np.asarray(gets_there.any(axis=1))
        return Strategy(self.player, bid_trees.pruned(self.nodes, kept), weights[kept])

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
    for level in list(bid_trees.levels(nodes))[1:]:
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
    strategy = Strategy(player, bid_trees.tree_of(bids, children), weights)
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
