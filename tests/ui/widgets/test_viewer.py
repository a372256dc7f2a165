import re

import pytest

import gamelab
from gamelab import mensch, patchwork
from gamelab.ui.widgets.viewer import view_at
from tests.support.games import every_bundled_game, package, play_randomly
from tests.support.rulebooks import Kuhn, Pig


def shown(viewer):
    return viewer._caption.value + viewer._board.svg + viewer._notes.value


@every_bundled_game
def test_the_viewer_steps_through_any_game_and_marks_differences(name):
    game = play_randomly(package(name).Game(players=2, seed=1), 10**9 if name == "perudo" else 14)
    viewer = gamelab.Viewer(game, against="expert", graph=False)
    assert viewer.controls["player"].label == "everyone"
    opening = viewer._board.svg
    viewer.next_difference()
    assert "expert prefers" in shown(viewer)
    assert game.history[viewer.controls["step"].value].move is not None
    viewer.controls["step"].value = len(game.history)
    assert viewer.error is None
    assert viewer._board.svg != opening


def test_the_viewer_steps_through_a_rulebooks_game():
    viewer = gamelab.Viewer(gamelab.simulate(Pig(goal=10), ["random"] * 2, 3, seed=1))
    viewer.next_difference()
    assert "prefers: roll, better by" in shown(viewer)


def test_an_unfinished_game_gives_nothing_hidden_away():
    viewer = gamelab.Viewer(gamelab.Game(Kuhn(), seed=1))
    viewer.controls["step"].value = 1
    assert "cards: (0, 0)" in shown(viewer)
    viewer.next_difference()
    assert "would have played 0 of these moves" in shown(viewer)


def test_the_viewer_lays_its_board_out_for_a_phone():
    viewer = gamelab.Viewer(gamelab.sample_game("perudo"), graph=False)
    assert viewer._drawing.width > 390
    viewer._board.narrow = True
    assert viewer._drawing.width < 390


def test_the_viewer_marks_the_moves_of_one_player():
    run = gamelab.simulate(mensch.Rules(), ["best", "random"], 1, seed=1)
    viewer = gamelab.Viewer(run, player=0)
    viewer.next_difference()
    assert viewer.controls["step"].value == 0
    viewer.controls["player"].value = 1
    viewer.next_difference()
    colour = viewer.game.names[run.games.query("player == 1")["seat"].item()]
    assert f"{colour} (random) plays" in shown(viewer)


def test_the_viewer_leafs_through_the_games_that_a_player_lost():
    run = gamelab.simulate(mensch.Rules(), ["ad-hedge", "ad-eager"], 12, seed=1)
    lost = run.games.query("player == 0 and win == 0")["game"].tolist()
    viewer = gamelab.Viewer(run, player=0, only="lost", graph=False)
    for place, number in enumerate([*lost, lost[0]]):
        assert viewer.game.history == run.replay(number).history
        assert f"Number {place % len(lost) + 1} of the {len(lost)} that ad-hedge" in shown(viewer)
        viewer._redraw(leaf=1)
    viewer.controls["only"].value = "won"
    assert viewer.controls["game"].value not in lost
    with pytest.raises(ValueError, match="choose a player"):
        gamelab.Viewer(run, only="lost")


def test_the_viewer_shows_no_nan_for_a_move_that_was_not_weighed():
    agent = patchwork.agent("greedy", policy="all", evaluation="bounding-box")
    game = gamelab.simulate(patchwork.Rules(), [agent] * 2, 1, seed=3).replay(0)
    game._rewind(8)
    viewer = gamelab.Viewer(game, against="expert", graph=False)
    for _ in range(7):
        viewer.next_difference()
        assert "prefers" in shown(viewer)
        assert "nan" not in shown(viewer).lower()


def test_the_viewer_opens_any_game_of_a_run_and_keeps_names_as_text():
    run = gamelab.simulate(mensch.Rules(), {"<i>": "expert", "=1+1": "expert"}, 5, seed=1)
    viewer = gamelab.Viewer(run, against="expert", mark=True)
    viewer.controls["game"].value = 4
    assert viewer.game.history == run.replay(4).history
    assert "would have played 0 of these moves" in shown(viewer)
    for step in range(4):
        viewer.controls["step"].value = step
        assert "<i>" not in shown(viewer)
    viewer.controls["game"].box.value = "5"
    assert "game must be a whole number from 0 to 4" in str(viewer.error)
    assert not shown(viewer)
    with pytest.raises(ValueError, match="game must be"):
        gamelab.Viewer(run, 5)


def test_the_graph_is_the_open_games_and_its_line_follows_the_slider():
    viewer = gamelab.Viewer(gamelab.simulate(Pig(goal=10), ["random"] * 2, 2, seed=1))
    picture, places = viewer._graph.picture.value, []
    for step in range(len(viewer.game.history) + 1):
        viewer.controls["step"].value = step
        places.append(float(re.search(r"left:([\d.]+)%", viewer._graph.line.value)[1]))
    assert 0 < places[0] < places[1] < places[-1] < 100
    assert "image/png" in picture == viewer._graph.picture.value
    viewer.controls["game"].value = 1
    assert viewer._graph.picture.value != picture


def test_a_hand_that_was_never_shown_is_not_made_up():
    text = gamelab.sample_game("perudo").transcript()
    game = gamelab.read_game(re.sub(r"(Blue: rolls) .*", r"\1 ?", text, count=1))
    viewer = gamelab.Viewer(game, graph=False)
    viewer.controls["step"].value = game.unknown[0]
    assert "Blue rolls ? ? ? ? ?" in shown(viewer)
    first_bid = next(n for n, step in enumerate(game.history) if step.seat == 1 and step.move)
    assert view_at(game, first_bid).seat is None
