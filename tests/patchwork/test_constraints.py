"""The constraint model against the bitboards."""

import sys

import pytest

from gamelab import patchwork
from gamelab.core.errors import MissingExtraError
from gamelab.patchwork.analysis import ENCODINGS, Model

cp_model = pytest.importorskip("ortools.sat.python.cp_model")
either_encoding = pytest.mark.parametrize("encoding", ENCODINGS)


def all_but_a_corner(height, width):
    return [square for square in range(81) if square // 9 >= height or square % 9 >= width]


def allowed(piece, quilt, encoding):
    model, found = Model([piece], quilt, patchwork.Rules(), encoding), []

    class Collector(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self):
            found.append(model.packing(self).covered())

    solver = cp_model.CpSolver()
    solver.parameters.enumerate_all_solutions, solver.parameters.num_workers = True, 1
    solver.parameters.cp_model_presolve, solver.parameters.linearization_level = False, 0
    assert solver.solve(model.model, Collector()) == cp_model.OPTIMAL
    return {tuple(s for s in squares if s not in quilt) for squares in found}


def by_bitboards(piece, quilt):
    return set(patchwork.candidates([piece], "all", "first", quilt=quilt)["squares"])


@pytest.mark.slow
@either_encoding
def test_the_model_and_the_bitboards_allow_the_same_placements(encoding):
    quilt = patchwork.pack(patchwork.random_order(2), "all", "random").covered(6)
    for piece, covered in [*((piece, quilt) for piece in range(34)), (14, ()), (18, ())]:
        left_out = ()
        assert allowed(piece, covered, encoding) == by_bitboards(piece, covered) | {left_out}


@either_encoding
def test_pieces_that_fit_together_come_with_a_way(encoding):
    pieces, quilt = [12, 12, 16, 0, 0, 0], all_but_a_corner(3, 6)
    answer = patchwork.fit(pieces, quilt, 600, encoding=encoding)
    assert (answer.fits, answer.proven, answer.bound) == (True, True, 18)
    assert answer.packing.covered() == tuple(range(81))
    assert all(
        squares in by_bitboards(piece, quilt) for piece, squares in answer.packing.placements
    )


@either_encoding
def test_pieces_that_fit_only_alone_are_proven_not_to_fit_together(encoding):
    answer = patchwork.fit([10, 10], all_but_a_corner(3, 3), 600, encoding=encoding)
    assert answer[:3] == (False, True, None)


def most_by_trying(pieces, free):
    if not pieces:
        return 0
    options = [spot for spot in pieces[0] if free.issuperset(spot)]
    return max(len(spot) + most_by_trying(pieces[1:], free - set(spot)) for spot in [(), *options])


@either_encoding
@pytest.mark.parametrize("pieces", [[16, 17, 20, 25, 32], [5, 6, 8, 10, 12], [1, 3]])
def test_the_best_cover_is_what_trying_everything_finds(pieces, encoding):
    quilt = all_but_a_corner(4, 4)
    most = most_by_trying([by_bitboards(p, quilt) for p in pieces], set(range(81)) - set(quilt))
    answer = patchwork.best_cover(pieces, quilt, 600, encoding=encoding)
    assert (answer.packing.area, answer.bound, answer.proven) == (most, most, True)
    assert answer.fits == (answer.packing.placed == len(pieces))


def test_an_answer_out_of_time_says_that_it_is_not_proven():
    hard = range(21, 34)
    assert patchwork.fit(hard[1:], seconds=0.001, encoding="placements")[:3] == (None, False, None)
    answer = patchwork.best_cover(hard, seconds=0.001, encoding="placements")
    assert not answer.proven
    assert 60 < answer.packing.area < answer.bound == 81


def test_without_or_tools_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "ortools.sat.python.cp_model", None)
    with pytest.raises(MissingExtraError, match=r"pip install .*\[cp\]"):
        patchwork.fit([1])


@pytest.mark.parametrize("bad", [{"seconds": 0}, {"encoding": "dfa"}, {"pieces": []}], ids=str)
def test_bad_arguments_are_refused_by_name(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        patchwork.best_cover(**{"pieces": [1]} | bad)
