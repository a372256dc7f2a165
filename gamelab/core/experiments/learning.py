"""`train`, and the learner that "best" stands for: self-play, with trials to keep it honest."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import checks, wiring
from ..files.paths import own_version
from ..fingerprint import Fingerprint
from ..model.agents import Agent
from ..model.moves import understand
from ..model.referee import Referee
from ..model.rulebook import Rulebook
from ..model.rules import BaseRules, checked_engine, rulebook_of
from ..model.view import View
from ..native import cache
from ..progress import progress as progress_bar
from ..runs.intervals import Interval, bounded, mean_interval
from ..runs.simulation import simulate
from ..solvers.learner import ROUNDS, Learner
from ..solvers.rulebook_engine import choose_as, usual_agent
from ..solvers.training import MAX_GAMES, LearnedAgent, TrainedAgent
from ..solvers.valuer import QUICK_WORLDS, prior_for
from ..solvers.weights import Weights, read_learned, write_weights

VERSION = 1
"""Raise it whenever the same training would give another agent."""

# Set by hand, in the learner's units of effort.
TRAIN_EFFORT, BEST_EFFORT = 80_000_000, 36_000_000
TRIAL_SHARE, CURVE_SHARE = 0.12, 0.015
"""What a trial, and a point on the curve, may cost beside the self-play."""
FEWEST_TESTS, MOST_TESTS = 4, 400
CURVE_ROUNDS = (0, 12, 25, 50, 100)
SLIPS = 0.2
"""The share of its moves in which an `Erring` agent errs."""


@dataclasses.dataclass(frozen=True)
class Erring:
    """An agent that now and then plays a random one of the other moves."""

    agent: Any

    def __call__(self, view: View, moves: list[Any], rng: np.random.Generator) -> Any:
        if len(moves) == 1:
            return moves[0]
        move = self.agent(view, moves, rng)
        if rng.random() >= SLIPS:
            return move
        meant = understand(move, moves, view)
        return moves[(meant + 1 + rng.integers(len(moves) - 1)) % len(moves)]

    def __deepcopy__(self, memo: Any) -> Erring:
        return self if isinstance(self.agent, Agent) else Erring(copy.deepcopy(self.agent, memo))


def _quick(learner: Learner) -> Callable[..., Any]:
    """A learner as it is now, which does not look ahead."""
    return LearnedAgent._of(learner.knowledge().noting(error=0.0), nodes=0)


def _test_games(learner: Learner, effort: float) -> int:
    """How many games some effort pays for."""
    samples = QUICK_WORLDS if learner.referee.engine.hides else 1
    one_game = learner.moves_a_game * (samples * learner.branching * learner.pace + 150)
    return min(max(int(effort / one_game), FEWEST_TESTS), MOST_TESTS)


def _results(learner: Learner, agent: Any, rival: Any, games: int) -> Any:
    """An agent's result in each game among copies of a rival, on dice that it did not learn on."""
    referee = learner.referee
    agents = [agent, *[rival] * (referee.players - 1)]
    if not learner.has_chance:  # or all games would be the same few
        agents = list(map(Erring, agents))
    limit = min(2 * learner.longest, referee.engine.move_limit)  # beginners may stall
    run = simulate(referee.rules, agents, games, learner.seed, 1, move_limit=limit, progress=False)
    return run.games.pivot(index="game", columns="player", values=referee.aim).to_numpy()


def _lead(learner: Learner, agent: Any, rival: Any, effort: float) -> Interval:
    """By how much an agent beats a rival, at one table or alone on the same dice."""
    games = _test_games(learner, effort)
    results = _results(learner, agent, rival, games)
    others = results[:, 1:] if results.shape[1] > 1 else _results(learner, rival, rival, games)
    return mean_interval(results[:, 0] - others.mean(axis=1))


def _informed(plain: Learner, effort: float) -> Learner:
    """A learner that starts from the game's estimate, unless that misleads under these rules."""
    if prior_for(plain.referee) is None:
        return plain
    informed = Learner(plain.referee, plain.seed, prior=True)
    lead = _lead(informed, _quick(informed), _quick(plain), TRIAL_SHARE * effort / 2)
    return plain if lead.high < 0 else informed


def _margin(learner: Learner, effort: float) -> float | None:
    """How far it may stray from its game's usual agent, and be no weaker than that in a trial."""
    if (usual := usual_agent(learner.referee.rules, learner.referee.players)) is None:
        return 0.0

    stand_in = _quick(learner)

    def rival(view: View, moves: Sequence[Any], rng: np.random.Generator) -> Any:
        chosen = choose_as(usual, view, moves, rng)
        return stand_in(view, moves, rng) if chosen is None else moves[chosen]

    for margin in (0.0, 2 * learner.notes["error"]):
        agent = LearnedAgent._of(learner.knowledge().noting(margin=margin), nodes=0)
        lead = _lead(learner, agent, rival, TRIAL_SHARE * effort)
        # One that began from nothing must prove itself; one that leans on both need only keep up.
        likely = lead.low if not learner.notes["prior"] else lead.high if margin else lead.value
        if likely >= 0:
            return margin
    return None


def _learn(learner: Learner, games: int | None, effort: float, show: bool) -> None:
    untrained, aim = _quick(learner), learner.referee.aim

    # A short training gets more than its share, or its curve would show nothing.
    curve_effort = min(effort / 6, CURVE_SHARE * TRAIN_EFFORT) if games else CURVE_SHARE * effort
    count = _test_games(learner, curve_effort)
    tested = CURVE_ROUNDS if count > FEWEST_TESTS else (0,)

    def note_strength() -> None:
        found = mean_interval(_results(learner, _quick(learner), untrained, count)[:, 0])
        if aim == "win":
            found = Interval(found.value, max(found.low, 0), min(found.high, 1))
        row = {"games": learner.games} | bounded(aim, found) | {"test_games": count}
        learner.notes["curve"].append({name: np.array(row[name]).item() for name in row})

    with progress_bar(
        ROUNDS, f"rounds of learning {learner.referee.engine.title}", show
    ) as advance:

        def on_round(number: int) -> None:
            advance(1)
            curve = learner.notes["curve"]
            if number in tested and (not curve or curve[-1]["games"] < learner.games):
                note_strength()

        learner.train(games, effort, on_round)
        if learner.notes["curve"][-1]["games"] < learner.games:
            note_strength()
        learner.measure_error()
        learner.notes["margin"] = _margin(learner, effort)


def train(
    rules: BaseRules,
    *,
    players: int | None = None,
    games: int | None = None,
    seed: int | None = None,
    progress: bool = True,
) -> TrainedAgent:
    """An agent that has learned a game by playing itself, and that looks ahead by its rules.

    By default it plays as many `games` as take about two minutes. An interrupt ends the training,
    and gives what has been learned. The agent has a `curve`, and `save` writes it for
    `gamelab.load`. Given the `Rules` of a game that has a `train` of its own, this is that.
    """
    engine = checked_engine(rules)
    count = engine.checked_players(players)
    game = wiring.games[engine.name]() if engine.kernels and engine.name in wiring.games else None
    if game and hasattr(game, "train"):
        return game.train(rules, games=games, seed=seed, progress=progress)
    if engine.kernels and not engine.rulebook:
        raise TypeError(f"rules must be a rulebook, and {engine.title} has only compiled rules")
    games = None if games is None else checks.whole("games", games, 1, MAX_GAMES)
    seed, show = checks.seed(seed), checks.flag("progress", progress)
    plain = Learner(Referee(rulebook_of(rules), count), seed, prior=False)
    one_game = plain.moves_a_game * plain.branching * plain.pace
    effort = min(games * one_game, TRAIN_EFFORT) if games else TRAIN_EFFORT
    learner = _informed(plain, effort)
    try:
        _learn(learner, games, effort, show)
    except KeyboardInterrupt:
        learner.measure_error()
        learner.notes["margin"] = 2 * learner.notes["error"]  # there was no trial
    return LearnedAgent._of(learner.knowledge())


@functools.lru_cache(maxsize=64)
def learned(rules: Rulebook, players: int) -> Weights:
    """The weights of "best", which are trained on first use and then kept in the cache."""
    found = Fingerprint(rules)
    name = f"{found.digest}-{players}-{VERSION}-{BEST_EFFORT}-{own_version()}"
    path = cache.root() / "learned" / f"{name}.weights"
    with contextlib.suppress(OSError, ValueError), path.open("rb") as file:
        return read_learned(file, path.name, rules, as_given=True)
    learner = _informed(Learner(Referee(rules, players), 0, prior=False), BEST_EFFORT)
    _learn(learner, None, BEST_EFFORT, show=True)
    weights = learner.knowledge()
    if not found.unseen:  # otherwise an edit of the rules might go unnoticed
        with contextlib.suppress(OSError):
            write_weights(weights, path, overwrite=True)
    return weights
