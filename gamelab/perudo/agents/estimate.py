"""Each seat's chance to win, from the dice that are left and the hands under the cups."""

from __future__ import annotations

import functools

import numpy as np

from gamelab.core.model.engine import AgentData, Estimator
from gamelab.core.native.kernels import Array, Record, kernel, new_record

from ..rules.compiled import STATE, after, change_dice, current
from ..rules.hands import HAND_CHANCE, HANDS, hand_number
from ..rules.options import FACES, MAX_HAND, MAX_PLAYERS, PACO, Rules
from .chips import chips_for, shipped
from .duel.book import duel_for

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
    luck=(
        "how much better the hands were than usual: more pacos, and more dice alike. Whether a "
        "sound guess about the hidden dice came off is not in it, and counts with the moves"
    ),
    averages_rolls=True,
)
