"""A game at the table is never lost: Undo after New game, Save, Open and Transcript."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import gamelab
from gamelab import mensch, perudo, pickomino
from tests.support.games import any_move, every_bundled_game, package
from tests.support.rulebooks import Kuhn, Pig
from tests.support.tables import downloads, everything_sent, open_in, play_on, words_on

TWO = ["person", "person"]


def standing(table):
    """All that makes one game at a table the same as another."""
    game, sitting = table.game, table.sitting
    seats = [(seat.place, seat.label) for seat in sitting.seats]
    controls = [menu.value for menu in table._seating.menus], table._real_dice.value
    return game.history, game.rules, game.names, seats, controls, table._seating.form.chosen()


def test_undo_brings_back_the_game_that_new_game_ended_with_its_seats_and_rules():
    table = mensch.Table(seats=["person", "random", "person"], seed=1, names=["A", "B", "C"])
    play_on(table, 3)
    before = standing(table)
    table._seating.menus[1].value = "(empty)"
    table._seating.form.fields["must_hit"].value = True
    table.new_game()
    assert "Undo brings back" in words_on(table)
    table.new_game()  # a double click
    play_on(table, 1)
    table.undo()
    table.undo()
    assert standing(table) == before
    table.undo()
    assert len(table.game.history) < len(before[0])


@pytest.mark.parametrize("dice", ["random", "manual"])
@every_bundled_game
def test_a_saved_game_goes_on_at_another_table_with_the_same_players_and_dice(name, dice):
    table = package(name).Table(seats=["random", "person"], seed=1, dice=dice, names=["A", "Bö"])
    play_on(table, 2)
    sent = downloads(table)
    table._records.save.click()
    [(file, text)] = sent
    Path(file).write_text(text, encoding="utf-8")
    assert gamelab.load(file).history == table.game.history

    other = package(name).Table(seats=TWO, seed=2)
    own = standing(other)
    open_in(other, file, text)
    assert standing(other) == standing(table)
    for each in (table, other):
        play_on(each, 1)
    assert other.game.history == table.game.history
    while other.sitting.marks:
        other.undo()
    other.undo()
    assert standing(other) == own


def test_a_transcript_is_offered_in_mid_game_and_opens_with_more_players():
    table = pickomino.Table(seats=["person"] * 3, seed=1, names=["<A>", "B", "C"])
    play_on(table, 3)
    sent = downloads(table)
    table._records.transcript.click()
    assert "&lt;A&gt;" in table._records.text.value
    table._records.download.click()
    other = pickomino.Table(seats=TWO, dice="manual")
    open_in(other, "evening.txt", sent[0][1].replace("\n", "\r\n").encode("utf-16"))
    assert (other.game.history, other.game.names) == (table.game.history, table.game.names)
    assert [seat.label for seat in other.sitting.seats] == [*TWO, "best"]


def test_a_rulebook_opens_under_the_rules_that_it_was_saved_with():
    class Odd(Pig):
        share: Fraction = Fraction(1, 2)

    for rules, at in [(Pig(goal=10), Pig(goal=12)), (Odd(10, share=Fraction(1, 3)),) * 2]:
        table, other = gamelab.Table(rules, ["person", any_move], 1), gamelab.Table(at, TWO)
        sent = downloads(table)
        table._records.save.click()
        open_in(other, *sent[0])
        assert (other.error, other.game.rules) == (None, rules)
        assert other.sitting.seats[1].label == "best"


def damaged(**fields):
    table = pickomino.Table(seats=TWO, seed=1)
    sent = downloads(table)
    table._records.save.click()
    document = json.loads(sent[0][1])
    return json.dumps(document | {"table": document["table"] | fields})


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (lambda: b"", "it is empty"),
        (lambda: b"\x89PNG\0\0", "not a text file"),
        (lambda: b"x" * 5_000_001, "larger than"),
        (lambda: "my shopping list", "line 1"),
        (lambda: "{}", "not saved by gamelab"),
        (lambda: damaged()[:-20], "truncated"),
        (lambda: damaged(places=[0, 9]), "damaged: .*places"),
        (lambda: damaged(places=[1, 1]), "places must rise"),
        (lambda: damaged(marks=[99]), "damaged: .*marks"),
        (lambda: mensch.Game(seed=1).transcript(), "not of Pickomino"),
        (lambda: mensch.Game(seed=1).save("m.json").read_bytes(), "Mensch.*not of Pickomino"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_by_name_and_the_game_stays(content, said):
    table = pickomino.Table(seats=TWO, seed=1)
    before = standing(table)
    open_in(table, "chosen.file", content())
    with pytest.raises(ValueError, match=rf"^chosen\.file.*{said}"):
        raise table.error
    assert standing(table) == before


def test_hidden_dice_leave_only_in_a_download_which_says_so():
    def table_with(theirs, seed):
        game = perudo.Game.from_position([2, 2], ["14", theirs], "2x4", 1, seed=seed)
        table = perudo.Table(seats=["person", "naive"], start=game, seed=seed)
        sent, records = downloads(table), table._records
        records.transcript.click()
        page = everything_sent(table)
        for button in (records.save, records.download):
            button.click()
            assert "holds what is still hidden" in words_on(table)
        return page, [text for _, text in sent]

    (page, files), (other_page, other_files) = table_with("44", 1), table_with("23", 2)
    assert page == other_page
    assert all(one != other for one, other in zip(files, other_files, strict=True))


@pytest.mark.parametrize("dice", ["random", "manual"])
def test_undo_after_a_call_says_that_the_dice_have_been_seen_until_the_round_ends(dice):
    game = perudo.Game.from_position([3, 3], ["145", "234"], "1x2", 1, seed=1)
    table = perudo.Table(seats=TWO, start=game, dice=dice)

    def seen_after(*actions):
        for action in actions:
            table.click("look")
            table.undo() if action == "undo" else table.play(action)
            assert table.error is None
        return "have been seen" in words_on(table)

    assert not seen_after("2x2", "undo")
    assert seen_after("dudo", "undo")
    assert seen_after("2x2")
    assert not seen_after("dudo")


def test_undo_after_a_rulebooks_showdown_says_so_too():
    table = gamelab.Table(Kuhn(), TWO, seed=1)
    play_on(table, 2)
    assert table.game.over
    table.undo()
    assert "may have been seen" in words_on(table)
