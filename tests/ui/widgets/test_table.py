import pytest

import gamelab
from gamelab import crisscross, mensch, patchwork, perudo, pickomino
from gamelab.ui.widgets.table import GameTable
from tests.support.games import any_move, every_bundled_game, package
from tests.support.tables import targets_on, type_in, words_on

TWO = ["person", "person"]


def test_real_dice_are_asked_for_people_and_agents_alike():
    table = mensch.Table(seats=["person", "random"], dice="manual", first=0)
    type_in(table, "3")
    table.press("6")
    steps = [(step.seat, step.dice) for step in table.game.history]
    assert steps == [(0, (3,)), (1, (6,)), (1, None)]
    table.enter("9")
    assert "no face" in words_on(table)
    table.undo()
    assert len(table.game.history) == 1


def test_a_table_of_agents_moves_when_asked():
    table = mensch.Table(seats=[any_move, "random"], seed=1)
    before = table.game.history
    table._next.click()
    assert sum(step.dice is None for step in table.game.history[len(before) :]) == 1
    table.undo()
    assert table.game.history == before


def test_blue_and_red_stay_blue_and_red():
    table = mensch.Table(seats=["person", "random"], seed=1)
    table._seating.menus[1].value = "(empty)"
    table._seating.menus[2].value = "person"
    table._seating.first.value = 2
    assert "Press New game" in words_on(table)
    table.new_game()
    assert not table._message.value
    assert (table.game.names, table.game.seed) == (("Blue", "Red"), 2)
    assert table.game.history[0].seat == 1
    assert table._seating.menus[2].value == "person"
    assert "Yellow" not in words_on(table)


def test_a_wrong_seating_leaves_the_game_as_it_was():
    table = mensch.Table(seats=TWO, seed=1)
    game = table.game
    table._seating.first.value = 3
    table.new_game()
    assert "Green cannot begin" in words_on(table)
    assert table.game is game


@every_bundled_game
def test_a_player_has_one_name_everywhere(name):
    table = package(name).Table(seats=TWO, seed=1, names=["<Host>", "Guest"])
    table._seating.names[1].value = "$Visitor$"
    for _ in range(6):
        table.click("look")
        table.play(table.game.legal_moves()[-1])
    assert table.game.names == ("<Host>", "$Visitor$")
    viewer = gamelab.Viewer(table.game)
    for drawing in (table._drawing, viewer._drawing):
        assert "&lt;Host&gt;" in drawing
        assert "$Visitor$" in drawing
    assert table.game._repr_html_() != table.game.view()._repr_html_()
    assert not [word for word in ("seat 0", "seat 1", "guest") if word in words_on(table).lower()]


def test_two_players_cannot_take_one_name():
    table = mensch.Table(seats=TWO, seed=1)
    table._seating.names[0].value = "yellow"
    assert "names must differ" in words_on(table)
    assert table.game.names == ("Blue", "Yellow")


def test_the_rules_are_chosen_at_the_table():
    table = crisscross.Table(seats=["person"], seed=1)
    size = table._seating.form.fields["size"]
    box = getattr(size, "box", size)
    box.value = "99"
    table.new_game()
    assert "size must be" in words_on(table)
    box.value = "3"
    table.new_game()
    assert (table.error, table.game.rules) == (None, crisscross.Rules(size=3))


@every_bundled_game
def test_a_new_game_keeps_rules_that_were_not_touched(name):
    rules = getattr(package(name).Rules, "official", package(name).Rules)()
    table = package(name).Table(rules, TWO, seed=1)
    table.new_game()
    assert (table.error, table.game.rules) == (None, rules)


def test_ticking_real_dice_asks_for_them_at_once_unless_a_person_has_played():
    table = patchwork.Table(seats=TWO, seed=1)
    table._real_dice.value = True
    assert table.game.to_move == gamelab.CHANCE
    for typed, said in (("1 2 x", "not 'x'"), ("1 1 2", "repeated: 1; missing: 3, 4")):
        type_in(table, typed)
        assert said in str(table.error)
        assert "die" not in str(table.error)
    table.play("advance")
    assert "enter the circle first" in words_on(table)
    table._real_dice.value = False
    table.play("advance")
    history = table.game.history
    table._real_dice.value = True
    assert table.game.history == history
    assert "in a new game" in words_on(table)


def test_undo_rubs_out_what_is_pencilled_before_it_takes_back_a_move():
    table = crisscross.Table(seats=["person"], seed=1)
    table.play(table.game.legal_moves()[0])
    history, targets = table.game.history, targets_on(table)
    table.click(targets[0])
    assert targets_on(table) != targets
    table.undo()
    assert (table.game.history, targets_on(table)) == (history, targets)


def test_undo_shows_no_hidden_dice():
    table = perudo.Table(seats=TWO, seed=1)
    hidden = table._board.svg
    table.click("look")
    assert table._board.svg != hidden
    table.play(table.game.legal_moves()[0])
    table.undo()
    assert table._board.svg == hidden


def test_a_hint_is_the_best_agents_and_gives_chances_as_percentages():
    table = mensch.Table(seats=["person", "random"], seed=1)
    table.hint()
    assert f"{table.sitting.hint['value'][0]:.1%}" in words_on(table)
    assert GameTable.adviser(table) == "best"


def test_a_faulty_agent_is_reported_and_its_name_stays_text():
    def bold(view, moves, rng):
        raise RuntimeError("<b>")

    bold.__name__ = "<i>"
    table = mensch.Table(seats=[bold, bold], seed=1)
    table._next.click()
    assert isinstance(table.error, RuntimeError)
    assert "&lt;b&gt;" in table._message.value
    assert "&lt;i&gt;" in table._status.value


@pytest.mark.parametrize("kind", ["target", "key", "text"])
def test_a_move_belongs_to_the_position_that_was_on_screen(kind):
    table = patchwork.Table(seats=TWO, seed=1)
    widget = table._entry if kind == "text" else table._board
    message = {kind: "a" if kind == "key" else "advance"}
    message |= {"edition": table._board.edition, "purpose": table._entry.purpose}
    for _ in range(2):
        widget._handle_custom_msg(message, [])
    assert sum(step.dice is None for step in table.game.history) == 1
    assert table.error is None


def test_a_click_beside_the_targets_says_why_nothing_happens():
    table = mensch.Table(seats=TWO, dice="manual")
    for said in ("enter the dice first", "Nothing can be played there"):
        table._board._handle_custom_msg({"miss": True, "edition": table._board.edition}, [])
        assert said in words_on(table)
        table.enter("6")


def test_keys_that_only_pencil_may_follow_each_other_at_once():
    table = patchwork.Table(patchwork.Rules(buttons=20), TWO, seed=1)
    edition = table._board.edition
    table.press("1")
    assert table.sitting.pencilled
    assert table._board.edition == edition


def test_a_game_that_is_assigned_is_played_on_by_the_same_players():
    table = pickomino.Table(seats=TWO, seed=1, names=["Host", "Guest"])
    table.press("1")
    table.game = game = pickomino.Game.from_position(roll="w w w w 1 2 3 4")
    table.press("w")
    assert table.game is game
    assert "Host: keep worm" in words_on(table)
    table.undo()
    assert (table.error, game.history) == (None, ())
    with pytest.raises(TypeError, match="game must be a game of Pickomino"):
        table.game = mensch.Game(players=2)
    with pytest.raises(ValueError, match="game has 3 seats, but the table has 2"):
        table.game = pickomino.Game(players=3)


def test_keys_enter_real_dice_and_play_moves():
    table = pickomino.Table(seats=TWO, dice="manual")
    for key in "wwww1234ws":
        table.press(key)
    assert str(table.game.history[1].move) == "keep worm"
    assert "enter the dice first" in str(table.error)


def test_a_table_seats_a_person_against_the_best_agent():
    assert [seat.label for seat in pickomino.Table(seed=1).sitting.seats] == ["person", "best"]


def test_a_rulebook_of_a_game_with_hidden_dice_speaks_of_dice():
    assert "show my dice" in words_on(perudo.Table(perudo.Rulebook(), TWO, seed=1))
