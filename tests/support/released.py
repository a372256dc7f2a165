"""What a release promises, in the form that `tests/samples/released` holds.

`python -m tests.support.released` prints the digests. Add a new release's entries to the file,
and never change an old one.
"""

import hashlib
import json
import warnings

import gamelab

GAMES = ["crisscross", "mensch", "patchwork", "perudo", "pickomino"]
HOUSE_RULES = {
    "crisscross": {"size": 4},
    "mensch": {"home": "exact", "must_enter": True, "clear_start": True, "three_tries": True},
    "patchwork": {},
    "perudo": {"dice": 3},
    "pickomino": {"dice": 6},
}
SLOW = {("patchwork", "expert"), ("crisscross", "montecarlo")}


def digest(name, agent, fields, players):
    """A digest of every roll and move, and of the rows, in a seeded run of one agent."""
    rules = getattr(gamelab, name).Rules(**fields)
    games = 2 if (name, agent) in SLOW else 12
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", gamelab.TuningWarning)
        seats = [agent, "random", agent, agent][:players]
        run = gamelab.simulate(rules, seats, games, seed=2026, jobs=1, record=games)
    steps = [
        (step.seat, step.dice, None if step.move is None else tuple(step.move))
        for game in range(games)
        for step in run.replay(game).history
    ]
    rows = run.games[["game", "player", "seat", "score", "win", "place", "started", "turns"]]
    return hashlib.sha256(f"{steps}{rows.to_numpy(float).tolist()}".encode()).hexdigest()[:16]


def runs():
    """A digest for every built-in agent, under the usual rules and under others."""
    for name in GAMES:
        tables = [({}, 2)] + ([(HOUSE_RULES[name], 4)] if HOUSE_RULES[name] else [])
        for agent in getattr(gamelab, name).AGENTS:
            for fields, players in tables:
                yield [name, agent, fields, players, digest(name, agent, fields, players)]


if __name__ == "__main__":
    print(json.dumps(list(runs())))
