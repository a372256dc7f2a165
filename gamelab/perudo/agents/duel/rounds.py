"""The rounds of a duel: how one leads to the next, and each as tables for the solver."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gamelab.core.model.rules import plain
from gamelab.core.native.kernels import Array, Record

from ...rules.compiled import after
from ...rules.hands import FIRST_HAND, HAND_CHANCE, SUPPORT, hand_number
from ...rules.moves import FIRST_BID, Bid, decode
from ...rules.odds import AT_LEAST
from ...rules.options import FACES, MAX_HAND, PACO, Rules
from ...rules.positions import current_round
from ...rules.rulebook import Rulebook, State
from .cfr_kernels import CALZA, DUDO, UNLISTED, Bidding

BELIEVABLE = 2 / 3
"""A raise that a strategy does not list is doubted, unless its chance is above this."""


class Stage(NamedTuple):
    """A duel before a round. Each pair has the opener's first."""

    dice: tuple[int, ...]
    had_palifico: tuple[bool, ...]
    palifico: bool = False


class Shape(NamedTuple):
    """All that the moves of a round depend on."""

    dice: tuple[int, ...]
    palifico: bool
    calza: bool
    lower_face: bool
    change: bool
    """Whether the second player may change the face in palifico."""


class Stakes(NamedTuple):
    """The opener's chance to win the duel, once a player has lost a die or won one by calza."""

    opener_loses: float
    other_loses: float
    opener_gains: float
    other_gains: float

    @property
    def swing(self) -> float:
        """What hangs on who loses a die."""
        return max(self.other_loses - self.opener_loses, 1e-9)

    def worst_for(self, player: int, shape: Shape) -> float:
        """The stake that a player likes least."""
        possible = self if shape.calza else self[:2]
        return max(possible) if player else min(possible)

    def scaled(self) -> Stakes:
        """These stakes, if losing the die is 0 and the other's losing it 1."""
        return Stakes(*((stake - self.opener_loses) / self.swing for stake in self))


class Decision(NamedTuple):
    """Where a player stands in a duel. `player` is 0 for the round's opener."""

    stage: Stage
    player: int
    bids: tuple[int, ...]
    """By their numbers in `bids_of`."""
    hand: int
    """Its number among the hands of its size."""


def decision_in(state: Record) -> Decision:
    """The decision of the seat to move, once two are left."""
    now = current_round(state)
    seats = [int(now["opener"]), after(now, int(now["opener"]))]
    dice = tuple(now["dice"][seats].tolist())
    had = tuple(bool(state["had_palifico"][seat] or now["dice"][seat] == 1) for seat in seats)
    player = seats.index(state["speaker"])
    bids = tuple(code - FIRST_BID for code in now["bids"][: now["bid_count"]].tolist())
    hand = hand_number(now, seats[player]) - FIRST_HAND[dice[player]]
    return Decision(Stage(dice, had, bool(now["palifico"])), player, bids, int(hand))


def _state(stage: Stage) -> State:
    return State(stage.dice, (None, None), stage.had_palifico, stage.palifico)


@functools.lru_cache(maxsize=64)
def stages(rules: Rules) -> dict[Stage, list[tuple[Stage | None, int]]]:
    """Every stage, the fewest dice first. For each of `Stakes`: the next one, and who opens it.

    There is no next one if that player is out.
    """
    book = Rulebook(**plain(rules))
    players = [(1, True), *itertools.product(range(2, rules.dice + 1), (False, True))]
    found = [Stage((a, b), (had_a, had_b)) for a, had_a in players for b, had_b in players]
    if rules.palifico and rules.duel_palifico:
        found += [stage._replace(palifico=True) for stage in found if stage.dice[0] == 1]
    following: dict[Stage, list[tuple[Stage | None, int]]] = {}
    for stage in sorted(found, key=lambda stage: sum(stage.dice)):
        following[stage] = []
        for change, seat in itertools.product((book.lose_die, book.win_die), (0, 1)):
            changed = change(_state(stage), seat)
            turn = -1 if seat else 1
            turned = Stage(changed.dice[::turn], changed.had_palifico[::turn], changed.palifico)
            following[stage].append((None if changed.out else turned, seat))
    return following


def stakes_of(rules: Rules, stage: Stage, values: Mapping[Stage, float]) -> Stakes:
    """A stage's stakes, from the opener's chance to win at every stage."""
    stakes = []
    for following, seat in stages(rules)[stage]:
        chance = 0.0 if following is None else values[following]
        stakes.append(1 - chance if seat else chance)
    return Stakes(*stakes)


def shape_of(rules: Rules, stage: Stage) -> Shape:
    """The shape of a stage's round. Switches that play no part in it are off."""
    calza = rules.calza in ("turn", "any") and rules.duel_calza
    if not stage.palifico:
        return Shape(stage.dice, False, calza, rules.lower_face, False)
    change = rules.palifico_change and stage.dice[1] == 1
    return Shape(
        stage.dice, True, calza and rules.palifico_calza, rules.lower_face and change, change
    )


def bids_of(shape: Shape) -> list[Bid]:
    """The round's bids, each at its number: its code less FIRST_BID."""
    return [Bid(*decode(FIRST_BID + number)) for number in range(FACES * sum(shape.dice))]


@functools.cache
def round_tables(shape: Shape) -> Bidding:
    """A round with no pay-offs yet. A hand's kind is its number of dice that count for the bid."""
    bids = bids_of(shape)
    book = Rulebook(lower_face=shape.lower_face, palifico_change=shape.change)
    opened = _state(Stage(shape.dice, (True, True), shape.palifico))._replace(bids=((0, bids[0]),))
    legal = [
        [[book.tops(state, new, old) for new in bids] for old in bids]
        + [[book.may_open(state, new) for new in bids]]
        for state in (opened, opened._replace(speaker=1))
    ]
    hands = np.diff(FIRST_HAND)[list(shape.dice)]
    chance = np.zeros((2, hands.max()), np.float32)
    kinds = np.zeros((2, len(bids), max(shape.dice) + 1, hands.max()), np.float32)
    for player, dice in enumerate(shape.dice):
        own = slice(FIRST_HAND[dice], FIRST_HAND[dice + 1])
        chance[player, : hands[player]] = HAND_CHANCE[own]
        held = SUPPORT[int(shape.palifico), own].T[[bid.face for bid in bids]]
        kinds[player, ..., : hands[player]] = held[:, None] == np.arange(kinds.shape[2])[:, None]
    return Bidding(np.array(legal), 1 + shape.calza, hands, chance, kinds, np.zeros(0))


@functools.cache
def believable(shape: Shape, player: int) -> Array:
    """By bid and a player's dice that count for it: whether it is too likely for a blind dudo."""
    quantity, face = np.transpose(bids_of(shape))
    wild = ((face != PACO) & (not shape.palifico)).astype(int)
    need = np.maximum(quantity[:, None] - np.arange(MAX_HAND + 1), 0)
    return AT_LEAST[wild[:, None], shape.dice[1 - player], need] > BELIEVABLE


def bidding(shape: Shape, stakes: Stakes, unlisted: float | None = None) -> Bidding:
    """A round for the solver. Its pay-offs are the stakes less ½.

    A player who believes an unlisted raise plays on in some way that the tree does not know. That
    counts as their worst outcome, so a best response is never underrated; or else as `unlisted`.
    """
    game = round_tables(shape)
    kinds = game.kinds.shape[2]
    quantity = np.array(bids_of(shape))[:, 0, None, None]
    found = np.add.outer(np.arange(kinds), np.arange(kinds))
    payoff = np.zeros((3, 2, len(quantity), kinds, kinds), np.float32)
    for caller in (0, 1):
        wrong = stakes[caller]
        payoff[DUDO, caller] = np.where(found < quantity, stakes[1 - caller], wrong)
        prize = stakes.other_gains if caller else stakes.opener_gains
        payoff[CALZA, caller] = np.where(found == quantity, prize, wrong)
        believes = np.expand_dims(believable(shape, caller)[:, :kinds], 2 - caller)
        played_on = stakes.worst_for(caller, shape) if unlisted is None else unlisted
        payoff[UNLISTED, caller] = np.where(believes, played_on, payoff[DUDO, caller])
    return game._replace(payoff=payoff - np.float32(0.5))
