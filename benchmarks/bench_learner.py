"""The strength of `gamelab.train`, which has no code or setting for any of these games."""

from __future__ import annotations

import time
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import gamelab
from gamelab.core.model.game import before_moves
from gamelab.core.runs.intervals import Interval, mean_interval
from tests.support.house_rules import BackwardHits, BothDiagonals, FreeReroll
from tests.support.large_games import Negated, Race, Yahtzee
from tests.support.rulebooks import Pig

from . import optimal_yahtzee
from .measure import Row

SEED = 2027


def _trained(rules: Any, players: int) -> tuple[Any, str]:
    began = time.process_time()
    agent = gamelab.train(rules, players=players, seed=SEED, progress=False)
    return agent, f"trained in {time.process_time() - began:.0f} s"


def _games(rules: Any, agents: list[Any], count: int) -> tuple[list[Any], pd.DataFrame, str]:
    began = time.process_time()
    run = gamelab.simulate(rules, agents, count, SEED + 1, 1, record=count, progress=False)
    pace = f"{count} games of {(time.process_time() - began) / count:.1f} s"
    return [run.replay(game) for game in range(count)], run.games.query("player == 0"), pace


def yahtzee() -> Iterator[Row]:
    """The optimum less the exact costs of its moves, which is its mean with no luck in it."""
    agent, trained = _trained(Yahtzee(), 1)
    games, _, pace = _games(Yahtzee(), [agent], 30)
    optimum = float(optimal_yahtzee.points_to_come()[-1, 0])
    costs = [
        sum(optimal_yahtzee.cost_of(then.state, move, then.legal_moves()) for then, move in it)
        for it in map(before_moves, games)
    ]
    found = mean_interval(optimum - np.array(costs))
    work = f"`train`: mean score in solitaire Yahtzee, of a possible {optimum:.2f}"
    yield Row(work, f"**{found:.1f}**; {trained}, {pace}", "225", found.value >= 225)


def against_solution(rules: Any) -> Iterator[Row]:
    """Half the games, less the exact costs of its moves. And how it grades the solution's."""
    solution, (agent, trained) = gamelab.solve(rules, 2, progress=False), _trained(rules, 2)
    games, rows, pace = _games(rules, [agent, solution.agent], 40)
    found = mean_interval([0.5 - gamelab.review(g, solution.agent)["cost"].sum() for g in games])
    work = f"`train`: against the solution of {rules}"
    yield Row(work, f"**{found:.1%}**; {trained}, {pace}", "47%", found.value >= 0.47)
    reports = [gamelab.analyse(game, agent).steps for game in games[:15]]
    perfect = pd.concat(
        steps[steps["dice"].isna() & (steps["seat"] != seat)]
        for steps, seat in zip(reports, rows["seat"], strict=False)
    )
    blamed = int(perfect["grade"].isin(["mistake", "blunder"]).sum())
    work = f"`train`: perfect moves in {rules} that it calls a mistake or worse"
    yield Row(work, f"**{blamed}** of {len(perfect)}", "under 2%", blamed < 0.02 * len(perfect))


def criss_cross() -> Iterator[Row]:
    """Two house rules for a lone player."""
    _, rows, pace = _games(Negated(), [(trained := _trained(Negated(), 1))[0]], 150)
    found = mean_interval(rows["score"])
    work = "`train`: mean score in Criss Cross with every line's score negated"
    yield Row(work, f"**{found:.1f}**; {trained[1]}, {pace}", "45", found.value >= 45)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", gamelab.TuningWarning)
        gain = gamelab.compare(BothDiagonals(), "best", "expert", 100, SEED, 1, opponents=[])
    found = Interval(gain.difference, gain.low, gain.high)
    work = "`best` under `BothDiagonals`: points above `expert`"
    yield Row(work, f"**{found:.1f}**, 100 pairs", "above 0", found.low > 0)


def against_master(rules: Any) -> Iterator[Row]:
    """A duel under a house rule against the game's own agent, with the luck taken out."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", gamelab.TuningWarning)
        run = gamelab.simulate(rules, ["best", "master"], 80, SEED, 1, progress=False, luck=True)
    found = Interval.of(run.summary().iloc[0], "adjusted")
    work = f"`best` under `{type(rules).__name__}`: against `master`"
    yield Row(work, f"**{found:.1%}**, 80 games", "not below 50%", found.high >= 0.5)


def strength() -> Iterator[Row]:
    """The rows of `make strength` for the learner, which take about a quarter of an hour."""
    yield from yahtzee()
    yield from against_solution(Pig(goal=50))
    yield from against_solution(Race(length=40))
    yield from criss_cross()
    yield from against_master(FreeReroll())
    yield from against_master(BackwardHits())
