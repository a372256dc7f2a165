"""The sheet to play on, and advice with controls."""

import html
import re

import pytest

import gamelab
from gamelab import crisscross
from gamelab.crisscross import Game, Place, Rulebook, Rules, Table, board
from tests.support.explorers import drive

FRESH = "1.... / ..... / ..... / ..... / ....."


def targets(table):
    return set(re.findall(r'data-target="(\w+)"', table._drawing))


def table_at(roll):
    return Table(seats=["person"], start=Game.from_position(FRESH, roll), dice="manual")


@pytest.mark.parametrize(("roll", "move"), [("1 2", Place("c1", "b1")), ("2 2", Place("b1", "c1"))])
def test_two_clicks_place_the_dice_and_a_second_click_takes_one_back(roll, move):
    table = table_at(roll)
    assert len(targets(table)) == 24
    table.click("e5")
    assert targets(table) == {"e5", "e4", "d5"}
    table.click("b1")
    assert "share a side" in str(table.error)
    for cell in ("e5", "c1", "b1"):
        table.click(cell)
    assert table.game.history[-1].move == move
    table.enter("3 4")
    assert table.game.view().roll == (3, 4)


def test_every_cell_can_be_chosen_or_says_why_not():
    sheet = "1.22. / 23... / ..... / ..... / ....."
    table = Table(seats=["person"], start=Game.from_position([sheet], "1 2"), dice="manual")

    def reasons():
        found = re.findall('data-reason="Cell (..) (.*?)"', table._drawing)
        assert len(found) + len(targets(table)) == 25
        return dict(found)

    assert reasons()["a1"] == "is not empty."
    assert "no empty cell beside it" in reasons()["b1"]
    table.click("e5")
    assert "not beside e5" in reasons()["c3"]


def test_a_hint_is_a_heatmap_of_the_next_die():
    table, advice = table_at("1 2"), crisscross.advise(FRESH, "1 2")
    table.hint()
    assert table._drawing.count("fill-opacity") == 24
    assert f">{advice['value'][0]:.1f}<" in table._drawing
    table.click("c3")
    assert table._drawing.count("fill-opacity") == 4


def texts_in(table, cell):
    """What is written in a cell of the first sheet."""
    ((row, column), _) = Place(cell, cell).cells
    x, y = board.LEFT + (column + 0.5) * board.CELL, board.TOP + (row + 0.5) * board.CELL
    shown = re.sub(r'<g class="preview">.*?</g>', "", table._drawing)
    found = re.findall(r'<text x="([\d.]+)" y="([\d.]+)"[^>]*>([^<]*)<', shown)
    return sorted(text for a, b, text in found if float(a) == x and abs(float(b) - y) < 20)


def test_a_hint_prints_each_die_over_its_own_value():
    table, advice = table_at("1 2"), crisscross.advise(FRESH, "1 2")
    best, value = advice["move"][0], f"{advice['value'][0]:.1f}"
    table.hint()
    assert [texts_in(table, cell) for cell in best] == [sorted([die, value]) for die in "12"]
    table.click(best.first)
    assert texts_in(table, best.first) == ["1"]


def test_undo_rubs_out_a_pencilled_die_before_it_takes_back_a_move():
    table = Table(seats=["person"], seed=1)
    table.play("b1 c1")
    table.click("e5")
    table.undo()
    assert (table.game.view().round, len(targets(table))) == (2, 22)
    table.undo()
    assert table.game.view().round == 1


def test_a_real_die_that_is_tapped_is_no_pencilled_cell():
    table = Table(seats=["person"], dice="manual")
    for key in "142":
        table.press(key)
    assert (table.error, table.game.view().roll) == (None, (4, 2))


def finished(table):
    while not table.game.over:
        table.play(table.game.legal_moves()[0])
    return table


def test_the_last_screen_says_why_the_experts_own_sheet_scored_otherwise():
    table = finished(Table(seed=9, names=["Blue", "Red"]))
    own, other = table.game.view().grids[:, 0, 0]
    again, expert = crisscross.rematch(table.game).scores[0], table.game.scores[1]
    assert again != expert
    told = html.unescape(table.notes())
    assert (
        f"start symbol, {own}, and the same rolls, the computer would have scored {again}." in told
    )
    assert f"Red's {expert} came from starting with {other}" in told
    assert f"Red: {expert} points" in table._drawing


class Generous(Rulebook):
    def line_score(self, symbols):
        return 1

    def pairs(self):
        return [*super().pairs(), (4, 20)]

    def moves(self, state):
        return [*super().moves(state), "pass"]

    def play(self, state, move):
        return (
            self.pass_on(state, state.writer + 1) if move == "pass" else super().play(state, move)
        )


def test_a_house_rule_shows_its_own_scores_and_moves():
    table = Table(Generous(), ["person"], seed=1)
    assert "Seat 0: 12 points" in table._drawing
    for target in ("a5", "e1", "move pass"):
        table.click(target)
    played = [step.move for step in table.game.history if step.move]
    assert (table.error, set(played[0]), played[1]) == (None, {"a5", "e1"}, "pass")


def test_a_finished_sheet_shows_each_moves_cost_and_the_experts_score():
    table = Table(seats=["person", "greedy"], seed=3)
    moves = []
    while not table.game.over:
        moves.append(table.game.legal_moves()[0])
        table.play(moves[-1])
    expert = gamelab.simulate(Rules(), ["expert"], 1, seed=3).games["score"][0]
    assert table.error is None
    assert f"the computer would have scored {expert:.0f}." in table.notes()
    assert table.notes().count("<tr>") == 1 + len(moves)
    table.undo()
    assert table.notes() == ""


def test_a_trained_agent_at_the_table_gives_the_hints():
    rules = Rules(size=4)
    table = Table(rules, ["person", crisscross.train(rules, 100, seed=1)], seed=1)
    table.hint()
    assert table._message.value == ""
    assert "hinted" in table._drawing.split("</style>")[1]


@pytest.mark.browser
@pytest.mark.xdist_group("browser")
def test_a_move_an_undo_and_a_hint_in_a_browser(lab):
    from playwright.sync_api import expect

    page = lab.run("from gamelab import crisscross\ncrisscross.Table(seed=1)")
    board = page.locator(".gamelab-board")
    board.locator('[data-target="b1"]').click()
    expect(board.locator("[data-target]")).to_have_count(3)
    board.locator('[data-target="c1"]').click()
    expect(board).to_contain_text("Roll 2 of 12")
    expect(page.locator(".gamelab-table")).to_contain_text("Seat 0: b1 c1")
    board.locator('[data-target="e5"]').click()
    expect(board.locator("[data-target]")).to_have_count(3)
    page.get_by_role("button", name="Undo").click()
    expect(board.locator("[data-target]")).to_have_count(22)
    expect(board).to_contain_text("Roll 2 of 12")
    page.get_by_role("button", name="Hint").click()
    expect(board.locator(".hinted")).to_have_count(2)
    page.close()


def test_grids_and_rolls_can_be_typed():
    drive(crisscross.explore_advice(), {"grid": [FRESH], "roll": ["66", "b, c"]})
