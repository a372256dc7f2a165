"""Advice for a position, and the tallies behind the heatmaps and the count of choices."""

import collections

import numpy as np
import pytest

import gamelab
from gamelab import mensch
from gamelab.mensch import Game, Rules
from tests.mensch.positions import plain_at
from tests.support.games import any_move
from tests.support.house_rules import ForSix


def test_advice_is_the_best_agents_hint_with_each_moves_cost():
    game = Game.from_position([[1], [3, 18]], to_move=1, die=3)
    advice = mensch.advise("1 / 3 18", die=3, to_move=1)
    assert advice.equals(mensch.advise(game))
    assert advice[["move", "value"]].equals(game.hint("master"))
    assert advice["cost"].tolist() == [0, advice["value"][0] - advice["value"][1]]


def test_advice_takes_a_game_of_a_rulebook():
    game = plain_at(ForSix(), [[41, 3], [], [], [], [], [3]], die=2)
    assert len(mensch.plot_advice(mensch.advise(game)).figure.axes) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("3 / 1",), "die must be the face"),
        ((" / 1", 3), "Blue cannot move with a 3"),
        ((Game(seed=1), 3), "has its own die"),
    ],
)
def test_advice_without_a_move_to_make_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        mensch.advise(*arguments)


def counted_by_hand(rules, agents, games):
    run = gamelab.simulate(rules, agents, games, seed=3, jobs=1, shuffle_seats=False)
    count = collections.Counter()
    for number in range(games):
        history = run.replay(number).history
        game = Game(rules, len(agents), dice="manual", first=history[0].seat)
        count.update(("stays", s, p) for s, own in enumerate(game.view().tokens) for p in own)
        for step in history:
            before = game.view().tokens
            if step.dice:
                game.roll(step.dice)
                count["rolls"] += 1
                count["moves", len({move.source for move in game.legal_moves()})] += 1
                outside = {move.source for move in game.legal_moves() if move.source < 40}
                count["moves_outside", len(outside)] += 1
                count["on_ring", sum(0 <= p < 40 for p in before[step.seat])] += 1
            else:
                game.play(step.move)
            for seat, own in enumerate(game.view().tokens):
                for was, now in zip(before[seat], own, strict=True):
                    count["present", seat, now] += not game.legal_moves()
                    count["stays", seat, now] += was != now
                    count["hits", seat, was] += was != now == -1
    return count


@pytest.mark.parametrize(
    ("rules", "agents"),
    [(Rules(), mensch.BATTLE), (Rules.official().replace(tokens=3), [any_move, "random"])],
)
def test_the_tallies_are_those_of_the_games_that_simulate_plays(rules, agents):
    count = counted_by_hand(rules, agents, 3)
    table = mensch.occupancy(rules, agents, 3, seed=3, by_colour=True)
    assert len(table) == 44 * len(agents)
    for row in table.itertuples():
        place = ["blue", "yellow", "red", "green"].index(row.colour), row.position
        assert row.occupancy == pytest.approx(count["present", *place] / count["rolls"])
        assert (3 * row.hits, 3 * row.stays) == pytest.approx(
            (count["hits", *place], count["stays", *place])
        )
    ring, summed = mensch.occupancy(rules, agents, 3, seed=3), table.groupby("square").sum()
    assert np.allclose(ring[["occupancy", "hits"]], summed[["occupancy", "hits"]])
    assert np.allclose(ring["risk"], summed["hits"] / summed["stays"], equal_nan=True)
    shares = mensch.choices(rules, agents, 3, seed=3)
    for name in ("moves", "moves_outside", "on_ring"):
        assert np.allclose(shares[name], [count[name, n] / count["rolls"] for n in range(5)])


def test_random_players_occupancy_repeats_every_ten_squares():
    expected = [0.158, 0.094, 0.097, 0.097, 0.103, 0.106, 0.107, 0.121, 0.177, 0.245]
    table = mensch.occupancy(agents=["random"] * 4, games=3000, seed=1)
    assert table["square"].tolist() == list(range(40))
    assert table["occupancy"].tolist() == pytest.approx(expected * 4, abs=0.005)
    covered = table["occupancy_low"].le(expected * 4) & table["occupancy_high"].ge(expected * 4)
    assert covered.sum() >= 30
    assert (table["occupancy_high"] - table["occupancy_low"]).max() < 0.01


def test_a_drawn_seed_is_recorded():
    table = mensch.occupancy(games=5)
    assert table.equals(mensch.occupancy(games=5, seed=table.attrs["seed"]))


def test_a_failing_agent_is_named_with_its_game():
    with pytest.raises(gamelab.AgentError, match="game 0 of seed 1, agent '<lambda>'"):
        mensch.occupancy(agents=[lambda view, moves, rng: None] * 2, games=2, seed=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mensch.occupancy("official"), "rules"),
        (lambda: mensch.occupancy(agents=["random"]), "agents"),
        (lambda: mensch.occupancy(games=0), "games"),
        (lambda: mensch.occupancy(by_colour="red"), "by_colour"),
        (lambda: mensch.choices(seed=-1), "seed"),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
