"""`best` against a slow exact solver of duels, which shares no code with gamelab."""

import collections
import functools
import itertools
import math

import numpy as np
import pytest
from scipy import optimize

import gamelab
from gamelab.pickomino import Game, Rules

WORM = 6
EXACT = 1e-4  # a hundredth of a point of winning chance


@functools.cache
def rolls(dice):
    """Each roll as its faces' counts, with its chance."""
    found = map(collections.Counter, itertools.combinations_with_replacement(range(1, 7), dice))
    orders = math.factorial(dice) / 6**dice
    return [(roll, orders / math.prod(map(math.factorial, roll.values()))) for roll in found]


@functools.cache
def offers(faces, dice):
    """The chance of each set of keeps, as (face, count), once some faces are used up."""
    chances = collections.Counter()
    for roll, chance in rolls(dice):
        chances[tuple(keep for keep in roll.items() if keep[0] not in faces)] += chance
    return chances


class SlowDuel:
    """Value iteration over every table, each a place in the arrays that a turn is solved with.

    A table is (centre, the mover's stack, the other's stack), and its value the mover's chance.
    """

    def __init__(self, worms, dice, flip):
        self.worms, self.dice, self.flip = worms, dice, flip
        self.tables = [
            (frozenset(centre), held[:cut], held[cut:])
            for count in range(len(worms) + 1)
            for held in itertools.permutations(worms, count)
            for cut in range(count + 1)
            for size in range(len(worms) - count + 1)
            for centre in itertools.combinations(set(worms) - set(held), size)
        ]
        self.index = {table: i for i, table in enumerate(self.tables)}
        self.busts = [self.index[self.bust(*table)] for table in self.tables]
        self.stops = [
            np.array([self.index.get(self.take(total, *table), -1) for table in self.tables])
            for total in range(5 * dice + 1)
        ]
        over = np.array([not centre for centre, _, _ in self.tables])
        won = np.array([self.rank(own) > self.rank(other) for _, own, other in self.tables])

        def change(values):
            self.values, self.solved = values, {}
            return np.where(over, won, self.rolling(frozenset(), dice, 0)) - values

        # Anderson's mixing only shortens the way to the values that a round leaves as they are.
        start, mixing = np.where(over, won, 0.5), {"alpha": 1, "M": 20, "line_search": None}
        settled = optimize.anderson(change, start, f_tol=EXACT / 100, maxiter=200, **mixing)
        assert abs(change(settled)).max() < EXACT / 100

    def rank(self, stack):
        return sum(self.worms[tile] for tile in stack), max(stack, default=0)

    def bust(self, centre, own, other):
        if own:
            centre = centre | {own[-1]}
            if self.flip or max(centre) != own[-1]:
                centre = centre - {max(centre)}
        return centre, other, own[:-1]

    def take(self, total, centre, own, other):
        if other and other[-1] == total:
            return centre, other[:-1], (*own, total)
        tile = max((tile for tile in centre if tile <= total), default=None)
        return tile and (centre - {tile}, other, (*own, tile))

    def stopping(self, faces, total):
        """Negative where stopping is not allowed."""
        allowed = (self.stops[total] >= 0) & (WORM in faces)
        return np.where(allowed, 1 - self.values[self.stops[total]], -1)

    def rolling(self, faces, left, total):
        bust = 1 - self.values[self.busts]
        mean = 0
        for keeps, chance in offers(faces, left).items():
            worths = [self.keeping(faces, left, total, *keep) for keep in keeps]
            mean = mean + chance * functools.reduce(np.maximum, worths or [bust])
        return mean

    def keeping(self, faces, left, total, face, count):
        node = faces, left, total = faces | {face}, left - count, total + count * min(face, 5)
        if node not in self.solved:
            stop, roll = self.stopping(faces, total), self.rolling(*node)
            self.solved[node] = np.maximum(stop, roll) if left else np.where(stop < 0, roll, stop)
        return self.solved[node]

    def worth(self, view, move):
        stacks = view.stacks[view.roller], view.stacks[1 - view.roller]
        table = self.index[frozenset(view.centre), *stacks]
        turn = frozenset(view.kept), self.dice - len(view.kept), view.total
        if move.action == "keep":
            return self.keeping(*turn, move.face, view.roll.count(move.face))[table]
        return (self.rolling(*turn) if move.action == "roll" else self.stopping(*turn[::2]))[table]


def decisions(rules, tiles, games):
    """The positions of games from random tables, played by two kinds of agent."""
    rng = np.random.default_rng(1)
    for seed in range(games):
        order = rng.permutation(tiles).tolist()
        first, second = sorted(rng.integers(1, len(tiles) + 1, 2))
        stacks = order[first:second], order[second:]
        game = Game.from_position(order[:first], stacks, seed % 2, rules=rules, seed=seed)
        while not game.over and len(game.history) < 60:
            yield game
            game.play(game.hint(["highest", "best"][seed % 3 > 0])["move"][0])


@pytest.mark.parametrize(
    ("rules", "tiles"),
    [
        pytest.param(
            Rules(dice=4, tiles=[9, 11, 12, 15, 18], worms=[1, 1, 2, 2, 4]),
            [9, 11, 12, 15, 18],
            marks=pytest.mark.slow,
        ),
        (Rules(dice=5, tiles=range(12, 24), flip_returned=True), [13, 14, 17, 23]),
        pytest.param(Rules(), [21, 22, 25, 29, 36], marks=pytest.mark.slow),
    ],
    ids=["four dice", "flipping", "usual"],
)
@pytest.mark.filterwarnings("ignore::gamelab.TuningWarning")
def test_best_values_every_move_of_a_small_duel_as_the_slow_solver_does(rules, tiles):
    slow = SlowDuel({t: rules.worms_on(t) for t in tiles}, rules.dice, rules.flip_returned)
    seen = 0
    for game in decisions(rules, tiles, 25):
        hint = game.hint()
        exact = [slow.worth(game.view(), move) for move in hint["move"]]
        assert hint["value"].tolist() == pytest.approx(exact, abs=EXACT)
        assert exact[0] > max(exact) - EXACT
        seen += 1
    assert seen > 200


def test_best_rolls_on_where_expert_stops_and_throws_the_game_away():
    game = Game.from_position([22, 32], [[], [21]], kept="3 3 w w w")
    hint = game.hint()
    assert list(map(str, hint["move"])) == ["roll", "stop"]
    assert hint["value"].round(3).tolist() == [0.776, 0.243]
    assert str(game.hint("expert")["move"][0]) == "stop"


@pytest.mark.slow
def test_an_endgames_values_do_not_depend_on_what_was_solved_before():
    game = Game.from_position([22, 25], [[21], [23]], seed=1)
    before = game.hint()
    for highest in range(26, 33):  # more solutions than are kept
        Game.from_position([22, 25, highest], [[21], [23]], seed=1).hint()
        assert game.hint().equals(before)


def test_master_is_expert_with_more_tiles_or_more_players():
    for centre, stacks in [([21, 22, 23, 24], [[25], [26]]), ([21, 22], [[25], [26], []])]:
        game = Game.from_position(centre, stacks, seed=1)
        assert game.hint("master").equals(game.hint("expert"))


def test_an_endgame_that_no_dice_can_end_is_even():
    game = Game.from_position([35, 36], rules=Rules(dice=5, tiles=[21, 35, 36]), seed=1)
    assert game.hint()["value"].tolist() == pytest.approx(
        [0.5] * len(game.legal_moves()), abs=EXACT
    )


@pytest.mark.slow
def test_best_beats_expert_in_a_game_of_five_tiles_and_needs_no_training_for_it():
    rules = Rules(tiles=[21, 22, 25, 29, 32])
    Game(rules, seed=1).hint()  # a warning would be an error
    with pytest.warns(gamelab.TuningWarning):
        run = gamelab.simulate(rules, ["best", "expert"], 300, seed=1, jobs=1, luck=True)
    assert run.summary()["adjusted_low"].iloc[0] > 0.5
