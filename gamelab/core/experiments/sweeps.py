"""The same table under many rules, or with many settings of one agent."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import itertools
import math
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from .. import checks
from ..errors import TuningWarning
from ..model.agents import BEST, Agent, AgentLike, built_in
from ..model.rules import BaseRules, rule_names
from ..progress import progress as progress_bar
from ..runs.simulation import MAX_GAMES, play_spec
from ..runs.spec import RunSpec, make_spec
from ..runs.summary import COLUMNS

MAX_POINTS = 2000
OF_AGENT = "agent."


def _parameters(agent: Any) -> list[str]:
    """A built-in's parameters, or those that a user's function takes after the usual three."""
    if isinstance(agent, Agent):
        return [] if agent.name == BEST else list(agent._spec.parameters)
    try:
        return list(inspect.signature(agent).parameters)[3:]
    except ValueError:
        return []


def _at(spec: RunSpec, point: dict[str, Any]) -> RunSpec:
    """The spec at one point of the grid."""
    changes = {name: value for name, value in point.items() if name in rule_names(spec.rules)}
    settings = {n.removeprefix(OF_AGENT): value for n, value in point.items() if n not in changes}
    agent = spec.agents[0]
    if isinstance(agent, Agent):
        agent = built_in(spec.engine, agent.name, agent.parameters | settings)
    elif settings:
        agent = functools.partial(agent, **settings)
    agents = (agent, *spec.agents[1:])
    return dataclasses.replace(spec, rules=spec.rules.replace(**changes), agents=agents)


def _rows(spec: RunSpec, shown: dict[str, Any], *how: Any) -> pd.DataFrame:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", TuningWarning)  # the table says it, row by row
        rows = play_spec(spec, *how).summary().reset_index()
    caveats = spec.caveats()
    rows["caveat"] = [caveats.get(a, "") if isinstance(a, Agent) else "" for a in spec.agents]
    rows["mistuned"] = rows["caveat"] != ""
    return pd.DataFrame(shown, rows.index).join(rows)


def _settings(key: str, values: Any) -> list[tuple[Any, Any]]:
    """Each value of a key: as the table shows it, and itself. A dict gives them names."""
    if isinstance(values, Mapping):
        return list(checks.named(f"grid[{key!r}]", values, MAX_POINTS).items())
    listed = checks.items(f"grid[{key!r}]", values, 1, MAX_POINTS)
    return [(value if pd.api.types.is_scalar(value) else str(value), value) for value in listed]


def sweep(
    rules: BaseRules,
    agents: Sequence[AgentLike] | Mapping[str, AgentLike],
    grid: Mapping[str, Iterable[Any]],
    games: int = 1000,
    seed: int | None = None,
    jobs: int = -1,
    *,
    move_limit: int | None = None,
    on_error: str = "raise",
    progress: bool = True,
) -> pd.DataFrame:
    """Simulate at every combination of the values in `grid`, all on the same dice.

    A key names a rule or a parameter of the first agent; write "agent.x" if both have an x. There
    is a row per combination and player: the keys, `Run.summary`'s columns, and `mistuned` with its
    `caveat` where the agent was tuned for other rules. A dict in the place of a list names its
    values, and the table then holds the names.

    >>> from gamelab import mensch
    >>> table = sweep(mensch.Rules(), ["ad-eager", "random"], {"home": ["stay", "exact"]}, 50, 1)
    >>> table["home"].tolist()
    ['stay', 'stay', 'exact', 'exact']
    """
    spec = make_spec(rules, agents, seed, None, move_limit)
    games = checks.whole("games", games, 1, MAX_GAMES)
    if not checks.instance("grid", grid, Mapping, "a dict of lists"):
        raise ValueError("grid must name at least one rule or parameter, not {}")
    own, taken = _parameters(spec.agents[0]), {*rule_names(rules), *COLUMNS, "player", "agent"}
    keys = rule_names(rules) + [name for name in own if name not in taken]
    for key in grid:
        if key not in [OF_AGENT + name for name in own]:
            checks.choice("a key of grid", key, keys)
    axes = [_settings(key, values) for key, values in grid.items()]
    if (size := math.prod(map(len, axes))) > MAX_POINTS:
        raise ValueError(f"grid has {size:,} combinations; the limit is {MAX_POINTS:,}")
    points = [dict(zip(grid, chosen, strict=True)) for chosen in itertools.product(*axes)]
    # All are made first, so that a bad value is refused before any game.
    specs = [_at(spec, {key: value for key, (_, value) in point.items()}) for point in points]
    parts = []
    with progress_bar(size, "settings", checks.flag("progress", progress)) as advance:
        for varied, point in zip(specs, points, strict=True):
            shown = {key: name for key, (name, _) in point.items()}
            parts.append(_rows(varied, shown, games, jobs, False, 0, on_error))
            advance(1)
    table = pd.concat(parts, ignore_index=True)
    table.attrs = {"rules": repr(rules), "games": games, "seed": spec.seed, "aim": spec.aim}
    return table
