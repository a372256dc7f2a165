import os
import signal
import sys
import threading

import joblib
import numpy as np
import pig
import pytest
from pandas.testing import assert_frame_equal

import gamelab
from tests.support.games import any_move, first_move
from tests.support.rulebooks import Pig

RULES = pig.Rules()


def simulate(agents, games=40, seed=1, jobs=1, **options):
    return gamelab.simulate(RULES, agents, games, seed, jobs, **options)


def test_a_run_has_the_promised_columns():
    run = simulate(["expert", any_move])
    rows = "game player agent seat score win place started turns finished busts"
    summary = "agent games win win_low win_high score score_low score_high unfinished"
    assert list(run.games) == rows.split()
    assert list(run.summary()) == summary.split()
    assert run.summary()["agent"].tolist() == ["expert", "any_move"]


@pytest.mark.parametrize("agent", ["random", any_move])
def test_the_first_games_of_a_long_run_are_the_short_run(agent):
    long, short = simulate([agent, "expert"], 1000), simulate([agent, "expert"], 100)
    assert_frame_equal(long.games.head(200), short.games)


def test_threads_give_the_same_rows():
    runs = [simulate(["random", "expert", "random"], 20_000, jobs=jobs) for jobs in (1, 2, -1)]
    for other in runs[1:]:
        assert_frame_equal(runs[0].games, other.games)


@pytest.mark.slow
def test_processes_and_a_dask_cluster_give_the_same_rows():
    from distributed import Client

    notebook = {"__name__": "__main__", "pig": pig}
    exec(
        "DARING = 0.7\nFALLBACK = pig.agent('expert', enough=15)\n"
        "def mine(view, moves, rng):\n"
        "    return moves[0] if rng.random() < DARING else FALLBACK(view, moves, rng)",
        notebook,
    )
    tables = [[notebook["mine"], lambda view, moves, rng: moves[rng.integers(2)]], ["expert"] * 2]
    alone = [simulate(agents, 60).games for agents in tables]
    assert_frame_equal(simulate(tables[0], 60, jobs=2).games, alone[0])
    cluster = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with Client(host="127.0.0.1", processes=True, **cluster) as client:
        for agents, rows in zip(tables, alone, strict=True):
            with joblib.parallel_config(backend="dask"):
                assert_frame_equal(simulate(agents, 60, jobs=-1).games, rows)
        done = client.run(lambda dask_worker: (os.getpid(), dask_worker.state.executed_count))
    assert sum(count for _, count in done.values()) > 0
    assert os.getpid() not in {pid for pid, _ in done.values()}


def test_the_multiprocessing_back_end_gives_the_same_rows():
    for agents in (["expert", "random"], [lambda view, moves, rng: moves[rng.integers(2)]] * 2):
        with joblib.parallel_config(backend="multiprocessing"):
            spread = simulate(agents, 60, jobs=2)
        assert_frame_equal(spread.games, simulate(agents, 60).games)


def test_a_tournament_of_the_most_games_is_rounded_down(monkeypatch):
    monkeypatch.setattr("gamelab.core.experiments.tournaments.MAX_GAMES", 20)
    assert len(gamelab.tournament(RULES, ["random"] * 3, 20, 1, players=2)) == 18


def test_a_game_for_one_has_no_tournament():
    class Solitaire(Pig):
        player_counts = 1

    with pytest.raises(ValueError, match="Solitaire is for one player"):
        gamelab.tournament(Solitaire(), ["random"] * 2)


def test_an_agent_that_cannot_travel_plays_here_unless_workers_are_demanded():
    lock = threading.Lock()

    def rooted(view, moves, rng):
        with lock:
            return moves[1]

    assert len(simulate([rooted, "expert"], jobs=-1)) == 40
    with pytest.raises(TypeError, match="use jobs=1"):
        simulate([rooted, "expert"], jobs=2)


def test_a_python_agent_plays_the_same_games_as_its_compiled_twin():
    def twin(view, moves, rng):
        return moves[view.at_stake >= min(20, 100 - view.banked[view.seat])]

    ours, theirs = (simulate({"a": agent, "b": "random"}).games for agent in (twin, "expert"))
    assert_frame_equal(ours, theirs)


def test_seats_are_shuffled_unless_fixed_or_given_by_a_start():
    seats = simulate(["expert", "random", "random"], 3000).games.query("player == 0")["seat"]
    assert np.allclose(seats.value_counts(normalize=True), 1 / 3, atol=0.03)
    for fixed in ({"shuffle_seats": False}, {"start": pig.Game.from_position([50, 0])}):
        rows = simulate(["expert", "random"], **fixed).games
        assert (rows["seat"] == rows["player"]).all()


def test_a_drawn_seed_is_recorded():
    run = simulate(["random", "random"], seed=None)
    assert_frame_equal(run.games, simulate(["random", "random"], seed=run.seed).games)


def test_a_callable_object_starts_each_game_afresh():
    class Tiring:
        def __init__(self):
            self.calls = 0

        def __call__(self, view, moves, rng):
            self.calls += 1
            return moves[self.calls > 3]

    agent = Tiring()
    run = simulate([agent, "expert"])
    assert agent.calls == 0
    assert run.replay(30).finished


def test_a_game_at_the_move_limit_is_reported_and_won_by_no_one():
    run = simulate([first_move, first_move], 3, move_limit=50)
    assert run.summary()[["win", "unfinished"]].values.tolist() == [[0, 3], [0, 3]]
    assert (run.replay(0).over, run.replay(0).winners) == (True, ())


def test_an_agent_tuned_for_other_rules_says_so():
    with pytest.warns(gamelab.TuningWarning, match="expert was tuned for a goal of 100"):
        gamelab.simulate(pig.Rules(goal=30), ["expert", "random"], 2)


def raises(view, moves):
    raise ZeroDivisionError("oops")


def writes(view, moves):
    view.at_stake = 100


def writes_deep(view, moves):
    view._state["banked"][view.seat] = 99


@pytest.mark.parametrize(
    "fault",
    [raises, writes, writes_deep, lambda v, m: None, lambda v, m: "x", lambda v, m: sys.exit()],
)
def test_a_faulty_agent_spoils_no_other_game(fault):
    def sound(view, moves, rng):
        return moves[view.at_stake >= 20]

    def faulty(view, moves, rng):
        return fault(view, moves) if view.banked[view.seat] == 46 else sound(view, moves, rng)

    good = simulate({"mine": sound, "other": "expert"}, 200).games
    skipped = simulate({"mine": faulty, "other": "expert"}, 200, on_error="skip")
    spoiled = skipped.games["game"].isin(skipped.failures["game"])
    assert_frame_equal(skipped.games[~spoiled], good[~spoiled])
    assert not skipped.games["finished"][spoiled].any()

    first = skipped.failures["game"][0]
    with pytest.raises(gamelab.AgentError, match=f"game {first} of seed 1, agent 'mine'") as error:
        simulate({"mine": faulty, "other": "expert"}, 200)
    assert first > 0
    assert_frame_equal(error.value.run.games, good.head(2 * first))


def test_an_agent_that_empties_its_list_of_moves_still_plays():
    def tidy(view, moves, rng):
        return moves.pop()

    assert simulate([tidy, "expert"]).games["finished"].all()


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_interrupt_keeps_the_finished_games(jobs):
    simulate(["random", "random"])
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        simulate(["random", "random"], 20_000_000, jobs=jobs)
    kept = gamelab.recover()
    assert 0 < len(kept) < 20_000_000
    assert_frame_equal(kept.games, simulate(["random", "random"], len(kept)).games)
