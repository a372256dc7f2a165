"""A rulebook's engine, and its built-in agents."""

from __future__ import annotations

import dataclasses
import functools
import inspect
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .. import checks, wiring
from ..model.adapters import compiled_view
from ..model.agents import RANDOM, built_in, evaluate_moves, ranks_of, span_of, unit_of
from ..model.engine import AgentData, AgentSpec, Engine, Move, Parameter
from ..model.game import Game
from ..model.moves import locate
from ..model.referee import Referee
from ..model.rulebook import REQUIRED, aim_of, defines
from ..model.rules import BaseRules, engine_of, rule_names, twin_rules
from ..model.view import View
from ..native.kernels import MAX_PLAYERS, OVER, Array
from ..wording import ChanceUnit
from .encoding import action_count, action_of, features_of
from .search import LEAD, WIN, Search
from .solution import OPTIMAL
from .solve import checked_tolerance, is_small, known_solution, solving_agent
from .state_graph import wander
from .valuer import valuer_for
from .weights import Weights

PLAYOUTS = 100
LEARNER = "learner"
MAX_NODES = 1_000_000
NO_RULES = ("player_counts", "seat_names", "draw", "estimate")
"""What a subclass may override and still be the same game."""


def choose_randomly(view: View, moves: Sequence[Move], values: Array, rng: Any) -> int:
    """Any move."""
    return int(rng.integers(len(moves)))


def _plain_form(name: str, rules: BaseRules) -> Any:
    engine = rules._engine
    return engine and engine.agents[name].plain


def _as_in_twin(
    name: str, view: View, moves: Sequence[Move], values: Array, rng: Any, **parameters: Any
) -> int:
    """The choice of the compiled game's agent, among the moves that both rules allow."""
    twin, plain = compiled_view(view), _plain_form(name, view.rules)
    if plain and (twin is None or twin._legal() != list(moves)):
        return plain(view, moves, values, rng, **parameters)
    if twin is None:
        raise ValueError(
            f"{name} plays only positions that the compiled rules have too, and this is none: "
            'use "random", "expert" or an agent of your own'
        )
    if not twin._legal():  # a house rule gives this seat a move that it would not have
        return choose_randomly(view, moves, values, rng)
    agent = built_in(
        engine_of(twin.rules), name, {k: v for k, v in parameters.items() if v is not None}
    )
    known, worth, chosen = evaluate_moves(agent, twin, int(rng.integers(2**62)))
    if view.players == 1 and isinstance(unit_of(agent, twin.rules, 1), ChanceUnit):
        worth[:] = np.nan  # a lone player always wins, and plays for points
    place_of = {(type(move), move): place for place, move in enumerate(known)}
    places = [place_of.get((type(move), move), len(known)) for move in moves]
    values[:] = np.append(worth, np.nan)[places]
    if (index := locate(known[chosen], moves)) is not None:
        return index
    if np.isnan(values).all():
        return choose_randomly(view, moves, values, rng)
    return int(np.nanargmax(np.append(ranks_of(agent, twin, worth, chosen), np.nan)[places]))


def _by_search(view: View, moves: Sequence[Move], values: Array, rng: Any) -> int:
    chosen, means = Search(PLAYOUTS)._weigh(view, moves, rng)
    values[:] = means[:, LEAD if aim_of(view.rules, view.players) == "score" else WIN]
    return chosen


def _optimal(
    view: View, moves: Sequence[Move], values: Array, rng: Any, tolerance: float | None
) -> int:
    solution = known_solution(view.rules, view.players, tolerance=tolerance)
    choice = solution._weigh(view, values, rng)
    return _by_search(view, moves, values, rng) if choice is None else choice


def _expert(view: View, moves: Sequence[Move], values: Array, rng: Any, **parameters: Any) -> int:
    if is_small(view.rules, view.players):
        choice = known_solution(view.rules, view.players)._as_swept._weigh(view, values, rng)
        if choice is not None:
            return choice
    if compiled_view(view) is not None or _plain_form("expert", view.rules):
        return _as_in_twin("expert", view, moves, values, rng, **parameters)
    return _by_search(view, moves, values, rng)


def _exact_unit(rules: BaseRules, players: int) -> str:
    return "expected score" if aim_of(rules, players) == "score" else ChanceUnit("chance to win")


@functools.lru_cache(maxsize=256)
def _exact_span(rules: Any, players: int) -> float | None:
    """For a score, how far apart those of random games lie."""
    referee = Referee(rules, players)
    if referee.aim == "win":
        return 1.0
    ends = [referee.results(state) for _, state, mover in wander(referee, 2000) if mover == OVER]
    return float(np.ptp(ends or 0)) or None


@functools.lru_cache(maxsize=256)
def _has_twin_expert(rules: Any, players: int) -> bool:
    """Whether "expert" plays as the compiled game's does."""
    if twin_rules(rules) is None or is_small(rules, players):
        return False
    start = Referee(rules, players).start()
    return (
        bool(_plain_form("expert", rules)) or rules._engine.kernels.pack(rules, start) is not None
    )


def usual_agent(rules: BaseRules, players: int) -> tuple[str, Mapping[str, Any]] | None:
    """The best agent of the game that a rulebook derives from, if it can play at this table."""
    if not _has_twin_expert(rules, players):
        return None
    twin = rules._engine
    return twin.best(twin_rules(rules), players) if players in twin.players else ("expert", {})


def overrides(rules: BaseRules) -> bool:
    """Whether a game's rulebook has been changed in more than its fields and its looks."""
    usual, kind = rules._engine.rulebook, type(rules)
    names = set(dir(usual)) - {*rule_names(rules), *NO_RULES}
    return aim_of(rules, 2) != "win" or any(
        inspect.getattr_static(kind, name) is not inspect.getattr_static(usual, name)
        for name in names
        if not name.startswith("__")
    )


def needs_learner(rules: BaseRules, players: int) -> bool:
    """Whether no solution and no built-in agent knows these rules."""
    if engine_of(rules).kernels or solving_agent(rules, players):
        return False
    twin = rules._engine
    return not (_has_twin_expert(rules, players) and players in twin.players) or overrides(rules)


def best(rules: BaseRules, players: int) -> tuple[str, Mapping[str, Any]]:
    """The solution, the compiled game's best agent, or else one that has learned these rules."""
    if solving := solving_agent(rules, players):
        return solving
    if needs_learner(rules, players):
        return LEARNER, {"weights": wiring.learned(rules, players)}
    return usual_agent(rules, players) or ("expert", {})


def _learner(
    view: View, moves: Sequence[Move], values: Array, rng: Any, weights: Weights, nodes: int | None
) -> int:
    """The move that looks best; or the usual agent's, where a trial found that to be safer."""
    notes = weights.notes
    nodes = 0 if len(moves) == 1 else notes["nodes"] if nodes is None else nodes
    values[:] = valuer_for(view.rules, weights).of_moves(view, nodes, rng)
    chosen, usual = int(values.argmax()), usual_agent(view.rules, view.players)
    if notes["margin"] == 0 or usual is None:
        return chosen
    if (other := choose_as(usual, view, moves, rng)) is None:
        return chosen
    clear = notes["margin"] is not None and values[chosen] - values[other] > notes["margin"]
    return chosen if clear else other


def choose_as(named: tuple[str, Any], view: View, moves: Sequence[Move], rng: Any) -> int | None:
    """The choice of an agent of the rulebook's game; None in a position that it cannot play."""
    if not _plain_form(named[0], view.rules) and compiled_view(view) is None:
        return None
    agent = built_in(engine_of(view.rules), *named)
    return agent._spec.choose(view, moves, np.full(len(moves), np.nan), rng, **agent._settings)


def _prepare_learner(
    rules: BaseRules, players: int, weights: Weights | None, nodes: int | None
) -> AgentData:
    if weights is None:
        raise ValueError('a learner comes from gamelab.train; "best" trains one where it is needed')
    if (seats := weights.notes["players"]) != players:
        raise ValueError(f"this agent was trained with players={seats}, and not for {players}")
    if aim_of(weights.rules, seats) != aim_of(rules, seats):
        raise ValueError(f"this agent was trained for {weights.rules}, which has another aim")
    return AgentData(caveat=weights.caveat(rules), error=weights.notes["error"])


def _learned_weights(name: str, value: Any) -> Weights:
    return checks.instance(name, value, Weights, "those of an agent from gamelab.train")


def _prepare_tuned(name: str, rules: BaseRules, players: int, **parameters: Any) -> AgentData:
    if not overrides(rules) or (name == "expert" and not _has_twin_expert(rules, players)):
        return AgentData()
    advice = '"best" learns them'
    return AgentData(caveat=f"does not know the rules of {type(rules).__name__}; {advice}")


def _of_expert(of_twin: Any, otherwise: Any) -> Any:
    """The expert's unit or span, which is the compiled expert's wherever it plays as that does."""

    def find(rules: BaseRules, players: int) -> Any:
        if not _has_twin_expert(rules, players):
            return otherwise(rules, players)
        return of_twin(built_in(rules._engine, "expert", {}), twin_rules(rules), players)

    return find


def specs(twin: Any) -> dict[str, AgentSpec]:
    """A rulebook's agents, with those of the compiled game that it derives from, if any."""
    inherited = {
        name: dataclasses.replace(
            spec,
            choose=functools.partial(_as_in_twin, name),
            prepare=functools.partial(_prepare_tuned, name) if spec.tuned else None,
            compiled=False,
            ranks=None,
        )
        for name, spec in (twin.agents if twin else {}).items()
    }
    return inherited | {
        "random": AgentSpec(choose_randomly, RANDOM.summary, compiled=False),
        "expert": AgentSpec(
            _expert,
            "Plays the exact solution of a small game, and searches in a larger one.",
            prepare=functools.partial(_prepare_tuned, "expert") if twin else None,
            parameters=twin.agents["expert"].parameters if twin else {},
            unit=_of_expert(unit_of, _exact_unit),
            span=_of_expert(span_of, _exact_span),
            compiled=False,
        ),
        LEARNER: AgentSpec(
            _learner,
            "Looks ahead by the rules, with values that it learned from self-play.",
            _prepare_learner,
            {
                "weights": Parameter(None, _learned_weights),
                "nodes": Parameter(None, functools.partial(checks.whole, low=0, high=MAX_NODES)),
            },
            unit=_exact_unit,
            span=_exact_span,
            listed=False,
            compiled=False,
        ),
        OPTIMAL: AgentSpec(
            _optimal,
            "Plays the exact solution.",
            parameters={"tolerance": Parameter(None, checked_tolerance)},
            unit=_exact_unit,
            span=_exact_span,
            listed=False,
            compiled=False,
        ),
    }


INHERITED = ("faces", "move_limit", "parse", "language", "alike", "is_turn", "reveals", "round_of")
"""What a game's house rules take from its engine as it is."""


def _player_counts(kind: Any) -> range:
    given = kind.player_counts
    name = f"{kind.__name__}.player_counts"
    counts = checks.wholes(
        name,
        [given] if isinstance(given, int) else given,
        1,
        MAX_PLAYERS,
        fewest=1,
        most=MAX_PLAYERS,
    )
    if sorted(counts) != list(range(min(counts), max(counts) + 1)):
        raise ValueError(f"{name} must leave no gaps, as range(2, 5) does, not {counts}")
    return range(min(counts), max(counts) + 1)


@functools.cache
def rulebook_engine(kind: Any) -> Engine:
    """The engine for a subclass of `Rulebook`."""
    if missing := [method for method in REQUIRED if not defines(kind, method)]:
        raise TypeError(f"{kind.__name__} lacks {', '.join(missing)}, which every rulebook needs")
    players, twin = _player_counts(kind), kind._engine
    engine = Engine(
        name=kind.__name__,
        title=kind.__name__,
        rules=kind,
        view=twin.view if twin else View,
        game=Game,
        players=players,
        usual_players=min(max(twin.usual_players if twin else 2, players[0]), players[-1]),
        agents=specs(twin),
        best=best,
        actions=action_count,
        action=action_of,
        features=features_of,
        seat_names=tuple(kind.seat_names or (twin.seat_names if twin else ())),
        hides=defines(kind, "visible"),
    )
    if twin is None:
        return engine
    if kind is twin.rulebook:
        engine.name, engine.title = f"{twin.name}.Rulebook", twin.title
    shared = {name: getattr(twin, name) for name in INHERITED}
    return dataclasses.replace(
        engine, board=None if defines(kind, "draw") else twin.board, **shared
    )
