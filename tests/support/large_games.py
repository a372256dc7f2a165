"""Games for the learner, which has no code or setting for any of them."""

from typing import NamedTuple

import gamelab
from gamelab import crisscross

UPPER = ("ones", "twos", "threes", "fours", "fives", "sixes")
LOWER = ("three", "four", "house", "small", "large", "yahtzee", "chance")


def box_points(box, dice):
    if box in UPPER:
        return (face := UPPER.index(box) + 1) * dice.count(face)
    counts, faces = sorted(map(dice.count, set(dice))), set(dice)
    run = max(n for n in range(1, 6) for low in faces if faces >= set(range(low, low + n)))
    return {
        "three": sum(dice) * (counts[-1] >= 3),
        "four": sum(dice) * (counts[-1] >= 4),
        "house": 25 * (counts == [2, 3]),
        "small": 30 * (run >= 4),
        "large": 40 * (run == 5),
        "yahtzee": 50 * (counts == [5]),
        "chance": sum(dice),
    }[box]


POINTS = {(box, dice): box_points(box, dice) for box in UPPER + LOWER for dice in gamelab.Dice(5)}
KEEPS = {
    dice: sorted({tuple(d for i, d in enumerate(dice) if mask >> i & 1) for mask in range(31)})
    for dice in gamelab.Dice(5)
}


class Sheet(NamedTuple):
    boxes: tuple = UPPER + LOWER
    upper: int = 0
    total: int = 0
    dice: tuple = ()
    rolls: int = 3


class Yahtzee(gamelab.Rulebook):
    """Solitaire, with the upper bonus and without jokers. Perfect play averages 245.87."""

    player_counts = range(1, 2)

    def start(self, players):
        return Sheet()

    def to_move(self, state):
        return None if not state.boxes else gamelab.CHANCE if len(state.dice) < 5 else 0

    def chances(self, state):
        return gamelab.Dice(5 - len(state.dice))

    def roll(self, state, outcome):
        return Sheet(*state[:3], tuple(sorted(state.dice + outcome)), state.rolls - 1)

    def moves(self, state):
        return [*state.boxes, *(KEEPS[state.dice] if state.rolls else ())]

    def play(self, state, move):
        if isinstance(move, tuple):
            return Sheet(*state[:3], move, state.rolls)
        points = POINTS[move, state.dice]
        upper = min(state.upper + points * (move in UPPER), 63)
        bonus = 35 * (state.upper < 63 == upper)
        boxes = tuple(box for box in state.boxes if box != move)
        return Sheet(boxes, upper, state.total + points + bonus)

    def scores(self, state):
        return [state.total]


class Negated(crisscross.Rulebook):
    """Criss Cross in which every line scores the opposite."""

    def line_score(self, symbols):
        return -super().line_score(symbols)


class Race(gamelab.Rulebook):
    """Walk two squares, or gamble on a die: a 1, 2 or 3 goes nowhere."""

    length: int = 30

    def start(self, players):
        return (0,) * players, 0, False

    def to_move(self, state):
        squares, seat, rolling = state
        return None if max(squares) >= self.length else gamelab.CHANCE if rolling else seat

    def moves(self, state):
        return ["walk", "gamble"]

    def play(self, state, move):
        return self.advance(state, 2) if move == "walk" else (*state[:2], True)

    def chances(self, state):
        return {0: 3, 4: 1, 5: 1, 6: 1}

    def roll(self, state, outcome):
        return self.advance(state, outcome)

    def advance(self, state, steps):
        squares, seat, _ = state
        squares = (*squares[:seat], squares[seat] + steps, *squares[seat + 1 :])
        return squares, (seat + 1) % len(squares), False

    def scores(self, state):
        return state[0]
