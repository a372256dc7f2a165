import base64
import html
import re

import pytest

import gamelab
from gamelab import mensch
from tests.support.games import every_bundled_game, package
from tests.support.rulebooks import Kuhn, Pig
from tests.support.tables import targets_on, type_in, words_on


class Drawn(Pig):
    def draw(self, state):
        return f"<svg viewBox='0 0 40 10'><script>1</script><text>{state[2]}</text></svg>"


class Wide(Pig):
    def moves(self, state):
        return ["roll", "hold", "look", "erase", *range(100)]


def test_a_rulebook_is_played_to_its_end_by_clicks_and_hints():
    table = gamelab.Table(Pig(goal=10), seed=1, names=["Host", "Program"])
    while not table.game.over:
        table.hint()
        assert "hinted" in table._board.svg.partition("</style>")[2]
        table.click(f"move {table.sitting.hint['move'][0]}")
        assert table.error is None
    assert re.search(r"won by (Host|Program \(best\))\.", words_on(table))


def test_the_post_mortem_is_offered_at_the_end_and_goes_with_the_game():
    table = gamelab.Table(Pig(goal=10), ["person", "person"], seed=1, names=["Host", "Guest"])
    records = table._records
    while not table.game.over:
        assert records.post_mortem.layout.display == "none"
        table.play("roll")
    assert records.post_mortem.layout.display is None
    records.post_mortem.click()
    assert gamelab.analyse(table.game).sentences[0] in html.unescape(records.text.value)
    table.undo()
    assert (records.text.value, records.post_mortem.layout.display) == ("", "none")


@pytest.mark.parametrize(
    ("standings", "said"),
    [
        ((1, 2), "won by B. The scores are level, so the rules' tie-break decides: A 1, B 2."),
        ((1, 1), "a tie. A and B share the win."),
    ],
)
def test_a_tie_says_what_broke_it(standings, said):
    class Level(Pig):
        def scores(self, state):
            return 5, 5

        def standings(self, state):
            return standings

    table = gamelab.Table(Level(goal=4), ["person", "person"], seed=1, names=["A", "B"])
    while not table.game.over:
        table.play("roll")
    assert said in words_on(table)


def test_a_rulebook_takes_real_dice_typed_moves_and_other_rules():
    table = gamelab.Table(Pig(), ["person", "person"], dice="manual")
    for typed in ("ROLL", "7", "5", "hold"):
        type_in(table, typed)
        assert (typed == "7") == ("cannot be rolled" in words_on(table))
    assert table.game.scores == (5, 0)
    table._seating.form.fields["goal"].value = "1,000"
    table.new_game()
    assert table.game.rules == Pig(goal=1000)


def test_people_who_share_a_screen_see_their_cards_only_when_they_ask():
    table = gamelab.Table(Kuhn(), ["person", "person"], seed=1)
    assert "cards: (0, 0)" in words_on(table)
    assert targets_on(table) == ["look"]
    table.click("look")
    assert f"cards: ({table.game.state.cards[0]}, 0)" in words_on(table)
    table.click("move bet")
    assert "cards: (0, 0)" in words_on(table)
    assert "rolled" not in words_on(table)


def test_a_rulebooks_own_drawing_is_a_picture_in_which_no_script_runs():
    drawing = gamelab.Table(Drawn(goal=10), seed=1)._board.svg
    assert "<script" not in drawing
    assert b"<text>0</text>" in base64.b64decode(re.search('base64,(.*?)"', drawing)[1])


def test_any_move_can_be_clicked_or_typed_however_many_there_are():
    table = gamelab.Table(Wide(), ["person", "person"], seed=1)
    assert "and 44 more" in words_on(table)
    table.click(targets_on(table)[2])
    type_in(table, "99")
    assert [step.move for step in table.game.history] == ["look", 99]


@every_bundled_game
def test_a_games_rules_and_its_rulebook_get_its_own_table_and_board(name):
    game = package(name)
    tables = [gamelab.Table(rules, ["person"] * 2, 1) for rules in (game.Rules(), game.Rulebook())]
    for table in tables:
        assert type(table) is game.Table
        table.click("look")
        table.hint()
        assert table.error is None
        assert not [target for target in targets_on(table) if target.startswith("move ")]
        table.play(table.sitting.hint["move"][0])
        assert table.error is None


def test_a_move_that_only_a_house_rule_allows_is_a_button_under_the_games_board():
    class Passing(gamelab.pickomino.Rulebook):
        def moves(self, state):
            return [*super().moves(state), "wait"]

        def play(self, state, move):
            return state if move == "wait" else super().play(state, move)

    table = gamelab.Table(Passing(), ["person", "person"], seed=1)
    *usual, own = targets_on(table)
    assert (own, usual[0][:4]) == ("move wait", "keep")
    table.click(own)
    assert table.game.history[-1].move == "wait"


def test_a_games_table_refuses_other_rules():
    with pytest.raises(TypeError, match=r"mensch\.Rules"):
        mensch.Table(Pig())
    with pytest.raises(TypeError, match="with brackets"):
        gamelab.Table(Pig)


def test_a_game_for_stakes_ends_with_the_points():
    class Stakes(Pig):
        aim = "score"

    table = gamelab.Table(Stakes(goal=5), ["person", "person"], seed=1, names=["Ann", "Ben"])
    while not table.game.over:
        table.play("roll")
    assert "Game over: Ann {:g}, Ben {:g}.".format(*table.game.scores) in words_on(table)
