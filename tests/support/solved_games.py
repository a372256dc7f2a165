"""Games with stakes, hidden cards or running totals, whose values are known."""

from typing import NamedTuple

import gamelab
from tests.support.large_games import LOWER, Sheet, Yahtzee
from tests.support.rulebooks import Kuhn


class KuhnForChips(Kuhn):
    """Worth −1/18 to the first player (Kuhn 1950)."""

    aim = "score"


class LiarsDice(gamelab.Rulebook):
    """One die each, and the highest face is wild. With six faces the opener gets −7/258."""

    faces: int = 6
    aim = "score"
    player_counts = range(2, 3)

    def start(self, players):
        return (), ()

    def to_move(self, state):
        dice, bids = state
        return gamelab.CHANCE if not dice else None if "liar" in bids else len(bids) % 2

    def chances(self, state):
        return gamelab.Dice(2, self.faces, ordered=True)

    def roll(self, state, outcome):
        return outcome, ()

    def moves(self, state):
        bids = state[1]
        return [*range(bids[-1] + 1, 2 * self.faces), "liar"] if bids else range(2 * self.faces)

    def play(self, state, move):
        return state[0], (*state[1], move)

    def scores(self, state):
        dice, bids = state
        if "liar" not in bids:
            return 0, 0
        fewer, face = divmod(bids[-2], self.faces)
        true = sum(die in (face + 1, self.faces) for die in dice) > fewer
        return (1, -1) if true == (len(bids) % 2 == 0) else (-1, 1)

    def visible(self, state, seat):
        return tuple(die * (own == seat) for own, die in enumerate(state[0])), state[1]


class Deal(NamedTuple):
    cards: tuple = ()
    rounds: tuple = ("",)


class Leduc(gamelab.Rulebook):
    """Leduc hold'em, card for card as OpenSpiel has it. It is worth −0.0856 to the first player."""

    aim = "score"
    player_counts = range(2, 3)

    def start(self, players):
        return Deal()

    def to_move(self, state):
        calls = state.rounds[-1]
        if len(state.cards) <= len(state.rounds):
            return gamelab.CHANCE
        return None if calls[-1:] == "f" or calls[1:][-1:] == "c" else len(calls) % 2

    def chances(self, state):
        return {card: 1 for card in range(6) if card not in state.cards}

    def roll(self, state, card):
        return Deal((*state.cards, card), state.rounds)

    def moves(self, state):
        return ["cr", "fcr", "fc"][state.rounds[-1].count("r")]

    def play(self, state, move):
        *earlier, calls = state.rounds
        dealing = [""] * bool(calls and move == "c" and not earlier)
        return Deal(state.cards, (*earlier, calls + move, *dealing))

    def scores(self, state):
        if self.to_move(state) is not None:
            return 0, 0
        matched = [calls.count("r") - calls.count("f") for calls in state.rounds]
        stake = 1 + sum(size * raises for size, raises in zip((2, 4), matched, strict=False))
        if state.rounds[-1][-1] == "f":
            sign = (-1) ** len(state.rounds[-1])
        else:
            *own, shared = (card // 2 for card in state.cards)
            first, second = (rank + 3 * (rank == shared) for rank in own)
            sign = (first > second) - (first < second)
        return sign * stake, -sign * stake

    def visible(self, state, seat):
        cards = (card if own in (seat, 2) else None for own, card in enumerate(state.cards))
        return Deal(tuple(cards), state.rounds)


class Boxes(Yahtzee):
    """Some of Yahtzee's boxes alone."""

    boxes: tuple = LOWER

    def start(self, players):
        return Sheet(self.boxes)

    def without_points(self, state):
        return Sheet(state.boxes, state.upper, 0, state.dice, state.rolls) if state.total else state


class UntilSix(gamelab.Rulebook):
    """Roll until a six, counting the rolls."""

    player_counts = range(1, 2)

    def start(self, players):
        return 0, False

    def to_move(self, state):
        return None if state[1] else gamelab.CHANCE

    def moves(self, state):
        return []

    def play(self, state, move):
        return state

    def chances(self, state):
        return dict.fromkeys(range(1, 7), 1)

    def roll(self, state, die):
        return state[0] + 1, die == 6

    def scores(self, state):
        return [state[0]]


class CountedOnce(UntilSix):
    def without_points(self, state):
        return 0, state[1]
