"""Agents that are made for duels, and a counter that learns its opponent from practice duels.

A move's chance to win the round is a logistic sum over a dozen overlapping features of it. The
opponent never sees the learner's hand, so a round that was played says something about every
hand: it is gone through again and again with a new one, and valued backwards from its end.
"""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Callable, Sequence

import numpy as np

from gamelab.core import checks
from gamelab.core.model.adapters import compiled_view, view_record
from gamelab.core.model.agents import BEST, built_in
from gamelab.core.model.game import Game, whole_state
from gamelab.core.model.rules import engine_of, packed
from gamelab.core.model.view import View
from gamelab.core.native.chance import below, stream, subkey
from gamelab.core.native.kernels import Array, Record, int64, kernel
from gamelab.core.progress import progress

from ..compiled import (
    CALZA,
    DUDO,
    FIRST_BID,
    KEPT_ROUNDS,
    MOVES,
    ROUND,
    after,
    bid_code,
    bid_of,
    current_round,
    has_calza,
    is_wild,
    lowest,
    standing_bid,
    support,
)
from ..rules import FACES, MAX_HAND, PACO, Move, Rules
from .book import Stage, duel_for, stakes_of


@dataclasses.dataclass(eq=False, repr=False)
class DuelAgent:
    """An agent for duels under some `rules`. Where it has no move of its own, "best" plays."""

    name: str
    rules: Rules

    def __repr__(self) -> str:
        return self.name

    def choose(self, view: View, moves: Sequence[Move], rng: np.random.Generator) -> Move | None:
        """Its move in a compiled view in which two are left, or None."""
        raise NotImplementedError

    def __call__(self, view: View, moves: Sequence[Move], rng: np.random.Generator) -> Move:
        compiled = compiled_view(view)
        own = self.choose(compiled, moves, rng) if compiled and compiled.alive == 2 else None
        return own or built_in(engine_of(view.rules), BEST, {})(view, moves, rng)


def best_offered(codes: Array, values: Array, moves: Sequence[Move]) -> Move:
    """The move of the highest value among those that are offered."""
    ranked = (MOVES[code] for code in codes[np.argsort(-values, kind="stable")])
    return next((move for move in ranked if move in moves), moves[0])


# The learner's settings were set by hand.
WEIGHTS = 2**20
"""The number of weights, among which the features are hashed."""
LEARNING_RATES = np.array([0.3, 0.2, 0.2, 0.15, 0.15, 0.15, 0.15, 0.15, 0.1, 0.1, 0.1, 0.08])
"""How fast each feature learns: the more special, the slower."""
HIGHEST_JUMP = 2
"""It raises by at most so many dice beyond the least, or opens on one more than that."""
MOST_MOVES = 2 + FACES * (HIGHEST_JUMP + 2)
PLAYED_ROUND = np.dtype([("seat", np.int64), ("round", ROUND)], align=True)
"""A finished round, and where the learner sat."""
BATCHES = 20
"""It trains after each of so many batches of duels."""
REPEATS = 6
"""After each batch it goes through the later half of its rounds about so many times."""
EXPLORATION = (0.15, 0.03)
"""In the first batch, and in the last."""
LONGEST_DUEL = 2000
"""A practice duel is left after so many: two players may call calza for ever."""
AT_ONCE = 20_000
"""It trains on so many rounds in one compiled call, which cannot be interrupted."""


@kernel
def slot_of(parts: tuple[int, ...]) -> int:
    key = np.uint64(0)
    for part in parts:
        key = key * np.uint64(1_000_003) + np.uint64(part + 64)
    return int64(subkey(key, 0) % np.uint64(WEIGHTS))


@kernel
def interest_in(now: Record, me: int, face: int) -> tuple[int, int]:
    """How the rival and I have bid on a face: 0 not, 1 only after the other, 2 unprompted."""
    rivals = mine = last = 0
    for index in range(now.bid_count):
        named = bid_of(now.bids[index])[1]
        if named == face:
            level = 1 if last == face else 2
            if (index % 2 == 0) == (now.opener == me):
                mine = max(mine, level)
            else:
                rivals = max(rivals, level)
        last = named
    return rivals, mine


@kernel
def features(now: Record, me: int, code: int) -> tuple[int, ...]:
    """The places of a move's weights. A call is described by the bid that it is about."""
    last_quantity, last_face = standing_bid(now)
    quantity, face = bid_of(code) if code >= FIRST_BID else (last_quantity, last_face)
    earlier = int64(now.bids[now.bid_count - 2]) if now.bid_count > 1 else 0
    before_quantity, before_face = bid_of(earlier) if earlier else (0, 0)
    kind = min(code, FIRST_BID)
    mine = int64(now.dice[me])
    theirs = int64(now.dice[after(now, me)])
    table = (mine * 8 + theirs) * 2 + now.palifico
    wild = int64(is_wild(now, face))
    held = int64(support(now, me, face))
    need = max(quantity - held, -1)
    pacos = int64(now.held[me, PACO])
    rivals, own = interest_in(now, me, face)
    depth = min(now.bid_count, 4)
    step = (quantity - last_quantity) * 2 + (face == last_face)
    their_step = (last_quantity - before_quantity) * 2 + (last_face == before_face)
    standing = last_quantity * 8 + last_face
    left = 0  # the most that I hold of a face that I could still go to
    for higher in range(face + 1, FACES + 1):
        left = max(left, support(now, me, higher))
    return (
        slot_of((0, kind, wild, need, theirs, 0, 0, 0)),
        slot_of((1, kind, wild, need, theirs, rivals, own, 0)),
        slot_of((2, kind, wild, need, table, quantity, 0, 0)),
        slot_of((3, kind, wild, need, rivals, depth, step, their_step)),
        slot_of((4, kind, wild, need, table, quantity, rivals, own)),
        slot_of((5, kind, face, need, depth, step, left, 0)),
        slot_of((6, kind, face, quantity, depth, mine + theirs, pacos, 0)),
        slot_of((7, kind, face, quantity, depth, table, held, 0)),
        slot_of((8, kind, face, quantity, standing, theirs, held, own)),
        slot_of((9, kind, face, quantity, standing, table, held, depth)),
        slot_of((10, kind, face, quantity, depth, table, left, pacos * 8 + held)),
        slot_of((11, kind, face, quantity, standing, table, held, earlier)),
    )


@kernel
def chance_of(weights: Array, slots: tuple[int, ...]) -> float:
    total = 0.0
    for slot in slots:
        total += weights[slot]
    return 1 / (1 + np.exp(-total))


@kernel
def rate_moves(
    rules: Record, now: Record, me: int, weights: Array, prizes: Array
) -> tuple[Array, Array]:
    """The codes of the moves that it considers, and their values from 0 to 1."""
    codes = np.zeros(MOST_MOVES, np.int64)
    count = 0
    if now.bid_count:
        codes[DUDO] = DUDO
        codes[CALZA] = CALZA
        count = 2 if has_calza(rules, now) else 1
    quantity, face = standing_bid(now)
    for new_face in range(1, FACES + 1):
        floor = lowest(rules, now, me, quantity, face, new_face)
        ceiling = min(floor + HIGHEST_JUMP + (quantity == 0), now.total)
        for new_quantity in range(floor, ceiling + 1):
            codes[count] = bid_code(new_quantity, new_face)
            count += 1
    values = np.zeros(count)
    for index in range(count):
        values[index] = chance_of(weights, features(now, me, codes[index]))
        if codes[index] == CALZA:
            values[index] *= prizes[now.dice[me], now.dice[after(now, me)]]
    return codes[:count], values


@kernel
def update(now: Record, me: int, code: int, target: float, weights: Array, squares: Array) -> None:
    """Move a move's value toward a target, by AdaGrad."""
    slots = features(now, me, code)
    error = min(max(target, 0.0), 1.0) - chance_of(weights, slots)
    for index, slot in enumerate(slots):
        squares[slot] += error * error
        weights[slot] += LEARNING_RATES[index] * error / np.sqrt(1 + squares[slot])


@kernel
def surplus(now: Record, me: int) -> int:
    """How many more dice there are than the standing bid claims."""
    quantity, face = standing_bid(now)
    return support(now, me, face) + support(now, after(now, me), face) - quantity


@kernel
def train_on_rounds(
    rules: Record,
    played: Array,
    times: int,
    weights: Array,
    squares: Array,
    prizes: Array,
    rng: Record,
) -> None:
    """Learn from rounds that are drawn from `played`, each with a new hand for the learner."""
    copy = played[:1].copy()
    for _ in range(times):
        copy[0] = played[below(rng, len(played))]
        now = copy[0].round
        me = copy[0].seat
        now.held[me] = 0
        for _ in range(now.dice[me]):
            now.held[me, 1 + below(rng, FACES)] += 1
        if now.caller != me:
            if now.call == DUDO:
                outcome = 1.0 if surplus(now, me) >= 0 else 0.0
            else:
                prize = prizes[now.dice[now.caller], now.dice[me]]
                outcome = 1 - prize if surplus(now, me) == 0 else 1.0
            now.bid_count -= 1
            update(now, me, int64(now.bids[now.bid_count]), outcome, weights, squares)
        while now.bid_count > 0:
            update(now, me, int64(DUDO), 1.0 * (surplus(now, me) < 0), weights, squares)
            update(now, me, int64(CALZA), 1.0 * (surplus(now, me) == 0), weights, squares)
            if now.bid_count == 1:
                break
            _, values = rate_moves(rules, now, me, weights, prizes)
            now.bid_count -= 2
            update(now, me, int64(now.bids[now.bid_count]), values.max(), weights, squares)


def _calza_prizes(rules: Rules) -> Array:
    """By the caller's dice and the bidder's: a right calza's worth, where a right dudo's is 1."""
    prizes = np.zeros((MAX_HAND + 1, MAX_HAND + 1))
    for dice in itertools.product(range(1, rules.dice + 1), repeat=2):
        stage = Stage(dice, tuple(count == 1 for count in dice))
        prizes[dice] = stakes_of(rules, stage, duel_for(rules).values).scaled().opener_gains
    return prizes


class Learner(DuelAgent):
    """The counter as an agent."""

    def __init__(self, name: str, rules: Rules) -> None:
        super().__init__(name, rules)
        self.prizes = _calza_prizes(rules)
        self.weights = np.zeros(WEIGHTS, np.float32)
        self.exploration = 0.0  # how much noise it adds to its values, to try other moves

    def choose(self, view: View, moves: Sequence[Move], rng: np.random.Generator) -> Move | None:
        """The move that it values most."""
        state = view_record(view)
        now, me = current_round(state), int(state["speaker"])
        codes, values = rate_moves(packed(self.rules), now, me, self.weights, self.prizes)
        noise = self.exploration * rng.gumbel(size=len(codes)) if self.exploration else 0
        return best_offered(codes, values + noise, moves)


def _duel(
    start: Game, learner: Learner, agent: Callable[..., Move], rng: np.random.Generator
) -> Array:
    """The last rounds of one duel, with the learner in either seat."""
    game = start.view().sample(rng)
    seat = int(rng.integers(2))
    for _ in range(LONGEST_DUEL):
        if game.over:
            break
        player = learner if game.to_move == seat else agent
        game.play(player(game.view(), game.legal_moves(), rng))
    state = whole_state(game)
    finished = np.arange(state["round"])[1 - KEPT_ROUNDS :]
    rounds = np.zeros(len(finished), PLAYED_ROUND)
    rounds["seat"] = seat
    rounds["round"] = state["rounds"][finished % KEPT_ROUNDS]
    return rounds


def train_counter(
    name: str, agent: Callable[..., Move], start: Game, games: int, rng: np.random.Generator
) -> Learner:
    """A learner that has played so many duels from `start`."""
    learner = Learner(name, start.rules)
    rules = packed(start.rules)
    squares = np.zeros(WEIGHTS, np.float32)
    draws = stream(int(rng.integers(checks.MAX_SEED)))
    batches = np.array_split(np.arange(games), min(BATCHES, games))
    played = []
    with progress(games, "practice duels") as advance:
        for batch, exploration in zip(
            batches, np.geomspace(*EXPLORATION, len(batches)), strict=True
        ):
            learner.exploration = exploration
            for _ in batch:
                played.append(_duel(start, learner, agent, rng))
                advance(1)
            recent = np.concatenate(played[len(played) // 2 :], dtype=PLAYED_ROUND)
            squares *= 0.5  # the opponent's answers change with the learner's play
            for left in range(REPEATS * len(recent), 0, -AT_ONCE):
                times = min(left, AT_ONCE)
                train_on_rounds(
                    rules, recent, times, learner.weights, squares, learner.prizes, draws
                )
    learner.exploration = 0.0
    return learner
