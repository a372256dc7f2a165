"""Perudo beside PokerKit and OpenSpiel, and the strength of its agents."""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

import gamelab
from gamelab import perudo
from gamelab.core.model.rules import packed
from gamelab.core.native.chance import below, draw_dice, random_bits, stream
from gamelab.core.native.kernels import Array, Record, kernel
from gamelab.core.runs.intervals import Interval, wilson
from gamelab.perudo import compiled as kernels

from . import measure
from .measure import Row

SEED = 20_260_607
"""No agent was tuned on it."""
GAMES = 10_000


def _icm_rows() -> Iterator[Row]:
    from pokerkit import calculate_icm

    dice, payouts = [5, 4, 3, 3, 2, 1], [50.0, 25.0, 12.0, 7.0, 4.0, 2.0]

    def ours() -> int:
        return len([perudo.icm(dice, payouts) for _ in range(1000)])

    def peer() -> int:
        return len([calculate_icm(payouts, dice) for _ in range(20)])

    yield measure.race("Perudo: `icm`, six players, any payouts", ours, "PokerKit", peer, 50)


@kernel
def _first_rounds(
    rules: Record, states: Array, dice: Array, codes: Array, rng: Record, rounds: int
) -> int:
    """Play the first round of so many games at random, each on a blank state."""
    state, memory = states[0], states.view(np.uint8)
    for _ in range(rounds):
        memory[:] = 0
        state.players, key = 2, random_bits(rng)
        kernels.start(rules, state)
        while state.round == 0:
            if state.to_move < 0:
                draw_dice(key, state, dice)
                kernels.roll(rules, state, dice)
            else:
                kernels.apply(rules, state, codes[below(rng, kernels.moves(rules, state, codes))])
    return rounds


def _round_rows() -> Iterator[Row]:
    import pyspiel

    game, seeds = pyspiel.load_game("liars_dice(players=2,numdice=5)"), itertools.count()
    bots = [pyspiel.make_uniform_random_bot(player, player) for player in (0, 1)]
    rules, rng = perudo.Rules(), stream(1)
    states = np.zeros(1, kernels.STATE)
    dice, codes = np.zeros(5, np.int64), np.zeros(len(kernels.MOVES), np.int64)

    def first_rounds() -> int:
        return _first_rounds(packed(rules), states, dice, codes, rng, 10_000)

    def whole_games() -> int:
        rows = gamelab.simulate(rules, ["random"] * 2, 50_000, next(seeds), jobs=1).games
        return int(rows["dudos"].sum() + rows["calzas"].sum())

    def peer() -> int:
        for _ in range(1000):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, next(seeds))
        return 1000

    for work, ours in [
        ("random rounds, two players of five dice", first_rounds),
        ("rounds of whole random duels, through `simulate`", whole_games),
    ]:
        yield measure.race(f"Perudo: {work}", ours, "OpenSpiel's `liars_dice`", peer, 10)


def speed() -> Iterator[Row]:
    """ICM, random rounds and a move of `balanced`."""
    yield from _icm_rows()
    yield from _round_rows()
    yield _move_time_row()


def regular(view: Any, moves: Sequence[Any], rng: np.random.Generator) -> Any:
    """A stand-in for a practised person, who fits none of the tempers that `expert` knows.

    It credits each bidder of a face with a die of it, sometimes opens on a bluff, and wavers.
    """
    raises = {move.face: move for move in reversed(moves) if isinstance(move, perudo.Bid)}
    if not raises:
        return moves[0]
    hand, bids, total, wild = view.hand, view.bids, sum(view.dice), not view.palifico
    if not bids:
        best = max(range(2, 7), key=lambda face: hand.count(face) + rng.random())
        face = int(rng.integers(2, 7)) if rng.random() < 0.3 else best
        return perudo.Bid(max(1, round(total / (3 if wild else 6)) - 1), face)

    def chance(bid: Any) -> float:
        heard = len({seat for seat, said in bids if said.face == bid.face} - {view.seat})
        quantities = bid.quantity, max(bid.quantity - heard, 1)
        odds = [perudo.bid_odds(hand, total - len(hand), q, bid.face, wild) for q in quantities]
        return 0.4 * odds[0].at_least + 0.6 * odds[1].at_least

    safest = max(raises.values(), key=lambda bid: chance(bid) + 0.25 * rng.random())
    return "dudo" if 1 - chance(bids[-1][1]) > max(chance(safest), 0.4) else safest


def _wins(agent: str, rival: str, players: int) -> int:
    run = gamelab.simulate(perudo.Rules(), [agent] + [rival] * (players - 1), GAMES, SEED)
    return round(run.summary()["win"][0] * GAMES)


def _solver_rows() -> Iterator[Row]:
    for dice, most in [((1, 1), 0.001), ((2, 2), 0.01)]:
        began = time.process_time()
        found = perudo.solve_endgame(dice).exploitability
        result = f"**{found:.5f}**, in {time.process_time() - began:.1f} s"
        work = f"Perudo: exploitability of the endgame with dice {dice}"
        yield Row(work, result, f"under {most}", found < most)


def _move_time_row() -> Row:
    """Every move of some duels, the first in each round of the book included."""
    agent, rng, times = perudo.agent("balanced"), np.random.default_rng(SEED), []
    for number in range(100):
        game = perudo.Game(players=2, seed=SEED + number)
        while not game.over:
            began = time.process_time()
            move = agent(game.view(), game.legal_moves(), rng)
            times.append(1000 * (time.process_time() - began))
            game.play(move)
    late = times[len(times) // 10 :]  # by then it is compiled, and has unpacked the usual rounds
    result = f"**{np.median(late):.1f} ms**; at most {max(late):.0f} ms"
    return Row("Perudo: a move of `balanced` in a duel", result, "50 ms", max(late) < 50)


def _counter_rows() -> Iterator[Row]:
    for name, rules in [("default", perudo.Rules()), ("boxed", perudo.Rules.official())]:
        most = perudo.exploit("balanced", rules, seed=SEED, fresh=2).ceiling or 1
        work = f"Perudo: a bound on what any counter can win against `balanced`, {name} rules"
        yield Row(work, f"**{most:.1%}**")
    for agent, target in [("balanced", "at most 55%"), ("expert", "84%")]:
        found = perudo.exploit(agent, seed=SEED, exact=False)
        share = Interval(found.win, found.win_low, found.win_high)
        met = found.win <= 0.55 if agent == "balanced" else found.win >= 0.84
        work = f"Perudo: a counter against `{agent}`, after 3,000 practice duels"
        yield Row(work, f"**{share:.1%}**, {found.games:,} games", target, met)


def _balanced_rows() -> Iterator[Row]:
    tables: list[tuple[str, list[Any], int, float | None]] = [
        ("1 `expert`", ["expert"], 3000, 0.5),
        ("1 `idm`", ["idm"], 3000, 0.6),
        ("4 `idm`", ["idm"] * 4, 300, 0.2),
        ("3 `expert`", ["expert"] * 3, 300, None),
        ("1 of the bluffing Python agent", [regular], 1000, None),
    ]
    for name, rivals, games, target in tables:
        work = f"Perudo: `balanced` against {name}"
        yield measure.strength(work, perudo.Rules(), ["balanced", *rivals], games, SEED, target)


def strength() -> Iterator[Row]:
    """`expert` and `balanced` against other agents and counters, and the endgame solver."""
    rules = perudo.Rules()
    for players, target in [(2, 0.7), (4, 0.4)]:
        work = f"Perudo: `expert` against {players - 1}"
        agents = ["expert"] + ["idm"] * (players - 1)
        yield measure.strength(f"{work} `idm`", rules, agents, GAMES, SEED, target)
        for rival in ("naive", "random"):
            ours, bar = (_wins(agent, rival, players) for agent in ("expert", "idm"))
            result = f"**{wilson(ours, GAMES):.2%}**, {GAMES:,} games"
            yield Row(f"{work} `{rival}`", result, f"`idm`'s {bar / GAMES:.2%}", ours >= bar)
        strangers = ["expert", *[regular] * (players - 1)]
        work += " of a bluffing Python agent that it has no model of"
        yield measure.strength(work, rules, strangers, 2000 // players, SEED)
    yield from _balanced_rows()
    yield from _counter_rows()
    yield from _solver_rows()
