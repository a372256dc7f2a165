"""A small valid call of every public function, for tests that then spoil one argument."""

import functools
import inspect
from pathlib import Path

import pandas as pd
import pig

import gamelab
from gamelab import crisscross, mensch, patchwork, perudo, pickomino
from tests.support.games import play_randomly
from tests.support.rulebooks import Pig

GRID = [[1, 0, 0, 0, 0], *[[0] * 5] * 4]
SMALL = {
    "games": 30,
    "repeats": 4,
    "jobs": 1,
    "nodes": 50,
    "resamples": 100,
}

MANY = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD


def file_with(text):
    Path("input.csv").write_text(text, encoding="utf-8")
    return "input.csv"


def battle(game, players=2):
    return gamelab.simulate(game.Rules(), ["random"] * players, 30, seed=1)


# By parameter, or by function and parameter. A lambda is called once, when its value is needed.
VALID = {
    gamelab: {
        "rules": pig.Rules(),
        "agents": ["expert", "random"],
        "a": "expert",
        "b": "random",
        "grid": {"enough": [5]},
        "run": lambda: battle(pig),
        "source": lambda: battle(pig),
        "Viewer.agents": None,
        "solve.rules": Pig(goal=5),
        "train.rules": Pig(goal=5),
        "check_game.rules": Pig(goal=5),
        "Game.rules": Pig(goal=5),
        "from_position.rules": Pig(goal=5),
        "from_position.state": Pig().start(2),
        "compare_rules.rules": {"short": Pig(goal=5)},
        "count": 2,
        "comparison": lambda: gamelab.compare(pig.Rules(), "expert", "random", 4, seed=1),
        "load.path": functools.partial(lambda: pig.Game().save("game.json", overwrite=True)),
        "analyse.game": lambda: play_randomly(gamelab.Game(Pig(goal=5), seed=1)),
        "report": lambda: gamelab.analyse(play_randomly(gamelab.Game(Pig(goal=5), seed=1))),
        "plot_matchups.table": lambda: gamelab.matchups(Pig(goal=5), "best", "random", 4, 1),
        "plot_starting_edge.table": lambda: gamelab.starting_edge(battle(pig)),
        "plot_rules.table": lambda: gamelab.compare_rules({"short": Pig(goal=5)}, 2, 4, 1),
        "plot_policy.table": pd.DataFrame({"mine": [1], "theirs": [2], "move": ["roll"]}),
        "plot_policy.measure": "move",
        "x": "mine",
        "plot_intervals.table": pd.DataFrame({"win": [1], "win_low": 1, "win_high": 1}),
        "means.table": pd.DataFrame({"seat": [0, 0], "win": [0, 1]}),
        "measure": "win",
        "by": "seat",
        "plot": lambda: gamelab.plot_summary(battle(pig)),
        "title": "A title",
        "data": pd.DataFrame({"win": [1]}),
        "holds": True,
        "plain": 1,
        "package": 1,
        "y": "theirs",
        "function": lambda: lambda: None,
        "review.game": lambda: play_randomly(pig.Game(seed=1), 4),
        "figure": lambda: gamelab.plot_summary(battle(pig)),
        "path": "figure.csv",
        "text_or_path": "pig\nplayers: 2",
        "overwrite": True,
        "table": lambda: gamelab.sweep(pig.Rules(), ["expert"] * 2, {"enough": [5]}, 4, 1),
    },
    crisscross: {
        "grid": GRID,
        "grids": [GRID],
        "advise.roll": "1 2",
        "advice": lambda: crisscross.advise(GRID, "1 2"),
        "samples": 100,
        "name": "random",
        "agents": ["random"],
        "distribution": lambda: crisscross.score_distribution(100, seed=1),
        "scores": lambda: crisscross.solo_scores(["random", "greedy"], 8, seed=1),
        "game": lambda: play_randomly(crisscross.Game(seed=1)),
        "rematch.agent": "greedy",
        "optimality_gaps.rules": crisscross.Rules(size=3, faces=2),
        "read_grid.path": functools.partial(file_with, "1 2 3 4 5\n" * 5),
    },
    pickomino: {
        "advise.roll": "12222245",
        "advice": lambda: pickomino.advise("12222245"),
        "table": lambda: pickomino.shipped("first"),
        "name": "random",
        "shipped.name": "ladder",
        "train.games": 2,
        "rolls": ["12222245"] * 5,
        "view": lambda: pickomino.Game(seed=1).view(),
        "read_rolls.path": functools.partial(file_with, "12222245\n"),
    },
    mensch: {
        "from_position.tokens": [[0, -1, -1, -1]] * 2,
        "name": "random",
        "advise.position": "3 18 / 1",
        "advise.die": 3,
        "plot_advice.table": lambda: mensch.advise("3 18 / 1", 3),
        "train.games": 2,
        "run": lambda: battle(mensch, 4),
        "table": lambda: mensch.occupancy(games=5, seed=1, by_colour=True),
    },
    perudo: {
        "counts": [2, 2],
        "name": "random",
        "hand": [2, 3],
        "advise.dice": (2, 2),
        "icm.dice": (2, 2),
        "advice": lambda: perudo.advise([2, 3], [2, 2]),
        "others": 5,
        "quantity": 2,
        "face": 3,
        "fit_chips.games": 200,
        "exploit.agent": "naive",
        "exploit.rules": perudo.Rules(dice=1),
        "fresh": 4,
        "shipped.name": "chips",
        "raises": [[False]],
        "payoffs": [[[[-1], [1]]], [[[0], [0]]]],
    },
    patchwork: {
        "circle": [1, 2, 3],
        "advise.position": [1, 2, 3],
        "advise.agent": "greedy",
        "advice": lambda: patchwork.advise([1, 2, 3], "greedy"),
        "shipped.name": "experiment",
        "name": "random",
        "order": [0, 1, 2],
        "pieces": [0, 1],
        "packing": lambda: patchwork.pack([1]),
        "plot_placements.table": lambda: patchwork.candidates([1], "bottom-left"),
        "samples": 2,
        "policies": ["bottom-left"],
        "evaluations": ["first"],
        "table": lambda: patchwork.experiment(2, 1, ["all"], ["first", "left"], jobs=1),
        "Patch.buttons": 1,
        "time": 1,
        "Patch.income": 0,
        "shape": "##",
    },
}


@functools.cache
def _made(maker):
    return maker()


def arguments(module, function, without):
    """Valid arguments for all but one of a function's parameters."""
    found = {}
    for name, parameter in inspect.signature(function).parameters.items():
        known = SMALL | VALID[module]
        key = next((k for k in (f"{function.__name__}.{name}", name) if k in known), None)
        required = parameter.default is parameter.empty and parameter.kind not in MANY
        if name == without or not (key or required):
            continue
        value = known[key or name]
        if isinstance(value, functools.partial):
            value = value()
        found[name] = _made(value) if inspect.isfunction(value) else value
    return found
