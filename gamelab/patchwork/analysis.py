"""Advice in a game; and the paper's packing problem, its experiment and its constraint model."""

from __future__ import annotations

import collections
import concurrent.futures
import dataclasses
import functools
import inspect
import itertools
import math
import string
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from gamelab.core import checks
from gamelab.core.errors import require
from gamelab.core.files.shipped import shipped_table
from gamelab.core.model import game as base
from gamelab.core.model.agents import BEST, AgentLike
from gamelab.core.model.notation import read_numbers
from gamelab.core.model.rules import checked_rules, packed
from gamelab.core.native.chance import DICE, game_key, permute, stream
from gamelab.core.native.kernels import Array, Record
from gamelab.core.progress import progress
from gamelab.core.runs.intervals import bounded, mean_interval
from gamelab.core.runs.parallel import checked_jobs, in_chunks

from .agents.placing import (
    EVALUATIONS,
    MAX_ORDER,
    PAPER_EVALUATIONS,
    POLICIES,
    begin,
    bring_forward,
    evaluate,
    new_packer,
    pack_order,
    propose,
)
from .compiled import NOWHERE, free_words, squares_of
from .game import Game
from .notation import checked_quilt
from .rules import (
    EMPTY,
    LEATHER,
    SIDE,
    SQUARES,
    UNKNOWN,
    Buy,
    Cells,
    Rules,
    extent,
    orientations,
    pieces_of,
    spots,
)

LISTS = ("buttons", "income", "positions")


def advise(
    position: base.Game | str | Sequence[int],
    agent: AgentLike = BEST,
    *,
    rules: Rules | None = None,
    **details: Any,
) -> pd.DataFrame:
    """Every legal move, the best first, with its `value`, its `cost` and the `patch` that it buys.

    `position` is a game. Or it is the circle from the marker on, and `details` holds the other
    arguments of `Game.from_position`. Lists of numbers may be typed as text.

    >>> advice = advise("21 9 24", buttons="2 0", positions="50 52", agent="greedy")
    >>> int(advice["patch"][0]), float(advice["cost"][0])
    (24, 0.0)
    """
    game = _game_at(position, details if rules is None else details | {"rules": rules})
    advice = base.advise(game, agent)
    bought = [move.patch if isinstance(move, Buy) else None for move in advice["move"]]
    advice["patch"] = pd.array(bought, dtype="Int64")
    advice.attrs["quilt"] = tuple(game.state.seats[game.to_move].covered())
    advice.attrs["rules"] = repr(game.rules)
    return advice


def _game_at(position: object, details: dict[str, Any]) -> base.Game:
    if isinstance(position, base.Game):
        checks.instance("the rules of position", position.rules, Rules, "those of Patchwork")
        if position.players != 2:
            raise ValueError(f"position must have 2 players, not {position.players}")
        if details:
            raise ValueError(f"{min(details)} cannot be given with a game, which has its own")
        return position
    for name in details:
        checks.choice("each keyword", name, inspect.signature(Game.from_position).parameters)
    typed = {
        name: read_numbers(name, details[name], whole=True) for name in LISTS if name in details
    }
    return Game.from_position(read_numbers("circle", position, spans=True), **details | typed)


def best_of_each(advice: pd.DataFrame) -> pd.DataFrame:
    """Of some ranked moves, advancing and each patch's best place; or every place for leather."""
    choices = advice["move"].map(lambda move: move.patch if isinstance(move, Buy) else str(move))
    return advice[~choices.duplicated()].reset_index(drop=True)


Evaluation: TypeAlias = str | Callable[[Array, Array, tuple[int, ...]], float]
"""A name, or `cost(covered, placement, remaining)`: two 9×9 boolean arrays and sorted numbers."""

MAX_PROBLEMS = 100_000


class Placement(NamedTuple):
    """A piece, by its number, on some squares."""

    piece: int
    squares: tuple[int, ...]


@dataclasses.dataclass(frozen=True, repr=False)
class Packing:
    """Pieces on a quilt. `quilt` holds the squares that were covered before any was placed."""

    order: tuple[int, ...]
    placements: tuple[Placement, ...]
    quilt: tuple[int, ...] = ()
    strategy: str | None = dataclasses.field(default=None, compare=False)
    """The policy and the evaluation that made it."""

    @property
    def board(self) -> Array:
        """[row, column]: −1 if empty, the number of the piece there, or 65 for `quilt`."""
        board = np.full(SQUARES, EMPTY)
        for piece, squares in (Placement(UNKNOWN, self.quilt), *self.placements):
            board[list(squares)] = piece
        return board.reshape(SIDE, SIDE)

    @property
    def area(self) -> int:
        """The number of squares that the pieces cover."""
        return sum(len(placement.squares) for placement in self.placements)

    @property
    def placed(self) -> int:
        """The number of pieces placed."""
        return len(self.placements)

    @property
    def streak(self) -> int:
        """The number of pieces placed before the first that was not."""
        return (*self._fates(), None).index(None)

    def covered(self, offered: int | None = None) -> tuple[int, ...]:
        """The covered squares after the first `offered` pieces of the order; by default all."""
        if offered is not None:
            offered = checks.whole("offered", offered, 0, len(self.order))
        sewn = [square for squares in self._fates()[:offered] for square in squares or ()]
        return tuple(sorted([*self.quilt, *sewn]))

    def _fates(self) -> list[tuple[int, ...] | None]:
        """The squares of each piece of the order; None for one that was left out."""
        waiting = list(reversed(self.placements))
        return [
            waiting.pop().squares if waiting and waiting[-1].piece == piece else None
            for piece in self.order
        ]

    def __str__(self) -> str:
        marks = dict.fromkeys(self.quilt, "#")
        for i, placement in enumerate(self.placements):
            marks |= dict.fromkeys(placement.squares, string.ascii_letters[i % 52])
        rows = (range(SIDE * row, SIDE * row + SIDE) for row in reversed(range(SIDE)))
        return "\n".join("".join(marks.get(square, ".") for square in row) for row in rows)

    def __repr__(self) -> str:
        return f"<Packing: {self.placed} of {len(self.order)} pieces cover {self.area} squares>"


def checked_pieces(name: str, pieces: object, rules: Rules, fewest: int = 1) -> tuple[int, ...]:
    """The numbers of some pieces: 0 for leather, and from 1 for the patches."""
    return checks.wholes(name, pieces, LEATHER, len(rules.patches), fewest=fewest, most=MAX_ORDER)


def every_piece(rules: Rules) -> Array:
    """The pieces of the paper's experiment: the track's leather, and all the patches."""
    leather = sum(step <= rules.track for step in rules.leather_steps)
    return np.array([LEATHER] * leather + list(range(1, len(rules.patches) + 1)))


def shuffled(pieces: Array, seed: int, problem: int) -> Array:
    """The pieces in the order that a seed gives to a problem."""
    places = np.empty(len(pieces), np.int64)
    permute(np.uint64(game_key(seed, problem, DICE)), 0, places)
    return pieces[places]


def random_order(
    seed: int | None = None, problem: int = 0, rules: Rules | None = None
) -> tuple[int, ...]:
    """All the pieces, in the order that `experiment` offers them for this seed and problem.

    >>> sorted(random_order(seed=1))[:7]
    [0, 0, 0, 0, 0, 1, 2]
    """
    problem = checks.whole("problem", problem, 0, MAX_PROBLEMS - 1)
    return tuple(
        shuffled(every_piece(checked_rules(rules, Rules)), checks.seed(seed), problem).tolist()
    )


def _grid(squares: Sequence[int]) -> Array:
    grid = np.zeros(SQUARES, bool)
    grid[list(squares)] = True
    grid.flags.writeable = False
    return grid.reshape(SIDE, SIDE)


class Strategy:
    """A policy and an evaluation, ready to pack. It belongs to one thread."""

    def __init__(self, rules: Rules, policy: str, evaluation: Evaluation) -> None:
        self._own: Any = evaluation if is_function(evaluation) else None
        self._rules = packed(rules)
        self._packer = new_packer(policy, evaluation if self._own is None else "first")

    def pack(self, order: Array, rng: Record, quilt: Sequence[int] = ()) -> tuple[Array, int]:
        """The code of each piece's placement, or NOWHERE; and the number of candidates in all."""
        codes = np.full(len(order), NOWHERE)
        if self._own is None:
            self._packer.free = free_words(quilt)
            return codes, pack_order(self._rules, self._packer, order, codes, rng)
        count = 0
        for i, (_, ranked) in enumerate(self.steps(order, rng, quilt)):
            count += len(ranked)
            codes[i] = ranked[0][0] if ranked else NOWHERE
        return codes, count

    def steps(
        self, order: Array, rng: Record, quilt: Sequence[int], exact: int | None = None
    ) -> Iterator[tuple[tuple[int, ...], list[tuple[int, float]]]]:
        """Pack piece by piece. Gives the quilt and the candidates (code, cost), the chosen first.

        A built-in evaluation costs every candidate in full only at step `exact`. At the others it
        does just what the compiled loop does, so that it draws the same random numbers.
        """
        begin(self._packer, order)
        covered = tuple(quilt)
        for step, piece in enumerate(order.tolist()):
            self._packer.free = free_words(covered)
            self._packer.thorough = step == exact
            ranked = self._rank(piece, covered, rng)
            yield covered, ranked
            if ranked:
                covered += squares_of(self._rules, ranked[0][0])

    def _rank(self, piece: int, quilt: Sequence[int], rng: Record) -> list[tuple[int, float]]:
        rules, packer = self._rules, self._packer
        packer.left[piece] -= 1
        propose(rules, packer, piece)
        count = int(packer.count)
        if self._own is None:
            if count > 1 or packer.thorough:
                evaluate(rules, packer, rng)
        else:
            covered = _grid(quilt)
            remaining = tuple(np.repeat(np.arange(len(packer.left)), packer.left).tolist())
            packer.costs[:count] = [
                _checked_cost(self._own(covered, _grid(squares_of(rules, code)), remaining))
                for code in packer.codes[:count]
            ]
        bring_forward(rules, packer, count, count)
        return list(zip(packer.codes[:count].tolist(), packer.costs[:count].tolist(), strict=True))


def _checked_cost(cost: object) -> float:
    """A user's cost. An infinite one, or True for "avoid this", makes sense too."""
    if isinstance(cost, bool | np.bool_) or (isinstance(cost, float) and math.isinf(cost)):
        return float(cost)
    return checks.number("what an evaluation returns", cost, -1e300, 1e300)


def pack(
    order: Sequence[int],
    policy: str = "all",
    evaluation: Evaluation = "regret",
    *,
    quilt: object = (),
    rules: Rules | None = None,
    seed: int = 0,
) -> Packing:
    """Offer each piece of `order` in turn to a quilt, and skip those that do not fit.

    The strategy knows which pieces remain, not their order. `seed` is for the evaluation "random".

    >>> packing = pack([10, 18, 0], "bottom-left", "first")
    >>> packing.area, str(packing).splitlines()[-2:]
    (10, ['aa.......', 'aabbbbbc.'])
    """
    rules = checked_rules(rules, Rules)
    quilt = checked_quilt("quilt", quilt)
    order = checked_pieces("order", order, rules)
    rng = stream(checks.seed(seed))
    codes, _ = Strategy(rules, policy, evaluation).pack(np.array(order), rng, quilt)
    placed = [(piece, code) for piece, code in zip(order, codes, strict=True) if code != NOWHERE]
    placements = (Placement(piece, squares_of(packed(rules), code)) for piece, code in placed)
    return Packing(order, tuple(placements), quilt, f"{policy} + {label(evaluation)}")


def candidates(
    order: Sequence[int],
    policy: str = "all",
    evaluation: Evaluation = "regret",
    *,
    offered: int = 0,
    quilt: object = (),
    rules: Rules | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """What a policy proposes for a piece of `order`: `squares` and `cost`, the best first.

    The first `offered` pieces are packed beforehand, and those after it are still to come. The best
    candidate is the one that `pack` places, given the same arguments. `attrs["quilt"]` holds the
    squares that are covered by then.

    >>> table = candidates([1, 10, 18], "bottom-left-every", "left", quilt="a1")
    >>> table["squares"].tolist(), table["cost"].tolist()
    ([(1, 10), (1, 2)], [1.0, 2.0])
    """
    rules = checked_rules(rules, Rules)
    quilt = checked_quilt("quilt", quilt)
    order = checked_pieces("order", order, rules)
    seed = checks.seed(seed)
    offered = checks.whole("offered", offered, 0, len(order) - 1)
    steps = Strategy(rules, policy, evaluation).steps(np.array(order), stream(seed), quilt, offered)
    covered, ranked = next(itertools.islice(steps, offered, None))
    rows = [(squares_of(packed(rules), code), cost) for code, cost in ranked]
    table = pd.DataFrame(rows, columns=["squares", "cost"])
    table.attrs = {"order": order, "policy": policy, "evaluation": label(evaluation), "seed": seed}
    table.attrs |= {"offered": offered, "quilt": tuple(sorted(covered)), "rules": repr(rules)}
    return table


def is_function(evaluation: object) -> bool:
    """Whether an evaluation is a user's own."""
    return callable(evaluation) and not isinstance(evaluation, type)


def label(evaluation: Evaluation) -> str:
    """What tables call an evaluation."""
    if isinstance(evaluation, str):
        return evaluation
    return str(getattr(evaluation, "__name__", type(evaluation).__name__))


MAX_ROWS = 5_000_000
MAX_EVALUATIONS = 30
KEYS = ["policy", "evaluation"]
MEASURES = ["area", "placed", "streak", "candidates", "seconds"]
WITH_INTERVALS = ["area", "streak"]
SHIPPED_PROBLEMS, SHIPPED_SEED = 1000, 2019


def experiment(
    samples: int = 1000,
    seed: int | None = None,
    policies: Sequence[str] | None = None,
    evaluations: Sequence[Evaluation] | Mapping[str, Evaluation] | None = None,
    *,
    rules: Rules | None = None,
    jobs: int = -1,
) -> pd.DataFrame:
    """Pack the same random orders with each policy and evaluation; by default the paper's 23 × 7.

    The table has a row for each combination and each of the `samples` orders: `policy, evaluation,
    problem, area, placed, streak, candidates, seconds`. `problem` is the order's number.

    >>> table = experiment(20, seed=1, policies=["all"], evaluations=["regret", "first"])
    >>> table.groupby("evaluation")["area"].mean().idxmax()
    'regret'
    """
    rules = checked_rules(rules, Rules)
    seed = checks.seed(seed)
    jobs = checked_jobs(jobs)
    samples = checks.whole("samples", samples, 1, MAX_PROBLEMS)
    named = _checked_evaluations(evaluations)
    names = _checked_policies(policies)
    pairs = [(policy, name) for policy in names for name in named]
    rows = len(pairs) * samples
    if rows > MAX_ROWS:
        raise ValueError(f"{samples:,} samples make {rows:,} rows; the limit is {MAX_ROWS:,}")
    strategies = [(policy, named[name]) for policy, name in pairs]
    work = functools.partial(_pack_rows, rules, strategies, seed)
    compiled = all(isinstance(evaluation, str) for evaluation in named.values())
    chunks = []
    with progress(rows, "packings") as advance:
        for chunk in in_chunks(work, 0, rows, jobs, threads=compiled):
            chunks.append(chunk)
            advance(len(chunk))
    results = np.concatenate(chunks).reshape(samples, len(pairs), -1).swapaxes(0, 1)
    index = pd.MultiIndex.from_product([names, named, range(samples)], names=[*KEYS, "problem"])
    table = pd.DataFrame(results.reshape(rows, -1), index, MEASURES).reset_index()
    table = table.astype(dict.fromkeys(MEASURES[:-1], int))
    table.attrs = {"samples": samples, "seed": seed, "rules": repr(rules)}
    return table


def _checked_policies(policies: object) -> list[str]:
    given = POLICIES if policies is None else [policies] if isinstance(policies, str) else policies
    entries = checks.items("policies", given, 1, len(POLICIES))
    return list(dict.fromkeys(checks.choice("each of policies", p, POLICIES) for p in entries))


def _checked_evaluations(given: Any) -> dict[str, Evaluation]:
    """Evaluations by their labels."""
    if given is None:
        given = PAPER_EVALUATIONS
    elif isinstance(given, str) or callable(given):
        given = [given]
    named = isinstance(given, Mapping)
    entries = checks.items("evaluations", given.values() if named else given, 1, MAX_EVALUATIONS)
    for entry in entries:
        if not is_function(entry):
            checks.choice("each of evaluations", entry, EVALUATIONS)
    labels = [str(name) for name in given] if named else [label(entry) for entry in entries]
    if len(set(labels)) < len(labels):
        raise ValueError(f"evaluations must differ in name, or come in a dict, not {labels}")
    return dict(zip(labels, entries, strict=True))


def _pack_rows(
    rules: Rules, pairs: list[tuple[str, Evaluation]], seed: int, first: int, count: int
) -> Array:
    """The MEASURES of some rows, problem by problem, so that all chunks take about as long."""
    strategy = functools.cache(lambda pair: Strategy(rules, *pairs[pair]))
    pieces = every_piece(rules)
    areas = packed(rules).area
    order_of = functools.lru_cache(1)(functools.partial(shuffled, pieces, seed))
    rows = np.empty((count, len(MEASURES)))
    for i in range(count):
        problem, pair = divmod(first + i, len(pairs))
        pack = strategy(pair).pack
        order = order_of(problem)
        rng = stream(seed, problem)
        if first + i == 0:
            pack(order[:1], stream(seed))  # so that loading the machine code is not timed
        (codes, candidates), seconds = _timed(pack, order, rng)
        placed = codes != NOWHERE
        streak = len(order) if placed.all() else placed.argmin()
        rows[i] = areas[order[placed]].sum(), placed.sum(), streak, candidates, seconds
    return rows


def _timed(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """A result and its processor time; or the time that passed, where that clock is too coarse."""
    clock_before = time.perf_counter()
    before = time.thread_time()
    result = work(*arguments)
    spent = time.thread_time() - before
    passed = time.perf_counter() - clock_before
    # On Windows it ticks every 15.6 ms, so a short packing seems to take nothing, or a whole tick.
    return result, spent if 0 < spent <= passed else passed


def summarise(table: pd.DataFrame) -> pd.DataFrame:
    """A row per combination of an experiment: its means, with 95% intervals for area and streak.

    >>> summarise(experiment(5, 1, ["all"], ["first"])).columns.tolist()[:6]
    ['policy', 'evaluation', 'samples', 'area', 'area_low', 'area_high']
    """
    checks.table("table", table, [*KEYS, "problem", *MEASURES], "experiment()")
    if table.duplicated([*KEYS, "problem"]).any():
        raise ValueError(
            "table holds several experiments, whose rules may differ: summarise each on its own"
        )
    figures = table[MEASURES].to_numpy(float)
    groups = table.groupby(KEYS, observed=True).indices
    rows = []
    for keys in table[KEYS].drop_duplicates().itertuples(index=False, name=None):
        row = dict(zip(KEYS, keys, strict=True), samples=len(groups[keys]))
        for measure, values in zip(MEASURES, figures[groups[keys]].T, strict=True):
            row[measure] = values.mean()
            if measure in WITH_INTERVALS:
                row |= bounded(measure, mean_interval(values))
        rows.append(row)
    summary = pd.DataFrame(rows)
    summary.attrs = dict(table.attrs)
    return summary


def shipped(name: str = "experiment") -> pd.DataFrame:
    """The stored "experiment": 1,000 orders, by the paper's 161 combinations and by `expert`.

    >>> len(shipped("experiment"))
    162000
    """
    table = shipped_table("patchwork", name, {"experiment": "experiment.parquet"})
    table["seconds"] = table.pop("microseconds") / 1e6
    table.attrs = {"samples": SHIPPED_PROBLEMS, "seed": SHIPPED_SEED, "rules": repr(Rules())}
    return table


ENCODINGS = ("automata", "placements")
MAX_PIECES = 100
MAX_SECONDS = 86_400
NOT_PLACED = 0
"""The orientation of a piece that is left out. The others count from 1."""
LINE = SIDE + 1
"""Each row ends in a square that stays empty, so that no shape wraps round."""


class Answer(NamedTuple):
    """What the solver found. Without `proven`, it ran out of time before it could be sure."""

    fits: bool | None
    """Whether all the pieces fit together; None if that is not known."""
    proven: bool
    packing: Packing | None
    """How they fit, or the best cover found."""
    bound: int
    """An area that no packing of these pieces exceeds."""
    seconds: float


def _cp_model() -> Any:
    return require("ortools.sat.python.cp_model", "cp", "Patchwork's constraint model")


def automaton(words: Sequence[Sequence[int]]) -> tuple[int, list[int], list[tuple[int, int, int]]]:
    """The start, ends and transitions for `0 0 0*`, or `1 k 0* word 0*` for the k-th word.

    A state is named after what is still to be read, so that words with the same ending share it.
    """
    moves: dict[tuple[Any, int], Any] = {
        ("start", 0): "left out",
        ("left out", NOT_PLACED): (),
        ("start", 1): "placed",
        ((), 0): (),
    }
    for orientation, letters in enumerate(words, start=1):
        word = tuple(letters)
        moves["placed", orientation] = moves[("before", word), 0] = ("before", word)
        moves[("before", word), word[0]] = word[1:]
        for i in range(1, len(word)):
            moves[word[i:], word[i]] = word[i + 1 :]
    number = {state: i for i, state in enumerate(dict.fromkeys(state for state, _ in moves))}
    arcs = [(number[state], letter, number[after]) for (state, letter), after in moves.items()]
    return number["start"], [number[()]], arcs


def _board_word(cells: Cells) -> list[int]:
    offsets = [LINE * row + column for row, column in cells]
    return [int(offset in offsets) for offset in range(offsets[0], offsets[-1] + 1)]


def _usage_word(cells: Cells, axis: int) -> list[int]:
    return [sum(cell[axis] == line for cell in cells) for line in range(extent(cells)[axis])]


class Model:
    """The paper's constraint model, on CP-SAT: some pieces on a quilt, each placed or not.

    Each piece has a Boolean for every square, one for "placed at all", and an orientation. An
    automaton reads those two control variables and then the squares, row by row, and accepts just
    the piece's placements. Two more automata read how many squares it uses in each row and column.
    """

    def __init__(
        self, pieces: Sequence[int], quilt: Sequence[int], rules: Rules, encoding: str
    ) -> None:
        cp_model = _cp_model()
        self.model = cp_model.CpModel()
        self.pieces, self.quilt = tuple(pieces), tuple(quilt)
        self.free = [square for square in range(SQUARES) if square not in quilt]
        self.placed = [self.model.new_bool_var("") for _ in pieces]
        self.covers = [
            {square: self.model.new_bool_var("") for square in self.free} for _ in pieces
        ]
        kinds = [pieces_of(rules)[piece] for piece in pieces]
        constrain = self._by_automata if encoding == "automata" else self._by_placements
        for kind, placed, covers in zip(kinds, self.placed, self.covers, strict=True):
            constrain(orientations(kind.shape), placed, covers)
            self.model.add(sum(covers.values()) == kind.area * placed)
        for square in self.free:
            self.model.add_at_most_one(covers[square] for covers in self.covers)
        self.areas = [kind.area for kind in kinds]
        self.area = sum(a * placed for a, placed in zip(self.areas, self.placed, strict=True))
        self.model.add(self.area <= len(self.free))
        self.largest_first = sorted(range(len(pieces)), key=lambda i: -self.areas[i])
        self.model.add_decision_strategy(
            [self.covers[i][square] for square in self.free for i in self.largest_first],
            cp_model.CHOOSE_FIRST,
            cp_model.SELECT_MAX_VALUE,
        )

    def _by_automata(self, shapes: Sequence[Cells], placed: Any, covers: dict[int, Any]) -> None:
        model, never = self.model, self.model.new_constant(0)
        controls = [placed, model.new_int_var(NOT_PLACED, len(shapes), "")]
        rows = [[covers.get(SIDE * r + c, never) for c in range(SIDE)] for r in range(SIDE)]
        squares = [square for row in rows for square in (*row, never)]
        model.add_automaton(controls + squares, *automaton([_board_word(s) for s in shapes]))
        for axis, lines in enumerate([rows, [[row[c] for row in rows] for c in range(SIDE)]]):
            words = [_usage_word(shape, axis) for shape in shapes]
            usage = [model.new_int_var(0, max(map(max, words)), "") for _ in lines]
            for used, line in zip(usage, lines, strict=True):
                model.add(used == sum(line))
            model.add_automaton(controls + usage, *automaton(words))

    def _by_placements(self, shapes: Sequence[Cells], placed: Any, covers: dict[int, Any]) -> None:
        """The usual alternative: a Boolean for each placement."""
        options, through = [], collections.defaultdict(list)
        for shape in shapes:
            for squares in spots(shape):
                if covers.keys() >= set(squares):
                    options.append(self.model.new_bool_var(""))
                    for square in squares:
                        through[square].append(options[-1])
        self.model.add_exactly_one([*options, ~placed])
        for square, covered in covers.items():
            self.model.add_exactly_one([*through[square], ~covered])

    def packing(self, solution: Any) -> Packing:
        """The placements in a solver's solution."""
        squares = [tuple(s for s in self.free if solution.value(c[s])) for c in self.covers]
        placements = [Placement(*pair) for pair in zip(self.pieces, squares, strict=True)]
        return Packing(self.pieces, tuple(p for p in placements if p.squares), self.quilt)

    def solve(self, seconds: float) -> tuple[str, Any]:
        """The status by name, and the solver. It runs on a thread, so that an interrupt works."""
        solver = _cp_model().CpSolver()
        settings = solver.parameters
        settings.num_workers, settings.max_time_in_seconds = 1, seconds
        settings.catch_sigint_signal = False
        # Presolving and linear relaxations cost these models more time than they save.
        settings.cp_model_presolve = False
        settings.cp_model_probing_level = settings.linearization_level = settings.symmetry_level = 0
        with concurrent.futures.ThreadPoolExecutor(1) as pool:
            solving = pool.submit(solver.solve, self.model)
            try:
                return solver.status_name(solving.result()), solver
            finally:
                while not solving.done():
                    solver.stop_search()
                    time.sleep(0.01)


def _question(
    pieces: object, quilt: object, seconds: float, encoding: str, rules: Rules | None
) -> Model:
    rules = checked_rules(rules, Rules)
    checks.number("seconds", seconds, 0.001, MAX_SECONDS)
    pieces = checked_pieces("pieces", checks.items("pieces", pieces, 1, MAX_PIECES), rules)
    quilt = checked_quilt("quilt", quilt)
    return Model(pieces, quilt, rules, checks.choice("encoding", encoding, ENCODINGS))


def fit(
    pieces: Sequence[int],
    quilt: object = (),
    seconds: float = 10,
    *,
    encoding: str = "automata",
    rules: Rules | None = None,
) -> Answer:
    """Do these pieces fit together on the free squares of `quilt`, and how?

    The solver gets `seconds`. `encoding="placements"` swaps the paper's automata for a Boolean per
    placement, which CP-SAT solves faster.
    """
    began = time.perf_counter()
    model = _question(pieces, quilt, seconds, encoding, rules)
    model.model.add_bool_and(model.placed)
    status, solver = model.solve(float(seconds))
    fits = {"OPTIMAL": True, "FEASIBLE": True, "INFEASIBLE": False}.get(status)
    bound = min(sum(model.areas) - (fits is False), len(model.free))
    packing = model.packing(solver) if fits else None
    return Answer(fits, fits is not None, packing, bound, time.perf_counter() - began)


def best_cover(
    pieces: Sequence[int],
    quilt: object = (),
    seconds: float = 10,
    *,
    encoding: str = "automata",
    rules: Rules | None = None,
) -> Answer:
    """What is the most that these pieces can cover? The arguments are those of `fit`.

    The solver has to beat the `expert` evaluation's packing, so there is always an answer.
    """
    began = time.perf_counter()
    model = _question(pieces, quilt, seconds, encoding, rules)
    order = [model.pieces[i] for i in model.largest_first]
    best = pack(order, "all", "expert", quilt=model.quilt, rules=rules)
    total = sum(model.areas)
    bound = min(total, len(model.free))
    if best.area < bound:
        model.model.add(model.area > best.area)
        model.model.maximize(model.area)
        status, solver = model.solve(float(seconds))
        if status in ("OPTIMAL", "FEASIBLE"):
            best, bound = model.packing(solver), min(bound, round(solver.best_objective_bound))
        elif status == "INFEASIBLE":
            bound = best.area
    fits = True if best.area == total else False if bound < total else None
    return Answer(fits, best.area == bound, best, bound, time.perf_counter() - began)
