"""The table, and the explorer for advice."""

import pytest

import gamelab
from gamelab import mensch
from gamelab.mensch import Game
from gamelab.mensch.board import PAINT
from tests.mensch.positions import plain_at
from tests.support.explorers import drive
from tests.support.house_rules import ForSix


def test_the_table_takes_a_real_die_a_click_and_a_key():
    start = Game.from_position([[3, 23], [1]], dice="manual")
    table = mensch.Table(seats=["person", "expert"], dice="manual", start=start)
    assert "In danger: Blue&#x27;s token 1." in table.notes()
    table.enter("7")
    assert "no face of a die" in str(table.error)
    table.enter("2")
    table.press("3")
    assert "it takes a six" in str(table.error)
    table.click("1")
    assert table.game.view().tokens[0] == (3, 25, -1, -1)
    table.undo()
    table.press("0")
    assert table.game.view().tokens[0] == (5, 23, -1, -1)


@pytest.mark.browser
@pytest.mark.xdist_group("browser")
def test_a_click_on_a_token_moves_it(lab):
    page = lab.run(
        "from gamelab import mensch\n"
        "start = mensch.Game.from_position([[3, 18], [1]], die=3)\n"
        "mensch.Table(seats=['person', 'expert'], dice='manual', start=start)"
    )
    page.locator(".gamelab-board [data-target='1']").click()
    page.get_by_text("Blue: token 1 from 18 to 21 and hits").wait_for()
    assert page.get_by_text("Enter 1 die for Yellow (expert).").is_visible()
    page.close()


@pytest.mark.parametrize("name", ["", "Grandmother"])
def test_seating_blue_and_red_keeps_those_colours(name):
    table = mensch.Table(seats=["person"] * 3, seed=1)
    table._seating.menus[1].value = "(empty)"
    table._seating.names[2].value = name
    table.new_game()
    drawing = table.scene(table.game.view(), [], None)
    assert table.game.names == ("Blue", name or "Red")
    assert PAINT["red"] in drawing
    assert PAINT["yellow"] not in drawing
    assert "Yellow" not in drawing


@pytest.mark.parametrize("names", [["Host", "", "Guest"], ["Green", "", "Blue"]])
def test_a_player_has_one_colour_at_the_table_and_in_the_viewer(names):
    table = mensch.Table(seats=["person"] * 3, seed=1)
    table._seating.menus[1].value = "(empty)"
    for box, name in reversed(list(zip(table._seating.names, names, strict=False))):
        box.value = name
    table.new_game()
    viewer = gamelab.Viewer(table.game, graph=False)
    viewer.controls["step"].value = len(table.game.history)
    assert table.scene(table.game.view(), [], None) == viewer._drawing


def test_a_hint_at_the_table_looks_ahead():
    game = Game.from_position("3 18 / 1", die=3)
    table = mensch.Table(seats=["person"] * 2, start=game)
    table.hint()
    assert table.sitting.hint.equals(game.hint(mensch.agent("master", nodes=5000)))
    assert not table.sitting.hint.equals(game.hint("master"))


def test_six_play_at_the_table_with_keys_and_hints():
    start = plain_at(ForSix(), [[41, 3], [], [], [], [], [3]], die=2)
    table = mensch.Table(ForSix(), ["person"] * 6, dice="manual", start=start)
    table.hint()
    table.press("0")
    assert table.error is None
    assert table.game.state.tokens[0][0] == 43


@pytest.mark.slow
def test_every_control_of_the_advice():
    texts = {"blue": ["2 38"], "yellow": ["none"], "red": ["41, 35"], "green": ["5"]}
    inert = ["start_on_board"]
    drive(mensch.explore_advice(), texts, may_refuse=["tokens"], inert=[*inert, "tokens"])


def test_an_empty_seat_has_no_tokens_to_type_or_move():
    explorer = mensch.explore_advice()
    explorer.set(players=2, to_move="green")
    assert "green has no tokens in a game of 2 players" in str(explorer.error)
    assert [explorer.controls[name].disabled for name in ("yellow", "red")] == [False, True]
