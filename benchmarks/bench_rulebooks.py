"""A game in plain Python: solved and simulated, beside what one would write without gamelab."""

from __future__ import annotations

import functools
import random
import time
from collections.abc import Callable, Iterator
from typing import Any

import numba
import numpy as np

import gamelab
from tests.support.rulebooks import Pig, TicTacToe
from tests.support.solved_games import Boxes, Leduc

from .measure import Row, memory, race

PIG = 0.530592725
SOLVE = "import gamelab; from tests.support.rulebooks import Pig; gamelab.solve(Pig(), 2)"


@numba.njit
def _sweep_until_still(movers: Any, firsts: Any, targets: Any, weights: Any, values: Any) -> None:
    change = 1.0
    while change > 1e-11:
        change = 0.0
        for state in range(len(movers) - 1, -1, -1):
            edges = range(firsts[state], firsts[state + 1])
            if not len(edges):
                continue
            value = 1.0 if movers[state] == 1 else 0.0
            for edge in edges:
                after = values[targets[edge]]
                if movers[state] == gamelab.CHANCE:
                    value += weights[edge] * after
                else:
                    value = min(value, after) if movers[state] else max(value, after)
            change = max(change, abs(value - values[state]))
            values[state] = value


def plain_solve(rules: Any) -> float:
    """Number the states with a dict, and sweep over them all in compiled code."""
    states = [rules.start(2)]
    numbers = {states[0]: 0}
    movers, firsts, targets, weights, values = [], [0], [], [], []
    for state in states:
        mover = rules.to_move(state)
        if mover == gamelab.CHANCE:
            chances = rules.chances(state)
            total = sum(chances.values())
            edges = [(rules.roll(state, roll), weight / total) for roll, weight in chances.items()]
        else:
            edges = (
                [] if mover is None else [(rules.play(state, m), 0.0) for m in rules.moves(state)]
            )
        for after, weight in edges:
            if after not in numbers:
                numbers[after] = len(states)
                states.append(after)
            targets.append(numbers[after])
            weights.append(weight)
        movers.append(mover or 0)
        firsts.append(len(targets))
        values.append(float(mover is None and np.argmax(rules.scores(state)) == 0))
    *graph, solved = map(np.array, (movers, firsts, targets, weights, values))
    _sweep_until_still(*graph, solved)
    return float(solved[0])


def _seconds_to_solve(solve: Callable[[Any], float]) -> float:
    solve(Pig(goal=10))
    began = time.process_time()
    if abs(solve(Pig()) - PIG) > 1e-9:
        raise ArithmeticError("a solver missed Pig's value")
    return time.process_time() - began


def _leduc() -> Row:
    """From the rules to an exploitability of 0.001. The peer's checks of it are not counted."""
    import pyspiel

    gamelab.solve(Leduc(), tolerance=1)
    began = time.process_time()
    gamelab.solve(Leduc(), tolerance=0.001, progress=False)
    ours, theirs = time.process_time() - began, 0.0
    solver = pyspiel.CFRPlusSolver(game := pyspiel.load_game("leduc_poker"))
    while not theirs or pyspiel.exploitability(game, solver.average_policy()) > 0.001:
        began = time.process_time()
        for _ in range(10):
            solver.evaluate_and_update_policy()
        theirs += time.process_time() - began
    result = f"{ours:.2f} s; OpenSpiel's C++ CFR+ {theirs:.1f} s: **{theirs / ours:.0f}×**"
    return Row("Leduc hold'em to an exploitability of 0.001", result, "20×", theirs >= 20 * ours)


def _lower_boxes() -> Row:
    began = time.process_time()
    value, seconds = gamelab.solve(Boxes(), progress=False).value, time.process_time() - began
    met = round(value, 4) == 139.9713 and seconds < 60
    return Row(
        "Yahtzee's seven lower boxes, solved", f"{value:.4f} in {seconds:.1f} s", "60 s", met
    )


def bare_loop(rules: Any, choose: Callable[[Any, Any], Any], games: int) -> int:
    """Games with nothing but the rulebook's methods and `random`."""
    for _ in range(games):
        state = rules.start(2)
        while (mover := rules.to_move(state)) is not None:
            if mover == gamelab.CHANCE:
                chances = rules.chances(state)
                state = rules.roll(state, random.choices(list(chances), chances.values())[0])
            else:
                state = rules.play(state, choose(state, rules.moves(state)))
        rules.scores(state)
    return games


def _simulated(rules: Any, agent: Any, games: int) -> int:
    return len(gamelab.simulate(rules, [agent] * 2, games, 1, 1, progress=False))


def speed() -> Iterator[Row]:
    """The rows of `make bench` for rulebooks."""
    ours = _seconds_to_solve(lambda rules: gamelab.solve(rules, 2, progress=False).value)
    theirs = _seconds_to_solve(plain_solve)
    result = f"{ours:.1f} s; a plain solver {theirs:.1f} s"
    yield Row("Pig to 100, two million states, solved", result, "no slower", ours <= theirs)
    yield memory("Pig to 100, solved", SOLVE, 600)
    yield _leduc()
    yield _lower_boxes()

    at_random = "random", lambda state, moves: random.choice(moves)
    holding = (
        lambda view, moves, rng: moves[view.state[2] >= 20],
        lambda state, moves: moves[state[2] >= 20],
    )
    for work, rules, (agent, choose) in [
        ("Pig, random players", Pig(), at_random),
        ("Pig, agents in Python", Pig(), holding),
        ("Tic-tac-toe, random players", TicTacToe(), at_random),
    ]:
        simulated = functools.partial(_simulated, rules, agent, 500)
        bare = functools.partial(bare_loop, rules, choose, 500)
        yield race(f"Games of a rulebook: {work}", simulated, "a bare loop", bare, 0.5)
