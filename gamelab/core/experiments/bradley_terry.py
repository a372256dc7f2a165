"""Strengths from who finished ahead of whom, and how uncertain they are.

The model is Bradley and Terry's. Strengths have a normal prior, whose scatter is learned from the
games too: the posterior is a mixture over scatters, with a variational normal fit for each.
"""

from __future__ import annotations

import itertools
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, special

from ..native.kernels import Array
from ..progress import progress

POINTS = 400 / np.log(10)
"""Rating points for each unit of log-odds: 400 points stand for odds of ten to one."""
SCATTERS = np.geomspace(25, 1600, 19) / POINTS
USUAL_SCATTER, USUAL_PLAYERS = 200 / POINTS, 2
"""Before any game, it is as if two players had been seen to scatter by 200 points."""
NEGLIGIBLE = 7.0
"""A scatter whose log-evidence is this far below the best has no weight to speak of."""
SEASONED = 100
"""After so many even duels each, results are half taken to vary as seen, and half as modelled."""
NODES, SHARES = special.roots_hermitenorm(11)
SHARES /= SHARES.sum()
GOLDEN = (np.sqrt(5) - 1) / 2


class Duels(NamedTuple):
    """Games as their pairs of players. Those with the same players in the same places are one."""

    players: int
    times: Array
    """How often each kind of game was played."""
    seats: Array
    kind: Array
    """This and the rest have an entry for each duel, both ways round."""
    player: Array
    opponent: Array
    ahead: Array
    """1 for the better place, 0 for the worse, a half for the same."""
    ranked: Array
    """False for two who share the last place behind others, as when only the winner is noted."""

    def table(self, values: Array) -> Array:
        """Players by opponents: the sum over all games of a value for each duel."""
        pair = self.player * self.players + self.opponent
        flat = np.bincount(pair, values * self.times[self.kind], self.players**2)
        return flat.reshape(self.players, self.players)

    def by_kind(self, values: Array) -> sparse.csr_array:
        """Kinds of game by players: the sum of a value over a player's duels in one such game."""
        return sparse.csr_array((values, (self.kind, self.player)), (len(self.times), self.players))


def duels_of(player: Array, place: Array, sizes: Array, count: int) -> Duels:
    """The duels of `count` players in rows of `player` and `place`; `sizes` count a game's."""
    parts = []
    kinds = 0
    for size in np.unique(sizes):
        rows = np.repeat(sizes == size, sizes)
        games = np.hstack([column[rows].reshape(-1, size) for column in (player, place)])
        alike = pd.DataFrame(games).value_counts().sort_index()
        players, places = np.hsplit(alike.index.to_frame().to_numpy(np.int64), 2)
        mine, theirs = np.transpose(list(itertools.permutations(range(size), 2)))
        ahead = (1 + np.sign(places[:, theirs] - places[:, mine])) / 2
        last = (places == places.max(axis=1)[:, None]) & (places > places.min(axis=1)[:, None])
        kind = kinds + np.repeat(np.arange(len(alike)), len(mine))
        each = players[:, mine], players[:, theirs], ahead, ~(last[:, mine] & last[:, theirs])
        parts.append((alike.to_numpy(), np.full(len(alike), size), kind, *map(np.ravel, each)))
        kinds += len(alike)
    return Duels(count, *map(np.concatenate, zip(*parts, strict=True)))


def _worth(duels: Duels) -> Array:
    """What each duel counts for, since those of one game depend on each other.

    It is the variance that separate duels between equals would have, over that of the places at
    tables of this size: 3 / (seats + 1) with no ties, and 2 / seats if only winners are noted.
    """
    pairs = np.bincount(duels.kind, duels.ranked)
    leads = duels.by_kind(duels.ahead - 0.5).power(2).sum(axis=1)
    separate, together = (np.bincount(duels.seats, duels.times * x) for x in (pairs / 4, leads))
    seats = duels.seats[duels.kind]
    untied = 2 * seats * (seats - 1) / 4  # two games more, so that one draw proves nothing
    return duels.ranked * (separate[seats] + untied) / (together[seats] + untied * (seats + 1) / 3)


def _information(weight: Array) -> Array:
    """The curvature of a fit from that of each pair's duels."""
    weight = (weight + weight.T) / 2  # or rounding errors would grow from step to step
    return np.diag(weight.sum(axis=1)) - weight


class Fit:
    """A normal distribution of the strengths, and how well it stands for their posterior.

    `information` is what the games add to the precision of the prior.
    """

    def __init__(self, wins: Array, scatter: float, mean: Array, information: Array) -> None:
        self.mean, self.information = mean, information
        count = len(wins)
        self.covariance = np.linalg.inv(information + np.eye(count) / scatter**2)
        one, other = np.nonzero(wins + wins.T)
        won, met = wins[one, other], wins[one, other] + wins[other, one]
        own = self.covariance.diagonal()
        spread = np.sqrt(own[one] + own[other] - 2 * self.covariance[one, other])
        gaps = (mean[one] - mean[other])[:, None] + spread[:, None] * NODES
        chance = special.expit(gaps)
        weight = np.zeros_like(wins)
        weight[one, other] = met * (chance * (1 - chance) @ SHARES)
        self.curvature = _information(weight)
        self.slope = np.bincount(one, won - met * (chance @ SHARES), count) - mean / scatter**2
        squares = mean @ mean + own.sum() + USUAL_PLAYERS * USUAL_SCATTER**2
        prior = -squares / (2 * scatter**2) - (count + USUAL_PLAYERS) * np.log(scatter)
        entropy = np.linalg.slogdet(self.covariance)[1] / 2
        # The variational bound on the logarithm of this scatter's weight, up to a constant.
        self.evidence: float = won @ special.log_expit(gaps) @ SHARES + prior + entropy


def _best_fit(wins: Array, scatter: float, mean: Array, information: Array) -> Fit:
    """Newton's method from a start, with shorter steps wherever the bound would fall."""
    fit, rate = Fit(wins, scatter, mean, information), 1.0
    for _ in range(200):
        information = fit.information + rate * (fit.curvature - fit.information)
        step = np.linalg.solve(information + np.eye(len(wins)) / scatter**2, fit.slope)
        tried = Fit(wins, scatter, fit.mean + rate * step, information)
        gain = tried.evidence - fit.evidence
        if abs(gain) < 1e-4 * rate:
            return tried
        fit, rate = (tried, min(1.2 * rate, 1.0)) if gain > 0 else (fit, rate / 2)
    return fit


def _excess(duels: Duels, worth: Array, strength: Array) -> Array:
    """How much more the results vary than the model says, as with one who comes first or last."""
    chance = special.expit(strength[duels.player] - strength[duels.opponent])
    variance = worth * chance * (1 - chance)
    even_duels = 4 * duels.table(variance).sum(axis=1)
    fewest = np.full(len(duels.times), np.inf)
    np.minimum.at(fewest, duels.kind, even_duels[duels.player])
    trust = fewest / (fewest + SEASONED)
    surprise = duels.by_kind(worth * (duels.ahead - chance))
    seen = surprise.T @ sparse.diags_array(trust * duels.times) @ surprise
    return seen.toarray() - _information(duels.table(variance * trust[duels.kind]))


def strengths(duels: Duels, draws: int) -> tuple[Array, Array]:
    """Each player's strength in log-odds above the mean, and a column of draws from its posterior.

    The draws are evenly spread, not random, so the order of players and games does not matter.
    """
    worth = _worth(duels)
    wins = duels.table(worth * duels.ahead)
    start = np.zeros(duels.players), _information(wins / 2)
    fits = []
    with progress(len(SCATTERS), "fits") as advance:
        for scatter in SCATTERS:
            fits.append(fit := _best_fit(wins, scatter, *start))
            start = fit.mean, fit.information
            advance(1)
            if fit.evidence < max(each.evidence for each in fits) - NEGLIGIBLE:
                break
    weights = special.softmax([fit.evidence for fit in fits])
    means = np.array([fit.mean for fit in fits])
    excess = _excess(duels, worth, weights @ means)
    errors = []
    for fit in fits:
        centred = fit.covariance - fit.covariance.mean(axis=0)
        variance = centred.diagonal() + (centred @ excess * centred).sum(axis=1)
        errors.append(np.sqrt(variance.clip(0)))
    evenly = np.arange(draws) + 0.5
    chosen = np.searchsorted(weights.cumsum()[:-1], evenly * GOLDEN % 1)
    normal = special.ndtri(evenly / draws)[:, None]
    return weights @ means, means[chosen] + np.array(errors)[chosen] * normal
