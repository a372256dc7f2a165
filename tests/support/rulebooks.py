"""Small games in plain Python, of several shapes."""

from typing import NamedTuple

import gamelab


class Pig(gamelab.Rulebook):
    """Roll as often as you dare, but a 1 loses the turn's points."""

    goal: int = 100

    def start(self, players):
        return (0,) * players, 0, 0, False

    def to_move(self, state):
        banked, seat, _, rolling = state
        if max(banked) >= self.goal:
            return None
        return gamelab.CHANCE if rolling else seat

    def moves(self, state):
        return ["roll", "hold"]

    def play(self, state, move):
        banked, seat, at_stake, _ = state
        return (banked, seat, at_stake, True) if move == "roll" else self.bank(state, at_stake)

    def chances(self, state):
        return {1: 1, 2: 1, 3: 1, 4: 1, 5: 1, 6: 1}

    def roll(self, state, outcome):
        banked, seat, at_stake, _ = state
        if outcome == 1:
            return self.bank(state, 0)
        if banked[seat] + at_stake + outcome >= self.goal:
            return self.bank(state, self.goal - banked[seat])
        return banked, seat, at_stake + outcome, False

    def bank(self, state, points):
        banked, seat, _, _ = state
        banked = (*banked[:seat], banked[seat] + points, *banked[seat + 1 :])
        return banked, (seat + 1) % len(banked), 0, False

    def scores(self, state):
        return state[0]


class Hands(NamedTuple):
    cards: tuple = ()
    calls: tuple = ()


class Kuhn(gamelab.Rulebook):
    """Kuhn's poker: each of two players sees one of three cards."""

    player_counts = range(2, 3)

    def start(self, players):
        return Hands()

    def to_move(self, state):
        if not state.cards:
            return gamelab.CHANCE
        return (
            len(state.calls) % 2
            if state.calls in [(), ("pass",), ("bet",), ("pass", "bet")]
            else None
        )

    def chances(self, state):
        return gamelab.Shuffle(3)

    def roll(self, state, outcome):
        return Hands(outcome[:2])

    def moves(self, state):
        return ["pass", "bet"]

    def play(self, state, move):
        return state._replace(calls=(*state.calls, move))

    def scores(self, state):
        if self.to_move(state) is not None:
            return 0, 0
        folded = state.calls[-2:] == ("bet", "pass")
        winner = len(state.calls) % 2 if folded else state.cards.index(max(state.cards))
        stake = 2 if state.calls[-1] == "bet" else 1
        return (stake, -stake) if winner == 0 else (-stake, stake)

    def visible(self, state, seat):
        return state._replace(cards=tuple(c if s == seat else 0 for s, c in enumerate(state.cards)))

    def redraw(self, state, seat, rng):
        unseen = iter(rng.permutation([c for c in (1, 2, 3) if c not in state.cards]).tolist())
        return state._replace(cards=tuple(card or next(unseen) for card in state.cards))


class TicTacToe(gamelab.Rulebook):
    player_counts = range(2, 3)
    lines = ("012", "345", "678", "036", "147", "258", "048", "246")

    def start(self, players):
        return "." * 9

    def to_move(self, state):
        return None if "." not in state or any(self.scores(state)) else (9 - state.count(".")) % 2

    def moves(self, state):
        return [cell for cell in range(9) if state[cell] == "."]

    def play(self, state, move):
        return state[:move] + "XO"[(9 - state.count(".")) % 2] + state[move + 1 :]

    def scores(self, state):
        marks = ["".join(state[int(cell)] for cell in line) for line in self.lines]
        return "XXX" in marks, "OOO" in marks

    def draw(self, state):
        return "\n".join(state[row : row + 3] for row in (0, 3, 6))


class Craps(gamelab.Rulebook):
    """The pass line: seat 0 is the shooter, and no one chooses anything."""

    def start(self, players):
        return 0, None, players  # the point, the winner

    def to_move(self, state):
        return gamelab.CHANCE if state[1] is None else None

    def moves(self, state):
        return []

    def play(self, state, move):
        return state

    def chances(self, state):
        return gamelab.Dice(2)

    def roll(self, state, outcome):
        (point, _, players), total = state, sum(outcome)
        wins, loses = ([point], [7]) if point else ([7, 11], [2, 3, 12])
        return point or total, total in wins if total in wins + loses else None, players

    def scores(self, state):
        return [state[1] is True] + [state[1] is False] * (state[2] - 1)


class Reroll(gamelab.Rulebook):
    """Alone: keep a die, or roll it again, up to `rolls` times in all."""

    rolls: int = 3
    player_counts = range(1, 2)

    def start(self, players):
        return self.rolls, 0

    def to_move(self, state):
        left, face = state
        return gamelab.CHANCE if not face else 0 if left else None

    def moves(self, state):
        return "keep", "again"

    def play(self, state, move):
        return (0, state[1]) if move == "keep" else (state[0], 0)

    def chances(self, state):
        return dict.fromkeys(range(1, 7), 1 / 3)

    def roll(self, state, outcome):
        return state[0] - 1, outcome

    def scores(self, state):
        return [state[1]]


class Digits(gamelab.Rulebook):
    """Too large to solve: each names a digit in turn, which scores if it ends a sum of sevens."""

    def start(self, players):
        return ()

    def to_move(self, state):
        return len(state) % 2 if len(state) < 10 else None

    def moves(self, state):
        return range(10)

    def play(self, state, move):
        return (*state, move)

    def scores(self, state):
        points = [digit * (sum(state[: n + 1]) % 7 == 0) for n, digit in enumerate(state)]
        return sum(points[::2]), sum(points[1::2])


def hold_at(points):
    def agent(view, moves, rng):
        return "hold" if view.state[2] >= points else "roll"

    return agent
