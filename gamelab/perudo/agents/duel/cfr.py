"""CFR+ on a tree that grows wherever a player would gain by a raise that it lacks."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from gamelab.core.native.kernels import Array

from . import bid_trees
from . import cfr_kernels as kernels
from .cfr_kernels import RAISE, TINY, Bidding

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


class Sideline(NamedTuple):
    """A second rival with a fixed strategy, whom one player also meets: what `spread` gives."""

    player: int
    reach: Array
    value: Array


def spread(game: Bidding, nodes: Array, weights: Array, player: int) -> tuple[Array, Array]:
    """By node and hand: the rival's reach, and what its calls bring a player."""
    reach, value = np.zeros((2, len(nodes), game.chance.shape[1]), game.chance.dtype)
    reach[0] = game.chance[1 - player]
    kernels.spread(game, nodes, np.arange(len(nodes)), player, weights, 0.0, reach, value)
    return reach, value


def best_response(
    game: Bidding, nodes: Array, weights: Array, player: int, sideline: Sideline | None = None
) -> Response:
    """The most that a player can get against the rival's `weights`."""
    reach, value = spread(game, nodes, weights, player)
    if sideline is not None:
        reach += sideline.reach
        value += sideline.value
    gains = np.zeros((len(nodes), game.legal.shape[2]), value.dtype)
    kernels.respond(game, nodes, np.arange(len(nodes)), player, reach, value, gains)
    return Response(float(value[0] @ game.chance[player]), gains, reach.sum(axis=1))


class Solver:
    """The tree so far, with both players' regrets and average strategies on it.

    With a `tremble`, each player also learns what to do after bids that the other would not make.
    """

    def __init__(self, game: Bidding, tremble: float = 0.0) -> None:
        self.game = game
        self.tremble = tremble
        self.iterations = 0
        self.nodes = bid_trees.tree_of(np.array([game.legal.shape[2]]), np.array([0]))
        self.regret, self.average = np.zeros((2, 1, 3, game.chance.shape[1]), game.chance.dtype)
        openings = np.flatnonzero(game.legal[0, -1])
        self._add(np.zeros_like(openings), openings)

    def _add(self, parents: Array, bids: Array) -> None:
        self.nodes, old = bid_trees.grown(self.nodes, parents, bids)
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
        self.nodes = bid_trees.pruned(self.nodes, kept)
        self.regret = self.regret[kept]
        self.average = self.average[kept]

    def iterate(self, times: int, sideline: Sideline | None = None) -> None:
        """Improve each player's strategy in turn."""
        game, nodes = self.game, self.nodes
        order = np.arange(len(nodes))
        reach, value = np.zeros((2, len(nodes), game.chance.shape[1]), game.chance.dtype)
        self.average *= (self.iterations / (self.iterations + times)) ** FORGETTING
        self.iterations += times
        for player in (0, 1) * times:
            reach[0] = game.chance[1 - player]
            kernels.spread(game, nodes, order, player, self.regret, self.tremble, reach, value)
            kernels.add_to_average(game, nodes, 1 - player, self.regret, reach, self.average)
            if sideline is not None and player == sideline.player:
                reach += sideline.reach
                value += sideline.value
            kernels.update_regrets(game, nodes, player, reach, value, self.regret)

    def strategies(self) -> Array:
        """Both players' weights. A hand that never gets to a node does there as it would now."""
        weights = self.average.copy()
        totals = weights[:, :RAISE].sum(axis=1)
        np.add.at(totals, self.nodes["parent"][1:], weights[1:, RAISE])
        unseen = totals < 1e10 * TINY
        np.copyto(weights[:, :RAISE], self.regret[:, :RAISE], where=unseen[:, None])
        np.copyto(weights[:, RAISE], self.regret[:, RAISE], where=unseen[self.nodes["parent"]])
        return weights
