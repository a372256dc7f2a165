import pytest

import gamelab
from gamelab import crisscross, mensch, perudo
from tests.support.games import play_randomly
from tests.support.rulebooks import Pig


@pytest.mark.parametrize("rules", [mensch.Rules(), crisscross.Rules(), Pig(goal=9)], ids=repr)
def test_there_is_a_row_for_each_step_of_each_game(rules):
    run = gamelab.simulate(rules, ["random", "random"], games=3, seed=1)
    table = run.moves()
    assert list(table) == ["game", "step", "seat", "player", "move", "dice"]
    for number, rows in table.groupby("game"):
        history = run.replay(number).history
        assert rows["step"].tolist() == list(range(len(history)))
        assert rows["move"].dropna().tolist() == [s.move for s in history if s.dice is None]
        assert rows["dice"].dropna().tolist() == [s.dice for s in history if s.dice is not None]
    seated = table.dropna(subset="seat").merge(run.games, on=["game", "seat"])
    assert (seated["player_x"] == seated["player_y"]).all()


def test_a_column_comes_from_what_the_mover_saw_before_the_move():
    seen = []

    def watcher(view, moves, rng):
        seen.append(view.hand)
        return moves[0]

    run = gamelab.simulate(perudo.Rules(dice=2), [watcher, "random"], 2, 1, jobs=1, record=2)
    table = run.moves(lambda view: {"hand": view.hand} if view.to_move == view.seat else None)
    assert table.query("player == 0")["hand"].dropna().tolist() == seen


def test_the_moves_before_a_runs_start_are_not_its_players():
    start = play_randomly(mensch.Game(players=2, seed=1), 5)
    run = gamelab.simulate(start.rules, ["random"] * 2, games=2, seed=1, start=start)
    assert run.moves(games=1)["step"].min() == len(start.history)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"columns": "die"}, "a function of a view"),
        ({"columns": lambda view: view.die}, "a dict of columns"),
        ({"columns": lambda view: {"seat": 1}}, "'seat', which the table already has"),
        ({"games": 3}, "games must be"),
    ],
)
def test_a_wrong_argument_is_named(given, said):
    run = gamelab.simulate(mensch.Rules(), ["random"] * 2, games=2, seed=1)
    with pytest.raises((TypeError, ValueError), match=said):
        run.moves(**given)
