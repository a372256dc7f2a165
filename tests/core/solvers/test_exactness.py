"""A value is right, or the game is refused with the reason."""

import dataclasses
import functools
import itertools
import random
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest

import gamelab
from tests.support.large_games import LOWER, UPPER, Yahtzee
from tests.support.rulebooks import Craps, Pig, Reroll, hold_at
from tests.support.solved_games import Boxes, CountedOnce, UntilSix

CHANCE = gamelab.CHANCE


class Net(gamelab.Rulebook):
    """Node n is (seat, targets), (CHANCE, (target, weight) pairs) or (None, scores)."""

    nodes: tuple = ()

    def start(self, players):
        return (0,)

    def to_move(self, state):
        return self.nodes[state[0]][0]

    def moves(self, state):
        return self.nodes[state[0]][1]

    def play(self, state, move):
        return (move,)

    def chances(self, state):
        return dict(enumerate(weight for _, weight in self.moves(state)))

    def roll(self, state, outcome):
        return (self.moves(state)[outcome][0],)

    def scores(self, state):
        mover, scores = self.nodes[state[0]]
        return scores if mover is None else [0] * len(self.nodes[-1][1])


class Stakes(Net):
    aim = "score"


def first_move(rules, agent="best", players=1):
    return gamelab.Game(rules, players, seed=1).hint(agent)["move"][0]


@pytest.mark.parametrize("faces", [6, 9, 20, 100])
@pytest.mark.parametrize("other", [1, 0, 1 - 1e-9])
def test_a_lone_player_leaves_rather_than_roll_for_nothing(faces, other):
    rules = Net(((0, (1, 2, 3)), (CHANCE, ((0, 1),) * faces), (None, (1,)), (None, (other,))))
    solution = gamelab.solve(rules, 1)
    assert solution.value == pytest.approx(1, abs=1e-12)
    for agent in ("best", "expert", solution.agent):
        assert gamelab.simulate(rules, [agent], 3, 1, move_limit=50).games["finished"].all()


@pytest.mark.parametrize("chance", [1e-6, 1e-9, 1e-17, 1e-40])
@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_a_loop_that_is_seldom_left_is_still_a_sure_win(chance, order):
    rules = Net(((0, order), (CHANCE, ((0, 1), (3, chance))), (None, (0, 0)), (None, (1, 0))))
    assert gamelab.solve(rules, 2).value == pytest.approx(1, abs=1e-12)
    assert first_move(rules, players=2) == 1


def test_rare_ways_out_of_a_loop_keep_their_odds():
    rolls = (CHANCE, ((1, 1), (2, 1e-17))), (CHANCE, ((0, 1), (3, 3e-17)))
    assert gamelab.solve(Net((*rolls, (None, (1, 0)), (None, (0, 1)))), 2).value == pytest.approx(
        0.25
    )


def test_a_huge_loss_that_can_be_avoided_changes_no_value():
    ends = (None, (-1e12,)), (None, (-0.05,)), (None, (0,))
    rules = Net(((0, (3, 2, 1)), (CHANCE, ((0, 5), (4, 1))), *ends))
    assert gamelab.solve(rules, 1).value == pytest.approx(0, abs=1e-12)
    assert first_move(rules) == 1
    assert first_move(rules, "expert") == 3  # its mistake of old, by which its saved runs replay


def plain_values(nodes, picks):
    """The mean scores of one policy in a game that always ends, by one linear system."""
    step, ends = np.zeros((len(nodes), len(nodes))), np.zeros((len(nodes), len(nodes[-1][1])))
    for n, (mover, more) in enumerate(nodes):
        if mover is None:
            ends[n] = more
        for target, weight in more if mover == CHANCE else [] if mover is None else [(picks[n], 1)]:
            step[n, target] += weight
    step /= np.maximum(step.sum(axis=1, keepdims=True), 1e-300)
    return np.linalg.solve(np.eye(len(nodes)) - step, ends)[0]


def test_stakes_in_loops_match_trying_every_pair_of_strategies():
    rng = random.Random(1)
    for _ in range(40):
        choices = [(n % 2, tuple(rng.sample(range(4, 8), 2))) for n in range(4)]
        rolls = [(CHANCE, ((rng.randrange(4), 3), (rng.randrange(8, 11), 1))) for _ in range(4)]
        stakes = rng.random(), -rng.random(), rng.choice([1e6, -1e6, 3])
        nodes = (*choices, *rolls, *[(None, (stake, 2 - stake)) for stake in stakes])
        value = max(
            min(
                plain_values(nodes, (a, b, c, d))[0]
                for b, d in itertools.product(nodes[1][1], nodes[3][1])
            )
            for a, c in itertools.product(nodes[0][1], nodes[2][1])
        )
        found = gamelab.solve(Stakes(nodes), 2).values()
        assert found == pytest.approx((value, 2 - value), rel=1e-9, abs=1e-9), nodes


BET = (0, (1, 2)), (None, (1, -1)), (CHANCE, ((3, 1), (4, 3))), (None, (20, -20)), (None, (-2, 2))


def test_solutions_agents_and_experiments_follow_the_aim():
    rules = Stakes(BET)
    assert gamelab.solve(Net(BET), 2).values() == (1, 0)
    assert gamelab.solve(rules, 2).values() == (3.5, -3.5)
    assert gamelab.Game(rules, seed=1).hint()["value"].tolist() == [3.5, 1]
    for agent in ("best", gamelab.Search(400)):
        run = gamelab.simulate(rules, [agent, "random"], 8, 1, 1, shuffle_seats=False)
        assert set(run.games["score"][::2]) <= {20, -2}
    assert gamelab.compare(rules, "best", "random", 10, 1).measure == "score"
    run = gamelab.simulate(rules, ["best", "random"], 400, 1, shuffle_seats=False, luck=True)
    for kept in (run, gamelab.load(run.save("run.parquet"))):
        assert kept.summary()["adjusted"].tolist() == pytest.approx([3.5, -3.5], abs=0.02)
    assert gamelab.differences(run)["ahead"].tolist() == ["best"]
    assert "best averages" in gamelab.plot_summary(run).get_title()
    assert (
        "leads the others by +"
        in gamelab.plot_starting_edge(gamelab.starting_edge(run)).get_title()
    )
    assert (
        "averages"
        in gamelab.plot_matchups(gamelab.matchups(rules, "best", "random", 4)).get_title()
    )
    swept = gamelab.sweep(rules, ["best"] * 2, {"nodes": {"bet": BET}}, 4, 1)
    assert "mean score" in gamelab.plot_sweep(swept).get_ylabel()
    environment = gamelab.environment(rules)
    environment.reset(seed=1)
    environment.step(next(a for a, move in environment.legal_actions().items() if move == 1))
    assert list(environment.rewards.values()) == [1, -1]


def test_where_scores_add_up_to_no_constant_each_seat_looks_to_its_own():
    rules = Stakes(((0, (1, 2)), (None, (1, 0)), (1, (3, 4)), (None, (0, 2)), (None, (5, 3))))
    assert gamelab.solve(rules, 2).values() == (5, 3)


def test_an_agent_that_goes_round_for_ever_is_blamed_and_not_the_game():
    solution = gamelab.solve(Net(((0, (0, 1)), (None, (1,)))), 1)
    with pytest.raises(gamelab.AgentError, match=r"'<lambda>' goes round for ever from .*\(0,\)"):
        solution.evaluate(lambda view, moves, rng: 0)
    with pytest.raises(gamelab.AgentError, match="'agent' against 'agent' goes round for ever"):
        gamelab.solve(Pig(goal=5)).evaluate(hold_at(0), hold_at(0))


class Choosing(NamedTuple):
    place: int


class Rolling(NamedTuple):
    place: int


@dataclasses.dataclass(frozen=True)
class Wrapped:
    inner: object


class Boxed:
    def __init__(self, inner):
        self.inner = inner

    def __eq__(self, other):
        return isinstance(other, Boxed) and self.inner == other.inner

    def __hash__(self):
        return hash(self.inner)

    def __repr__(self):
        return f"Boxed({self.inner})"


class Alike(gamelab.Rulebook):
    """Two moves lead to states that are equal, and of which only the second scores."""

    kind: int = 0
    pairs = (
        (Choosing(1), Rolling(1)),
        ((1,), (True,)),
        ((0, ("a", 1)), (0, ("a", 1.0))),
        ((Choosing(1), 0), (Rolling(1), 0)),
        (Wrapped((1,)), Wrapped((True,))),
        (Boxed(1), Boxed(True)),
        (frozenset([1]), frozenset([True])),
    )

    def start(self, players):
        return "start"

    def to_move(self, state):
        return 0 if state == "start" else None

    def moves(self, state):
        return 0, 1

    def play(self, state, move):
        return self.pairs[self.kind][move]

    def scores(self, state):
        return [repr(state) == repr(self.pairs[self.kind][1])]


@pytest.mark.parametrize("kind", range(len(Alike.pairs)))
def test_equal_states_with_different_futures_are_refused_and_named(kind):
    def best(rules, players):
        return gamelab.Game(rules, players).hint()

    for call in (gamelab.solve, gamelab.check_game, best):
        with pytest.raises(gamelab.RulebookError, match="go on differently") as raised:
            call(Alike(kind), 1)
        assert all(repr(state) in str(raised.value) for state in Alike.pairs[kind])


def test_equal_states_that_go_on_alike_stay_one_and_equal_hashes_stay_two():
    class Loose(Pig):
        def bank(self, state, points):
            return *super().bank(state, points)[:3], 0 if points else False

    class Negative(Alike):
        pairs = (((-1,), (-2,)),)

    assert gamelab.solve(Loose(goal=8)).states == gamelab.solve(Pig(goal=8)).states
    gamelab.check_game(Loose(goal=8), games=20)
    assert gamelab.solve(Negative(), 1).value == 1


class KeepsHistory(UntilSix):
    def start(self, players):
        return (), False

    def roll(self, state, die):
        return (*state[0], die > 0), die == 6

    def scores(self, state):
        return [len(state[0])]


class CountsTurns(Pig):
    def start(self, players):
        return (0,) * players, 0, 0, False, 0

    def to_move(self, state):
        return super().to_move(state[:4])

    def play(self, state, move):
        return *super().play(state[:4], move), state[4] + (move == "hold")

    def roll(self, state, outcome):
        return *super().roll(state[:4], outcome), state[4] + (outcome == 1)


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        (KeepsHistory(), "kept the history"),
        (UntilSix(), "keeps growing"),
        pytest.param(CountsTurns(), "keeps growing", marks=pytest.mark.slow),
        pytest.param(Yahtzee(), "random games show", marks=pytest.mark.slow),
        pytest.param(Boxes(UPPER + LOWER), "random games show", marks=pytest.mark.slow),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_cannot_fit_is_refused_before_it_is_walked(rules, said):
    with pytest.raises(ValueError, match=f"{said}.*without_points.*gamelab.train"):
        gamelab.solve(rules, 1)


def test_rolling_until_a_six_is_two_states_and_a_geometric_distribution():
    solution = gamelab.solve(CountedOnce())
    assert (solution.states, solution.value, solution.values((10, False))) == (2, 6, (16,))
    table = solution.outcomes(remainder=1e-6)
    assert table["score_0"].tolist() == list(range(1, 77))
    assert table["chance"].tolist() == pytest.approx([(5 / 6) ** n / 6 for n in range(76)])
    assert table.attrs["remainder"] == pytest.approx((5 / 6) ** 76)


def test_the_chance_box_is_worth_70_thirds_and_its_distribution_agrees():
    solution = gamelab.solve(Boxes(("chance",)))
    assert solution.value == pytest.approx(70 / 3, abs=1e-12)
    one_die = [0, *[1 / 18] * 3, 1 / 6, 1 / 3, 1 / 3]  # keep 5 or 6, and then 4 too
    table = solution.outcomes()
    assert table["chance"].tolist() == pytest.approx(
        functools.reduce(np.convolve, [one_die] * 5)[5:]
    )
    assert table["score_0"] @ table["chance"] == pytest.approx(70 / 3)
    assert table.attrs["remainder"] == 0


@pytest.mark.slow
def test_the_lower_boxes_of_yahtzee_have_their_known_value():
    assert gamelab.solve(Boxes()).value == pytest.approx(139.9713, abs=5e-5)


class Rounds(gamelab.Rulebook):
    """Three rounds in turn: take 3 points or roll for them. Everyone starts with 10."""

    aim = "score"

    def start(self, players):
        return (10,) * players, 3 * players, False

    def to_move(self, state):
        return None if not state[1] else CHANCE if state[2] else state[1] % len(state[0])

    def moves(self, state):
        return "take", "roll"

    def play(self, state, move):
        return self.roll(state, (3,)) if move == "take" else (*state[:2], True)

    def chances(self, state):
        return gamelab.Dice(1, faces=2 + 2 * state[1])

    def roll(self, state, outcome):
        points, left, _ = state
        mine = left % len(points)
        return tuple(p + outcome[0] * (s == mine) for s, p in enumerate(points)), left - 1, False

    def scores(self, state):
        return state[0]


class BareRounds(Rounds):
    def without_points(self, state):
        return (0,) * len(state[0]), *state[1:]


@pytest.mark.parametrize("players", [1, 2])
def test_taking_points_out_changes_nothing_but_the_number_of_states(players):
    def careful(view, moves, rng):
        return "take" if view.state[0][view.seat] > 13 else "roll"

    whole, bare = gamelab.solve(Rounds(), players), gamelab.solve(BareRounds(), players)
    assert bare.states == 6 * players + 1 < whole.states / 4
    assert bare.values() == pytest.approx(whole.values())
    assert np.allclose(bare.outcomes(), whole.outcomes())
    for agent in ("random", careful):
        assert np.allclose(bare.evaluate(agent), whole.evaluate(agent))
    hints = [gamelab.Game(kind(), players).hint()["value"] for kind in (Rounds, BareRounds)]
    assert np.allclose(*hints)


def test_a_without_points_that_changes_the_future_is_refused():
    class Bonus(BareRounds):
        def roll(self, state, outcome):
            return super().roll(state, (outcome[0] + (max(state[0]) > 16),))

    class ForTheWin(BareRounds):
        aim = "win"

    for call in (gamelab.solve, gamelab.check_game):
        with pytest.raises(gamelab.RulebookError, match=r"Bonus.without_points .* another future"):
            call(Bonus(), 1)
        with pytest.raises(gamelab.RulebookError, match='needs aim = "score"'):
            call(ForTheWin(), 2)
    assert "kept the contract" in gamelab.check_game(BareRounds(), games=20)


class Casino(gamelab.Rulebook):
    """Bet 1 on one face in ten as often as you like, or leave."""

    prize: int = 9
    player_counts = range(1, 2)

    def start(self, players):
        return 0, "choose"

    def to_move(self, state):
        return {"choose": 0, "bet": CHANCE, "leave": None}[state[1]]

    def moves(self, state):
        return "bet", "leave"

    def play(self, state, move):
        return state[0], move

    def chances(self, state):
        return {self.prize: Fraction(1, 10), -1: Fraction(9, 10)}

    def roll(self, state, outcome):
        return state[0] + outcome, "choose"

    def scores(self, state):
        return [state[0]]

    def without_points(self, state):
        return 0, state[1]


def test_a_fair_bet_is_worth_nothing_and_a_good_one_has_no_best_score():
    solution = gamelab.solve(Casino())
    assert (solution.value, solution.table["move"][0]) == (0, "leave")
    with pytest.raises(ValueError, match="points can be made for ever"):
        gamelab.solve(Casino(prize=10))


def test_outcomes_of_games_with_loops_agree_with_their_values():
    table = gamelab.solve(Craps(), 2).outcomes()
    assert np.allclose(table, [[0, 1, 251 / 495], [1, 0, 244 / 495]], rtol=0, atol=1e-14)
    table = gamelab.solve(Pig(goal=20)).outcomes()
    assert table.query("score_0 > score_1")["chance"].sum() == pytest.approx(0.615558550)
    assert gamelab.solve(Reroll()).outcomes()["chance"][5] == pytest.approx(1 / 3)


def test_endless_games_are_the_remainder_of_the_outcomes():
    rules = Net(((CHANCE, ((1, 1), (3, 3))), (0, (1, 2)), (None, (0, 1)), (None, (1, 0))))
    table = gamelab.solve(rules, 2).outcomes()
    assert (table.to_numpy().tolist(), table.attrs["remainder"]) == ([[1, 0, 0.75]], 0.25)
