"""The table, and the advice for a real one."""

import re

import pytest

import gamelab
from gamelab import patchwork
from gamelab.patchwork import Advance, Rulebook, Rules
from tests.support.explorers import drive
from tests.support.tables import targets_on, type_in, words_on

QUICK = patchwork.agent("expert", nodes=50)


def table_at(*circle, **position):
    start = patchwork.Game.from_position(circle, **position)
    return patchwork.Table(seats=["person", "person"], start=start)


def places(table):
    return [target for target in targets_on(table) if target.startswith("buy")]


def test_turning_and_flipping_reach_every_placement():
    table, found = table_at(14, 18), set()
    assert places(table) == []
    for key in "1tttfttt":
        table.press(key)
        found.update(places(table))
    assert found == set(map(str, table.game.legal_moves()[1:]))
    table.click(target := places(table)[0])
    assert str(table.game.history[0].move) == target


@pytest.mark.parametrize(
    ("key", "reason"),
    [("2", "costs 7 buttons"), ("3", "does not fit"), ("t", "pick a patch first")],
)
def test_a_key_that_cannot_work_says_why(key, reason):
    table = table_at(1, 18, 21, quilts=[range(9, 81), ""])
    table.press(key)
    assert reason in str(table.error)


def test_a_hint_puts_its_patch_in_hand_and_marks_the_place():
    table = table_at(21, 24, 1)
    table.hint()
    assert str(table.sitting.hint["move"][0]) in places(table)
    assert len(table.sitting.hint) == 4, "advancing, and one place for each patch"
    assert "mark hinted" in table._drawing


def test_a_real_circle_can_be_entered():
    table = patchwork.Table(seats=["person", QUICK], dice="manual")
    assert "round the circle" in words_on(table)
    table.enter(" ".join(map(str, range(1, 34))))
    table.press("a")
    assert table.error is None
    assert table.game.history[0].dice == tuple(range(1, 34))
    assert table.game.history[2].seat == 1


def test_ticking_the_real_circle_asks_for_it_at_once():
    table = patchwork.Table(seats=["person", QUICK], seed=1)
    table._real_dice.value = True
    assert "round the circle" in words_on(table)


@pytest.mark.parametrize(
    ("typed", "problem"),
    [("1 2 2", "repeated: 2"), ("34", "34"), ("1 x", "'x'")],
)
def test_a_wrong_circle_is_not_spoken_of_as_dice(typed, problem):
    table = patchwork.Table(seats=["person", QUICK], dice="manual")
    type_in(table, typed)
    assert problem in str(table.error)
    assert not re.search(r"\b(dice|die)\b", words_on(table))


def test_a_greyed_patch_gives_its_reason():
    table = table_at(1, 18, 21, quilts=[range(9, 81), ""])
    assert re.findall('data-reason="(.*?)"', table._board.svg) == [
        "patch 18 costs 7 buttons, and you have 5",
        "patch 21 does not fit your quilt",
    ]


def test_undo_puts_down_the_patch_in_hand_before_it_takes_back_a_move():
    table = table_at(1, 2, 3)
    for key in "a1tu":
        table.press(key)
    assert (len(table.game.history), places(table)) == (1, [])


def test_players_are_called_by_their_names_and_one_button_is_not_plural():
    start = patchwork.Game.from_position([], buttons=[1, 2])
    table = patchwork.Table(seats=["person"] * 2, start=start, names=["Host", "Guest"])
    assert re.search("Host: 1 button, .* Guest: 2 buttons, ", words_on(table))


def test_the_game_ends_with_what_each_score_is_made_of():
    table = table_at(quilts=["a1-i8", "a1-i6"], buttons=[20, 64], positions=[53, 52])
    table.press("a")
    assert "buttons 20 65 7×7 bonus 7 0 empty squares, −2 each −18 −54 score 9 11" in words_on(
        table
    )
    assert "tie" not in words_on(table)


def test_a_tie_says_why_it_has_a_winner():
    table = table_at(buttons=[6, 5], positions=[53, 52])
    table.press("a")
    assert "won by Seat 0 (person). The tie goes to whoever finished first." in words_on(table)


@pytest.mark.parametrize("players", [2, 3])
def test_the_rulebook_can_be_played_at_the_table(players):
    table = patchwork.Table(Rulebook(), ["person"] * players, seed=1)
    table.press("a")
    assert (table.error, table.game.history[1].move) == (None, Advance())


@pytest.mark.browser
@pytest.mark.xdist_group("browser")
def test_a_patch_is_picked_turned_previewed_and_placed_in_the_browser(lab):
    from playwright.sync_api import expect

    page = lab.run(
        "from gamelab import patchwork\n"
        "start = patchwork.Game.from_position([1, 18, 21])\n"
        "patchwork.Table(seats=['person', 'person'], start=start)"
    )
    page.locator(".gamelab-board [data-reason]").click()
    expect(page.get_by_role("status").filter(has_text="costs 7 buttons")).to_be_visible()
    page.locator(".gamelab-board [data-target='pick 1']").click()
    page.locator(".gamelab-board [data-target='turn']").click()
    place = page.locator(".gamelab-board [data-target='buy 1 on c3 c4']")
    expect(place.locator(".preview")).to_be_hidden()
    place.hover()
    expect(place.locator(".preview")).to_be_visible()
    place.click()
    expect(page.locator(".gamelab-table")).to_contain_text("Seat 0: buy 1 on c3 c4")
    expect(page.locator(".gamelab-board")).to_contain_text("2 × 79 empty")
    page.close()


@pytest.mark.slow
def test_every_control_of_the_advice_works():
    texts = {
        "circle": ["9 21"],
        "mine": ["a1-c4"],
        "theirs": ["a1-i6"],
        "buttons": ["9 0"],
        "income": ["0 1"],
        "steps": ["2 9"],
    }
    choices = ["bonus", "leather"]  # which this position does not allow
    drive(patchwork.explore_advice(), texts, may_refuse=choices, inert=choices)


def test_the_advice_says_when_it_is_not_your_turn():
    with pytest.warns(gamelab.TuningWarning):
        explorer = patchwork.explore_advice(Rules(patches=[(1, 1, 0, "##")], track=3))
    explorer.set(steps="2 1")
    assert "not your turn" in str(explorer.error)
