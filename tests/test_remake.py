"""`python -m gamelab.<game>.remake` writes files like those that ship, here from a few games."""

import importlib
import runpy
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest

from gamelab import crisscross
from gamelab.core.files.paths import shipped

pytestmark = pytest.mark.slow


@pytest.fixture
def remake(monkeypatch):
    """Runs a game's command, which then writes to the test's folder."""

    def run(game, *files):
        monkeypatch.setattr(
            "gamelab.core.files.shipped.shipped", lambda *parts: Path(parts[-1]).resolve()
        )
        monkeypatch.setattr("sys.argv", ["remake", *files])
        with joblib.parallel_config(backend="sequential"):
            runpy.run_module(f"gamelab.{game}.remake", run_name="__main__")

    return run


@pytest.fixture
def shorten(monkeypatch):
    """Gives some arguments of a function in a game's training other values."""

    def patch(game, name, **size):
        module = importlib.import_module(f"gamelab.{game}.agents.training")
        whole = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, **named: whole(*given, **named | size))

    return patch


def layout(path):
    if path.suffix == ".npy":
        return np.load(path).shape, np.load(path).dtype
    if path.suffix == ".weights":
        return crisscross.load_agent(path).rules
    return list((pd.read_csv if path.suffix == ".csv" else pd.read_parquet)(path).columns)


def assert_laid_out_as_shipped(game, count):
    written = list(Path().iterdir())
    assert len(written) == count
    for path in written:
        assert layout(path) == layout(shipped("data", game, path.name)), path


def test_crisscross_remakes_its_weights(remake, shorten):
    shorten("crisscross", "train", games=2)
    remake("crisscross")
    assert_laid_out_as_shipped("crisscross", 3)


def test_mensch_remakes_its_networks(remake, shorten):
    shorten("mensch", "expert_for", games=1)
    shorten("mensch", "master_for", games=1)
    remake("mensch", "expert.npy", "master.npy")
    assert_laid_out_as_shipped("mensch", 2)


def test_patchwork_remakes_its_experiment(remake, monkeypatch):
    monkeypatch.setattr("gamelab.patchwork.analysis.SHIPPED_PROBLEMS", 2)
    remake("patchwork")
    assert_laid_out_as_shipped("patchwork", 1)


def test_pickomino_remakes_its_network_its_studies_and_the_very_rolls(remake, shorten, monkeypatch):
    shorten("pickomino", "weights_from_nothing", rounds=1, turns=1)
    monkeypatch.setattr("gamelab.pickomino.analysis.SHIPPED_GAMES", 2)
    remake("pickomino")
    assert_laid_out_as_shipped("pickomino", 6)
    rolls = shipped("data", "pickomino", "sample_rolls.csv")
    assert Path(rolls.name).read_text("utf-8") == rolls.read_text("utf-8")
