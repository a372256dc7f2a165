"""The table to play at, and the explorer of a roll."""

import re

import pytest

from gamelab import pickomino
from gamelab.pickomino import Game, Rules, Table
from tests.support.explorers import drive


def test_real_dice_are_entered_for_the_person_and_for_the_program():
    table = Table(seats=["person", "highest"], dice="manual")
    table.enter("w w w w w 1 1 2")
    table.press("w")
    table.press("s")
    assert "Seat 0 took 25." in table._notes.value
    for face in "6666611":
        table.click(f"tap {face}")
    table.click("erase")
    table.press("2")
    table.press("3")
    assert table.error is None
    assert table.game.history[3].dice == (6, 6, 6, 6, 6, 1, 2, 3)
    assert "Seat 1 stole 25 from Seat 0." in table._notes.value


def test_a_bust_is_told_with_its_roll_and_its_cost():
    start = Game.from_position(None, [[24], []], kept="1 1 2 2 3 3", dice="manual")
    table = Table(dice="manual", start=start)
    table.enter("1 1")
    assert (
        "rolled 1 1 (1 in 36) and went bust, returning 24; 36 was turned over" in table._notes.value
    )


def test_an_impossible_entry_gets_a_message_and_changes_nothing():
    table = Table(dice="manual")
    table.enter("1 2 3 4 5 w w w w")
    assert "8 dice are due" in str(table.error)
    assert table.game.history == ()
    table.enter("1 2 3 4 5 w w w")
    table.press("w")
    table.enter("w 1 1 2 2")
    before = table.game.history
    table.press("w")
    assert "kept already" in str(table.error)
    table.click("tap 1")
    assert "cannot be entered now" in str(table.error)
    assert table.game.history == before


def test_the_programs_tiles_are_lit_with_halos_on_its_three_favourites():
    table = Table(seats=["worms", "person"], dice="manual")
    odds = pickomino.turn_odds().dropna()
    shown = re.findall(r">([\d.]+)%<", table._drawing)
    assert list(map(float, shown)) == pytest.approx(100 * odds["chance"], abs=0.5)
    assert min(map(float, shown)) > 0
    halos = re.findall(r'data-tile="(\d+)" data-halo', table._drawing)
    best = odds[odds["chance"] >= 0.01].nlargest(3, ["worms", "chance"])
    assert sorted(map(int, halos)) == sorted(best["tile"])
    table._lit.value = False
    assert "data-halo" not in table._drawing


def test_a_persons_tiles_are_lit_only_by_a_hint_and_the_roll_has_its_meter():
    table = Table(start=Game.from_position(roll="w" * 8))
    assert "very unusual: 1 in 1,679,616" in table._drawing
    assert "data-halo" not in table._drawing
    table.hint()
    assert 'data-tile="36" data-halo' in table._drawing


def test_a_crowded_table_with_any_agents_plays_to_the_end():
    seats = ["person", "random", "highest", "points", "worms", lambda view, moves, rng: moves[0]]
    table = Table(Rules(dice=6, tiles=range(10, 16), worms=[1, 2, 3, 4, 5, 9]), seats, seed=1)
    while not table.game.over:
        table.play(table.game.hint("worms")["move"][0])
        assert table.error is None
    assert table.game.winners


def test_a_bust_shows_its_roll_on_the_board_while_the_others_play():
    start = Game.from_position(None, [[24], []], kept="1 1 2 2 3 3", dice="manual")
    table = Table(dice="manual", start=start)
    table.enter("3 1")
    table.enter("w w w 1 2 3 4 5")
    assert 'data-bust="1 3"' in table._drawing
    table.undo()
    table.undo()
    assert "data-bust" not in table._drawing


def test_no_roll_is_offered_once_all_six_faces_are_kept():
    table = Table(start=Game.from_position(kept="1 2 3 4 5 w w"))
    assert 'data-target="stop"' in table._drawing
    assert 'data-target="roll"' not in table._drawing
    table.press("r")
    assert "could only bust" in str(table.error)
    assert table.game.history == ()
    assert list(map(str, table.game.legal_moves())) == ["stop", "roll"]


def test_a_hint_offers_a_bust_on_purpose_where_stopping_loses_the_game():
    start = Game.from_position([21], [[], [30, 31, 32, 33, 22]], kept="1 2 3 4 5 w w", seed=1)
    table = Table(start=start, dice="manual")
    table.hint()
    assert "Bust on purpose" in table._drawing
    table.click("roll")
    assert table.game.history[0].move.action == "roll"


def test_no_real_dice_are_asked_for_when_no_face_is_left():
    table = Table(start=Game.from_position(kept="1 2 3 4 5 w", dice="manual"), dice="manual")
    assert "tap 1" not in table._drawing
    table.click("bust")
    assert (table.error, table.game.view().roller) == (None, 1)


def test_a_players_own_name_is_on_the_board_and_in_the_notes():
    start = Game.from_position(None, [[], [25]], kept="w w w w w")
    table = Table(start=start, dice="manual", names=["<b>Host", "Guest"])
    table.press("s")
    assert "&lt;b&gt;Host stole 25 from Guest." in table._notes.value
    assert "&lt;b&gt;Host" in table._drawing
    assert "Seat" not in table._drawing


def test_a_tie_says_which_tile_broke_it():
    start = Game.from_position([21], [[22], [25]], kept="1 w w w w")
    table = Table(seats=["person"] * 2, start=start, names=["Host", "Guest"])
    table.press("s")
    assert "won by Guest. The worms are level, so the highest tile decides: 25." in table.headline()


def test_a_face_that_was_kept_is_greyed_with_the_reason():
    table = Table(start=Game.from_position(kept="1", roll="1 1 2 3 4 5 w"))
    assert 'data-reason="The 1s were kept already' in table._drawing
    assert "1 point, no worm yet" in table._drawing


def test_a_house_rule_is_played_at_the_table():
    class KeepsItsTile(pickomino.Rulebook):
        def bust(self, state):
            return self.next_turn(state)

    table = Table(KeepsItsTile(), ["person", "person"], dice="manual")
    for dice, keys in [("wwwww112", "ws"), ("11111112", "1"), ("1", ""), ("22222223", "2")]:
        table.enter(dice)
        for key in keys:
            table.press(key)
    table.enter("2")
    assert table.error is None
    assert "Seat 0 rolled 2 (1 in 6) and went bust.</div>" in table._notes.value


@pytest.mark.browser
@pytest.mark.xdist_group("browser")
def test_a_turn_is_played_with_entered_dice_in_a_browser(lab):
    from playwright.sync_api import expect

    page = lab.run("from gamelab import pickomino\npickomino.Table(dice='manual')")
    table, entry = page.locator(".gamelab-table"), page.locator(".gamelab-entry input")

    def enter(dice):
        entry.fill(dice)
        entry.press("Enter")

    def target(name):
        return page.locator(f'.gamelab-board [data-target="{name}"]')

    enter("1 2 3 4 5 w w w w")
    expect(table).to_contain_text("8 dice are due")
    enter("1 2 3 4 5 w w w")
    target("keep worm").click()
    expect(table).to_contain_text("Enter 5 dice")
    target("tap 6").click()
    expect(target("erase")).to_be_visible()
    enter("w 5 5 1 2")
    target("keep 1").press("w")
    expect(table).to_contain_text("the worms were kept already")
    target("keep 5").click()
    target("stop").click()
    expect(table).to_contain_text("Seat 0 took 25.")
    expect(page.locator(".gamelab-board [data-halo]")).to_have_count(3)
    enter("1 1 1 1 1 1 1 1")
    expect(table).to_contain_text("Seat 1 ran out of dice and went bust.")
    enter("2 2 2 2 2 2 2 3")
    target("keep 2").click()
    expect(table).to_contain_text("Enter 1 die")
    enter("2")
    expect(page.locator('.gamelab-board [data-bust="2"]')).to_be_visible()
    page.close()


TABLES = {"centre": ["21-24, 35"], "steal": ["26 30"]}


def with_few_tops(explorer):
    """The explorer with only the extremes in its long menu of tiles."""
    explorer.controls["own_top"].options = [21, 36, 0]
    explorer.set(own_top=0)
    return explorer


def title(ax):
    return " ".join(ax.get_title().split())


@pytest.mark.slow
def test_the_roll_explorer_takes_every_control_to_its_extremes():
    explorer = with_few_tops(pickomino.explore_advice())
    drive(explorer, TABLES | {"roll": ["", "wwwwwwww"], "kept": ["w"]}, ["kept"], ["kept"])
    explorer.set(roll="w 1", kept="5 5 5 4 4 4")
    assert title(explorer.figure.axes[0]).startswith("Keep the worm")
    explorer.set(roll="4 5")
    assert "a bust" in explorer._below.value


def test_the_box_takes_the_words_of_a_note():
    table = Table(seats=["person", "person"], dice="manual", seed=1, names=["Red", "Blue"], first=0)
    for typed in ("Red - rolled 3 worms, 4 4 4 1 2", "keeps the worms", "bust"):
        table._on_entry(typed, table._entry.purpose)
        assert table.error is None
    assert "Red went bust." in table.notes()
    assert "Red rolled ?" in table._side_notes()


def test_with_no_roll_the_explorer_says_whether_to_roll():
    explorer = pickomino.explore_advice()
    explorer.set(roll="", kept="3 worms, three 4s, 1", centre="21-36", own_top=30)
    assert title(explorer.figure.axes[0]) == "Stop: 2.00 worms on average"
    assert "29 · 31" in explorer._read.value
    explorer.set(kept="2 worms")
    assert "w w" in explorer._read.value
    assert "Roll: these dice cannot stop yet" in explorer._below.value


def test_the_boxes_take_none_and_all_and_show_what_they_read():
    explorer = pickomino.explore_advice()
    usual = title(explorer.figure.axes[0])
    assert "29.1%" in explorer._below.value
    explorer.set(kept="none", steal="None", centre="all")
    assert title(explorer.figure.axes[0]) == usual
    explorer.set(roll="ww122345", centre="21 - 23, 25;30 to 31")
    assert "1 2 2 3 4 5 w w" in explorer._read.value
    assert "21 · 22 · 23 · 25 · 30 · 31" in explorer._read.value
    explorer.set(centre="none")
    assert "at least one tile" in str(explorer.error)
