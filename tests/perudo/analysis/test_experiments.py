import pytest

import gamelab
from gamelab import perudo
from gamelab.perudo import Game, Rules


def test_fitted_chips_predict_a_table_that_is_played_out():
    chips = perudo.fit_chips(2, "naive", 20_000, seed=1, jobs=1)["chips"]
    wins = []
    for opener in (0, 1):
        start = Game.from_position([4, 2], opener=opener, dice="manual")
        run = gamelab.simulate(Rules(), ["naive"] * 2, 2500, seed=opener, jobs=1, start=start)
        wins.append(run.games.query("seat == 0")["win"].mean())
    assert chips[3] / (chips[3] + chips[1]) == pytest.approx(sum(wins) / 2, abs=0.03)


@pytest.mark.slow
def test_the_shipped_chips_agree_with_a_live_fit():
    live = perudo.fit_chips(2, perudo.agent("expert", tables="icm"), 1000, seed=99, jobs=1)
    shipped = perudo.shipped("chips").query("players == 2")
    assert (live["chips_low"] <= shipped["chips_high"]).all()
    assert (shipped["chips_low"] <= live["chips_high"]).all()


def test_calls_are_counted_as_they_were_made():
    run = gamelab.simulate(Rules(), ["naive", "random", "idm", "expert"], 1, seed=1, jobs=1)
    history = run.replay(0).history
    assert run.games["dudos"].sum() == sum(str(step.move) == "dudo" for step in history)
    assert run.games["bids"].sum() == sum(isinstance(step.move, perudo.Bid) for step in history)
