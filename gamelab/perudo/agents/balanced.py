"""`balanced`: near equilibrium in a duel, and a mix of the expert's good moves elsewhere.

It plays for the win, so each seat's chance of that is estimated here too: from the dice that are
left and, for post-mortems, from the hands under the cups.
"""

from __future__ import annotations

import functools
import itertools
import threading
from collections.abc import Collection, Sequence

import numpy as np

from gamelab.core.model.adapters import compiled_view, view_record
from gamelab.core.model.engine import AgentData, Estimator
from gamelab.core.model.rules import packed
from gamelab.core.model.view import View, legal_in
from gamelab.core.native.kernels import Array, Record, kernel, new_record, thaw

from ..compiled import (
    CODES,
    DUDO,
    FIRST_BID,
    STATE,
    after,
    bid_of,
    change_dice,
    current,
    current_round,
)
from ..rules import FACES, MAX_HAND, MAX_PLAYERS, PACO, Move, Rules
from .book import Decision, Stage, believable, bidding, decision_in, duel_for, shape_of, stakes_of
from .cfr import Bidding, path_of
from .expert import MEMORY, chips_for, shipped, value_moves
from .odds import FIRST_HAND, HAND_CHANCE, HANDS, SUPPORT, hand_number

BY_DICE = MAX_HAND + 1
OUTLOOK = np.dtype(
    [
        ("chips", np.float64, (MAX_PLAYERS + 1, BY_DICE)),  # by players and dice
        # The opener's chance in a duel: by both players' dice, who has had palifico, and palifico.
        ("duel", np.float64, (BY_DICE, BY_DICE, 2, 2, 2)),
        ("safety", np.float64, (len(HANDS),)),  # how much less often a hand loses a duel's round
        ("extreme", np.float64, (BY_DICE,)),  # the largest of those, either way
        ("trial", STATE, (1,)),
        ("after_loss", np.float64, (MAX_PLAYERS, MAX_PLAYERS)),  # by loser, each seat's chance
    ],
    align=True,
)


def hand_traits() -> Array:
    """Each hand's pacos and most dice of another face, less the means for hands of its size."""
    traits = np.array(
        [(hand.count(PACO), max(map(hand.count, range(2, FACES + 1)))) for hand in HANDS], float
    )
    sizes = np.array([len(hand) for hand in HANDS])
    means = [HAND_CHANCE[sizes == size] @ traits[sizes == size] for size in range(BY_DICE)]
    return traits - np.array(means)[sizes]


@kernel
def before_the_roll(outlook: Record, state: Record, shares: Array) -> None:
    """Each seat's chance from the numbers of dice alone."""
    now = current(state)
    total = 0.0
    for seat in range(state.players):
        shares[seat] = outlook.chips[now.alive, now.dice[seat]]
        total += shares[seat]
    for seat in range(state.players):
        shares[seat] /= total
    if now.alive == 2:
        opener = now.opener
        other = after(now, opener)
        had = state.had_palifico
        pair = outlook.duel[now.dice[opener], now.dice[other]]
        shares[opener] = pair[had[opener], had[other], int(now.palifico)]
        shares[other] = 1 - shares[opener]


@kernel
def after_change(
    rules: Record, outlook: Record, state: Record, seat: int, change: int, shares: Array
) -> None:
    """Each seat's chance once a seat has lost or won a die."""
    outlook.trial[0] = state
    change_dice(rules, outlook.trial[0], seat, change)
    before_the_roll(outlook, outlook.trial[0], shares)


@kernel
def gain_by_safety(outlook: Record, now: Record, safe: int, seat: int) -> float:
    """What a seat gains if the die that `safe` would have lost is lost by one of the others."""
    others = 0.0
    for loser in range(MAX_PLAYERS):
        if now.dice[loser] and loser != safe:
            others += outlook.after_loss[loser, seat] / (now.alive - 1)
    return (others - outlook.after_loss[safe, seat]) * 2 / now.alive


@kernel
def estimate(rules: Record, state: Record, values: Array, outlook: Record, weights: Array) -> None:
    now = current(state)
    before_the_roll(outlook, state, values)
    if now.palifico:  # no pacos and one face: all hands are much alike
        return
    for seat in range(state.players):
        if now.dice[seat]:
            after_change(rules, outlook, state, seat, -1, outlook.after_loss[seat])
    # The hands count in full, unless the worst of them could take a seat below nothing.
    weight = 1.0
    for seat in range(state.players):
        worst = 0.0
        for safe in range(state.players):
            worst += outlook.extreme[now.dice[safe]] * abs(gain_by_safety(outlook, now, safe, seat))
        if worst * weight > 0.9 * values[seat]:
            weight = 0.9 * values[seat] / worst
    for safe in range(state.players):
        if now.dice[safe] and state.rolled[safe]:
            safety = weight * outlook.safety[hand_number(now, safe)]
            for seat in range(state.players):
                values[seat] += safety * gain_by_safety(outlook, now, safe, seat)


@functools.lru_cache(maxsize=64)
def outlook_for(rules: Rules) -> Record:
    """The tables for some rules. Copy the record before a kernel writes to it."""
    outlook = new_record(OUTLOOK, chips=chips_for("played"))
    for stage, value in duel_for(rules).values.items():
        # In a game of one die each, no one has had palifico.
        had = [slice(None) if dice == 1 else int(had) for dice, had in zip(*stage[:2], strict=True)]
        outlook["duel"][*stage.dice, *had, int(stage.palifico)] = value
    sizes = [len(hand) for hand in HANDS]
    slopes = shipped("hands").set_index("dice").reindex(sizes, fill_value=0)[["paco", "alike"]]
    outlook["safety"] = (hand_traits() * slopes.to_numpy()).sum(axis=1)
    np.maximum.at(outlook["extreme"], sizes, abs(outlook["safety"]))
    return outlook


ESTIMATOR = Estimator(
    estimate,
    lambda rules, players: AgentData(outlook_for(rules)),
    source="the dice that are left (in a duel, with best play), and by how good the hands are",
    luck="how much better the hands were than usual: more pacos, and more dice alike",
    averages_rolls=True,
)


# These three were set by hand.
LOOSENESS = 0.04
"""A move that is worse by this share of what a die costs is e times less likely."""
SELDOM = 0.05
"""A move that would be less likely than this, beside the best one, is never made."""
RARE = 0.003
"""If the book makes the rival's bids less often than this, it knows too little about them."""
BOOK_ERROR = 0.005
"""How far the values of the moves of one mix scatter, which in equilibrium would be equal."""
MODEL_ERROR = 0.2
"""How far the expert's model misjudges the book's moves, as a share of what a die costs."""


def _book_mix(rules: Rules, decision: Decision) -> dict[int, float]:
    """The chance of each move by its code; none where the book leaves the choice open."""
    stage, player, bids, hand = decision
    duel = duel_for(rules)
    if (solved := duel.rounds.get(stage)) is None:
        return {}
    strategy = solved.strategy(player)
    if not bids:
        return strategy.mix(0, hand)
    path = path_of(strategy.nodes, bids)
    if len(path) < len(bids) or not strategy.reach(path)[hand]:
        return {}
    quantity, face = bid_of(FIRST_BID + bids[-1])
    held = SUPPORT[int(stage.palifico), FIRST_HAND[stage.dice[player]] + hand, face]
    if len(path) == len(bids):  # the last raise is not listed
        return {} if believable(solved.shape, player)[bids[-1], held] else {DUDO: 1.0}
    mix = strategy.mix(path[-1], hand)
    # Doubting one's own dice loses for sure, so any other move will do, unless a calza hurts more.
    stakes = stakes_of(rules, stage, duel.values)
    nothing_worse = stakes[player] == stakes.worst_for(player, solved.shape)
    return {} if mix == {DUDO: 1.0} and held >= quantity and nothing_worse else mix


@functools.lru_cache(maxsize=256)
def _round_at(rules: Rules, stage: Stage) -> Bidding:
    """A round whose pay-offs are chances to win. Beyond the book's trees, it is taken as even."""
    values = duel_for(rules).values
    return bidding(shape_of(rules, stage), stakes_of(rules, stage, values), values[stage])


@functools.lru_cache(maxsize=1024)
def _book_values(rules: Rules, stage: Stage, bids: tuple[int, ...]) -> Array | None:
    """By code and hand, the chance to win against the book; None if it would hardly bid so."""
    rival = duel_for(rules).rounds[stage].strategy(1 - len(bids) % 2)
    chance, worth = rival.answers(_round_at(rules, stage), bids, leave=False)
    return worth.clip(0, 1) if chance > RARE else None


class _Scratch(threading.local):
    """The records that `win_chances` writes to, a pair for each thread."""

    def __init__(self, rules: Rules) -> None:
        self.memory = new_record(MEMORY)
        self.outlook = thaw(outlook_for(rules).dtype, outlook_for(rules).tobytes())


_scratch = functools.lru_cache(maxsize=16)(_Scratch)


@kernel
def win_chances(
    rules: Record, state: Record, moves: Array, values: Array, outlook: Record, memory: Record
) -> float:
    """Value each move as the expert does, but in chances to win. Returns what a die costs."""
    me = state.speaker
    shares = np.zeros(MAX_PLAYERS)
    before_the_roll(outlook, state, shares)
    memory.present = shares[me]
    for seat in range(state.players):
        if current(state).dice[seat]:
            after_change(rules, outlook, state, seat, -1, shares)
            memory.lost[seat] = shares[me]
            after_change(rules, outlook, state, seat, 1, shares)
            memory.won[seat] = shares[me]
    value_moves(rules, state, moves, values, True, memory)
    return max(memory.present - memory.lost[me], 1e-9)


def _expert_values(rules: Rules, state: Record, codes: Array) -> tuple[Array, float]:
    """Each move's chance to win by the expert's model, and what losing a die costs."""
    values = np.zeros(len(codes))
    scratch = _scratch(rules)
    die = win_chances(packed(rules), state, codes, values, scratch.outlook, scratch.memory)
    return values, die


def _from_book(rules: Rules, state: Record, codes: Array) -> tuple[Array | None, Array | None]:
    """The chance of each legal move, and its value, as far as the book has them."""
    decision = decision_in(state) if current_round(state)["alive"] == 2 else None
    if decision is None or not (listed := _book_mix(rules, decision)):
        return None, None
    known = _book_values(rules, decision.stage, decision.bids)
    chances = np.array([listed.get(code, 0.0) for code in codes.tolist()])
    return chances, None if known is None else known[codes, decision.hand].astype(float)


def mix_by_values(values: Array, die: float) -> Array:
    """How often to make moves of these values, when a die costs so much."""
    appeal = np.exp((values - values.max()) / (LOOSENESS * die))
    appeal[appeal < SELDOM] = 0
    return appeal / appeal.sum()


def balanced_mix(rules: Rules, state: Record, codes: Array) -> tuple[Array, Array]:
    """For each legal move of the seat to move: the chance to make it, and then to win the game."""
    chances, values = _from_book(rules, state, codes)
    if values is None:
        values, die = _expert_values(rules, state, codes)
    if chances is None:
        chances = mix_by_values(values, die)
    return chances, values.clip(0, 1)


def _choice_in(view: View) -> tuple[Rules, Record, Array]:
    return view.rules, view_record(view), np.array([CODES[move] for move in legal_in(view)])


def mix(view: View) -> Collection[Move]:
    """The moves that it may make."""
    if (usual := compiled_view(view)) is None or not (moves := legal_in(usual)):
        return ()
    return list(itertools.compress(moves, balanced_mix(*_choice_in(usual))[0]))


def error(view: View) -> float:
    """How far its value for a move is typically off."""
    if (usual := compiled_view(view)) is None or not legal_in(usual):
        return 0.0
    if _from_book(*_choice_in(usual))[1] is not None:
        return BOOK_ERROR
    return MODEL_ERROR * _expert_values(*_choice_in(usual))[1]


def ranks(view: View, memory: Record, values: Array, chosen: int) -> Array:
    """It likes the moves of the book's mix equally well, and no other better."""
    chances, _ = _from_book(*_choice_in(view))
    if chances is None:
        return values
    level = chances @ values
    return np.where(chances > 0, level, values).clip(0, level)


def choose_in_balance(
    view: View, moves: Sequence[Move], values: Array, rng: np.random.Generator
) -> int:
    """Draw a move from the mix."""
    codes = np.array([CODES[move] for move in moves])
    chances, values[:] = balanced_mix(view.rules, view_record(view), codes)
    return int(np.searchsorted(chances.cumsum(), rng.random() * chances.sum(), "right"))
