"""Games and runs of a user's rulebook, whose code is in no file."""

import fractions
import inspect
import os
import subprocess
import sys

import joblib
import pytest
from pandas.testing import assert_frame_equal

import gamelab
from tests.support.browser import user_environment
from tests.support.games import any_move, play_randomly
from tests.support.rulebooks import Kuhn, Pig

CELL = "import gamelab\nBUST = 1\n" + inspect.getsource(Pig).replace("== 1:", "== BUST:")


def in_a_notebook(source=CELL):
    cell = {"__name__": "__main__"}
    exec(source, cell)
    return cell["Pig"]


def simulate(rules, games=12, jobs=1, **options):
    return gamelab.simulate(rules, ["random", any_move], games, 1, jobs, **options)


@pytest.mark.parametrize("rules", [Pig(goal=20), Kuhn()], ids=str)
def test_a_run_and_a_game_come_back_with_the_class_or_the_rules(rules):
    run = simulate(rules, record=3)
    run.save("run")
    run.replay(2).save("game")
    for given in (type(rules), rules):
        assert gamelab.load("run", rules=given).rules == rules
        assert gamelab.load("run", rules=given).replay(2).history == run.replay(2).history
        assert gamelab.load("game", rules=given).history == run.replay(2).history


def test_the_rows_open_without_the_class_and_nothing_is_lost_in_saving_them_again():
    start = play_randomly(gamelab.Game(Pig(goal=20), seed=1), 3)
    run = simulate(Pig(goal=20), record=3, start=start)
    bare = gamelab.load(run.save("run"))
    assert_frame_equal(bare.games, run.games)
    with pytest.raises(ValueError, match="rules=Pig"):
        bare.replay(1)
    assert gamelab.load(bare.save("again"), rules=Pig).replay(1).history == run.replay(1).history


def test_a_game_from_a_bare_state_is_saved_and_so_is_a_run_that_starts_there():
    rules = Pig(goal=20)
    state = play_randomly(gamelab.Game(rules, seed=1), 3).state
    game = play_randomly(gamelab.Game.from_position(state, rules=rules, seed=2), 2)
    loaded = gamelab.load(game.save("game"), rules=Pig)
    assert (loaded.history, loaded.state) == (game.history, game.state)
    for games in (5, 12):
        run = simulate(rules, games, record=3, start=game, checkpoint="run")
    assert gamelab.load("run", rules=Pig).replay(2).history == run.replay(2).history


@pytest.mark.parametrize(("given", "message"), [(Kuhn, "not of Kuhn"), (Pig(), "not under Pig")])
def test_other_rules_are_refused(given, message):
    with pytest.raises(ValueError, match=message):
        gamelab.load(simulate(Pig(goal=20)).save("run"), rules=given)


def test_a_rule_that_json_cannot_hold_needs_the_rules_themselves():
    class Taxed(Pig):
        tax: object = None

    rules = Taxed(goal=20, tax=fractions.Fraction(1, 3))
    path = simulate(rules).save("run")
    with pytest.raises(ValueError, match=r"rules=Taxed\(tax=\.\.\.\)"):
        gamelab.load(path, rules=Taxed)
    assert gamelab.load(path, rules=rules).rules == rules


def test_a_recorded_game_is_not_replayed_under_an_edited_class():
    path = simulate(in_a_notebook()(goal=20), record=3).save("run")
    edited = in_a_notebook(CELL.replace("BUST = 1", "BUST = 6"))
    with pytest.raises(ValueError, match="Pig has changed, or the record of game 0"):
        gamelab.load(path, rules=edited).replay(0)


def test_a_checkpoint_resumes_after_the_same_cell_was_run_again():
    simulate(in_a_notebook()(goal=20), 5, checkpoint="run", record=8)
    resumed = simulate(in_a_notebook()(goal=20), checkpoint="run", record=8)
    whole = simulate(Pig(goal=20))
    assert_frame_equal(resumed.games, whole.games)
    for game in (2, 7):
        assert resumed.replay(game).history == whole.replay(game).history


@pytest.mark.parametrize(
    ("old", "new"), [("BUST = 1", "BUST = 2"), ("+ points,", "+ min(points, 99),")]
)
def test_a_checkpoint_is_not_resumed_under_an_edited_class(old, new):
    simulate(in_a_notebook()(goal=20), 5, checkpoint="run")
    with pytest.raises(ValueError, match="other rules: the code of Pig"):
        simulate(in_a_notebook(CELL.replace(old, new))(goal=20), checkpoint="run")


@pytest.mark.slow
def test_a_checkpoint_resumes_in_a_new_process():
    script = CELL + (
        "class House(Pig):\n    bonus: object = None\n    words = {'a', 'b', 'c'}\n"
        "rules = House(goal=20, bonus=lambda points: points)\n"
        "gamelab.simulate(rules, ['random'] * 2, {}, 1, 1, checkpoint='run')"
    )
    for games in (5, 9):
        environment = user_environment(
            PYTHONPATH=os.pathsep.join(sys.path), PYTHONHASHSEED=str(games)
        )
        command = [sys.executable, "-c", script.replace("{}", str(games))]
        subprocess.run(command, env=environment, check=True)
    assert len(gamelab.load("run")) == 9


@pytest.mark.slow
def test_a_class_from_a_notebook_is_played_by_processes_and_a_dask_cluster():
    from distributed import Client

    rules = in_a_notebook()(goal=20)
    alone = simulate(rules, 60)
    runs = [simulate(rules, 60, 2, record=60, checkpoint="run")]
    cluster = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    with Client(host="127.0.0.1", processes=True, **cluster) as client:
        with joblib.parallel_config(backend="dask"):
            runs.append(simulate(rules, 60, -1, record=60))
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    for run in runs:
        assert_frame_equal(run.games, alone.games)
        assert run.replay(59).history == alone.replay(59).history
