"""A designer's questions, asked of several sets of rules."""

from __future__ import annotations

import math
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .. import checks
from ..errors import TuningWarning
from ..model.agents import BEST, AgentLike, checked_agent, label_of, resolve, resolve_best
from ..model.game import Game, before_moves
from ..model.rulebook import aim_of
from ..model.rules import BaseRules, checked_engine, engine_of
from ..progress import progress as progress_bar
from ..runs.intervals import Interval, bounded, mean_interval
from ..runs.run import Run
from ..runs.simulation import MAX_GAMES, simulate
from ..solvers.rulebook_engine import needs_learner
from ..solvers.training import LearnedAgent
from .learning import Erring, learned
from .matchups import matchup_row, starting_edge

MAX_RULE_SETS = 50
REPLAYED = 50
"""The games in which choices are counted."""
UNKNOWN = Interval(math.nan, math.nan, math.nan)


def _real_choices(game: Game) -> int:
    """The moves of a game that had an alternative which was not the same in all but name."""
    alike = game.engine.alike or (lambda move: (type(move), move))
    return sum(len(set(map(alike, then.legal_moves()))) > 1 for then, _ in before_moves(game))


def _shape(run: Run, measure: str) -> dict[str, float]:
    """A game's length, the first player's edge and the choices in a turn."""
    turns = run.games.groupby("game")["turns"].sum().to_numpy()
    finished = run.games.groupby("game")["finished"].all().to_numpy()
    games = [run.replay(number) for number in range(min(len(run), REPLAYED))]
    choices = np.array([_real_choices(game) for game in games])
    players = games[0].players
    first = Interval.of(starting_edge(run).iloc[0], measure) if players > 1 else UNKNOWN
    row = bounded("turns", mean_interval(turns[finished])) | bounded("first", first)
    row |= bounded("choices", mean_interval(choices, np.maximum(turns[: len(games)], 1)))
    return row | {"unfinished": int((~finished).sum())}


def _row(rules: BaseRules, players: int, agent: Any, weaker: Any, games: int, *how: Any) -> Any:
    if agent is None and needs_learner(rules, players):
        agent = LearnedAgent._of(learned(rules, players), nodes=0)
    agent = resolve(engine_of(rules), BEST if agent is None else agent)
    run = simulate(rules, [agent] * players, games, *how, record=min(games, REPLAYED))
    measure = "win" if aim_of(rules, players) == "win" else "lead"
    row: dict[str, Any] = {"players": players, "games": games}
    row |= _shape(run, measure) | bounded("stronger", UNKNOWN) | {"agent": run.agents[0]}
    if players > 1:
        rival = Erring(resolve_best(agent, rules, players)) if weaker is None else weaker
        contest = simulate(rules, [agent, *[rival] * (players - 1)], games, *how)
        row |= bounded("stronger", Interval.of(matchup_row(contest), measure))
    caveats = list(dict.fromkeys(run._spec.caveats().values()))
    if isinstance(agent, LearnedAgent) and agent._weights.notes["margin"] is None:
        caveats.append("lost its trial, and makes the moves of the usual agent")
    return row | {"caveat": " ".join(caveats)}


def _for_each(name: str, value: Any, names: list[str]) -> list[Any]:
    """An argument that is one for all rule sets, or a dict by their names."""
    if not isinstance(value, Mapping):
        return [value] * len(names)
    for key in value:
        checks.choice(f"a key of {name}", key, names)
    return [value.get(key) for key in names]


def compare_rules(
    rules: Mapping[str, Any],
    players: int | Mapping[str, int] | None = None,
    games: int = 500,
    seed: int | None = None,
    jobs: int = -1,
    *,
    agent: AgentLike | Mapping[str, AgentLike] | None = None,
    weaker: AgentLike | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """A row per named set of rules, with an interval for each of four measures.

    Among copies of `agent`: the `turns` of a game, the share of wins of whoever goes `first`, and
    the real `choices` in a turn. `stronger` is that agent's share among copies of `weaker`, by
    default of itself erring in one move of five. `players` and `agent` may be dicts by name. The
    default agent is "best"; where that is a learner, it does not look ahead here. Where the aim is
    the score, `first` and `stronger` are leads in points.

    >>> from gamelab import mensch
    >>> variants = {"short": mensch.Rules(tokens=1), "long": mensch.Rules(tokens=3)}
    >>> table = compare_rules(variants, players=2, games=20, seed=1, agent="ad-eager")
    >>> table["turns"].idxmin()
    'short'
    """
    names = list(checks.named("rules", rules, MAX_RULE_SETS, "a dict of rules by name"))
    tables = []
    given = _for_each("players", players, names), _for_each("agent", agent, names)
    for name, count, own in zip(names, *given, strict=True):
        engine = checked_engine(rules[name])
        own = None if own is None else checked_agent(engine, "agent", own)
        rival = None if weaker is None else checked_agent(engine, "weaker", weaker)
        tables.append((rules[name], engine.checked_players(count), own, rival))
    aims = {aim_of(rules, players) for rules, players, *_ in tables if players > 1} or {"win"}
    if len(aims) > 1:
        raise ValueError("rules must all have one aim, since wins and points cannot be compared")
    games = checks.whole("games", games, 2, MAX_GAMES)
    seed = checks.seed(seed)
    rows = []
    with progress_bar(len(tables), "sets of rules", checks.flag("progress", progress)) as advance:
        for table in tables:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", TuningWarning)  # the table says it, row by row
                rows.append(_row(*table, games, seed, jobs))
            advance(1)
    found = pd.DataFrame(rows, pd.Index(names, name="rules"))
    first = tables[0][3]
    name = "itself, erring in one move of five" if first is None else label_of(first)
    found.attrs = {"games": games, "seed": seed, "weaker": name, "aim": aims.pop()}
    return found
