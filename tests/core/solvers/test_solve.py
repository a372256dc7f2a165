import _thread
import itertools
import os
import pickle
import random
import threading
from fractions import Fraction
from typing import NamedTuple

import joblib
import numpy as np
import pytest

import gamelab
from gamelab.core.solvers import solve
from tests.support.rulebooks import Craps, Pig, Reroll, TicTacToe, hold_at


class Graph(gamelab.Rulebook):
    """Node n is (mover, targets), or (None, seat 0's result)."""

    nodes: tuple = ()

    def start(self, players):
        return 0, players

    def to_move(self, state):
        return self.nodes[state[0]][0]

    def moves(self, state):
        return range(len(self.nodes[state[0]][1]))

    def play(self, state, move):
        return self.nodes[state[0]][1][move], state[1]

    def chances(self, state):
        return {move: Fraction(move + 1, 7) for move in self.moves(state)}

    roll = play

    def scores(self, state):
        mover, result = self.nodes[state[0]]
        return [result if mover is None else 0, 0.5][: state[1]]


WIN, LOSS, CHANCE = (None, 1), (None, 0), gamelab.CHANCE


def test_pig_has_the_value_that_neller_and_presser_found():
    assert gamelab.solve(Pig(goal=20), players=2).value == pytest.approx(0.615558550, abs=1e-9)


@pytest.mark.slow
def test_pig_to_100_has_its_published_value_and_its_known_oddity():
    solution = gamelab.solve(Pig(), players=2)
    assert solution.value == pytest.approx(0.530592725, abs=1e-9)
    games = (
        gamelab.Game.from_position(((41, 49), 0, k, False), rules=Pig()) for k in range(21, 29)
    )
    assert [game.hint()["move"][0] for game in games] == ["roll", *["hold"] * 5, "roll", "hold"]


def test_tic_tac_toe_is_a_draw_in_5478_positions_and_never_lost():
    solution = gamelab.solve(TicTacToe())
    assert (solution.value, solution.states) == (0.5, 5478)
    run = gamelab.simulate(TicTacToe(), [solution.agent, "random"], 300, seed=1)
    assert run.games["win"][::2].min() == 0.5


def test_random_tic_tac_toe_has_its_known_odds():
    table = gamelab.solve(TicTacToe()).evaluate("random", against="random")
    assert table["value"][0] == pytest.approx(737 / 1260 + 8 / 63 / 2)


@pytest.mark.parametrize("players", [2, 3, 5])
def test_the_shooter_wins_244_of_495_games_of_craps(players):
    solution = gamelab.solve(Craps(), players)
    others = [251 / 495 / (players - 1)] * (players - 1)
    assert solution.values() == pytest.approx([244 / 495, *others], abs=1e-12)
    assert len(solution.table) == 7


def test_a_lone_player_gets_the_mean_score_and_a_table_of_moves():
    solution = gamelab.solve(Reroll())
    assert solution.value == pytest.approx(14 / 3)
    moves = dict(zip(solution.table["state"], solution.table["move"], strict=True))
    assert [moves[2, 4], moves[2, 5], moves[1, 3], moves[1, 4]] == ["again", "keep"] * 2


def test_the_table_gives_each_value_for_the_seat_to_move():
    table = gamelab.solve(Pig(goal=20)).table.set_index("state")
    opening = [table["value"][[((0, 0), seat, 0, False)]].item() for seat in (0, 1)]
    assert opening == pytest.approx([0.615558550] * 2)


def test_a_best_reply_does_better_against_a_strategy_than_optimal_play_does():
    solution = gamelab.solve(Pig(goal=30))
    usual, replied = (solution.evaluate(hold_at(8), rival) for rival in ("optimal", None))
    assert (replied["cost"] > usual["cost"]).all()
    assert solution.evaluate(solution.agent)["cost"].abs().max() < 1e-10
    run = gamelab.simulate(Pig(goal=30), [hold_at(8), "best"], 4000, 1, 1, shuffle_seats=False)
    assert run.summary()["win_low"][0] < usual["value"][0] < run.summary()["win_high"][0]


def test_an_agent_that_draws_numbers_is_no_fixed_strategy():
    with pytest.raises(ValueError, match="moves at random"):
        gamelab.solve(Pig(goal=5)).evaluate(lambda view, moves, rng: moves[rng.random() < 1e-9])


def chain_value(nodes, picks):
    """Seat 0's result when each seat's node has one move; an endless game is a draw."""
    step, results = np.zeros((len(nodes), len(nodes))), np.full(len(nodes), 0.5)
    for n, (mover, targets) in enumerate(nodes):
        if mover is None:
            step[n, n], results[n] = 1, targets
        elif mover == CHANCE:
            weights = np.arange(1, len(targets) + 1)
            np.add.at(step[n], list(targets), weights / weights.sum())
        else:
            step[n, targets[picks[n]]] = 1
    return np.linalg.matrix_power(step, 2**14)[0] @ results


def test_games_with_loops_and_stalemates_match_trying_every_pair_of_strategies():
    rng = random.Random(1)
    for _ in range(150):
        nodes = [(rng.choice([0, 1, CHANCE]), tuple(rng.sample(range(8), 2))) for _ in range(6)]
        nodes = ((CHANCE, (6, *range(1, 6))), *nodes[1:], WIN, LOSS)
        own = [[n for n, node in enumerate(nodes) if node[0] == seat] for seat in (0, 1)]
        plans = [
            [dict(zip(mine, p, strict=True)) for p in itertools.product((0, 1), repeat=len(mine))]
            for mine in own
        ]
        value = max(min(chain_value(nodes, a | b) for b in plans[1]) for a in plans[0])
        solution = gamelab.solve(Graph(nodes), 2)
        assert solution.value == pytest.approx(value, abs=1e-9), nodes
        table = solution.table
        best = dict.fromkeys(range(8), 0) | dict(
            zip(table["state"].str[0], table["move"], strict=True)
        )
        for seat, worst in ((0, min), (1, max)):
            kept = {n: best[n] for n in own[seat]}
            assured = worst(chain_value(nodes, kept | other) for other in plans[1 - seat])
            assert assured == pytest.approx(value, abs=1e-9), nodes


def test_a_lone_player_does_not_wait_for_ever():
    rules = Graph(((0, (0, 1)), (CHANCE, (2, 3)), (None, -3), (None, -6)))
    assert gamelab.solve(rules, 1).value == pytest.approx(-5)
    assert gamelab.simulate(rules, ["best"], 5, seed=1).games["finished"].all()


def test_a_long_chain_needs_no_recursion():
    nodes = (*[(n % 2, (n + 1,)) for n in range(20_000)], WIN)
    assert gamelab.solve(Graph(nodes), 2).value == 1


@pytest.mark.parametrize(
    ("rules", "players", "said"),
    [
        (Pig(goal=5), 3, "3 players who have choices.*Search"),
        (Pig(goal=1000), 2, "random games show.*5,000,000 states.*Search"),
        (Graph(((0, (0,)),)), 2, "never ends"),
        (Graph(((CHANCE, (1, 2)), (CHANCE, (1,)), WIN)), 1, r"never ends from the state \(1, 1\)"),
    ],
)
def test_what_cannot_be_solved_is_refused_with_the_reason(rules, players, said):
    with pytest.raises(ValueError, match=said):
        gamelab.solve(rules, players)


def test_the_limit_on_states_is_kept():
    with pytest.raises(ValueError, match="more than 1,000 states"):
        gamelab.solve(Pig(goal=20), max_states=1000)


def test_an_interrupt_stops_the_walk():
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        gamelab.solve(Pig(goal=120))


def test_the_optimal_agent_travels_without_its_solution_and_replays():
    agent = gamelab.solve(Pig(goal=20)).agent
    assert len(pickle.dumps(agent)) < 1000
    run = gamelab.simulate(Pig(goal=20), [agent, "random"], 5, seed=1)
    assert gamelab.load(run.save("run.parquet"), rules=Pig).replay(3).finished


def test_hints_are_exact_in_a_small_game():
    hint = gamelab.Game(Pig(goal=20), seed=1).hint()
    assert hint["value"].tolist() == pytest.approx([0.615558550, 0.384441450])


def test_the_policy_is_drawn_where_each_place_has_one_move():
    table = gamelab.solve(Reroll()).table
    table = table.assign(left=table["state"].str[0], face=table["state"].str[1])
    assert "“again” is best in 58%" in gamelab.plot_policy(table, "face", "left").get_title()
    with pytest.raises(ValueError, match="several best moves for one face and seat"):
        gamelab.plot_policy(table, "face", "seat")
    ax = gamelab.plot_policy(table, "face", "left", measure="value")
    assert ax.get_title() == "The value runs from 3.50 to 6.00 in these positions"
    assert ax.collections[0].get_array()[1].tolist() == pytest.approx([4.25] * 4 + [5, 6])
    with pytest.raises(ValueError, match="column of numbers, which 'state' is not"):
        gamelab.plot_policy(table, "face", "left", measure="state")


class Take(NamedTuple):
    count: int

    def __str__(self):
        return f"take {self.count}"


class Leave(NamedTuple):
    count: int


class Offer(gamelab.Rulebook):
    """One choice, between two moves that are equal as tuples."""

    def start(self, players):
        return "open"

    def to_move(self, state):
        return 0 if state == "open" else None

    def moves(self, state):
        return [Leave(1), Take(1)]

    def play(self, state, move):
        return type(move).__name__

    def scores(self, state):
        return state == "Take", 0.5


def test_the_table_prints_moves_as_people_type_them():
    table = gamelab.solve(Offer()).table
    assert "take 1" in repr(table)
    assert "take 1" in table._repr_html_()


def test_search_tells_apart_moves_that_are_equal_as_tuples():
    run = gamelab.simulate(Offer(), [gamelab.Search(4), "random"], 10, 1, 1, shuffle_seats=False)
    assert run.summary()["win"][0] == 1


def test_chances_that_return_nothing_are_blamed():
    class Forgetful(Pig):
        def chances(self, state):
            pass

    with pytest.raises(ValueError, match=r"Forgetful\.chances must give a dict"):
        gamelab.solve(Forgetful(goal=5))


def test_an_expert_that_has_to_search_is_not_valued_as_optimal(monkeypatch):
    class TooLarge(Pig):
        pass

    monkeypatch.setattr(solve, "EXPERT_STATES", 10)
    with pytest.raises(ValueError, match="expert moves at random"):
        gamelab.solve(TooLarge(goal=20)).evaluate("expert")


@pytest.mark.parametrize(
    "backend", ["loky", pytest.param("multiprocessing", marks=pytest.mark.slow)]
)
def test_workers_get_the_solution_and_do_not_solve_again(backend):
    owner = os.getpid()

    class SolvedAtHome(Pig):
        def roll(self, state, outcome):
            # The second player always holds at once, so that only the solver gets here.
            if os.getpid() != owner and min(state[0]) > 0:
                raise RuntimeError("a worker has walked the states")
            return super().roll(state, outcome)

    rules = SolvedAtHome(goal=21)
    with joblib.parallel_config(backend=backend):
        spread = gamelab.simulate(rules, ["best", hold_at(0)], 200, 1, 2, luck=True)
    assert spread.games.equals(
        gamelab.simulate(rules, ["best", hold_at(0)], 200, 1, 1, luck=True).games
    )
