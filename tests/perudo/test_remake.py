from pathlib import Path

import numpy as np
import pytest

from gamelab import perudo
from gamelab.perudo import Rules, remake
from gamelab.perudo.agents import book
from gamelab.perudo.agents.book import Effort, solve_round
from gamelab.perudo.remake import fit_hands


@pytest.mark.filterwarnings("ignore::gamelab.TuningWarning")
def test_the_remade_tables_have_the_shipped_rows_and_columns(monkeypatch):
    def briefly(agent, games=None, **options):
        return perudo.exploit(agent, Rules(dice=2), 2, fresh=2, **options)

    monkeypatch.setattr(remake, "GAMES", {2: 200})
    monkeypatch.setattr(remake, "fit_hands", lambda agent, games, seed: fit_hands(agent, {2: 9}, 1))
    monkeypatch.setattr(remake, "exploit", briefly)
    assert list(remake.chips()) == list(perudo.shipped("chips"))
    for name, keys in [("hands", ["dice"]), ("exploitability", ["against", "method"])]:
        made, shipped = remake.MAKERS[f"{name}.csv"](), perudo.shipped(name)
        assert list(made) == list(shipped)
        assert made[keys].to_numpy().tolist() == shipped[keys].to_numpy().tolist()


def test_a_book_that_was_interrupted_goes_on_where_it_stopped(monkeypatch):
    solved = []

    def solve(shape, stakes):
        solved.append(shape)
        if len(solved) == 3:
            raise KeyboardInterrupt
        return solve_round(shape, stakes, Effort(30, 1e-3, 1e-3, 5))

    monkeypatch.setattr(remake, "solve_round", solve)
    monkeypatch.setattr(remake, "UNFINISHED", Path("duels.unfinished"))
    monkeypatch.setattr(remake, "RULE_SETS", [Rules(dice=2, calza="off")])
    with pytest.raises(KeyboardInterrupt):
        remake.make_book()
    np.savez("book.npz", **remake.make_book())
    shapes = [each.shape for each in book.read_book("book.npz")]
    assert shapes == solved[:2] + solved[3:]
    assert len(set(shapes)) == len(shapes) == 6
    assert not remake.UNFINISHED.exists()
