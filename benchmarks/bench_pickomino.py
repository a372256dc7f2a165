"""Pickomino: the turn solver, whole duels, and the expert's strength."""

from __future__ import annotations

import collections
import functools
import itertools
import math
import os
import random
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import gamelab
from benchmarks.measure import Row, race
from benchmarks.measure import strength as share_of_wins
from gamelab import pickomino
from gamelab.core.model.rules import packed
from gamelab.pickomino.agents.turn import START, VALUED, aim_at_worms, new_turn, solve
from gamelab.pickomino.compiled import arrange

RULES = pickomino.Rules()
SEED = 77_000  # not one that training, tuning or the shipped studies used


@functools.cache
def _rolls(dice: int) -> list[tuple[list[tuple[int, int]], float]]:
    rolls = map(collections.Counter, itertools.combinations_with_replacement(range(1, 7), dice))
    orders = math.factorial(dice) / 6**dice
    return [(list(r.items()), orders / math.prod(map(math.factorial, r.values()))) for r in rolls]


def plain_recursion(centre: list[int], own_top: int) -> float:
    """The mean worms of a turn, as anyone would first work them out."""
    lose = -RULES.worms_on(own_top)
    worms = {total: RULES.worms_on(tile) for tile in centre for total in range(tile, 41)}

    @functools.cache
    def value(faces: int, left: int, total: int) -> float:
        stop = worms.get(total, lose) if faces & 1 << 6 else lose
        if left == 0:
            return stop
        rolling = 0.0
        for roll, chance in _rolls(left):
            keeps = [
                value(faces | 1 << face, left - count, total + count * min(face, 5))
                for face, count in roll
                if not faces & 1 << face
            ]
            rolling += chance * max(keeps, default=lose)
        return max(stop, rolling)

    return value(0, 8, 0)


def _turns() -> Iterator[Row]:
    rng, turn = random.Random(1), new_turn(RULES.dice)
    drawn = [rng.sample(RULES.tiles, 11) for _ in range(20)]
    tables = [(sorted(tiles[1:]), tiles[0]) for tiles in drawn]
    states = [arrange(RULES, centre, [[top], []], 0, ()) for centre, top in tables]
    next_table = itertools.cycle(tables).__next__

    def solved(state: Any) -> float:
        aim_at_worms(packed(RULES), state, turn, 1.0)
        return solve(turn, START, VALUED)

    def peer() -> float:
        plain_recursion(*next_table())
        return 1

    if not math.isclose(solved(states[0]), plain_recursion(*tables[0])):
        raise AssertionError("the solver and the plain recursion disagree")
    work = "Pickomino: one whole turn solved for a new table"
    yield race(work, lambda: len(list(map(solved, states))), "memoised recursion", peer, 300)


def _bot_duels() -> Callable[[], float]:
    """A game of pickomino-env with its own heuristic in both seats."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    from pickomino_env.modules.bot import Bot
    from pickomino_env.pickomino import PickominoEnv

    env, seeds = PickominoEnv(number_of_bots=1), itertools.count()

    def duel() -> float:
        bot, over = Bot(), False
        info: Any = env.reset(seed=next(seeds))[1]
        while not over:
            action = bot.policy(info["dice_rolled"], info["dice_collected"], info["smallest_tile"])
            _, _, over, refused, info = env.step(action)
            if refused and not over:
                raise AssertionError(f"pickomino-env refused its own bot: {info['explanation']}")
        return 1

    return duel


def _duels(name: str, games: int) -> float:
    return len(gamelab.simulate(RULES, [name, name], games, SEED, jobs=1, progress=False))


def speed() -> Iterator[Row]:
    """The solver and the agents beside their peers."""
    yield from _turns()
    peer = _bot_duels()
    for name, games, at_least in [
        ("points", 10_000, 200),
        ("worms", 200, 1),
        ("expert", 100, 1 / 3),
        ("master", 300, None),
    ]:
        ours = functools.partial(_duels, name, games)
        yield race(f"Pickomino duels, {name}", ours, "pickomino-env's bots", peer, at_least)


def strength() -> Iterator[Row]:
    """The expert against exact play for worms at every size of table, and what improves on it."""
    targets = {1: 0.56, 3: 0.28}
    sizes = {1: 80_000, 3: 20_000}  # duels lie close to their target, so they need more games
    for others in range(1, 7):
        work = f"Pickomino: expert against {others} × worms"
        games, agents = sizes.get(others, 4_000), ["expert"] + ["worms"] * others
        yield share_of_wins(work, RULES, agents, games, SEED + others, targets.get(others))
    few = pickomino.Rules(tiles=[21, 22, 25, 29, 32])
    six_dice = pickomino.Rules(dice=6)
    trained = pickomino.train(six_dice, seed=1)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", gamelab.TuningWarning)
        work = "Pickomino with five tiles: master against expert"
        solved = share_of_wins(work, few, ["master", "expert"], 10_000, SEED)
        work = "Pickomino with six dice: a trained master against expert"
        taught = share_of_wins(work, six_dice, [trained, "expert"], 2_000, SEED)
    yield from (solved, taught)
