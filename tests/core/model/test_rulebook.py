import collections
import dataclasses
import traceback

import numpy as np
import pytest

import gamelab
from gamelab import mensch
from gamelab.core.model import rolls
from gamelab.core.native import chance
from tests.support.games import any_move, play_randomly
from tests.support.rulebooks import Craps, Kuhn, Pig, Reroll, TicTacToe, hold_at

every_shape = pytest.mark.parametrize(
    "rules", [Pig(goal=20), Kuhn(), TicTacToe(), Craps(), Reroll()], ids=repr
)


def seats(rules, agent):
    return [agent, "random"][: gamelab.Game(rules).players]


def test_annotated_fields_are_frozen_house_rules_and_the_rest_constants():
    class Loaded(Pig):
        faces: tuple = [1, 2]
        goal = 30
        sides = 6

    assert repr(Loaded(faces=[3, [4]])).endswith("Loaded(goal=30, faces=(3, (4,)))")
    assert Loaded().replace(goal=5) == Loaded(5)
    with pytest.raises(dataclasses.FrozenInstanceError):
        Loaded().goal = 1
    with pytest.raises(ValueError, match="did you mean 'goal'"):
        Loaded(gaol=1)
    with pytest.raises(TypeError, match="goal must be of type int"):
        Loaded(goal="20")
    with pytest.raises(TypeError, match="faces must be hashable"):
        Loaded(faces={1: 2})


def test_a_missing_method_or_missing_brackets_are_named():
    with pytest.raises(TypeError, match="Bare lacks start, to_move, moves, play, scores"):
        gamelab.Game(type("Bare", (gamelab.Rulebook,), {})())
    with pytest.raises(TypeError, match=r"Pig\(\), with brackets"):
        gamelab.simulate(Pig, ["random"])


def test_game_takes_a_compiled_games_rules_too():
    assert type(gamelab.Game(mensch.Rules(), players=2, seed=1)) is mensch.Game


@every_shape
def test_a_run_and_its_replays_agree(rules):
    run = gamelab.simulate(rules, seats(rules, any_move), 30, seed=1, record=10)
    for number, rows in run.games.groupby("game"):
        game = run.replay(number)
        assert game.scores == tuple(rows.sort_values("seat")["score"])
        assert set(game.winners) == set(rows["seat"][rows["win"] > 0])
    assert (run.games.groupby("game")["started"].sum() == 1).all()


@every_shape
def test_entered_dice_give_the_same_game_and_it_saves(rules):
    rolled = play_randomly(gamelab.Game(rules, seed=3))
    entered = gamelab.Game(rules, dice="manual")
    for step in rolled.history:
        typed = str(step.move) if step.dice is None else " ".join(map(str, step.dice))
        entered.play(typed) if step.dice is None else entered.roll(typed)
    assert (entered.history, entered.state) == (rolled.history, rolled.state)
    assert gamelab.load(entered.save("game.json"), rules=type(rules)).history == rolled.history


def test_a_roll_that_cannot_happen_is_refused_and_changes_nothing():
    game = gamelab.Game(Pig(), dice="manual")
    game.play("ROLL")
    with pytest.raises(ValueError, match="7 cannot be rolled here; these can: 1, 2, 3, 4, 5, 6"):
        game.roll(7)
    assert len(game.history) == 1


def test_undo_never_rerolls():
    game = play_randomly(gamelab.Game(Pig(), seed=1), 9)
    game.play("roll")
    after = game.history
    game.undo()
    game.play("roll")
    assert game.history == after


def test_a_seat_meets_the_same_dice_in_a_turn_whatever_was_done_before():
    def second_seats_first_roll(agent):
        run = gamelab.simulate(Pig(), [agent, hold_at(20)], 20, 1, 1, shuffle_seats=False)
        histories = [run.replay(number).history for number in range(20)]
        return [h[[step.seat for step in h].index(1) + 1].dice for h in histories]

    assert second_seats_first_roll(hold_at(2)) == second_seats_first_roll(hold_at(30))


def test_the_plain_hash_is_the_compiled_one():
    assert rolls.subkey(2**63 + 5, 7) == chance.subkey(np.uint64(2**63 + 5), 7)


@pytest.mark.parametrize(
    "chances", [{"a": 1, "b": 0.5, "c": 2.5}, gamelab.Dice(2, 3), gamelab.Shuffle(3)]
)
def test_outcomes_come_as_often_as_their_weights_say(chances):
    drawn = collections.Counter(rolls.draw(chances, rolls.subkey(1, n)) for n in range(20_000))
    for outcome, weight in chances.items():
        assert drawn[outcome] / 20_000 == pytest.approx(weight / sum(chances.values()), abs=0.012)


def test_a_view_holds_nothing_hidden_and_its_samples_keep_what_it_sees():
    view, rng = gamelab.Game(Kuhn(), seed=1).view(), np.random.default_rng(1)
    assert view.cards[1] == 0
    dealt = {view.sample(rng).state.cards for _ in range(30)}
    assert dealt == {(view.cards[0], other) for other in {1, 2, 3} - {view.cards[0]}}


class Careless(Pig):
    def bank(self, state, points):
        return {}["no such key"]


@pytest.mark.parametrize(
    "use",
    [
        lambda rules: gamelab.simulate(rules, ["random"] * 2, 5, 1),
        lambda rules: gamelab.simulate(rules, [gamelab.Search(10)] * 2, 5, 1),
        lambda rules: play_randomly(gamelab.Game(rules, seed=1)),
        gamelab.solve,
        gamelab.check_game,
    ],
)
def test_a_mistake_is_reported_with_the_method_the_state_and_the_users_traceback(use):
    said = r"Careless\.(play|roll) raised KeyError in the state \(\(0, 0\), 0, \d+, (True|False)\)"
    with pytest.raises(gamelab.RulebookError, match=said) as caught:
        use(Careless(goal=9))
    assert 'return {}["no such key"]' in "".join(traceback.format_exception(caught.value))


def test_a_run_blames_chances_that_return_nothing():
    class Forgetful(Pig):
        def chances(self, state):
            pass

    with pytest.raises(ValueError, match=r"Forgetful\.chances must give a dict"):
        gamelab.simulate(Forgetful(), ["random"] * 2, 1, seed=1)


def test_the_workbench_takes_a_rulebook():
    rules, agents = Pig(goal=20), {"bold": hold_at(15), "best": "best", "random": "random"}
    assert gamelab.compare(rules, "best", "random", 100, seed=1).low > 0
    assert gamelab.ratings(gamelab.tournament(rules, agents, 120, 1))["rating"].idxmin() == 2
    table = gamelab.sweep(rules, ["random"] * 2, {"goal": [5, 30]}, 20, seed=1)
    assert table["score"][2] > table["score"][0]
    assert gamelab.matchups(rules, gamelab.Search(20), "random", 30, seed=1)["win"][0] > 0.6


def test_a_run_goes_on_from_a_rulebooks_game():
    game = play_randomly(gamelab.Game(Pig(goal=20), seed=1), 5)
    run = gamelab.simulate(game.rules, ["random"] * 2, 5, seed=2, start=game)
    assert run.replay(4).history[: len(game.history)] == game.history
    assert run.replay(4).scores == tuple(run.games["score"][8:])


@pytest.mark.parametrize("rules", [Pig(goal=20), Kuhn(), TicTacToe(), Reroll()], ids=repr)
@pytest.mark.filterwarnings("ignore")
def test_a_rulebook_is_a_pettingzoo_environment(rules):
    from pettingzoo.test import api_test

    api_test(gamelab.environment(rules), num_cycles=30)
