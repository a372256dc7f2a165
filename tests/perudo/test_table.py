import base64
import dataclasses

import pandas as pd
import pytest
from matplotlib import pyplot, rc_context
from matplotlib.colors import to_hex

from gamelab import perudo
from gamelab.perudo import Game, board
from gamelab.ui.plots import boards
from gamelab.ui.plots.export import data_of
from tests.support.explorers import drive
from tests.support.tables import everything_sent


@pytest.mark.slow
def test_every_control_of_the_advisor_works():
    texts = {"hand": ["1 1 1 1 1"], "dice": ["5 5 5 5 5 5"], "bids": [""], "payouts": ["1"]}
    of_other_rounds = ["with_palifico", "duel_calza", "duel_palifico", "palifico_calza"]
    inert = [*of_other_rounds, "palifico_change", "dice_each"]
    drive(perudo.explore_advice(), texts, ["bidder", "dice_each"], inert)


def test_the_advisor_takes_all_the_bids_every_rule_and_a_calza_out_of_turn():
    explorer = perudo.explore_advice()
    boxed = dataclasses.asdict(perudo.Rules.official().replace(dice=3, palifico=False))
    boxed["dice_each"], boxed["with_palifico"] = boxed.pop("dice"), boxed.pop("palifico")
    explorer.set(hand="★ 4 4", dice="3 3 3", bids="2x4, three 2s", bidder=1, every=True, **boxed)
    advice = data_of(explorer.figure)
    assert set(advice["move"]) == {"pass", "calza"}
    assert (advice.attrs["bids"], advice.attrs["read"]) == (["2x4", "3x2"], True)
    assert advice.attrs["rules"] == repr(perudo.Rules.official().replace(dice=3, palifico=False))


def test_neither_the_table_nor_the_page_of_a_game_holds_another_seats_dice():
    def pages(mine, theirs):
        game = Game.from_position([5, 5, 5], [mine, theirs, theirs], "2x3, 3x3", 1, seed=1)
        table = perudo.Table(seats=["person", "expert", "idm"], start=game, seed=1)
        table.hint()
        assert table.error is None
        still = table._repr_mimebundle_()["text/html"]
        return everything_sent(table), still, game._repr_html_(), repr(game), repr(game.view())

    assert pages("12345", "66666") == pages("12345", "11223")
    assert pages("12345", "66666")[0] != pages("12346", "66666")[0]
    assert pages("12345", "66666")[2] == pages("12346", "66666")[2]


def test_the_hands_of_the_last_call_are_shown_to_all():
    game = Game.from_position([2, 2], ["14", "46"], "3x4", seed=1)
    game.play("dudo")
    page = base64.b64decode(game._repr_html_().split("base64,")[1][:-2]).decode()
    assert page == boards.draw(game._view(-1))
    assert "dudo by Seat 1 was wrong" in page
    assert page.count(board.YELLOW) == 3


def test_a_move_can_be_typed_or_keyed():
    table = perudo.Table(seats=["person", "naive"], seed=1)
    table.play("2 pacos")
    assert "lowest legal bids" in str(table.error)
    table.play("one two")
    table.press("d")
    assert table.error is None
    assert table.game.view().past_rounds[0].caller == 0


def test_people_who_share_a_screen_are_told_what_to_do():
    game = Game.from_position([5, 5, 5], ["12345"] * 3, opener=0, seed=1)
    table = perudo.Table(seats=["person"] * 3, start=game)
    table.hint()
    assert "show my dice" in str(table.error)
    table.click("look")
    table.click("1x2")
    table.click("look")
    assert table.headline() == "Seat 2 (person) may call calza out of turn, or pass."


@pytest.mark.browser
@pytest.mark.xdist_group("browser")
def test_a_round_is_played_in_the_browser(lab):
    page = lab.run("from gamelab import perudo\nperudo.Table(seats=['person', 'naive'], seed=1)")
    try:
        page.locator('.gamelab-board [data-target="1x2"]').click()
        page.locator('.gamelab-board [data-target="dudo"]').click()
        page.locator(".gamelab-board").get_by_text("dudo by Seat 0 was").wait_for()
        assert "Round 2: 9 dice in play" in page.locator(".gamelab-board").text_content()
    finally:
        page.close()


def test_undo_shows_no_hidden_dice():
    def undone(theirs):
        game = Game.from_position([2, 2], ["14", theirs], "3x4", 1, seed=1)
        table = perudo.Table(seats=["person", "person"], start=game, seed=1)
        for target in ("look", "dudo"):
            table.click(target)
        assert table.game.view().round == 1
        table.undo()
        table.click("look")
        return everything_sent(table)

    assert undone("44") == undone("23")


def test_the_board_calls_players_by_their_names():
    table = perudo.Table(seats=["person", "naive"], seed=1, names=["Blue", "A very long name"])
    table.play("9x6")
    assert "Last dudo by A very lon… was right" in table._drawing
    assert "Seat" not in table._drawing


def test_only_the_certain_is_a_hundred_percent():
    advice = perudo.advise("22356", [5] * 6, "1x4")
    labels = [label.get_text() for label in perudo.plot_advice(advice).get_yticklabels()]
    assert "dudo (<0.1%)" in labels


def test_advice_is_drawn_in_the_users_colours():
    def dudo_colour(**options):
        ax = perudo.plot_advice(perudo.advise("22356", [5, 5], "9x4"), **options)
        return to_hex(ax.patches[0].get_facecolor())

    assert dudo_colour(color="red") == "#ff0000"
    with rc_context({"axes.prop_cycle": "cycler(color=['#123456', 'green', 'pink'])"}):
        assert dudo_colour() == "#123456"


def test_advice_is_one_panel_of_a_grid():
    figure, (left, right) = pyplot.subplots(1, 2, layout="constrained")
    perudo.plot_advice(perudo.advise("14", [2, 2]), right)
    assert not left.has_data()
    assert all(ax.get_position().x0 > 0.5 for ax in figure.axes if ax is not left)


def test_advice_under_two_rule_sets_is_not_pooled():
    both = [perudo.advise("14", [2, 2], rules=perudo.Rules(lower_face=on)) for on in (True, False)]
    with pytest.raises(ValueError, match="one set of rules"):
        perudo.plot_advice(pd.concat(both))


@pytest.mark.parametrize("agent", ["expert", "naive", "balanced"])
def test_an_agents_advice_is_drawn_in_its_own_unit(agent):
    advice = perudo.advise(Game.from_position([2, 2], [None, "14"], "2x4", seed=1), agent=agent)
    unit = "how often, in balanced play" if agent == "balanced" else advice.attrs["unit"]
    assert perudo.plot_advice(advice).get_xlabel() == unit


def test_advice_without_values_is_not_drawn():
    with pytest.raises(ValueError, match="values its moves"):
        perudo.plot_advice(perudo.advise(Game(seed=1), agent="random"))
