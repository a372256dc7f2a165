"""A long run is neither lost nor resumed wrongly."""

import errno
import json
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pig
import psutil
import pyarrow.parquet
import pytest
from pandas.testing import assert_frame_equal

import gamelab
from gamelab import mensch
from tests.support.browser import user_environment
from tests.support.games import any_move

RULES = pig.Rules()
SAMPLES = Path(__file__).parents[2] / "samples"


def simulate(agents, games=40, seed=1, jobs=1, **options):
    return gamelab.simulate(RULES, agents, games, seed, jobs, **options)


def test_an_interrupted_run_resumes_to_the_same_result():
    calls = []

    def interrupted(view, moves, rng):
        calls.append(None)
        if len(calls) == 1000:
            raise KeyboardInterrupt
        return any_move(view, moves, rng)

    agents = {"a": interrupted, "b": "expert"}
    with pytest.raises(KeyboardInterrupt):
        simulate(agents, 100, seed=None, checkpoint="run.parquet", record=2)
    part = gamelab.load("run.parquet")
    assert 0 < len(part) < 100
    resumed = simulate(agents, 100, seed=None, checkpoint="run.parquet", record=2)
    whole = simulate({"a": any_move, "b": "expert"}, 100, part.seed)
    assert_frame_equal(resumed.games, whole.games)
    assert resumed.replay(1).history == whole.replay(1).history
    assert len(simulate(agents, 10, seed=None, checkpoint="run.parquet", record=2)) == 10
    assert len(gamelab.load("run.parquet")) == 100


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_result():
    script = (
        "import gamelab, pig, sys\n"
        "def mine(view, moves, rng): return moves[rng.random() < 0.2]\n"
        "run = gamelab.simulate(pig.Rules(), [mine, 'expert'], int(sys.argv[1]), 1, 1, "
        "checkpoint=sys.argv[2])"
    )
    environment = user_environment(PYTHONPATH=os.pathsep.join(sys.path))
    command = [sys.executable, "-c", script]
    with subprocess.Popen([*command, "10000000", "killed"], env=environment) as process:
        while not os.path.exists("killed") and process.poll() is None:
            time.sleep(0.05)
        process.kill()
    games = len(gamelab.load("killed")) + 50
    for name in ("killed", "whole"):
        subprocess.run([*command, str(games), name], env=environment, check=True)
    assert len(gamelab.load("killed")) == games
    assert_frame_equal(gamelab.load("killed").games, gamelab.load("whole").games)


def holding_at(enough):
    return lambda view, moves, rng: moves[view.at_stake >= enough]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rules": pig.Rules(goal=50)}, "other rules"),
        ({"agents": [holding_at(10), "expert"]}, "other agents"),
        ({"agents": [holding_at(11), "random"]}, "the code of '<lambda>'"),
        ({"agents": [lambda view, moves, rng: moves[1], "random"]}, "the code of '<lambda>'"),
        ({"seed": 2}, "seed=1, not 2"),
    ],
)
def test_a_checkpoint_is_not_resumed_under_other_rules_or_agents(change, message):
    usual = {"rules": RULES, "agents": [holding_at(10), "random"], "seed": 1, "checkpoint": "run"}
    gamelab.simulate(**usual, games=5)
    with pytest.raises(ValueError, match=message):
        gamelab.simulate(**usual | change, games=10)
    assert len(gamelab.load("run")) == 5


def test_a_checkpoint_never_replaces_another_file():
    simulate(["random", "random"]).save("run")
    with pytest.raises(ValueError, match="not a checkpoint"):
        simulate(["random", "random"], checkpoint="run")


def test_a_change_that_no_fingerprint_sees_is_found_by_playing_again():
    def mine(view, moves, rng):
        return moves[view.at_stake >= os.path.getsize("enough")]

    Path("enough").write_bytes(bytes(20))
    simulate([mine, "expert"], checkpoint="run")
    Path("enough").write_bytes(bytes(5))
    with pytest.raises(ValueError, match=r"other games .* in game 0, score is"):
        simulate([mine, "expert"], 50, checkpoint="run")


def test_a_setting_that_is_imported_as_the_agent_plays_and_seldom_matters_is_seen(monkeypatch):
    def mine(view, moves, rng):
        from my_settings import WHEN_FAR_BEHIND

        far_behind = view.banked[view.seat] == 0 and view.banked[1 - view.seat] == 49
        return moves[view.at_stake >= (WHEN_FAR_BEHIND if far_behind else 20)]

    def in_a_new_process(setting, games):
        Path("my_settings.py").write_text(f"WHEN_FAR_BEHIND = {setting}", encoding="utf-8")
        monkeypatch.syspath_prepend(Path.cwd())
        try:
            return simulate([mine, "expert"], games, checkpoint="run")
        finally:
            del sys.modules["my_settings"]

    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    in_a_new_process(20, 10)
    assert len(in_a_new_process(20, 20)) == 20
    with pytest.raises(ValueError, match="'mine', or a value that it uses, has changed"):
        in_a_new_process(50, 30)


def test_what_cannot_be_looked_into_has_every_game_played_again():
    def settings(enough):
        return (enough for _ in range(10**9))

    def mine(view, moves, rng):
        rare = view.banked[view.seat] == 46 and view.banked[1 - view.seat] == 22
        return moves[view.at_stake >= (next(source) if rare else 20)]

    source = settings(20)
    with pytest.warns(RuntimeWarning, match="cannot tell whether a generator"):
        whole = simulate([mine, "expert"], 400, checkpoint="run")
    with pytest.warns(RuntimeWarning, match="plays all its games again"):
        assert_frame_equal(simulate([mine, "expert"], 400, checkpoint="run").games, whole.games)
    source = settings(2)
    with pytest.warns(RuntimeWarning), pytest.raises(ValueError, match="holds other games"):
        simulate([mine, "expert"], 400, checkpoint="run")


def test_an_agent_with_dice_of_its_own_resumes_with_a_warning():
    own = random.Random(1)
    agents = [lambda view, moves, rng: own.choice(moves), "random"]
    begun = simulate(agents, checkpoint="run")
    with pytest.warns(RuntimeWarning, match="did not use its rng"):
        assert_frame_equal(simulate(agents, 50, checkpoint="run").games.head(80), begun.games)


def rewrite(path, rows=None, **changes):
    table = pyarrow.parquet.read_table(path)
    described = json.loads(table.schema.metadata[b"gamelab"])
    described |= {name: change(described[name]) for name, change in changes.items()}
    table = table if rows is None else table.take(rows)
    metadata = table.schema.metadata | {b"gamelab": json.dumps(described)}
    pyarrow.parquet.write_table(table.replace_schema_metadata(metadata), path)


@pytest.mark.parametrize("rows", [[2, 3, 0, 1, 4, 5], [1, 0, 2, 3, 4, 5], [0, 1, 4, 5], [0, 1, 2]])
def test_reordered_or_missing_rows_are_refused(rows):
    simulate(["random", "expert"], 3, checkpoint="run")
    rewrite("run", rows)
    with pytest.raises(ValueError, match="has been edited"):
        simulate(["random", "expert"], checkpoint="run")


@pytest.mark.parametrize("wrong", [5, "text", [1], [[1]], {}, [None], True])
def test_a_resume_field_of_the_wrong_type_is_called_damaged(wrong):
    for change in (lambda _: wrong, lambda resume: resume | {"fingerprints": wrong}):
        Path("run").unlink(missing_ok=True)
        simulate(["random", "expert"], 3, checkpoint="run")
        rewrite("run", resume=change)
        with pytest.raises(ValueError, match=r"run (is damaged|was begun with)"):
            simulate(["random", "expert"], checkpoint="run")


def test_a_checkpoint_resumes_after_its_game_gained_a_switch():
    def without_switch(rules):
        return {name: value for name, value in rules.items() if name != "must_hit"}

    arguments = mensch.Rules(), ["random", "random"]
    gamelab.simulate(*arguments, 3, 1, checkpoint="run")
    rewrite("run", rules=without_switch, resume=lambda r: r | {"rules": without_switch(r["rules"])})
    assert len(gamelab.simulate(*arguments, 5, 1, checkpoint="run")) == 5


RELEASED_AGENT = """
import pandas as pd
W = pd.Series({{"w": {weight}}})
def mine(view, moves, rng):
    return moves[0] if W["w"] > 0 else min(moves, key=lambda move: move.source)
"""


@pytest.mark.parametrize(("weight", "refusal"), [(1, None), (-1, "other games")])
def test_a_checkpoint_of_format_1_resumes_if_its_agent_is_unchanged(weight, refusal):
    shutil.copyfile(SAMPLES / "format1_agent" / "checkpoint.parquet", "run")
    cell = {"__name__": "__main__"}
    exec(RELEASED_AGENT.format(weight=weight), cell)
    arguments = mensch.Rules(), [cell["mine"], "random"], 6, 1, 1
    if refusal:
        with pytest.raises(ValueError, match=refusal):
            gamelab.simulate(*arguments, record=5, checkpoint="run")
        return
    whole = gamelab.simulate(*arguments)
    for _ in range(2):
        assert gamelab.simulate(*arguments, record=5, checkpoint="run").games.equals(whole.games)
    for game in (0, 4):  # one from each format
        assert gamelab.load("run").replay(game).history == whole.replay(game).history


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
@pytest.mark.parametrize("good_writes", [0, 1])
def test_after_a_fault_at_any_write_recover_holds_that_runs_games(monkeypatch, fault, good_writes):
    writes, write = [], pyarrow.parquet.write_table

    def failing(*arguments, **options):
        writes.append(None)
        if len(writes) > good_writes:
            raise fault
        write(*arguments, **options)

    with pytest.raises(gamelab.AgentError):
        simulate([lambda *_: None, "random"], seed=7)
    monkeypatch.setattr(pyarrow.parquet, "write_table", failing)
    with pytest.raises(type(fault)):
        simulate(["random", "expert"], checkpoint="run")
    games = 40 if good_writes else 1
    assert_frame_equal(gamelab.recover().games, simulate(["random", "expert"], games).games)
    assert os.listdir() == ["run"][:good_writes]


@pytest.mark.parametrize("refusals", [2, 8, 1000])
def test_a_run_goes_on_while_its_checkpoint_is_open_elsewhere(monkeypatch, recwarn, refusals):
    tries, replace = [], os.replace

    def as_on_windows(draft, path):
        tries.append(None)
        if len(tries) <= refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(draft, path)

    monkeypatch.setattr("gamelab.core.files.paths.PAUSES", (0,) * 5)
    monkeypatch.setattr(os, "replace", as_on_windows)
    assert len(simulate(["random", "expert"], checkpoint="run")) == 40
    assert any("has it open" in str(warning.message) for warning in recwarn) == (refusals > 2)
    assert len(gamelab.load("run")) == 40 if refusals < 1000 else os.listdir() == []


@pytest.mark.slow
def test_a_running_checkpoint_is_locked_and_a_kill_leaves_nothing_behind():
    script = (
        "import gamelab, os, pig\n"
        "def mine(view, moves, rng):\n"
        "    import os\n"
        "    open(f'pids/{os.getpid()}', 'w').close()\n"
        "    return moves[rng.random() < 0.2]\n"
        "gamelab.simulate(pig.Rules(), [mine, 'expert'], 10**7, 1, 2, checkpoint='out/run')"
    )
    os.mkdir("pids")
    environment = user_environment(PYTHONPATH=os.pathsep.join(sys.path))
    with subprocess.Popen([sys.executable, "-c", script], env=environment) as process:
        try:
            while len(os.listdir("pids")) < 2 and process.poll() is None:
                time.sleep(0.05)
            workers = psutil.Process(process.pid).children(recursive=True)
            with pytest.raises(ValueError, match="run is in use by another run"):
                simulate(["random", "expert"], checkpoint="out/run")
        finally:
            process.kill()

    def alive(worker):
        try:
            return worker.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 60
    while any(map(alive, workers)) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert len(workers) >= 2
    assert not any(map(alive, workers))
    Path("out/.run.0123abcd.part").write_bytes(b"half")
    simulate(["random", "expert"]).save("out/run", overwrite=True)
    assert os.listdir("out") == ["run"]


def test_a_checkpoint_clears_away_its_own_stale_drafts_only():
    for name in (".run.0123abcd.part", ".other.0123abcd.part"):
        Path(name).write_bytes(b"half")
    simulate(["random", "expert"], checkpoint="run")
    assert sorted(os.listdir()) == [".other.0123abcd.part", "run"]
