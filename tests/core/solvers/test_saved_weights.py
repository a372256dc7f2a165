"""Trained agents and their files, in every game that has `train`."""

import json
import pickle
import zipfile
from pathlib import Path

import pytest

import gamelab
from gamelab import crisscross, mensch, pickomino

TRAINABLE = [game for game in (crisscross, mensch, pickomino) if "train" in game.__all__]
GAMES = 4


@pytest.fixture(scope="module", params=TRAINABLE, ids=lambda game: game.Game.engine.name)
def game(request):
    return request.param


@pytest.fixture(scope="module")
def trained(game):
    return game.train(games=GAMES, seed=1)


def played(player):
    return gamelab.simulate(player.rules, [player, "random"], 2, seed=1)


def test_training_depends_on_its_seed_alone(game, trained):
    assert game.train(games=GAMES, seed=1) == trained
    drawn = game.train(games=GAMES)
    assert game.train(games=GAMES, seed=drawn.seed) == drawn
    assert repr(drawn) != repr(trained)


def test_a_trained_agent_survives_a_file_and_a_pickle(game, trained):
    loaded = game.load_agent(trained.save("own.weights"))
    assert loaded == trained == pickle.loads(pickle.dumps(trained))
    assert (loaded.rules, loaded.games, loaded.seed) == (game.Rules(), GAMES, 1)
    assert played(loaded).games.equals(played(trained).games)
    with pytest.raises(FileExistsError):
        trained.save("own.weights")


def test_a_saved_run_asks_for_its_trained_agent_and_replays_with_it(game, trained):
    run = played(trained)
    loaded = gamelab.load(run.save("run.parquet"))
    with pytest.raises(ValueError, match="missing"):
        loaded.replay(0)
    again = game.load_agent(trained.save("own.weights"))
    assert loaded.replay(0, [again, "random"]).history == run.replay(0).history


def test_weights_serve_only_their_own_game(game, trained):
    path = trained.save("own.weights")
    for other in set(TRAINABLE) - {game}:
        with pytest.raises(ValueError, match=f"open it with {game.Game.engine.name}.load_agent"):
            other.load_agent(path)
        with pytest.raises(TypeError, match="weights must be an agent from"):
            other.agent(other.train(games=1).name, weights=trained)
    with pytest.raises(TypeError, match="weights must be an agent from"):
        game.agent(trained.name, weights=str(path))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "newer gamelab"),
        ({"format": "other"}, "not a file of .* weights$"),
        ({"format": "gamelab chess weights"}, "open it with chess.load_agent"),
        ({"rules": {"size": 6}}, "damaged"),
        ({"digest": "0"}, "damaged"),
        ({"games": None}, "damaged"),
    ],
)
def test_a_changed_header_is_refused(game, trained, changes, message):
    with zipfile.ZipFile(trained.save("good")) as good, zipfile.ZipFile("bad", "w") as bad:
        bad.writestr("header.json", json.dumps(json.loads(good.read("header.json")) | changes))
        bad.writestr("weights.f32", good.read("weights.f32"))
    with pytest.raises(ValueError, match=message):
        game.load_agent("bad")


def test_a_cut_spoiled_or_foreign_file_is_told_apart(game, trained):
    content = trained.save("good").read_bytes()
    spoiled = [
        content[:at] + b"\xff" * 4 + content[at + 4 :] for at in (60, 5000, len(content) - 6)
    ]
    for bad in (content[:5000], *spoiled):
        Path("bad").write_bytes(bad)
        with pytest.raises(ValueError, match="bad is truncated or damaged"):
            game.load_agent("bad")
    Path("bad").write_bytes(pickle.dumps([1.0]))
    with pytest.raises(ValueError, match=f"not a file of {game.Game.engine.title} weights"):
        game.load_agent("bad")
