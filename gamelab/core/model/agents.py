"""Built-in agents as Python values, and the names that agents go by."""

from __future__ import annotations

import dataclasses
import functools
import threading
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from .. import checks
from ..errors import TuningWarning
from ..native.chance import choose_randomly, stream
from ..native.kernels import Array, Choice, new_record, thaw
from .adapters import view_record
from .engine import AgentData, AgentSpec, Engine, Move
from .moves import codebook, understand
from .rules import BaseRules
from .view import View

AgentLike: TypeAlias = str | Callable[..., Move]

NO_MEMORY = np.dtype([("unused", np.int64)], align=True)
RANDOM = AgentSpec(choose_randomly, "Plays any legal move, each as likely as the next.")
BEST = "best"
BEST_SUMMARY = "Stands for the strongest agent that this release has for the rules in play."


class PreparedAgent(threading.local):
    """An agent made ready for one table. Each thread sees a memory of its own."""

    def __init__(self, data: AgentData) -> None:
        memory = new_record(NO_MEMORY) if data.memory is None else data.memory
        self.memory = thaw(memory.dtype, memory.tobytes())
        weights = np.zeros(0) if data.weights is None else data.weights
        self.weights: Any = np.require(weights, np.float32, ["C", "W", "A"]).reshape(-1)
        self.caveat = data.caveat
        self.error = data.error


@functools.lru_cache(maxsize=64)
def prepared(agent: Agent, rules: BaseRules, players: int) -> PreparedAgent:
    """An agent made ready for these rules and this many players."""
    agent = resolve_best(agent, rules, players)
    prepare = agent._spec.prepare
    return PreparedAgent(prepare(rules, players, **agent._settings) if prepare else AgentData())


@dataclasses.dataclass(frozen=True, repr=False)
class Agent:
    """A built-in agent with its parameters. Call it as `agent(view, moves, rng)`."""

    _engine: Engine
    name: str
    _parameters: tuple[tuple[str, Any], ...] = ()

    @property
    def parameters(self) -> dict[str, Any]:
        """The parameters that were set, by name."""
        return dict(self._parameters)

    @property
    def _spec(self) -> AgentSpec:
        """How it is made. "best" has none until it is resolved."""
        return self._engine.agents[self.name]

    @property
    def _settings(self) -> dict[str, Any]:
        usual = {name: parameter.default for name, parameter in self._spec.parameters.items()}
        return usual | self.parameters

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self._parameters)
        return f"{self.name}({settings})" if settings else self.name

    def _fingerprinted(self) -> list[Any]:
        return [repr(self)]

    def __call__(self, view: View, moves: Sequence[Move], rng: np.random.Generator) -> Move:
        """Its choice among `moves`, which may be only some of the legal ones."""
        checks.instance("rng", rng, np.random.Generator, "a numpy.random.Generator")
        legal, values, chosen = evaluate_moves(self, view, int(rng.integers(checks.MAX_SEED)))
        offered = checks.items("moves", moves, 1, 10 * len(legal) + 10_000)
        if offered == legal:
            return legal[chosen]
        allowed = np.array([understand(move, legal, view) for move in offered])
        if chosen not in allowed:
            ranks = ranks_of(_for_engine(self, view._adapter.engine), view, values, chosen)[allowed]
            chosen = rng.choice(allowed) if np.isnan(ranks).all() else allowed[np.nanargmax(ranks)]
        return legal[chosen]


def is_best(agent: object) -> bool:
    """Whether an agent is "best", which has yet to be resolved."""
    return isinstance(agent, Agent) and agent.name == BEST


def resolve_best(agent: Any, rules: BaseRules, players: int) -> Any:
    """The agent that "best" stands for at this table; any other agent as it is."""
    if is_best(agent):
        return built_in(agent._engine, *agent._engine.best(rules, players))
    return agent


def is_compiled(agent: Any) -> bool:
    """Whether the compiled loop can play a settled agent without returning to Python."""
    return isinstance(agent, Agent) and agent._spec.compiled


def unit_of(agent: Agent, rules: BaseRules, players: int) -> str:
    """What an agent's values measure."""
    unit = resolve_best(agent, rules, players)._spec.unit
    return unit if isinstance(unit, str) else unit(rules, players)


def span_of(agent: Agent, rules: BaseRules, players: int) -> float | None:
    """How far a sure win lies from a sure loss in an agent's values; None if that is not known."""
    span = resolve_best(agent, rules, players)._spec.span
    return span(rules, players) if callable(span) else span


def evaluate_moves(agent: Agent, view: View, seed: int) -> tuple[list[Move], Array, int]:
    """The legal moves, an agent's value for each (NaN where it has none) and the one it plays."""
    checks.instance("view", view, View, f"a view of {agent._engine.title}")
    agent = _for_engine(agent, view._adapter.engine)
    if agent is None:
        raise TypeError(f"view must be a view of the agent's game, not {checks.brief(view)}")
    if view.seat is None or view.seat != view.to_move:
        raise ValueError(f"{agent} needs the view of a seat that is to move")
    agent = resolve_best(agent, view.rules, view.players)
    ready = prepared(agent, view.rules, view.players)
    warn_if_mistuned(agent, ready.caveat)
    if not agent._spec.compiled:
        moves, rng = view._legal(), np.random.default_rng(seed)
        values = np.full(len(moves), np.nan)
        return moves, values, agent._spec.choose(view, moves, values, rng, **agent._settings)
    book, state = codebook(view.rules), view_record(view)
    codes = book.legal(state)
    values = np.full(len(codes), np.nan)
    choice = Choice(np.array(codes, np.int64), values, ready.weights, stream(seed))
    chosen = agent._spec.choose(book.record, state, ready.memory, choice)
    return [book[code] for code in codes], values, chosen


def ranks_of(agent: Agent, view: View, values: Array, chosen: int) -> Array:
    """How well an agent likes each move, right after `evaluate_moves`. Most go by their values."""
    agent = resolve_best(agent, view.rules, view.players)
    if agent._spec.ranks is None:
        return values
    return agent._spec.ranks(view, prepared(agent, view.rules, view.players).memory, values, chosen)


def error_of(agent: Agent, view: View) -> float:
    """How far an agent's value for a move is typically off in a position."""
    error = resolve_best(agent, view.rules, view.players)._spec.error
    return error(view) if error else prepared(agent, view.rules, view.players).error


def _for_engine(agent: Agent, engine: Engine) -> Any:
    """An agent for its own game, or for a rulebook that is derived from it; otherwise None."""
    if agent._engine is engine:
        return agent
    known = agent.name == BEST or agent.name in engine.agents
    if known and issubclass(engine.rules, agent._engine.rules):
        return Agent(engine, agent.name, agent._parameters)
    return None


def warn_if_mistuned(agent: Agent, caveat: str | None) -> None:
    """Say that an agent was tuned for other rules."""
    if caveat:
        warnings.warn(f"{agent} {caveat}", TuningWarning, stacklevel=4)


def listing(specs: Mapping[str, AgentSpec]) -> dict[str, str]:
    """A game's `AGENTS`: each built-in's name, and how it plays."""
    listed = {name: spec.summary for name, spec in specs.items() if spec.listed}
    return listed | {BEST: BEST_SUMMARY}


def built_in(engine: Engine, name: object, parameters: Mapping[str, Any]) -> Agent:
    """A built-in agent of a game, with its parameters checked."""
    if not (isinstance(name, str) and name in engine.agents):
        name = checks.choice("agent", name, listing(engine.agents))
    known = {} if name == BEST else engine.agents[name].parameters
    if parameters and not known:
        raise ValueError(f"{name} takes no parameters, but got {', '.join(parameters)}")
    for parameter in parameters:
        checks.choice(f"a parameter of {name}", parameter, known)
    checked = [(key, known[key].check(key, parameters[key])) for key in known if key in parameters]
    return Agent(engine, name, tuple(checked))


def agent_function(engine: Engine, module: str) -> Callable[..., Agent]:
    """A game's `agent`, to stand in the `module` of that name."""

    def agent(name: str, **parameters: Any) -> Agent:
        """One of the game's `AGENTS` as a function, with any of its parameters set."""
        return built_in(engine, name, parameters)

    agent.__module__ = module
    agent.__qualname__ = agent.__name__
    return agent


def resolve(engine: Engine, agent: object) -> Callable[..., Move]:
    """Anything that may stand for an agent, as something to call."""
    if isinstance(agent, str):
        return built_in(engine, agent, {})
    if isinstance(agent, Agent):
        if (own := _for_engine(agent, engine)) is None:
            plays = f"{agent._engine.title}, not {engine.title}"
            if agent._engine.rules is engine.rulebook:
                plays = f"{engine.name}.Rulebook(), not {engine.name}.Rules()"
            raise ValueError(f"agent {agent} plays {plays}")
        return own
    if not callable(agent) or isinstance(agent, type):
        raise TypeError(
            "an agent must be a built-in's name or a function (view, moves, rng), "
            f"not {checks.brief(agent)}"
        )
    return agent


def checked_adviser(engine: Engine, agent: object) -> Agent:
    """A user's `agent` argument where values are needed, which only a built-in agent has."""
    return checks.instance("agent", resolve(engine, agent), Agent, "a built-in agent")


def label_of(agent: Callable[..., Move]) -> str:
    """What tables and figures call an agent."""
    if isinstance(agent, Agent):
        return repr(agent)
    if isinstance(agent, functools.partial):
        settings = ", ".join(f"{key}={checks.brief(v)}" for key, v in agent.keywords.items())
        return f"{label_of(agent.func)}({settings})"
    name = getattr(agent, "name", None) or getattr(agent, "__name__", None)
    return name if isinstance(name, str) else type(agent).__name__


def checked_agent(engine: Engine, name: str, agent: Any) -> Callable[..., Move]:
    """An agent, or an error that names the argument which it was given as."""
    try:
        return resolve(engine, agent)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{name}: {error}") from None
