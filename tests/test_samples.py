"""Files that earlier releases saved keep opening. Never remake a sample: add one."""

import json
import shutil
from pathlib import Path

import pytest

import gamelab
from gamelab import crisscross, mensch
from tests.support import house_rules, rulebooks
from tests.support.games import every_bundled_game, play_randomly
from tests.support.rulebooks import Pig, hold_at

SAMPLES = Path(__file__).parent / "samples" / "format1"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))


@every_bundled_game
@pytest.mark.parametrize("kind", ["game", "position"])
def test_a_saved_game_opens_where_it_stood_and_plays_on(name, kind):
    game = gamelab.load(SAMPLES / f"{name}-{kind}.json")
    found = [len(game.history), list(game.scores), game.to_move, len(game.legal_moves())]
    assert found == EXPECTED[f"{name}-{kind}"]
    assert play_randomly(game).finished


@pytest.mark.parametrize("name", [path.stem for path in sorted(SAMPLES.glob("*.parquet"))])
def test_a_saved_run_opens_whole_and_replays(name):
    run = gamelab.load(SAMPLES / f"{name}.parquet")
    assert run.games["score"].tolist() == EXPECTED[name]
    for game in (0, 2):  # one that is recorded, and one whose dice are drawn again
        rows = run.games[run.games["game"] == game].sort_values("seat")
        assert run.replay(game).scores == tuple(rows["score"])


@pytest.mark.parametrize(
    "path", sorted(SAMPLES.with_name("format2").glob("*.parquet")), ids=lambda p: p.stem
)
def test_recorded_games_of_format_2_replay(path):
    run = gamelab.load(path, rules=Pig if path.stem == "rulebook" else None)
    for game, rows in run.games.groupby("game"):
        assert run.replay(game).scores == tuple(rows.sort_values("seat")["score"])


@pytest.mark.parametrize(
    "path", sorted(SAMPLES.with_name("best").glob("*.parquet")), ids=lambda p: p.stem
)
def test_unrecorded_games_of_best_replay_also_once_saved_anew(path):
    rules = getattr(rulebooks, path.stem, None) or getattr(house_rules, path.stem)
    run = gamelab.load(path, rules=rules)
    again = gamelab.load(run.save("again.parquet"), rules=rules)
    for game, rows in run.games.groupby("game"):
        replayed = (again if game else run).replay(game)
        assert replayed.scores == tuple(rows.sort_values("seat")["score"])


CHECKPOINTS = {
    "compiled": (mensch.Rules(), ["expert", "random"], 2),
    "rulebook": (Pig(goal=12), [hold_at(6), "best"], 2),
    "house-rule": (house_rules.BothDiagonals(), ["greedy", "random"], 0),
}


def resume(name, games, agents=None):
    rules, usual, record = CHECKPOINTS[name.removesuffix("-luck")]
    options = {"record": record, "luck": name.endswith("-luck"), "checkpoint": "run"}
    return gamelab.simulate(rules, agents or usual, games, 7, 1, **options)


@pytest.mark.parametrize("games", [5, 8, 11])
@pytest.mark.parametrize("name", [*CHECKPOINTS, "compiled-luck", "rulebook-luck"])
def test_a_checkpoint_with_older_fingerprints_resumes_as_a_new_run_plays(name, games):
    fresh = resume(name, games).games
    shutil.copyfile(SAMPLES.with_name("checkpoints") / f"{name}.parquet", "run")
    for _ in range(2):
        assert resume(name, games).games.equals(fresh)
        assert len(gamelab.load("run")) == max(games, 8)


def test_a_checkpoint_with_older_fingerprints_is_refused_to_a_changed_agent_and_kept():
    sample = SAMPLES.with_name("checkpoints") / "rulebook.parquet"
    shutil.copyfile(sample, "run")
    with pytest.raises(ValueError, match="holds other games"):
        resume("rulebook", 11, [hold_at(3), "best"])
    assert Path("run").read_bytes() == sample.read_bytes()


def test_a_saved_checkpoint_resumes():
    shutil.copyfile(SAMPLES / "checkpoint.parquet", "run")
    arguments = mensch.Rules(), ["ad-eager", "random"], 6, 1
    resumed = gamelab.simulate(*arguments, record=1, checkpoint="run")
    assert resumed.games.equals(gamelab.simulate(*arguments).games)


def test_saved_weights_open_and_play():
    agent = crisscross.load_agent(SAMPLES / "small.weights")
    assert repr(agent) == EXPECTED["weights"]
    run = gamelab.simulate(crisscross.Rules(size=3), [agent, "random"], 100, seed=1)
    assert run.summary()["win"][0] > 0.8
