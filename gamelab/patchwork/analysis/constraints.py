"""The paper's constraint model, on OR-Tools CP-SAT.

Each piece has a Boolean for every square, one for "placed at all", and an orientation. An
automaton reads those two control variables and then the squares, row by row, and accepts exactly
the piece's placements. Two more automata read how many squares it uses in each row and column.
"""

from __future__ import annotations

import collections
import concurrent.futures
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from gamelab.core import checks
from gamelab.core.errors import require
from gamelab.core.model.rules import checked_rules

from ..rules.options import Rules, pieces_of
from ..rules.patches import Cells, extent, orientations, spots
from ..rules.squares import SIDE, SQUARES, checked_quilt
from .packing import Packing, Placement, checked_pieces, pack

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
    """Some pieces on the free squares of a quilt, each of them placed or not."""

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


def _question(pieces: Any, quilt: Any, seconds: Any, encoding: Any, rules: Any) -> Model:
    rules = checked_rules(rules, Rules)
    checks.number("seconds", seconds, 0.001, MAX_SECONDS)
    pieces = checked_pieces("pieces", checks.items("pieces", pieces, 1, MAX_PIECES), rules)
    quilt = checked_quilt("quilt", quilt)
    return Model(pieces, quilt, rules, checks.choice("encoding", encoding, ENCODINGS))


def fit(
    pieces: Sequence[int],
    quilt: Any = (),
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
    quilt: Any = (),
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
